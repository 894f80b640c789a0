package lower

import (
	grammar "github.com/tree-sitter/tree-sitter-rust/bindings/go"

	"github.com/roost/roost/state/code/engine/treesitter"
)

type node = treesitter.Node

// The items, which may stand anywhere in their module or block.
const (
	kFunction = treesitter.FirstOwn + iota
	kStruct
	kEnum
	kTrait
	kImpl
	kMod
	kForeignMod
	kAlias
	kConstant
	kUse
	kExternCrate
	kMacroRules
	endOfItems
)

const (
	kAttribute = endOfItems + iota
	kModifiers
	kField
	kFields
	kTupleFields
	kVariant
	kParameter
	kSelfParameter
	kTypeParameter
	kWhere
	kBounds
	kUseAs
	kUseList
	kUseScoped
	kUseAll

	kName
	kSelf
	kSuper
	kCrate
	kMetavariable
	kScoped
	kGeneric
	kQualified
	kPrimitive
	kPointer
	kSliceType
	kTupleType
	kFunctionType
	kOpaque
	kDynamic
	kBounded
	kBinding

	kStatement
	kLet
	kBlock
	kAsync
	kWrapped
	kCall
	kAccess
	kMacro
	kTokens
	kLiteralStruct
	kInitializer
	kShorthand
	kClosure
	kIf
	kWhile
	kFor
	kMatch
	kReturn
	kTry
	kAwait
	kIndex
	kCast
	kTuple
	kArray
	kRange
	kUnary
	kBinary
	kAssignment
	kString
	kChar
	kBool

	kWildcard
	kRest
	kTuplePattern
	kSlicePattern
	kVariantPattern
	kStructPattern
	kFieldPattern
)

const (
	fName treesitter.Field = iota + 1
	fType
	fValue
	fBody
	fPath
	fPattern
	fTrait
	fAlias
	fBounds
	fDefault
	fGenerics
	fTypeArguments
	fParameters
	fResult
	fArguments
	fFunction
	fCondition
	fAlternative
	fLeft
	fRight
)

// Grammar loads the grammar whose trees [File] reads.
func Grammar() *treesitter.Grammar {
	return treesitter.Load(grammar.Language(), treesitter.NameTable{
		Nodes: map[string]treesitter.Kind{
			"line_comment": treesitter.Dropped, "block_comment": treesitter.Dropped, "lifetime": treesitter.Dropped,
			"label": treesitter.Dropped, "visibility_modifier": treesitter.Dropped, "mutable_specifier": treesitter.Dropped,
			"inner_attribute_item": treesitter.Dropped, "lifetime_parameter": treesitter.Dropped, "for_lifetimes": treesitter.Dropped,
			"removed_trait_bound": treesitter.Dropped, "use_bounds": treesitter.Dropped, "token_tree_pattern": treesitter.Dropped,
			"string_content": treesitter.Dropped, "escape_sequence": treesitter.Dropped, "empty_statement": treesitter.Dropped,

			"function_item": kFunction, "function_signature_item": kFunction, "struct_item": kStruct, "union_item": kStruct,
			"enum_item": kEnum, "trait_item": kTrait, "impl_item": kImpl, "mod_item": kMod, "foreign_mod_item": kForeignMod,
			"type_item": kAlias, "associated_type": kAlias, "const_item": kConstant, "static_item": kConstant,
			"use_declaration": kUse, "extern_crate_declaration": kExternCrate, "macro_definition": kMacroRules,

			"attribute_item": kAttribute, "function_modifiers": kModifiers, "field_declaration": kField,
			"field_declaration_list": kFields, "ordered_field_declaration_list": kTupleFields, "enum_variant": kVariant,
			"parameter": kParameter, "self_parameter": kSelfParameter, "type_parameter": kTypeParameter,
			"where_clause": kWhere, "trait_bounds": kBounds, "use_as_clause": kUseAs, "use_list": kUseList,
			"scoped_use_list": kUseScoped, "use_wildcard": kUseAll,

			"identifier": kName, "type_identifier": kName, "field_identifier": kName, "shorthand_field_identifier": kName,
			"self": kSelf, "super": kSuper, "crate": kCrate, "metavariable": kMetavariable,
			"scoped_identifier": kScoped, "scoped_type_identifier": kScoped,
			"generic_type": kGeneric, "generic_type_with_turbofish": kGeneric, "generic_function": kGeneric,
			"qualified_type": kQualified, "primitive_type": kPrimitive, "reference_type": kPointer, "pointer_type": kPointer,
			"higher_ranked_trait_bound": kPointer, "array_type": kSliceType, "tuple_type": kTupleType, "unit_type": kTupleType,
			"function_type": kFunctionType, "abstract_type": kOpaque, "dynamic_type": kDynamic, "bounded_type": kBounded,
			"type_binding": kBinding,

			"expression_statement": kStatement, "let_declaration": kLet, "let_condition": kLet, "block": kBlock, "async_block": kAsync,
			"parenthesized_expression": kWrapped, "unsafe_block": kWrapped, "const_block": kWrapped, "else_clause": kWrapped,
			"reference_expression": kWrapped, "bracketed_type": kWrapped, "base_field_initializer": kWrapped,
			"call_expression": kCall, "field_expression": kAccess, "macro_invocation": kMacro,
			"token_tree": kTokens, "token_repetition": kTokens, "struct_expression": kLiteralStruct,
			"field_initializer": kInitializer, "shorthand_field_initializer": kShorthand, "closure_expression": kClosure,
			"if_expression": kIf, "while_expression": kWhile, "for_expression": kFor, "match_expression": kMatch,
			"return_expression": kReturn, "try_expression": kTry, "await_expression": kAwait, "index_expression": kIndex,
			"type_cast_expression": kCast, "tuple_expression": kTuple, "array_expression": kArray, "range_expression": kRange,
			"unary_expression": kUnary, "binary_expression": kBinary, "assignment_expression": kAssignment,
			"string_literal": kString, "raw_string_literal": kString, "char_literal": kChar, "boolean_literal": kBool,

			"remaining_field_pattern": kRest, "tuple_pattern": kTuplePattern, "slice_pattern": kSlicePattern,
			"tuple_struct_pattern": kVariantPattern, "struct_pattern": kStructPattern, "field_pattern": kFieldPattern,
		},
		Tokens: map[string]treesitter.Kind{"_": kWildcard},
		Fields: map[string]treesitter.Field{
			"name": fName, "field": fName, "macro": fName, "type": fType, "element": fType, "value": fValue, "argument": fValue,
			"body": fBody, "consequence": fBody, "list": fBody, "path": fPath, "pattern": fPattern, "trait": fTrait, "alias": fAlias,
			"bounds": fBounds, "default_type": fDefault, "type_parameters": fGenerics, "type_arguments": fTypeArguments,
			"parameters": fParameters, "return_type": fResult, "arguments": fArguments, "function": fFunction,
			"condition": fCondition, "alternative": fAlternative, "left": fLeft, "right": fRight,
		},
	})
}
