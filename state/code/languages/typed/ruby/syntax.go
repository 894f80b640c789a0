package ruby

import (
	grammar "github.com/tree-sitter/tree-sitter-ruby/bindings/go"

	"github.com/roost/roost/state/code/engine/treesitter"
)

type node = treesitter.Node

// The kinds of node. Those that are lowered alike share one.
const (
	identifier treesitter.Kind = iota + treesitter.FirstOwn
	constant
	scoped
	instanceVariable
	self
	super
	classDefinition
	moduleDefinition
	singletonClass
	method
	singletonMethod
	alias
	undef
	call
	block
	lambda
	blockArgument
	assignment
	operatorAssignment
	binder
	keywordPattern
	defaulted
	matching
	sequence
	rescue
	ensure
	branching
	binary
	element
	returnStatement
	pair
	symbol
	bareSymbol
	text
	textContent
	literal
	collection
	comment
	orToken
)

const (
	nameField treesitter.Field = iota + 1
	bodyField
	superclassField
	scopeField
	objectField
	parametersField
	receiverField
	methodField
	argumentsField
	blockField
	leftField
	rightField
	valueField
	keyField
	patternField
	conditionField
	aliasField
	exceptionsField
	variableField
)

func loadGrammar() *treesitter.Grammar {
	return treesitter.Load(grammar.Language(), treesitter.NameTable{
		Nodes: treesitter.ByName(map[treesitter.Kind][]string{
			identifier:         {"identifier"},
			constant:           {"constant"},
			scoped:             {"scope_resolution"},
			instanceVariable:   {"instance_variable"},
			self:               {"self"},
			super:              {"super"},
			classDefinition:    {"class"},
			moduleDefinition:   {"module"},
			singletonClass:     {"singleton_class"},
			method:             {"method"},
			singletonMethod:    {"singleton_method"},
			alias:              {"alias"},
			undef:              {"undef"},
			call:               {"call"},
			block:              {"block", "do_block"},
			lambda:             {"lambda"},
			blockArgument:      {"block_argument"},
			assignment:         {"assignment"},
			operatorAssignment: {"operator_assignment"},
			binder:             {"left_assignment_list", "destructured_left_assignment", "rest_assignment", "destructured_parameter", "exception_variable", "array_pattern", "find_pattern", "hash_pattern", "as_pattern", "alternative_pattern", "splat_parameter", "hash_splat_parameter", "block_parameter"},
			keywordPattern:     {"keyword_pattern"},
			defaulted:          {"optional_parameter", "keyword_parameter"},
			matching:           {"for", "in_clause", "match_pattern", "test_pattern"},
			sequence:           {"body_statement", "block_body", "parenthesized_statements", "begin", "then", "else"},
			rescue:             {"rescue"},
			ensure:             {"ensure"},
			branching:          {"if", "unless", "elsif", "conditional"},
			binary:             {"binary"},
			element:            {"element_reference"},
			returnStatement:    {"return"},
			pair:               {"pair"},
			symbol:             {"simple_symbol"},
			bareSymbol:         {"bare_symbol"},
			text:               {"string"},
			textContent:        {"string_content"},
			literal:            {"regex", "subshell", "character", "delimited_symbol", "uninterpreted"},
			collection:         {"array", "hash", "string_array", "symbol_array"},
			comment:            {"comment"},
		}),
		Tokens: treesitter.ByName(map[treesitter.Kind][]string{
			orToken: {"||", "or"},
		}),
		Fields: map[string]treesitter.Field{
			"name":       nameField,
			"body":       bodyField,
			"superclass": superclassField,
			"scope":      scopeField,
			"object":     objectField,
			"parameters": parametersField,
			"receiver":   receiverField,
			"method":     methodField,
			"arguments":  argumentsField,
			"block":      blockField,
			"left":       leftField,
			"right":      rightField,
			"value":      valueField,
			"key":        keyField,
			"pattern":    patternField,
			"condition":  conditionField,
			"alias":      aliasField,
			"exceptions": exceptionsField,
			"variable":   variableField,
		},
	})
}
