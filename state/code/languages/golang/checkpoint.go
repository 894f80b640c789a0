package golang

import (
	"context"
	"go/ast"
	"go/token"
	"go/types"
)

// checkpointEvery is the number of declarations from one checkpoint to the next.
const checkpointEvery = 32

// checkpointError is what the checker says of a checkpoint.
const checkpointError = "invalid map key type func()"

// stopWith makes a check end soon after ctx does, and returns the files to check.
//
// go/types takes no context, and calls back only to report an error. So the files get a faulty
// declaration now and then, whose error is found in turn with the bodies and types around it.
// Once ctx has ended the callback removes itself, and with none the next error ends the check.
func stopWith(ctx context.Context, config *types.Config, files []*ast.File) []*ast.File {
	report := config.Error
	config.Error = func(err error) {
		if report(err); ctx.Err() != nil {
			config.Error = nil
		}
	}
	marked, count := make([]*ast.File, len(files)), 0
	for i, file := range files {
		marked[i] = new(*file)
		marked[i].Decls = nil
		for _, decl := range file.Decls {
			if count++; count%checkpointEvery == 0 {
				marked[i].Decls = append(marked[i].Decls, checkpoints(decl.Pos())...)
			}
			marked[i].Decls = append(marked[i].Decls, decl)
		}
	}
	return marked
}

// checkpoints returns `type _ map[func()]func()` and a variable of such a type. The checker
// rejects the key only in its second pass, where its time is spent, and which takes all
// types before everything else.
func checkpoints(at token.Pos) []ast.Decl {
	blank := &ast.Ident{NamePos: at, Name: "_"}
	function := &ast.FuncType{Func: at, Params: &ast.FieldList{Opening: at, Closing: at}}
	faulty := &ast.MapType{Map: at, Key: function, Value: function}
	return []ast.Decl{
		&ast.GenDecl{TokPos: at, Tok: token.TYPE, Specs: []ast.Spec{&ast.TypeSpec{Name: blank, Type: faulty}}},
		&ast.GenDecl{TokPos: at, Tok: token.VAR, Specs: []ast.Spec{&ast.ValueSpec{Names: []*ast.Ident{blank}, Type: faulty}}},
	}
}
