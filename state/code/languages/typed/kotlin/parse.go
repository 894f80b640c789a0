package kotlin

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/roost/roost/state/code/engine/treesitter"
)

// A parser repairs what the grammar cannot take. No offset moves, and names are read from
// the source as it was.
type parser struct {
	// header matches from "class" to a primary constructor, where the grammar allows few line breaks.
	header *regexp.Regexp
	// lastComma matches one that ends a list of type arguments or parameters.
	lastComma *regexp.Regexp
	// nonASCII matches a letter beyond ASCII, of which the grammar knows only some, and any quote before it.
	nonASCII *regexp.Regexp
	// oneLine matches a type whose body ends on its first line, from the keyword on.
	oneLine *regexp.Regexp
	// newer matches syntax that the grammar lacks. Its one group that matched can be left out.
	newer *regexp.Regexp
	// softName matches a name that the grammar takes for a keyword. Its one group is a letter of that.
	softName *regexp.Regexp
	// emptyList matches "[]" as a value.
	emptyList *regexp.Regexp
	// function matches from "fun" to the brace that opens its body.
	function *regexp.Regexp
}

func newParse() func(*treesitter.Grammar, string, []byte) (treesitter.Tree, error) {
	p := sync.OnceValue(func() parser {
		return parser{
			header:    regexp.MustCompile(`^class \w+(?:<[^(){}]*>)?(?:\s+(?:@[\w.]+(?:\([^()/]*\))?|public|internal|protected|private))*\s+constructor\b`),
			lastComma: regexp.MustCompile(`,\s*>`),
			nonASCII:  regexp.MustCompile(`'?[^\x00-\x7f\PL]`),
			oneLine:   regexp.MustCompile(`(?m)\b(?:class|object|interface)\b[^{\n]*\{[^\n]*[^\s;{] \}`),
			newer:     regexp.MustCompile(`(?m)(\$\$+)"|^[ \t]*(?:!?is [\w.<>*?]+|else)( if [^\n]*?) ->|^[ \t]*(@[\w.]+) +[gs]et\(`),
			softName:  regexp.MustCompile(`\bi(n)\d|\b(?:ope(n)|se(t)|ge(t))(?: = |\??\.| [-+]= |\+\+|--|\[)`),
			emptyList: regexp.MustCompile(`[=(,] ?\[\]`),
			function:  regexp.MustCompile(`\bfun [^{}=]*\{`),
		}
	})
	return func(g *treesitter.Grammar, _ string, src []byte) (treesitter.Tree, error) { return p().parse(g, src) }
}

// maxHeader bounds the search for a primary constructor.
const maxHeader = 512

func (p parser) parse(g *treesitter.Grammar, src []byte) (treesitter.Tree, error) {
	src = bytes.ReplaceAll(src, []byte("dynamic"), []byte("dynami_")) // a copy, in which that is no keyword
	for rest := src; ; rest = rest[1:] {
		i := bytes.Index(rest, []byte("class "))
		if i < 0 {
			break
		}
		rest = rest[i:]
		replace(p.header.Find(rest[:min(len(rest), maxHeader)]), "\r\n")
	}
	tree, err := parseSafely(g, src)
	if err != nil || !tree.Broken {
		return tree, err
	}
	for _, match := range p.nonASCII.FindAll(src, -1) {
		if match[0] != '\'' {
			copy(match, bytes.Repeat([]byte("x"), len(match)))
		}
	}
	for _, match := range p.lastComma.FindAll(src, -1) {
		match[0] = ' '
	}
	for _, match := range p.oneLine.FindAll(src, -1) {
		match[len(match)-2] = ';'
	}
	for _, match := range p.emptyList.FindAll(src, -1) {
		copy(match[len(match)-2:], `""`)
	}
	treesitter.Overwrite(src, p.newer, ' ')
	treesitter.Overwrite(src, p.softName, '_')
	mended, err := parseSafely(g, src)
	if err != nil {
		return tree, nil //nolint:nilerr // the first tree is still good for something
	}
	if mended.Broken && p.blankBrokenBodies(g, src) {
		if rest, err := parseSafely(g, src); err == nil && lost(rest) < lost(mended) {
			mended.Root = rest.Root
		}
	}
	return mended, nil
}

// parseSafely parses src with no "@" in its last line. The grammar's scanner skips an
// annotation as far as the end of the line, and never returns if the file ends first.
func parseSafely(g *treesitter.Grammar, src []byte) (treesitter.Tree, error) {
	replace(src[bytes.LastIndexByte(src, '\n')+1:], "@")
	return g.Parse(src)
}

// replace turns each of some bytes into a blank.
func replace(text []byte, these string) {
	for i, c := range text {
		if bytes.IndexByte([]byte(these), c) >= 0 {
			text[i] = ' '
		}
	}
}

// lost returns how many bytes lie in what the parser could not fit.
func lost(tree treesitter.Tree) (size uint32) {
	if tree.Root.Kind() == treesitter.Error {
		return tree.Root.End()
	}
	var end uint32
	for n := range tree.Root.Descendants() {
		if n.Kind() == treesitter.Error && n.Start() >= end {
			size, end = size+n.End()-n.Start(), n.End()
		}
	}
	return size
}

// blankBrokenBodies empties each function that has a syntax error, which could otherwise
// cost all of its class. It reports whether there was one.
func (p parser) blankBrokenBodies(g *treesitter.Grammar, src []byte) (found bool) {
	for {
		match := p.function.FindIndex(src)
		if match == nil {
			return found
		}
		src = src[match[1]:]
		end := 0
		for depth := 1; end < len(src); end++ {
			if src[end] == '{' {
				depth++
			} else if src[end] == '}' {
				if depth--; depth == 0 {
					break
				}
			}
		}
		if end == len(src) {
			return found
		}
		alone, err := g.Parse([]byte("fun f() {" + string(src[:end]) + "}\n"))
		if err != nil {
			return found
		}
		if alone.Broken {
			found = true
			copy(src, bytes.Repeat([]byte(" "), end))
		}
		src = src[end:]
	}
}
