package golang

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"unicode/utf8"
)

// A position is the number of a parse in its high half and a byte offset in its low
// half. So trees that were parsed at any time can be checked together, with no
// token.FileSet to share and grow.
const offsetBits = 32

func offset(pos token.Pos) uint32 { return uint32(pos) }
func parseOf(pos token.Pos) int32 { return int32(pos >> offsetBits) }

// parse returns the syntax of src and its first error. A file with errors is parsed
// again one declaration at a time, so that a missing brace spoils only its own.
func parse(number int32, src []byte, mode parser.Mode) (*ast.File, *scanner.Error) {
	base := int(number) << offsetBits
	file, err := parseAt(base, src, mode)
	if err == nil {
		return file, nil
	}
	if !utf8.Valid(src) {
		return parse(number, masked(src), mode)
	}
	problem := &scanner.Error{Msg: err.Error()}
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		problem = list[0]
	}

	// Without its markers, a merge conflict is often just both sides in a row.
	src = regexp.MustCompile(`(?m)^(?:<{7}|\|{7}|={7}|>{7}).*`).ReplaceAllFunc(src, func(marker []byte) []byte {
		return bytes.Repeat([]byte{' '}, len(marker))
	})
	starts := append(declarationStarts(src), len(src))
	file, _ = parseAt(base, src[:starts[0]], mode)
	file.FileEnd = token.Pos(base + len(src))
	// The parser gives up if the token after the package clause has an error.
	const clause = "package p;import();"
	for i, start := range starts[:len(starts)-1] {
		part, _ := parseAt(base+start-len(clause), slices.Concat([]byte(clause), src[start:starts[i+1]]), mode|parser.AllErrors)
		file.Decls = append(file.Decls, part.Decls[min(1, len(part.Decls)):]...)
		file.Imports = append(file.Imports, part.Imports...)
		file.Comments = append(file.Comments, part.Comments...)
	}
	return file, problem
}

// masked returns src with a question mark for each byte that is not UTF-8. The
// scanner rejects those even in a comment.
func masked(src []byte) []byte {
	src = bytes.Clone(src)
	for i := 0; i < len(src); {
		r, size := utf8.DecodeRune(src[i:])
		if r == utf8.RuneError && size == 1 {
			src[i] = '?'
		}
		i += size
	}
	return src
}

func parseAt(base int, src []byte, mode parser.Mode) (*ast.File, error) {
	fset := token.NewFileSet()
	fset.AddFile("", base-1, 0)
	return parser.ParseFile(fset, "", src, mode|parser.SkipObjectResolution)
}

// declarationStarts returns the offsets of the keywords that begin a line and a
// declaration, or of the comments directly above them.
func declarationStarts(src []byte) []int {
	file := token.NewFileSet().AddFile("", 1, len(src))
	var s scanner.Scanner
	s.Init(file, src, nil, scanner.ScanComments)
	var starts []int
	comment := -1
	for {
		pos, tok, _ := s.Scan()
		at := file.Offset(pos)
		if tok == token.EOF {
			return starts
		}
		if at > 0 && src[at-1] != '\n' {
			comment = -1
			continue
		}
		if comment < 0 {
			comment = at
		}
		switch tok {
		case token.COMMENT:
			continue
		case token.FUNC, token.TYPE, token.VAR, token.CONST, token.IMPORT:
			starts = append(starts, comment)
		}
		comment = -1
	}
}

func describe(problem *scanner.Error, src []byte) string {
	line := 1 + bytes.Count(src[:min(problem.Pos.Offset, len(src))], []byte{'\n'})
	return fmt.Sprintf("syntax error at line %d: %.100s", line, problem.Msg)
}
