// Package arity says whether the arguments of a call fit a function's parameters, by their
// number and their keywords. Both are text, so that an IR holds each in one node and equal
// ones are stored once. The package holds no state.
package arity

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Parameters are those of a function, each followed by a comma, much as Python writes them:
// "a,b=,/,c,*,d,". A name may be "_". One that ends in [Optional] may be left out.
type Parameters string

// The marks among [Parameters].
const (
	Optional     = "="
	Unnamed      = "/"   // those before it cannot be given by keyword
	KeywordsOnly = "*"   // those after it can be given only so
	Rest         = "..." // as KeywordsOnly, and takes any further arguments
	AnyKeyword   = "**"  // takes any further keywords
	Bundled      = "{}"  // keywords are passed together as one last argument, as in Ruby
)

// Takes returns the parameters that are some names and marks.
func Takes(items ...string) Parameters {
	if len(items) == 0 {
		return Unnamed + ","
	}
	return Parameters(strings.Join(items, ",") + ",")
}

func isMark(item string) bool {
	return item == Unnamed || item == KeywordsOnly || item == Rest || item == AnyKeyword || item == Bundled
}

// Bound returns p without the first parameter, which takes the receiver.
func (p Parameters) Bound() Parameters {
	if first, rest, _ := strings.Cut(string(p), ","); !isMark(first) {
		return Parameters(rest)
	}
	return p
}

// Len returns how many parameters have names.
func (p Parameters) Len() (n int) {
	for item := range strings.SplitSeq(string(p), ",") {
		if item != "" && !isMark(item) {
			n++
		}
	}
	return n
}

// Arguments are those of a call.
type Arguments struct {
	Positional int
	Keywords   []string
	// Spread says that there may be more of either sort.
	Spread bool
}

// String returns the text that [ParseArguments] reads.
func (a Arguments) String() string {
	text := strconv.Itoa(a.Positional)
	if a.Spread {
		text += "*"
	}
	if len(a.Keywords) > 0 {
		text += "," + strings.Join(a.Keywords, ",")
	}
	return text
}

// ParseArguments undoes [Arguments.String].
func ParseArguments(text string) (a Arguments) {
	count, keywords, hasKeywords := strings.Cut(text, ",")
	if count, a.Spread = strings.CutSuffix(count, "*"); hasKeywords {
		a.Keywords = strings.Split(keywords, ",")
	}
	a.Positional, _ = strconv.Atoi(count) // String wrote it
	return a
}

// maxKeywords bounds the keywords that are compared, since each is with every parameter.
const maxKeywords = 256

// Misfit returns why a call with some arguments cannot run, as words to follow the
// function's name, or "" if it may.
func (p Parameters) Misfit(a Arguments) string {
	if len(a.Keywords) > maxKeywords {
		return ""
	}
	if len(a.Keywords) > 0 && strings.Contains(string(p), Bundled) {
		a.Positional, a.Keywords = a.Positional+1, nil
	}
	var least, most, matched int
	var lacking, twice string
	unnamed, positional, rest, anyKeyword := strings.Contains(string(p), Unnamed), true, false, false
	for item := range strings.SplitSeq(string(p), ",") {
		if item == "" || isMark(item) {
			unnamed, positional = unnamed && item != Unnamed, positional && item != KeywordsOnly && item != Rest
			rest, anyKeyword = rest || item == Rest, anyKeyword || item == AnyKeyword
			continue
		}
		name, optional := strings.CutSuffix(item, Optional)
		byPosition, byKeyword := positional && most < a.Positional, !unnamed && slices.Contains(a.Keywords, name)
		if positional {
			if most++; !optional {
				least = most
			}
		}
		switch {
		case byKeyword && byPosition:
			twice = name
		case byKeyword:
			matched++
		case !byPosition && !optional && lacking == "":
			lacking = name
		}
	}
	switch {
	case twice != "":
		return "is given " + twice + " twice"
	case matched < len(a.Keywords) && !anyKeyword:
		return "has no parameter " + p.unknown(a.Keywords)
	case a.Positional > most && !rest, lacking == "_" && !a.Spread:
		return fmt.Sprintf("takes %s, and is given %d", count(least, most, rest), a.Positional)
	case lacking != "" && !a.Spread:
		return "needs an argument for " + lacking
	}
	return ""
}

// unknown returns the first of some keywords that names no parameter.
func (p Parameters) unknown(keywords []string) string {
	named := "," + string(p)[strings.Index(string(p), Unnamed)+1:]
	for _, keyword := range keywords {
		if !strings.Contains(named, ","+keyword+",") && !strings.Contains(named, ","+keyword+Optional+",") {
			return keyword
		}
	}
	return keywords[0]
}

func count(least, most int, unbounded bool) string {
	text := strconv.Itoa(least)
	switch {
	case unbounded:
		text = "at least " + text
	case most > least:
		return fmt.Sprintf("%d to %d arguments", least, most)
	}
	if least == 1 {
		return text + " argument"
	}
	return text + " arguments"
}
