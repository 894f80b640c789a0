package php

import (
	grammar "github.com/tree-sitter/tree-sitter-php/bindings/go"

	"github.com/roost/roost/state/code/engine/treesitter"
)

type node = treesitter.Node

// The kinds of node. Those that are lowered alike share one.
const (
	plainName treesitter.Kind = iota + treesitter.FirstOwn
	qualifiedName
	namespaceName
	namespaceDefinition
	useDeclaration
	useClause
	classDeclaration
	interfaceDeclaration
	anonymousClass
	baseClause
	interfaceClause
	traitUse
	traitRules
	traitAlias
	traitChoice
	function
	method
	closure
	arrowFunction
	captures
	promotedParameter
	variadicParameter
	properties
	property
	constants
	constant
	enumCase
	modifier
	attribute
	namedType
	primitiveType
	compoundType
	variable
	assignment
	functionCall
	memberCall
	scopedCall
	memberAccess
	scopedProperty
	classConstant
	creation
	arguments
	argument
	placeholder
	inclusion
	binary
	conditional
	wrapper
	subscript
	text
	textContent
	returnStatement
	ifStatement
	forEach
	pair
	list
	array
	catchClause
	label
	functionToken
	constToken
	traitToken
	instanceOfToken
	andToken
	dotToken
	coalesceToken
)

const (
	nameField treesitter.Field = iota + 1
	bodyField
	aliasField
	typeField
	parametersField
	returnField
	leftField
	rightField
	objectField
	scopeField
	functionField
	conditionField
	alternativeField
)

func loadGrammar() *treesitter.Grammar {
	return treesitter.Load(grammar.LanguagePHP(), treesitter.NameTable{
		Nodes: treesitter.ByName(map[treesitter.Kind][]string{
			treesitter.Dropped:   {"comment"},
			plainName:            {"name"},
			qualifiedName:        {"qualified_name", "relative_name", "relative_scope"},
			namespaceName:        {"namespace_name"},
			namespaceDefinition:  {"namespace_definition"},
			useDeclaration:       {"namespace_use_declaration"},
			useClause:            {"namespace_use_clause"},
			classDeclaration:     {"class_declaration", "enum_declaration", "trait_declaration"},
			interfaceDeclaration: {"interface_declaration"},
			anonymousClass:       {"anonymous_class"},
			baseClause:           {"base_clause"},
			interfaceClause:      {"class_interface_clause"},
			traitUse:             {"use_declaration"},
			traitRules:           {"use_list"},
			traitAlias:           {"use_as_clause"},
			traitChoice:          {"use_instead_of_clause"},
			function:             {"function_definition"},
			method:               {"method_declaration"},
			closure:              {"anonymous_function"},
			arrowFunction:        {"arrow_function"},
			captures:             {"anonymous_function_use_clause"},
			promotedParameter:    {"property_promotion_parameter"},
			variadicParameter:    {"variadic_parameter"},
			properties:           {"property_declaration"},
			property:             {"property_element"},
			constants:            {"const_declaration"},
			constant:             {"const_element"},
			enumCase:             {"enum_case"},
			modifier:             {"visibility_modifier", "static_modifier"},
			attribute:            {"attribute"},
			namedType:            {"named_type"},
			primitiveType:        {"primitive_type"},
			compoundType:         {"optional_type", "union_type", "intersection_type", "disjunctive_normal_form_type", "type_list"},
			variable:             {"variable_name"},
			assignment:           {"assignment_expression", "reference_assignment_expression", "augmented_assignment_expression"},
			functionCall:         {"function_call_expression"},
			memberCall:           {"member_call_expression", "nullsafe_member_call_expression"},
			scopedCall:           {"scoped_call_expression"},
			memberAccess:         {"member_access_expression", "nullsafe_member_access_expression"},
			scopedProperty:       {"scoped_property_access_expression"},
			classConstant:        {"class_constant_access_expression"},
			creation:             {"object_creation_expression"},
			arguments:            {"arguments"},
			argument:             {"argument"},
			placeholder:          {"variadic_placeholder"},
			inclusion:            {"require_expression", "require_once_expression", "include_expression", "include_once_expression"},
			binary:               {"binary_expression"},
			conditional:          {"conditional_expression"},
			wrapper:              {"parenthesized_expression", "clone_expression", "error_suppression_expression"},
			subscript:            {"subscript_expression"},
			text:                 {"string", "encapsed_string"},
			textContent:          {"string_content"},
			returnStatement:      {"return_statement"},
			ifStatement:          {"if_statement", "else_if_clause"},
			forEach:              {"foreach_statement"},
			pair:                 {"pair"},
			list:                 {"list_literal"},
			array:                {"array_creation_expression"},
			catchClause:          {"catch_clause"},
			label:                {"named_label_statement", "goto_statement"},
		}),
		Tokens: treesitter.ByName(map[treesitter.Kind][]string{
			functionToken:   {"function"},
			constToken:      {"const"},
			traitToken:      {"trait"},
			instanceOfToken: {"instanceof"},
			andToken:        {"&&"},
			dotToken:        {"."},
			coalesceToken:   {"??"},
		}),
		Fields: map[string]treesitter.Field{
			"name":        nameField,
			"body":        bodyField,
			"alias":       aliasField,
			"type":        typeField,
			"parameters":  parametersField,
			"return_type": returnField,
			"left":        leftField,
			"right":       rightField,
			"object":      objectField,
			"scope":       scopeField,
			"function":    functionField,
			"condition":   conditionField,
			"alternative": alternativeField,
		},
	})
}
