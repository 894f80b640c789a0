package infer

import "github.com/roost/roost/state/code/lang"

// Link adds a site, in source order. A target that one site reaches twice is as
// certain as its best path.
func Link(s lang.Sites, t lang.Target, site lang.Site) {
	if sites := s[t]; len(sites) > 0 && sites[len(sites)-1].At == site.At {
		sites[len(sites)-1].Likely = sites[len(sites)-1].Likely && site.Likely
		return
	}
	s.Add(t, site)
}
