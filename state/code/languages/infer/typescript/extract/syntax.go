package extract

import (
	"unsafe"

	"github.com/roost/roost/state/code/engine/treesitter"
)

type node = treesitter.Node

// The kinds of node. Those that are walked alike share one.
const (
	identifier treesitter.Kind = iota + treesitter.FirstOwn
	propertyName
	typeName
	stringLiteral
	template
	number
	regex
	nothing
	this
	super
	importKeyword

	block
	expressionStatement
	declarations
	declarator
	functionDeclaration
	functionSignature
	classDeclaration
	interfaceDeclaration
	aliasDeclaration
	enumDeclaration
	namespaceDeclaration
	ambient
	ifStatement
	switchStatement
	forStatement
	forIn
	catchClause
	returnStatement
	jump

	importStatement
	importClause
	importRequire
	importAlias
	wholeModule
	specifiers
	exportStatement

	function
	arrow
	class
	heritage
	extends
	implements
	method
	methodSignature
	property
	callSignature
	constructSignature
	indexSignature
	staticBlock
	decorator
	modifier
	parameter
	optionalParameter

	call
	construct
	member
	subscript
	object
	pair
	array
	spread
	parenthesized
	cast
	assertion
	satisfies
	await
	assignment
	augmented
	binary
	unary
	ternary
	element
	closingTag
	attribute

	objectPattern
	arrayPattern
	defaulted
	rest

	wrappedType
	predefined
	genericType
	nestedType
	unionType
	arrayType
	tupleType
	objectType
	functionType
	constructorType
	literalType
	typeQuery
	lookupType
	conditionalType
	inferType
	mappedType
	keyofType
	predicate

	staticToken
	getToken
	setToken
	asyncToken
	starToken
	defaultToken
	functionToken
	classToken
	constToken
	varToken
	globalToken
	ofToken
	assignToken
	notToken
	andToken
	orToken
	coalesceToken
	equalToken
	unequalToken
	instanceofToken
)

// The fields.
const (
	nameField treesitter.Field = iota + 1
	aliasField
	valueField
	typeField
	bodyField
	leftField
	rightField
	operatorField
	objectField
	propertyField
	calleeField
	argumentsField
	parametersField
	typeArgumentsField
	typeParametersField
	resultField
	constraintField
	conditionField
	thenField
	elseField
	sourceField
	declarationField
	kindField
)

func loadGrammar(language unsafe.Pointer) *treesitter.Grammar {
	return treesitter.Load(language, treesitter.NameTable{
		Nodes: treesitter.ByName(nodeNames()), Tokens: treesitter.ByName(tokenNames()), Fields: treesitter.ByName(fieldNames()),
	})
}

