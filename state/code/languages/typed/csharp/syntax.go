package csharp

import (
	grammar "github.com/tree-sitter/tree-sitter-c-sharp/bindings/go"

	"github.com/roost/roost/state/code/engine/treesitter"
)

type node = treesitter.Node

// The kinds of node. Those that are lowered alike share one.
const (
	usingDirective treesitter.Kind = iota + treesitter.FirstOwn
	namespaceDeclaration
	classDeclaration
	structDeclaration
	recordDeclaration
	interfaceDeclaration
	enumDeclaration
	delegateDeclaration
	enumMember
	baseList
	typeParameters
	constraints
	methodDeclaration
	localFunction
	constructorDeclaration
	destructorDeclaration
	operatorDeclaration
	indexerDeclaration
	propertyDeclaration
	fieldDeclaration
	constructorCall
	explicitInterface
	accessors
	arrow
	modifier
	attributes
	attribute
	parameterList
	parameter
	variables
	declarator

	block
	forEach
	catchDeclaration
	switchStatement
	switchExpression
	returnStatement
	labelled
	query
	fromClause
	letClause
	selectClause

	typePattern
	propertyPatterns
	positionalPatterns
	subpattern
	patterns
	designation

	identifier
	genericName
	qualifiedName
	aliasedName
	predefinedType
	arrayType
	nullableType
	tupleType
	wrappedType
	implicitType

	typeArguments
	argumentList
	argument
	invocation
	creation
	anonymousObject
	arrayCreation
	initializer
	with
	memberAccess
	conditionalAccess
	memberBinding
	elementAccess
	indexRange
	elementBinding
	lambda
	assignment
	binary
	unary
	ternary
	cast
	as
	is
	typeOf
	defaultValue
	await
	tuple
	declaration
	parenthesized
	throw
	integer
	float
	character
	boolean
	text
	null
	this
	base

	staticToken
	globalToken
	paramsToken
	newToken
	operatorToken
	implicitToken
	assignToken
	referenceToken
)

const (
	nameField treesitter.Field = iota + 1
	typeField
	valueField
	bodyField
	objectField
	leftField
	rightField
	conditionField
	thenField
	elseField
	parametersField
)

func loadGrammar() *treesitter.Grammar {
	return treesitter.Load(grammar.Language(), treesitter.NameTable{
		Nodes: treesitter.ByName(nodeNames()),
		Tokens: map[string]treesitter.Kind{
			"this": this, "base": base, "static": staticToken, "global": globalToken, "params": paramsToken, "new": newToken,
			"operator": operatorToken, "implicit": implicitToken, "=": assignToken, "ref": referenceToken, "out": referenceToken,
		},
		Fields: treesitter.ByName(map[treesitter.Field][]string{
			nameField: {"name"}, typeField: {"type", "returns"}, valueField: {"value"}, bodyField: {"body"},
			objectField: {"expression", "qualifier", "alias", "function"}, leftField: {"left"}, rightField: {"right", "pattern"},
			conditionField: {"condition"}, thenField: {"consequence"}, elseField: {"alternative"}, parametersField: {"parameters"},
		}),
	})
}

