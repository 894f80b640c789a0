package typescript

import (
	"regexp"
	"sync"

	"github.com/roost/roost/state/code/engine/compact"
)

// mayBePlatforms reports whether a browser, a runtime or a test runner may declare a global
// name. Code that loses its own definition of one may still compile.
func mayBePlatforms(name string) bool {
	return compact.Listed(platformGlobals, name) || platformFamilies().MatchString(name)
}

// platformFamilies matches the names that the web's standards form by rule.
var platformFamilies = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(Abort|Animation|Async(Disposable|Iter)|Audio|Cache|Canvas|Clipboard|Credential|Crypto|CSS|DOM|Event|File(List|Reader|System)|` +
		`Font|Gamepad|Geolocation|GPU|HTML|IDB|Image(Bitmap|Data)|Intersection|Iterator|Media|Message(Event|Port)|MIDI|Mutation|Navigat|Node(Filter|List|JS)|` +
		`Performance|Permission|Property(Descriptor|Key)|Push|Readable|Request(Cache|Cred|Info|Init|Mode)|Resize|RTC|Scroll|ServiceWorker|Speech|SVG|Touch|` +
		`Video(Frame|Decoder|Encoder)|WebGL|Writable|XML|XPath)` +
		`|(Constructor|Decorator|DecoratorContext|EventInit|EventListenerOptions|EventMap|Init|Observer)$` +
		`|^(Close|Composition|Drag|Error|Focus|HashChange|Input|Keyboard|Mouse|Pointer|PopState|Progress|Storage|Submit|Transition|UI|Wheel)Event$`)
})

const platformGlobals = `
alert blur caches close closed confirm escape event exports focus frames getComputedStyle getSelection indexedDB innerHeight
innerWidth length matchMedia name open origin parent postMessage print prompt reportError requestIdleCallback screen scroll
scrollTo status stop top unescape addEventListener removeEventListener dispatchEvent assert suite vitest
ArrayBufferLike ArrayBufferView Attr Body BroadcastChannel BufferSource Capitalize Comment Console ConstructorParameters
DataTransfer Disposable Document DocumentFragment ErrorOptions History Image ImportMeta Location Lock Lowercase Notification
OmitThisParameter Option Parameters Path2D Plugin PromiseSettledResult Proxy ProxyHandler Range RegExpExecArray RegExpMatchArray Report
Screen Selection ShadowRoot Storage TemplateStringsArray Text ThisParameterType Transferable Transformer Uncapitalize Uppercase
WeakKey WeakRef Window
`
