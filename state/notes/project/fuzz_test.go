package project

import (
	"strings"
	"testing"
)

func FuzzRemote(f *testing.F) {
	f.Add("git.example.org:8443/Team/app.git?x=1", "p%40ss:word")
	f.Add("[::1]:22/scm/a/b", "")
	f.Fuzz(func(t *testing.T, loc, password string) {
		parseRemote(chooseRemote(loc))
		if strings.ContainsAny(password, "/?\n") || strings.Contains(loc, "\n") {
			return // a URL ends its user before these
		}
		plain, _ := parseRemote("https://" + loc)
		keyed, local := parseRemote(chooseRemote("origin\thttps://ada:" + password + "@" + loc + " (fetch)\n"))
		if keyed != plain || local {
			t.Errorf("the address is %q, and with a password %q", plain, keyed)
		}
	})
}
