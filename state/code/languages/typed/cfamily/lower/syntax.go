package lower

import (
	"unsafe"

	"github.com/roost/roost/state/code/engine/treesitter"
)

type node = treesitter.Node

// The kinds of node. The grammar of C++ extends that of C, so they share one vocabulary.
const (
	kIdentifier = treesitter.FirstOwn + iota
	kTypeIdentifier
	kFieldIdentifier
	kQualified
	kTemplateName
	kDependentName
	kDestructorName
	kOperatorName
	kOperatorCast

	kPrimitive
	kRecord
	kEnum
	kEnumerator
	kBases
	kAuto
	kDecltype
	kTypeDescriptor
	kSpecifier

	kFunction
	kDeclaration
	kTypedef
	kAlias
	kNamespace
	kNamespaceAlias
	kNestedNamespace
	kUsing
	kTemplate
	kFriend
	kTypeParameter
	kParameter
	kEllipsis
	kInitializers
	kNoBody

	kInitDeclarator
	kPointerDeclarator
	kReferenceDeclarator
	kArrayDeclarator
	kFunctionDeclarator
	kWrappedDeclarator
	kBindings
	kTrailingReturn

	kScope
	kRangeFor
	kReturn

	kCall
	kArguments
	kField
	kSubscript
	kPointer
	kParenthesized
	kCast
	kLiteralOf
	kNew
	kLambda
	kCapture
	kConditional
	kAssignment
	kBinary
	kUnary
	kSizeof
	kList
	kPair
	kFieldDesignator
	kNumber
	kString
	kCharacter
	kBoolean
	kNull
	kThis

	tVirtual
	tNamespace
	tInline
	tScoped
	tOperator
)

// The fields.
const (
	fName treesitter.Field = iota + 1
	fScope
	fType
	fDeclarator
	fValue
	fBody
	fParameters
	fArguments
	fFunction
	fArgument
	fField
	fOperator
	fLeft
	fRight
	fSize
	fDefault
	fDesignator
	fConsequence
	fAlternative
)

// load returns the grammar that a module's Language function gives.
func load(language unsafe.Pointer) *treesitter.Grammar {
	v := treesitter.NameTable{
		Tokens: map[string]treesitter.Kind{
			"virtual": tVirtual, "namespace": tNamespace, "inline": tInline, "class": tScoped, "struct": tScoped, "...": kEllipsis,
		},
		Fields: map[string]treesitter.Field{
			"name": fName, "scope": fScope, "type": fType, "declarator": fDeclarator, "value": fValue, "body": fBody,
			"parameters": fParameters, "arguments": fArguments, "function": fFunction, "argument": fArgument, "field": fField,
			"operator": fOperator, "left": fLeft, "right": fRight, "size": fSize, "default_value": fDefault, "default_type": fDefault,
			"designator": fDesignator, "consequence": fConsequence, "alternative": fAlternative,
		},
	}
	for _, operator := range []string{"->", "==", "!=", "<=", ">=", "&&", "||", "!", "-"} {
		v.Tokens[operator] = tOperator
	}
	v.Nodes = treesitter.ByName(map[treesitter.Kind][]string{
		treesitter.Dropped: {"statement_identifier", "access_specifier", "attribute_declaration", "requires_clause", "string_content"},

		kIdentifier: {"identifier"}, kTypeIdentifier: {"type_identifier", "namespace_identifier"}, kFieldIdentifier: {"field_identifier"},
		kQualified: {"qualified_identifier"}, kTemplateName: {"template_type", "template_function", "template_method"},
		kDependentName: {"dependent_name", "dependent_type"}, kDestructorName: {"destructor_name"},
		kOperatorName: {"operator_name"}, kOperatorCast: {"operator_cast"},

		kPrimitive: {"primitive_type", "sized_type_specifier"}, kRecord: {"struct_specifier", "union_specifier", "class_specifier"},
		kEnum: {"enum_specifier"}, kEnumerator: {"enumerator"}, kBases: {"base_class_clause"}, kAuto: {"placeholder_type_specifier"},
		kDecltype: {"decltype"}, kTypeDescriptor: {"type_descriptor"},
		kSpecifier: {"storage_class_specifier", "type_qualifier", "virtual_specifier", "explicit_function_specifier", "ref_qualifier"},

		kFunction: {"function_definition"}, kDeclaration: {"declaration", "field_declaration"}, kTypedef: {"type_definition"},
		kAlias: {"alias_declaration"}, kNamespace: {"namespace_definition"}, kNamespaceAlias: {"namespace_alias_definition"},
		kNestedNamespace: {"nested_namespace_specifier"}, kUsing: {"using_declaration"}, kTemplate: {"template_declaration"},
		kFriend:        {"friend_declaration"},
		kTypeParameter: {"type_parameter_declaration", "optional_type_parameter_declaration", "variadic_type_parameter_declaration"},
		kParameter:     {"parameter_declaration", "optional_parameter_declaration", "variadic_parameter_declaration"},
		kEllipsis:      {"variadic_parameter"}, kInitializers: {"field_initializer_list"}, kNoBody: {"pure_virtual_clause", "delete_method_clause"},

		kInitDeclarator: {"init_declarator"}, kPointerDeclarator: {"pointer_declarator", "abstract_pointer_declarator"},
		kReferenceDeclarator: {"reference_declarator", "abstract_reference_declarator"},
		kArrayDeclarator:     {"array_declarator", "abstract_array_declarator"},
		kFunctionDeclarator:  {"function_declarator", "abstract_function_declarator"},
		kWrappedDeclarator:   {"parenthesized_declarator", "abstract_parenthesized_declarator", "attributed_declarator", "variadic_declarator"},
		kBindings:            {"structured_binding_declarator"}, kTrailingReturn: {"trailing_return_type"},

		kScope:    {"compound_statement", "for_statement", "if_statement", "while_statement", "switch_statement", "catch_clause"},
		kRangeFor: {"for_range_loop"}, kReturn: {"return_statement"},

		kCall: {"call_expression"}, kArguments: {"argument_list"}, kField: {"field_expression"}, kSubscript: {"subscript_expression"},
		kPointer: {"pointer_expression"}, kParenthesized: {"parenthesized_expression", "comma_expression", "update_expression"},
		kCast: {"cast_expression"}, kLiteralOf: {"compound_literal_expression"}, kNew: {"new_expression"}, kLambda: {"lambda_expression"},
		kCapture: {"lambda_capture_initializer"}, kConditional: {"conditional_expression"}, kAssignment: {"assignment_expression"},
		kBinary: {"binary_expression"}, kUnary: {"unary_expression"}, kSizeof: {"sizeof_expression"}, kList: {"initializer_list"},
		kPair: {"initializer_pair"}, kFieldDesignator: {"field_designator"}, kNumber: {"number_literal"},
		kString: {"string_literal"}, kCharacter: {"char_literal"}, kBoolean: {"true", "false"}, kNull: {"null"}, kThis: {"this"},
	})
	return treesitter.Load(language, v)
}
