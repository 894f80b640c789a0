package ir

import "github.com/roost/roost/state/code/engine/compact"

// IsBuiltin reports whether Python gives every module a [Global] of this name.
func IsBuiltin(name string) bool {
	return compact.Listed(builtins, name) || compact.Listed(builtinExceptions, name)
}

const builtins = `
len isinstance str super getattr hasattr list dict set tuple int type property classmethod staticmethod
abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr compile complex delattr dir
divmod enumerate eval exec exit filter float format frozenset globals hash help hex id input issubclass
iter locals map max memoryview min next object oct open ord pow print quit range repr reversed round
setattr slice sorted sum vars zip Ellipsis NotImplemented __annotations__ __builtins__ __class__ __debug__
__dict__ __doc__ __file__ __import__ __loader__ __module__ __name__ __package__ __path__ __qualname__ __spec__
`

const builtinExceptions = `
ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError
BrokenPipeError BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError
ConnectionRefusedError ConnectionResetError DeprecationWarning EOFError EncodingWarning EnvironmentError
Exception ExceptionGroup FileExistsError FileNotFoundError FloatingPointError FutureWarning GeneratorExit
IOError ImportError ImportWarning IndentationError IndexError InterruptedError IsADirectoryError KeyError
KeyboardInterrupt LookupError MemoryError ModuleNotFoundError NameError NotADirectoryError
NotImplementedError OSError OverflowError PendingDeprecationWarning PermissionError ProcessLookupError
RecursionError ReferenceError ResourceWarning RuntimeError RuntimeWarning StopAsyncIteration StopIteration
SyntaxError SyntaxWarning SystemError SystemExit TabError TimeoutError TypeError UnboundLocalError
UnicodeDecodeError UnicodeEncodeError UnicodeError UnicodeTranslateError UnicodeWarning UserWarning
ValueError Warning ZeroDivisionError
`
