package extract

import (
	grammar "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"github.com/roost/roost/state/code/engine/treesitter"
)

type node = treesitter.Node

// The kinds of node that need more than a walk of their children.
const (
	kAliasedImport = treesitter.FirstOwn + iota
	kArguments
	kAs
	kAssert
	kAssignment
	kAsync
	kAttribute
	kAugmented
	kAwait
	kBinary
	kBlock
	kBoolean
	kCall
	kCase
	kClass
	kClassPattern
	kComparison
	kComprehension
	kConditional
	kConstrainedType
	kDecorated
	kDecorator
	kDefaultParameter
	kDelete
	kDict
	kElif
	kElse
	kExcept
	kFinally
	kFor
	kForClause
	kFrom
	kFunction
	kGenericType
	kGlobal
	kIdentifier
	kIf
	kIfClause
	kImport
	kImportFrom
	kJump
	kKeyword
	kKeywordPattern
	kLambda
	kList
	kMatch
	kMemberType
	kNone
	kNonlocal
	kNot
	kNumber
	kPair
	kParentheses
	kPath
	kRaise
	kReturn
	kScalar
	kSet
	kSlice
	kSplat
	kStar
	kString
	kStrings
	kSubscript
	kTry
	kTuple
	kTypeAlias
	kTypedParameter
	kUnionType
	kWalrus
	kWhile
	kWildcard
	kWith
	kWrapper // stands for its only child
	kYield
)

const (
	fAlias treesitter.Field = iota + 1
	fBody
	fCondition
	fConsequence
	fLeft
	fModule
	fName
	fParameters
	fReturnType
	fRight
	fSubject
	fSuperclasses
	fType
	fTypeParameters
	fValue
)

func loadGrammar() *treesitter.Grammar {
	return treesitter.Load(grammar.Language(), treesitter.NameTable{
		Nodes:  nodeKinds(),
		Tokens: map[string]treesitter.Kind{"async": kAsync, "from": kFrom},
		Fields: map[string]treesitter.Field{
			"alias": fAlias, "body": fBody, "condition": fCondition, "consequence": fConsequence,
			"left": fLeft, "module_name": fModule, "name": fName, "parameters": fParameters,
			"return_type": fReturnType, "right": fRight, "subject": fSubject, "superclasses": fSuperclasses,
			"type": fType, "type_parameters": fTypeParameters, "value": fValue,
		},
	})
}

func nodeKinds() map[string]treesitter.Kind {
	return map[string]treesitter.Kind{
		"comment":                 treesitter.Dropped,
		"future_import_statement": treesitter.Dropped,
		"line_continuation":       treesitter.Dropped,
		"pass_statement":          treesitter.Dropped,
		"positional_separator":    treesitter.Dropped,
		"string_content":          treesitter.Dropped,
		"string_end":              treesitter.Dropped,
		"string_start":            treesitter.Dropped,

		"aliased_import":           kAliasedImport,
		"argument_list":            kArguments,
		"as_pattern":               kAs,
		"as_pattern_target":        kWrapper,
		"assert_statement":         kAssert,
		"assignment":               kAssignment,
		"attribute":                kAttribute,
		"augmented_assignment":     kAugmented,
		"await":                    kAwait,
		"binary_operator":          kBinary,
		"block":                    kBlock,
		"boolean_operator":         kBoolean,
		"break_statement":          kJump,
		"call":                     kCall,
		"case_clause":              kCase,
		"class_definition":         kClass,
		"class_pattern":            kClassPattern,
		"comparison_operator":      kComparison,
		"concatenated_string":      kStrings,
		"conditional_expression":   kConditional,
		"constrained_type":         kConstrainedType,
		"continue_statement":       kJump,
		"decorated_definition":     kDecorated,
		"decorator":                kDecorator,
		"default_parameter":        kDefaultParameter,
		"delete_statement":         kDelete,
		"dictionary":               kDict,
		"dictionary_comprehension": kComprehension,
		"dictionary_splat":         kSplat,
		"dictionary_splat_pattern": kSplat,
		"dotted_name":              kPath,
		"elif_clause":              kElif,
		"else_clause":              kElse,
		"except_clause":            kExcept,
		"expression_list":          kTuple,
		"false":                    kScalar,
		"finally_clause":           kFinally,
		"float":                    kNumber,
		"for_in_clause":            kForClause,
		"for_statement":            kFor,
		"function_definition":      kFunction,
		"generator_expression":     kComprehension,
		"generic_type":             kGenericType,
		"global_statement":         kGlobal,
		"identifier":               kIdentifier,
		"if_clause":                kIfClause,
		"if_statement":             kIf,
		"import_from_statement":    kImportFrom,
		"import_statement":         kImport,
		"integer":                  kNumber,
		"keyword_argument":         kKeyword,
		"keyword_pattern":          kKeywordPattern,
		"keyword_separator":        kStar,
		"lambda":                   kLambda,
		"list":                     kList,
		"list_comprehension":       kComprehension,
		"list_pattern":             kList,
		"list_splat":               kSplat,
		"list_splat_pattern":       kSplat,
		"match_statement":          kMatch,
		"member_type":              kMemberType,
		"named_expression":         kWalrus,
		"none":                     kNone,
		"nonlocal_statement":       kNonlocal,
		"not_operator":             kNot,
		"pair":                     kPair,
		"parenthesized_expression": kParentheses,
		"pattern_list":             kTuple,
		"raise_statement":          kRaise,
		"return_statement":         kReturn,
		"set":                      kSet,
		"set_comprehension":        kComprehension,
		"slice":                    kSlice,
		"splat_pattern":            kSplat,
		"splat_type":               kSplat,
		"string":                   kString,
		"subscript":                kSubscript,
		"true":                     kScalar,
		"try_statement":            kTry,
		"tuple":                    kTuple,
		"tuple_pattern":            kTuple,
		"type":                     kWrapper,
		"type_alias_statement":     kTypeAlias,
		"typed_default_parameter":  kDefaultParameter,
		"typed_parameter":          kTypedParameter,
		"union_type":               kUnionType,
		"while_statement":          kWhile,
		"wildcard_import":          kWildcard,
		"with_item":                kWrapper,
		"with_statement":           kWith,
		"yield":                    kYield,
	}
}

// children returns those of n's children that are of a kind.
func children(n node, kind treesitter.Kind) []node {
	var found []node
	for child := range n.Children() {
		if child.Kind() == kind {
			found = append(found, child)
		}
	}
	return found
}

// bare returns n without the parentheses and wrappers around it.
func bare(n node) node {
	for n.Kind() == kParentheses || n.Kind() == kWrapper {
		n = n.Nth(0)
	}
	return n
}

// isDotted reports whether n is a name, or a chain of attributes of one.
func isDotted(n node) bool {
	for n.Kind() == kAttribute {
		n = n.Nth(0)
	}
	return n.Kind() == kIdentifier
}

// lastName returns the identifier that ends a dotted name, or nil.
func lastName(n node) node {
	if n = bare(n); n.Kind() == kAttribute || n.Kind() == kMemberType {
		n = n.Nth(1)
	}
	if n.Kind() != kIdentifier {
		return nil
	}
	return n
}
