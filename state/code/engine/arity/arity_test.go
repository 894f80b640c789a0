package arity_test

import (
	"testing"

	"github.com/roost/roost/state/code/engine/arity"
)

func TestMisfit(t *testing.T) {
	for _, c := range []struct {
		takes        arity.Parameters
		passes, want string
	}{
		{"a,b=,", "1", ""},
		{"a,b=,", "0,b,a", ""},
		{"a,b=,", "0,b", "needs an argument for a"},
		{"a,b=,", "3", "takes 1 to 2 arguments, and is given 3"},
		{"a,b=,", "1,a", "is given a twice"},
		{"a,b=,", "1,b,c", "has no parameter c"},
		{"a,b,", "0*", ""},
		{"a,", "2*", "takes 1 argument, and is given 2"},
		{"a,/,b,", "0,a,b", "has no parameter a"},
		{"a,/,**,", "1,a", ""},
		{"a,*,b,", "2", "takes 1 argument, and is given 2"},
		{"a,...,b,", "5", "needs an argument for b"},
		{"_,_,...,", "1", "takes at least 2 arguments, and is given 1"},
		{"a,b,/,{},", "1,x,y", ""},
		{"a,/,{},", "1,x", "takes 1 argument, and is given 2"},
		{arity.Takes(), "1", "takes 0 arguments, and is given 1"},
		{arity.Takes("self", "a").Bound(), "1", ""},
		{arity.Takes(arity.Rest).Bound(), "1", ""},
	} {
		a := arity.ParseArguments(c.passes)
		if got := c.takes.Misfit(a); got != c.want || a.String() != c.passes {
			t.Errorf("%s given %s: got %q, want %q", c.takes, a, got, c.want)
		}
	}
}
