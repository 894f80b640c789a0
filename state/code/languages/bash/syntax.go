package bash

import (
	grammar "github.com/tree-sitter/tree-sitter-bash/bindings/go"

	"github.com/roost/roost/state/code/engine/treesitter"
)

type node = treesitter.Node

const (
	kFunction = treesitter.FirstOwn + iota
	kCommand
	kAssignment
	kDeclaration
	kFor
	kComment
	kWord
	kString
	kRawString
	kJoined
	kExpansion
	kSubstitution
	kVariable
)

const (
	fName treesitter.Field = iota + 1
	fArgument
	fValue
)

func loadGrammar() *treesitter.Grammar {
	return treesitter.Load(grammar.Language(), treesitter.NameTable{
		Nodes: map[string]treesitter.Kind{
			"function_definition": kFunction, "command": kCommand, "variable_assignment": kAssignment,
			"declaration_command": kDeclaration, "for_statement": kFor, "comment": kComment,
			"word": kWord, "number": kWord, "string_content": kWord, "string": kString, "raw_string": kRawString,
			"concatenation": kJoined, "command_name": kJoined, "simple_expansion": kExpansion, "expansion": kExpansion,
			"command_substitution": kSubstitution, "variable_name": kVariable,
		},
		Fields: map[string]treesitter.Field{"name": fName, "variable": fName, "argument": fArgument, "value": fValue},
	})
}