func nodeNames() map[treesitter.Kind][]string {
	return map[treesitter.Kind][]string{
		treesitter.Dropped: {
			"comment", "string_literal_content", "string_content", "escape_sequence", "raw_string_content", "interpolation_brace",
			"interpolation_format_clause", "goto_statement", "extern_alias_directive", "attribute_target_specifier",
		},
		usingDirective:         {"using_directive"},
		namespaceDeclaration:   {"namespace_declaration", "file_scoped_namespace_declaration"},
		classDeclaration:       {"class_declaration"},
		structDeclaration:      {"struct_declaration"},
		recordDeclaration:      {"record_declaration"},
		interfaceDeclaration:   {"interface_declaration"},
		enumDeclaration:        {"enum_declaration"},
		delegateDeclaration:    {"delegate_declaration"},
		enumMember:             {"enum_member_declaration"},
		baseList:               {"base_list"},
		typeParameters:         {"type_parameter_list"},
		constraints:            {"type_parameter_constraints_clause"},
		methodDeclaration:      {"method_declaration"},
		localFunction:          {"local_function_statement"},
		constructorDeclaration: {"constructor_declaration"},
		destructorDeclaration:  {"destructor_declaration"},
		operatorDeclaration:    {"operator_declaration", "conversion_operator_declaration"},
		indexerDeclaration:     {"indexer_declaration"},
		propertyDeclaration:    {"property_declaration", "event_declaration"},
		fieldDeclaration:       {"field_declaration", "event_field_declaration"},
		constructorCall:        {"constructor_initializer"},
		explicitInterface:      {"explicit_interface_specifier"},
		accessors:              {"accessor_list"},
		arrow:                  {"arrow_expression_clause"},
		modifier:               {"modifier"},
		attributes:             {"attribute_list"},
		attribute:              {"attribute"},
		parameterList:          {"parameter_list", "bracketed_parameter_list"},
		parameter:              {"parameter"},
		variables:              {"variable_declaration"},
		declarator:             {"variable_declarator"},

		block:   {"block", "switch_body", "for_statement", "while_statement", "using_statement", "fixed_statement", "catch_clause"},
		forEach: {"foreach_statement"}, catchDeclaration: {"catch_declaration"}, labelled: {"labeled_statement"},
		switchStatement: {"switch_statement"}, switchExpression: {"switch_expression"}, returnStatement: {"return_statement"},
		query: {"query_expression"}, fromClause: {"from_clause", "join_clause"}, letClause: {"let_clause"}, selectClause: {"select_clause"},

		typePattern:      {"declaration_pattern", "recursive_pattern", "type_pattern", "var_pattern"},
		propertyPatterns: {"property_pattern_clause"}, positionalPatterns: {"positional_pattern_clause"}, subpattern: {"subpattern"},
		patterns:    {"and_pattern", "or_pattern", "negated_pattern", "parenthesized_pattern", "switch_section", "switch_expression_arm"},
		designation: {"tuple_pattern", "parenthesized_variable_designation"},

		identifier: {"identifier", "implicit_parameter", "discard"}, genericName: {"generic_name"}, qualifiedName: {"qualified_name"},
		aliasedName: {"alias_qualified_name"}, predefinedType: {"predefined_type"}, arrayType: {"array_type"},
		nullableType: {"nullable_type"}, tupleType: {"tuple_type"}, implicitType: {"implicit_type"},
		wrappedType: {"pointer_type", "ref_type", "scoped_type", "primary_constructor_base_type"},

		typeArguments: {"type_argument_list"},
		argumentList:  {"argument_list", "bracketed_argument_list", "attribute_argument_list"},
		argument:      {"argument", "attribute_argument"},
		invocation:    {"invocation_expression"},
		creation:      {"object_creation_expression", "implicit_object_creation_expression"},
		arrayCreation: {"array_creation_expression", "implicit_array_creation_expression", "stackalloc_expression"},

		anonymousObject: {"anonymous_object_creation_expression"}, initializer: {"initializer_expression"}, with: {"with_expression"},
		memberAccess: {"member_access_expression"}, conditionalAccess: {"conditional_access_expression"},
		memberBinding: {"member_binding_expression"}, elementAccess: {"element_access_expression"}, indexRange: {"range_expression"},
		elementBinding: {"element_binding_expression"}, lambda: {"lambda_expression", "anonymous_method_expression"},
		assignment: {"assignment_expression"}, binary: {"binary_expression"}, ternary: {"conditional_expression"},
		unary: {"prefix_unary_expression", "postfix_unary_expression"}, cast: {"cast_expression"}, as: {"as_expression"},
		is: {"is_expression", "is_pattern_expression"}, typeOf: {"typeof_expression"}, defaultValue: {"default_expression"},
		await: {"await_expression"}, tuple: {"tuple_expression"}, declaration: {"declaration_expression"}, throw: {"throw_expression"},
		parenthesized: {"parenthesized_expression", "checked_expression", "ref_expression"},

		integer: {"integer_literal"}, float: {"real_literal"}, character: {"character_literal"}, boolean: {"boolean_literal"},
		text: {"string_literal", "verbatim_string_literal", "raw_string_literal", "interpolated_string_expression"},
		null: {"null_literal"},
	}
}

func isToken(n node) bool { return n.Kind() >= staticToken }
func isType(n node) bool  { return n.Kind() >= identifier && n.Kind() <= implicitType }

// assigned returns the child of n that follows its "=", if it has one.
func assigned(n node) node {
	if n.Find(assignToken) == nil || isToken(n.Last()) {
		return nil
	}
	return n.Last()
}
