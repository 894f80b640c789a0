package kotlin

import (
	grammar "github.com/tree-sitter-grammars/tree-sitter-kotlin/bindings/go"

	"github.com/roost/roost/state/code/engine/treesitter"
)

type node = treesitter.Node

// The kinds of node. Those that are lowered alike share one.
const (
	identifier treesitter.Kind = iota + treesitter.FirstOwn
	qualifiedName
	packageHeader
	importHeader
	classDeclaration
	objectDeclaration
	companion
	objectLiteral
	classBody
	enumEntry
	primaryConstructor
	classParameters
	secondaryConstructor
	delegationCall
	supertypes
	superCall
	delegation
	function
	anonymousFunction
	parameters
	parameter
	destructuring
	functionBody
	property
	accessor
	delegate
	typeAlias
	typeParameters
	constraints
	modifiers
	annotation
	typeArguments
	userType
	wrappedType
	functionType
	block
	call
	arguments
	trailingLambda
	lambda
	navigation
	reference
	infix
	binary
	unary
	index
	cast
	typeCheck
	wrapper
	this
	super
	ifExpression
	when
	whenSubject
	whenEntry
	forStatement
	catchBlock
	returnExpression
	throwExpression
	assignment
	text
	integer
	float
	character

	interfaceToken
	valToken
	starToken
	assignToken
	elseToken
	isToken
	referenceToken
	andToken
	elvisToken
)

const (
	nameField treesitter.Field = iota + 1
	leftField
	rightField
	conditionField
	labelField
)

func loadGrammar() *treesitter.Grammar {
	return treesitter.Load(grammar.Language(), treesitter.NameTable{
		Nodes: treesitter.ByName(map[treesitter.Kind][]string{
			treesitter.Dropped:   {"line_comment", "block_comment"},
			identifier:           {"identifier"},
			qualifiedName:        {"qualified_identifier"},
			packageHeader:        {"package_header"},
			importHeader:         {"import"},
			classDeclaration:     {"class_declaration"},
			objectDeclaration:    {"object_declaration"},
			companion:            {"companion_object"},
			objectLiteral:        {"object_literal"},
			classBody:            {"class_body", "enum_class_body"},
			enumEntry:            {"enum_entry"},
			primaryConstructor:   {"primary_constructor"},
			classParameters:      {"class_parameters"},
			secondaryConstructor: {"secondary_constructor"},
			delegationCall:       {"constructor_delegation_call"},
			supertypes:           {"delegation_specifiers"},
			superCall:            {"constructor_invocation"},
			delegation:           {"explicit_delegation"},
			function:             {"function_declaration"},
			anonymousFunction:    {"anonymous_function"},
			parameters:           {"function_value_parameters", "function_type_parameters", "lambda_parameters"},
			parameter:            {"parameter", "class_parameter", "variable_declaration"},
			destructuring:        {"multi_variable_declaration"},
			functionBody:         {"function_body"},
			property:             {"property_declaration"},
			accessor:             {"getter", "setter"},
			delegate:             {"property_delegate"},
			typeAlias:            {"type_alias"},
			typeParameters:       {"type_parameters"},
			constraints:          {"type_constraints"},
			modifiers:            {"modifiers", "parameter_modifiers"},
			annotation:           {"annotation"},
			typeArguments:        {"type_arguments"},
			userType:             {"user_type"},
			wrappedType:          {"nullable_type", "non_nullable_type", "parenthesized_type"},
			functionType:         {"function_type"},
			block:                {"block"},
			call:                 {"call_expression"},
			arguments:            {"value_arguments"},
			trailingLambda:       {"annotated_lambda"},
			lambda:               {"lambda_literal"},
			navigation:           {"navigation_expression"},
			reference:            {"callable_reference"},
			infix:                {"infix_expression"},
			binary:               {"binary_expression"},
			unary:                {"unary_expression"},
			index:                {"index_expression"},
			cast:                 {"as_expression"},
			typeCheck:            {"is_expression", "type_test"},
			wrapper:              {"parenthesized_expression", "annotated_expression", "labeled_expression", "value_argument"},
			this:                 {"this_expression"},
			super:                {"super_expression"},
			ifExpression:         {"if_expression"},
			when:                 {"when_expression"},
			whenSubject:          {"when_subject"},
			whenEntry:            {"when_entry"},
			forStatement:         {"for_statement"},
			catchBlock:           {"catch_block"},
			returnExpression:     {"return_expression"},
			throwExpression:      {"throw_expression"},
			assignment:           {"assignment"},
			text:                 {"string_literal", "multiline_string_literal"},
			integer:              {"number_literal"},
			float:                {"float_literal"},
			character:            {"character_literal"},
		}),
		Tokens: treesitter.ByName(map[treesitter.Kind][]string{
			interfaceToken: {"interface"},
			valToken:       {"val", "var"},
			starToken:      {"*"},
			assignToken:    {"="},
			elseToken:      {"else"},
			isToken:        {"is"},
			referenceToken: {"::"},
			andToken:       {"&&"},
			elvisToken:     {"?:"},
		}),
		Fields: map[string]treesitter.Field{
			"name":      nameField,
			"left":      leftField,
			"right":     rightField,
			"condition": conditionField,
			"label":     labelField,
		},
	})
}
