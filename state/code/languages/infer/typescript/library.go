package typescript

import (
	_ "embed"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/extract"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
	"github.com/roost/roost/state/code/languages/infer/typescript/locate"
)

var (
	//go:embed prelude.d.ts
	standardSource string
	//go:embed libraries.d.ts
	librariesSource string
)

// loadPrelude returns the prelude as a file without a path, so that links to it are external.
func (l *language) loadPrelude() *lang.File {
	facts, err := l.ExtractDialect(extract.Declarations, []byte(standardSource+librariesSource))
	if err != nil {
		panic("the prelude cannot be parsed: " + err.Error())
	}
	return &lang.File{Facts: facts}
}

func (e *evaluator) prelude() *unit { return e.unit(e.resolver.language.prelude()) }

// builtin returns an instance of a standard type, with the type arguments in a node.
func (e *evaluator) builtin(name string, arguments ref) set {
	if arguments.id == 0 || arguments.kid(0).id == 0 && arguments.len() < 2 {
		arguments = ref{}
	}
	if binding, ok := e.prelude().part(ir.FileGlobals).lookup(name); ok {
		for _, d := range e.denote(binding) {
			if d.kind == declaration && d.at.op() == ir.Interface {
				return set{{kind: instance, at: d.at, arguments: arguments}}
			}
		}
	}
	return anything()
}

// maxForeignDepth bounds the dots in the name of something external.
const maxForeignDepth = 6

// libraryMember returns what libraries.d.ts declares as an export of a module.
func (e *evaluator) libraryMember(specifier, name string) set {
	described := locate.Described(specifier)
	if described == "" {
		return nil
	}
	namespace, _ := e.prelude().part(ir.FileGlobals).lookup(described)
	return e.members(e.eval(namespace), name)
}

func (e *evaluator) foreignMember(v value, name string) set {
	if found := e.libraryMember(v.name, name); len(found) > 0 {
		return found
	}
	if v.isModule() {
		return set{{kind: foreign, name: v.name + "." + name, at: v.at}}
	}
	if declared := e.declarations(v); len(declared) > 0 {
		if found := e.nested(func() set { return e.members(e.load(declared), name) }); found.has(declaration) {
			return found
		}
	}
	switch v.name {
	case "window", "globalThis", "global", "self":
		return e.global(name)
	}
	if v.arguments.id != 0 && v.arguments.op() == ir.Reference && name == "value" || strings.Count(v.name, ".") >= maxForeignDepth {
		return anything() // a box around one of the checkout's values
	}
	return set{{kind: foreign, name: v.name + "." + name}}
}

// isStandard reports whether a browser, Node or a test runner gives every file a name.
func isStandard(name string) bool { return compact.Listed(standardGlobals, name) }

const standardGlobals = `
console Error Math JSON Symbol Date Function String Number Boolean RegExp process window document globalThis
describe it test expect beforeEach afterEach beforeAll afterAll before after jest vi React
AbortController AbortSignal AggregateError ArrayBuffer Atomics BigInt BigInt64Array BigUint64Array Blob Buffer
CustomEvent DOMException DataView Element EvalError Event EventTarget File FinalizationRegistry Float32Array
Float64Array FormData HTMLElement Headers Infinity Int16Array Int32Array Int8Array Intl MessageChannel
MutationObserver NaN Node RangeError ReadableStream ReferenceError Reflect Request Response SharedArrayBuffer
SyntaxError TextDecoder TextEncoder TransformStream TypeError URIError URL URLSearchParams Uint16Array
Uint32Array Uint8Array Uint8ClampedArray WeakSet WebAssembly WebSocket Worker WritableStream XMLHttpRequest
__dirname __filename arguments atob btoa cancelAnimationFrame clearImmediate clearInterval clearTimeout crypto
decodeURI decodeURIComponent encodeURI encodeURIComponent eval fetch global history isFinite isNaN localStorage
location module navigator parseFloat parseInt performance queueMicrotask requestAnimationFrame require self
sessionStorage setImmediate setInterval setTimeout structuredClone
Astro defineEmits defineSlots $effect $host $inspect $props $$props $$restProps $$slots
`