func nodeNames() map[treesitter.Kind][]string {
	return map[treesitter.Kind][]string{
		treesitter.Dropped: {
			"comment", "html_comment", "hash_bang_line", "string_fragment", "escape_sequence", "jsx_text", "regex_pattern",
			"html_character_reference", "optional_chain", "import_attribute", "statement_identifier", "empty_statement",
		},
		identifier:    {"identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"},
		propertyName:  {"property_identifier", "private_property_identifier"},
		typeName:      {"type_identifier"},
		stringLiteral: {"string"},
		template:      {"template_string"},
		number:        {"number", "true", "false"},
		regex:         {"regex"},
		nothing:       {"null", "undefined"},
		this:          {"this", "this_type"},
		super:         {"super"},
		importKeyword: {"import"},

		block:                {"statement_block"},
		expressionStatement:  {"expression_statement"},
		declarations:         {"lexical_declaration", "variable_declaration"},
		declarator:           {"variable_declarator"},
		functionDeclaration:  {"function_declaration", "generator_function_declaration"},
		functionSignature:    {"function_signature"},
		classDeclaration:     {"class_declaration", "abstract_class_declaration"},
		interfaceDeclaration: {"interface_declaration"},
		aliasDeclaration:     {"type_alias_declaration"},
		enumDeclaration:      {"enum_declaration"},
		namespaceDeclaration: {"internal_module", "module"},
		ambient:              {"ambient_declaration"},
		ifStatement:          {"if_statement", "while_statement"},
		switchStatement:      {"switch_statement"},
		forStatement:         {"for_statement"},
		forIn:                {"for_in_statement"},
		catchClause:          {"catch_clause"},
		returnStatement:      {"return_statement"},
		jump:                 {"throw_statement", "break_statement", "continue_statement"},

		importStatement: {"import_statement"},
		importClause:    {"import_clause"},
		importRequire:   {"import_require_clause"},
		importAlias:     {"import_alias"},
		wholeModule:     {"namespace_import", "namespace_export"},
		specifiers:      {"named_imports", "export_clause"},
		exportStatement: {"export_statement"},

		function:           {"function_expression", "generator_function"},
		arrow:              {"arrow_function"},
		class:              {"class"},
		heritage:           {"class_heritage"},
		extends:            {"extends_clause", "extends_type_clause"},
		implements:         {"implements_clause"},
		method:             {"method_definition"},
		methodSignature:    {"method_signature", "abstract_method_signature"},
		property:           {"public_field_definition", "property_signature"},
		callSignature:      {"call_signature"},
		constructSignature: {"construct_signature"},
		indexSignature:     {"index_signature"},
		staticBlock:        {"class_static_block"},
		decorator:          {"decorator"},
		modifier:           {"accessibility_modifier", "override_modifier"},
		parameter:          {"required_parameter"},
		optionalParameter:  {"optional_parameter"},

		call:          {"call_expression"},
		construct:     {"new_expression"},
		member:        {"member_expression", "nested_identifier"},
		subscript:     {"subscript_expression"},
		object:        {"object"},
		pair:          {"pair", "pair_pattern", "enum_assignment"},
		array:         {"array"},
		spread:        {"spread_element"},
		parenthesized: {"parenthesized_expression", "non_null_expression", "jsx_expression", "sequence_expression"},
		cast:          {"as_expression"},
		assertion:     {"type_assertion"},
		satisfies:     {"satisfies_expression", "instantiation_expression"},
		await:         {"await_expression"},
		assignment:    {"assignment_expression"},
		augmented:     {"augmented_assignment_expression"},
		binary:        {"binary_expression"},
		unary:         {"unary_expression", "update_expression"},
		ternary:       {"ternary_expression"},
		element:       {"jsx_opening_element", "jsx_self_closing_element"},
		closingTag:    {"jsx_closing_element"},
		attribute:     {"jsx_attribute"},

		objectPattern: {"object_pattern"},
		arrayPattern:  {"array_pattern"},
		defaulted:     {"assignment_pattern", "object_assignment_pattern"},
		rest:          {"rest_pattern", "rest_type"},

		wrappedType: {
			"type_annotation", "opting_type_annotation", "omitting_type_annotation", "adding_type_annotation", "optional_type",
			"type_predicate_annotation", "parenthesized_type", "readonly_type", "flow_maybe_type", "constraint", "default_type",
		},
		predefined:      {"predefined_type"},
		genericType:     {"generic_type"},
		nestedType:      {"nested_type_identifier"},
		unionType:       {"union_type", "intersection_type"},
		arrayType:       {"array_type"},
		tupleType:       {"tuple_type"},
		objectType:      {"object_type"},
		functionType:    {"function_type"},
		constructorType: {"constructor_type"},
		literalType:     {"literal_type"},
		typeQuery:       {"type_query"},
		lookupType:      {"lookup_type"},
		conditionalType: {"conditional_type"},
		inferType:       {"infer_type"},
		mappedType:      {"mapped_type_clause"},
		keyofType:       {"index_type_query"},
		predicate:       {"type_predicate"},
	}
}

func tokenNames() map[treesitter.Kind][]string {
	return map[treesitter.Kind][]string{
		modifier:        {"readonly"},
		staticToken:     {"static"},
		getToken:        {"get"},
		setToken:        {"set"},
		asyncToken:      {"async"},
		starToken:       {"*"},
		defaultToken:    {"default"},
		functionToken:   {"function"},
		classToken:      {"class"},
		constToken:      {"const"},
		varToken:        {"var", "let"},
		globalToken:     {"global"},
		ofToken:         {"of"},
		assignToken:     {"="},
		notToken:        {"!"},
		andToken:        {"&&"},
		orToken:         {"||", "||="},
		coalesceToken:   {"??", "??="},
		equalToken:      {"==", "==="},
		unequalToken:    {"!=", "!=="},
		instanceofToken: {"instanceof"},
	}
}

func fieldNames() map[treesitter.Field][]string {
	return map[treesitter.Field][]string{
		nameField:           {"name", "key", "pattern"},
		aliasField:          {"alias"},
		valueField:          {"value", "argument"},
		typeField:           {"type"},
		bodyField:           {"body"},
		leftField:           {"left"},
		rightField:          {"right"},
		operatorField:       {"operator"},
		objectField:         {"object", "module"},
		propertyField:       {"property", "index"},
		calleeField:         {"function", "constructor"},
		argumentsField:      {"arguments"},
		parametersField:     {"parameters", "parameter"},
		typeArgumentsField:  {"type_arguments"},
		typeParametersField: {"type_parameters"},
		resultField:         {"return_type"},
		constraintField:     {"constraint"},
		conditionField:      {"condition"},
		thenField:           {"consequence"},
		elseField:           {"alternative"},
		sourceField:         {"source"},
		declarationField:    {"declaration"},
		kindField:           {"kind"},
	}
}

func isToken(n node) bool { return n.Kind() >= staticToken || n.Kind() == modifier }

// operands returns n's first and last child that is no token.
func operands(n node) (first, last node) {
	for child := range n.Children() {
		if isToken(child) {
			continue
		}
		if last = child; first == nil {
			first = child
		}
	}
	return first, last
}

func first(n node) node {
	child, _ := operands(n)
	return child
}

func last(n node) node {
	_, child := operands(n)
	return child
}

// core looks through the syntax that leaves an expression the same thing.
func core(n node) node {
	for {
		switch n.Kind() {
		case parenthesized, assertion:
			n = last(n)
		case cast, satisfies:
			n = first(n)
		default:
			return n
		}
	}
}

func isFunction(n node) bool { return n.Kind() == function || n.Kind() == arrow }
