package golang

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"slices"

	"github.com/roost/roost/state/code/lang"
)

// maxNesting bounds the depth of blocks and literals, past which the type checker's
// time grows with its square.
const maxNesting = 1000

func extract(src []byte) (*lang.Facts, error) {
	file, problem := parse(1, src, parser.ParseComments)
	var u usage
	ast.Walk(&nesting{&u, 0}, file)
	if u.tooDeep {
		return nil, fmt.Errorf("nested more than %d levels deep", maxNesting)
	}
	found := findDefinitions(file, len(src))
	facts := &lang.Facts{Defs: found.defs, Names: u.names, Exhaustive: true}
	if problem != nil {
		facts.Problem = describe(problem, src)
		// The end of the file is on no line, if that ends with a break.
		at := min(problem.Pos.Offset, len(bytes.TrimRight(src, " \t\r\n")))
		facts.Problems = []lang.Problem{{At: uint32(at), Kind: lang.Syntax, Message: fmt.Sprintf("syntax error: %.100s", problem.Msg)}}
		if problem.Msg == "method must have no type parameters" { // which depends on the version of Go
			facts.Problems[0].Proof = lang.Suspected
		}
	}
	facts.Finish()
	line, counted := 1, uint32(0)
	for i := range facts.Defs {
		def := &facts.Defs[i]
		if def.At < counted {
			line -= bytes.Count(src[def.At:counted], []byte{'\n'})
		} else {
			line += bytes.Count(src[counted:def.At], []byte{'\n'})
		}
		def.Line, counted = uint32(line), def.At
	}

	h := header{pkg: file.Name.Name, pkgAt: offset(file.Name.Pos()), constraint: buildConstraint(file)}
	h.bases = slices.Compact(slices.Sorted(slices.Values(append(found.bases, u.combined...))))
	h.skeleton, h.imports = skeletonOf(file, src)
	facts.Private = h.encode()
	return facts, nil
}

// usage gathers the names in a file.
type usage struct {
	names []lang.NameKey
	// recent is a small hash table that drops most repeated names before they are sorted.
	recent [512]lang.NameKey
	// combined are the types that some struct, with or without a name, embeds together.
	combined []string
	tooDeep  bool
}

// nesting visits the nodes at one depth.
type nesting struct {
	*usage
	depth int
}

func (n *nesting) Visit(node ast.Node) ast.Visitor {
	switch node := node.(type) {
	case *ast.Ident:
		key := lang.KeyOf(node.Name)
		if slot := &n.recent[int(key)%len(n.recent)]; *slot != key {
			*slot, n.names = key, append(n.names, key)
		}
		return nil
	case *ast.BasicLit, *ast.CommentGroup:
		return nil
	case *ast.StructType:
		if embedded := embeddedNames(node); len(embedded) > 1 {
			for _, name := range embedded {
				n.combined = append(n.combined, name.Name)
			}
		}
	case *ast.BlockStmt, *ast.CompositeLit, *ast.FieldList:
		if n.tooDeep = n.tooDeep || n.depth >= maxNesting; n.tooDeep {
			return nil
		}
		return &nesting{n.usage, n.depth + 1}
	}
	return n
}
