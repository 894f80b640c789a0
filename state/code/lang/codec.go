package lang

import "strings"

// Encode returns the facts as a string for [DecodeFacts].
func (f *Facts) Encode() string {
	var e Encoder
	e.Len(len(f.Defs))
	var previous Def
	for _, d := range f.Defs {
		e.Text(d.Qualified)
		// The name is nearly always the end of the qualified name. Length 0 says that it follows.
		if d.Name != "" && strings.HasSuffix(d.Qualified, d.Name) {
			e.Len(len(d.Name))
		} else {
			e.Len(0)
			e.Text(d.Name)
		}
		for _, n := range [...]uint32{d.Start - previous.Start, d.End - d.Start, d.At - d.Start, d.Line - previous.Line, uint32(d.Kind)} {
			e.Uint(n)
		}
		previous = d
	}
	e.Len(len(f.Names))
	var last NameKey
	for _, name := range f.Names {
		e.Uint(uint32(name - last))
		last = name
	}
	e.Len(len(f.Aliases))
	for _, alias := range f.Aliases {
		e.Text(alias.Name)
		e.Text(alias.Of)
	}
	encodeProblems(&e, f.Problems)
	e.Text(f.Problem)
	e.Text(f.Private)
	e.Text(f.Occurrences)
	return e.String()
}

// DecodeFacts reverses [Facts.Encode].
func DecodeFacts(encoded string) *Facts {
	d := NewDecoder(encoded)
	f := &Facts{Defs: make([]Def, d.Len())}
	var previous Def
	for i := range f.Defs {
		def := Def{Qualified: d.Text()}
		if n := d.Len(); n > 0 {
			def.Name = def.Qualified[len(def.Qualified)-n:]
		} else {
			def.Name = d.Text()
		}
		def.Start = previous.Start + d.Uint()
		def.End, def.At = def.Start+d.Uint(), def.Start+d.Uint()
		def.Line, def.Kind = previous.Line+d.Uint(), Kind(d.Uint())
		f.Defs[i], previous = def, def
	}
	f.Names = make([]NameKey, d.Len())
	var last NameKey
	for i := range f.Names {
		last += NameKey(d.Uint())
		f.Names[i] = last
	}
	f.Aliases = make([]Alias, d.Len())
	for i := range f.Aliases {
		f.Aliases[i] = Alias{d.Text(), d.Text()}
	}
	f.Problems = decodeProblems(d)
	f.Problem, f.Private, f.Occurrences = d.Text(), d.Text(), d.Text()
	return f
}

// Encode returns the links as a string for [DecodeLinks].
func (l *Links) Encode() string {
	var e Encoder
	// Paths and receivers repeat, so each is written once and then by its number.
	numbers := map[string]int{}
	shared := func(s string) {
		n, seen := numbers[s]
		if !seen {
			n = len(numbers)
			numbers[s] = n
		}
		e.Len(n)
		if !seen {
			e.Text(s)
		}
	}
	sites := 0
	for _, uses := range l.Uses {
		sites += len(uses.Sites)
	}
	e.Len(sites)
	e.Len(len(l.Uses))
	for _, uses := range l.Uses {
		for _, s := range [...]string{uses.Name, uses.Path, uses.Qualified, uses.Receiver} {
			shared(s)
		}
		e.Len(len(uses.Sites))
		var last uint32
		for _, site := range uses.Sites {
			packed := (site.At-last)<<3 | uint32(site.Use)<<1
			if site.Likely {
				packed |= 1
			}
			e.Uint(packed)
			last = site.At
		}
	}
	encodeProblems(&e, l.Problems)
	e.Bool(l.Checked)
	e.Text(l.Inputs)
	e.Text(l.Private)
	return e.String()
}

// DecodeLinks reverses [Links.Encode].
func DecodeLinks(encoded string) *Links {
	d := NewDecoder(encoded)
	var seen []string
	shared := func() string {
		n := d.Len()
		if n == len(seen) {
			seen = append(seen, d.Text())
		}
		return seen[n]
	}
	sites := make([]Site, d.Len())
	l := &Links{Uses: make([]Uses, d.Len())}
	l.keys = make([]NameKey, len(l.Uses))
	for i := range l.Uses {
		uses := &l.Uses[i]
		uses.Target = Target{Name: shared(), Path: shared(), Qualified: shared(), Receiver: shared()}
		l.keys[i] = KeyOf(uses.Name)
		n := d.Len()
		uses.Sites, sites = sites[:n:n], sites[n:]
		var at uint32
		for j := range uses.Sites {
			packed := d.Uint()
			at += packed >> 3
			uses.Sites[j] = Site{At: at, Use: Use(packed >> 1 & 3), Likely: packed&1 != 0}
		}
	}
	l.Problems, l.Checked = decodeProblems(d), d.Bool()
	l.encodedUses = encoded[:len(encoded)-len(d.rest)]
	l.Inputs, l.Private = d.Text(), d.Text()
	return l
}
