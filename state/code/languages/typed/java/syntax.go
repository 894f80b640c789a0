package java

import (
	grammar "github.com/tree-sitter/tree-sitter-java/bindings/go"

	"github.com/roost/roost/state/code/engine/treesitter"
)

type node = treesitter.Node

// The kinds of node. Those that are lowered alike share one.
const (
	identifier treesitter.Kind = iota + treesitter.FirstOwn
	scopedName
	packageDeclaration
	importDeclaration
	asterisk

	classDeclaration
	interfaceDeclaration
	enumDeclaration
	recordDeclaration
	classBody
	enumMembers
	enumConstant
	bases
	typeParameters
	methodDeclaration
	constructorDeclaration
	fieldDeclaration
	modifiers
	annotation
	annotationPair
	parameter
	spreadParameter
	declarator
	dimensions

	block
	localDeclaration
	binding
	catchParameter
	forEach
	switchExpression
	switchLabel
	switchRule
	switchGroup
	returnStatement
	yieldStatement
	throwStatement
	jump
	ifStatement
	loop
	guard
	statement
	labelled
	constructorCall

	typeName
	scopedType
	genericType
	typeArguments
	arrayType
	wrappedType
	primitiveType

	invocation
	creation
	arrayCreation
	fieldAccess
	arrayAccess
	methodReference
	lambda
	assignment
	binary
	unary
	ternary
	cast
	instanceOf
	pattern
	recordPattern
	parenthesized
	classLiteral
	this
	super
	integer
	float
	character
	boolean
	text
	null

	staticToken
	privateToken
	finalToken
	abstractToken
	newToken
	comparison
	shift
)

const (
	nameField treesitter.Field = iota + 1
	typeField
	valueField
	bodyField
	objectField
	leftField
	rightField
	argumentsField
	parametersField
	conditionField
	thenField
	elseField
)

func loadGrammar() *treesitter.Grammar {
	return treesitter.Load(grammar.Language(), treesitter.NameTable{
		Nodes: treesitter.ByName(nodeNames()),
		Tokens: treesitter.ByName(map[treesitter.Kind][]string{
			staticToken: {"static"}, privateToken: {"private"}, finalToken: {"final"}, abstractToken: {"abstract"}, newToken: {"new"},
			comparison: {"==", "!=", "<", ">", "<=", ">=", "&&", "||"}, shift: {"<<", ">>", ">>>"},
		}),
		Fields: treesitter.ByName(map[treesitter.Field][]string{
			nameField: {"name", "field", "key"}, typeField: {"type", "element"}, valueField: {"value", "operand"}, bodyField: {"body"},
			objectField: {"object", "array", "scope"}, leftField: {"left"}, rightField: {"right", "index"}, argumentsField: {"arguments"},
			parametersField: {"parameters"}, conditionField: {"condition"}, thenField: {"consequence"}, elseField: {"alternative"},
		}),
	})
}

func nodeNames() map[treesitter.Kind][]string {
	return map[treesitter.Kind][]string{
		treesitter.Dropped: {
			"line_comment", "block_comment", "string_fragment", "multiline_string_fragment", "escape_sequence",
			"module_declaration", "receiver_parameter",
		},
		identifier: {"identifier", "underscore_pattern"}, scopedName: {"scoped_identifier"}, asterisk: {"asterisk"},
		packageDeclaration: {"package_declaration"}, importDeclaration: {"import_declaration"},

		classDeclaration:       {"class_declaration"},
		interfaceDeclaration:   {"interface_declaration", "annotation_type_declaration"},
		enumDeclaration:        {"enum_declaration"},
		recordDeclaration:      {"record_declaration"},
		classBody:              {"class_body"},
		enumMembers:            {"enum_body_declarations"},
		enumConstant:           {"enum_constant"},
		bases:                  {"superclass", "super_interfaces", "extends_interfaces", "type_list"},
		typeParameters:         {"type_parameters"},
		methodDeclaration:      {"method_declaration", "annotation_type_element_declaration"},
		constructorDeclaration: {"constructor_declaration", "compact_constructor_declaration"},
		fieldDeclaration:       {"field_declaration", "constant_declaration"},
		modifiers:              {"modifiers"},
		annotation:             {"annotation", "marker_annotation"},
		annotationPair:         {"element_value_pair"},
		parameter:              {"formal_parameter"},
		spreadParameter:        {"spread_parameter"},
		declarator:             {"variable_declarator"},
		dimensions:             {"dimensions", "dimensions_expr"},

		block:            {"block", "constructor_body", "catch_clause", "try_with_resources_statement"},
		localDeclaration: {"local_variable_declaration"},
		binding:          {"resource"},
		catchParameter:   {"catch_formal_parameter"},
		forEach:          {"enhanced_for_statement"},
		switchExpression: {"switch_expression"},
		switchLabel:      {"switch_label"},
		switchRule:       {"switch_rule"},
		switchGroup:      {"switch_block_statement_group"},
		returnStatement:  {"return_statement"},
		yieldStatement:   {"yield_statement"},
		throwStatement:   {"throw_statement"},
		jump:             {"break_statement", "continue_statement"},
		ifStatement:      {"if_statement"},
		loop:             {"for_statement", "while_statement"},
		guard:            {"guard"},
		statement:        {"expression_statement"},
		labelled:         {"labeled_statement"},
		constructorCall:  {"explicit_constructor_invocation"},

		typeName: {"type_identifier"}, scopedType: {"scoped_type_identifier"}, genericType: {"generic_type"},
		typeArguments: {"type_arguments"}, arrayType: {"array_type"}, wrappedType: {"annotated_type", "wildcard"},
		primitiveType: {"integral_type", "floating_point_type", "boolean_type", "void_type"},

		invocation: {"method_invocation"}, creation: {"object_creation_expression"}, arrayCreation: {"array_creation_expression"},
		fieldAccess: {"field_access"}, arrayAccess: {"array_access"}, methodReference: {"method_reference"},
		lambda: {"lambda_expression"}, assignment: {"assignment_expression"}, binary: {"binary_expression"},
		unary: {"unary_expression"}, ternary: {"ternary_expression"}, cast: {"cast_expression"},
		instanceOf: {"instanceof_expression"}, pattern: {"type_pattern", "record_pattern_component"}, recordPattern: {"record_pattern"},
		parenthesized: {"parenthesized_expression", "update_expression"}, classLiteral: {"class_literal"},
		this: {"this"}, super: {"super"}, character: {"character_literal"}, boolean: {"true", "false"},
		integer: {"decimal_integer_literal", "hex_integer_literal", "octal_integer_literal", "binary_integer_literal"},
		float:   {"decimal_floating_point_literal", "hex_floating_point_literal"},
		text:    {"string_literal"}, null: {"null_literal"},
	}
}

func isType(n node) bool { return n.Kind() >= typeName && n.Kind() <= primitiveType }
