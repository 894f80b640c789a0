package python

import (
	"strings"
	"unicode"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// Code outside the checkout is never read. What is known of the standard library is here: its
// names, and how values pass through its containers.

func isStandard(module string) bool { return compact.Listed(standardModules, module) }

const standardModules = `
__future__ _thread abc aifc argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii
bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys
compileall concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses
datetime dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl
filecmp fileinput fnmatch fractions ftplib functools gc getopt getpass gettext glob graphlib grp gzip hashlib
heapq hmac html http imaplib imghdr imp importlib inspect io ipaddress itertools json keyword linecache locale
logging lzma mailbox marshal math mimetypes mmap msvcrt multiprocessing netrc nt ntpath numbers opcode
operator optparse os pathlib pdb pickle pipes pkgutil platform plistlib poplib posix posixpath pprint profile
pstats pty pwd py_compile pydoc queue quopri random re readline reprlib resource runpy sched secrets select
selectors shelve shlex shutil signal site smtplib socket socketserver sqlite3 ssl stat statistics string
struct subprocess symtable sys sysconfig syslog tarfile tempfile termios textwrap threading time timeit
tkinter token tokenize tomllib trace traceback tracemalloc tty types typing unicodedata unittest urllib uuid
venv warnings wave weakref webbrowser winreg wsgiref xml xmlrpc zipfile zipimport zlib zoneinfo
`

// isSealed reports whether a name is of a type or a module that never hands out an
// object of the checkout.
func isSealed(name string) bool {
	root, _, _ := strings.Cut(name, ".")
	return compact.Listed(sealed, strings.TrimSuffix(root, "()"))
}

const sealed = `
str int bytes float bool bytearray open repr len format chr range os re logging datetime time io pathlib
socket ssl sqlite3 subprocess tempfile hashlib hmac base64 decimal math uuid string struct textwrap gzip zlib
zipfile tarfile urllib http shutil glob
`

// typingName returns the lower-case name of a built-in, or of a generic type or form
// of the standard library. For anything else it returns "".
func typingName(name string) string {
	i := strings.LastIndexByte(name, '.')
	switch name[:max(i, 0)] {
	case "", "typing", "typing_extensions", "builtins", "collections", "collections.abc", "contextlib",
		"asyncio", "contextvars", "queue", "weakref", "concurrent.futures":
		return strings.ToLower(name[i+1:])
	}
	return ""
}

func isMapping(name string) bool {
	form := typingName(name)
	return strings.HasSuffix(form, "dict") || strings.HasSuffix(form, "mapping") ||
		strings.HasSuffix(form, "dictionary") || form == "chainmap"
}

// handsOutItems reports whether a method of a standard container gives what it holds.
func handsOutItems(method string) bool {
	return compact.Listed(" get pop popleft setdefault keys values items ", method)
}

func isEnum(name string) bool {
	return strings.HasPrefix(name, "enum.") && !strings.Contains(name, "Meta")
}

func isProtocol(name string) bool { return typingName(name) == "protocol" }

// addsNoMembers reports whether a foreign base class can be ignored in a lookup.
func addsNoMembers(name string) bool {
	return name == "object" || name == "abc.ABC" || isProtocol(name) || typingName(name) == "generic"
}

func isCapitalised(name string) bool {
	last := strings.TrimLeft(name[strings.LastIndexByte(name, '.')+1:], "_")
	return last != "" && unicode.IsUpper(rune(last[0])) && (len(last) <= 4 || last != strings.ToUpper(last))
}

// dotted names a member of something foreign. The name is for people, so the middle
// of a long chain is left out.
func dotted(owner, member string) string {
	if len(owner) > 80 {
		root, _, _ := strings.Cut(owner, ".")
		owner = root + ".…"
	}
	return owner + "." + member
}

// foreignPart returns what is taken out of, or returned by, something foreign.
func foreignPart(name string) set {
	if isSealed(name) {
		return objectOf(strings.TrimSuffix(name, "()") + "()")
	}
	return anything()
}

// callForeign returns what the Call at n gives for a callee outside the checkout.
func (e *evaluator) callForeign(callee value, n ref) set {
	argument := func(i int) set { return e.eval(n.kid(i + 1)) }
	if strings.HasSuffix(callee.name, ".__new__") {
		return e.instances(argument(0))
	}
	if callee.bound != nil {
		return e.callMethod(callee, n)
	}
	switch name := strings.TrimPrefix(callee.name, "typing_extensions."); strings.TrimPrefix(name, "typing.") {
	case "TypeVar":
		return set{value{kind: typeVar, at: n}.withArguments(e.bound(n))}
	case "NewType":
		return argument(1)
	case "cast":
		return e.instances(argument(0))
	case "type":
		if n.len() == 2 {
			return argument(0).flatMap(classOf)
		}
		return anything()
	case "copy.copy", "copy.deepcopy", "dataclasses.replace", "functools.partial", "weakref.proxy",
		"staticmethod", "classmethod":
		return argument(0)
	case "weakref.ref":
		return objectOf("Callable", anything(), argument(0))
	case "contextlib.closing":
		return objectOf("ContextManager", argument(0))
	case "list", "sorted", "reversed", "iter", "itertools.islice":
		return objectOf("list", e.elements(argument(0)))
	case "set", "frozenset", "tuple", "collections.deque":
		return objectOf(name, e.elements(argument(0)))
	case "filter":
		return objectOf("Iterator", e.elements(argument(1)))
	case "enumerate":
		return objectOf("Iterator", tupleOf(objectOf("int"), e.elements(argument(0))))
	case "zip":
		columns := e.evalKids(n, 1)
		for i, column := range columns {
			columns[i] = e.elements(column)
		}
		return objectOf("Iterator", tupleOf(columns...))
	case "next":
		return e.elements(argument(0)).with(e.fallback(n)...)
	case "min", "max":
		if n.len() == 2 || n.kid(2).op() == ir.Keyword {
			return e.elements(argument(0))
		}
		return argument(0).with(argument(1)...)
	case "collections.defaultdict":
		made := argument(0).flatMap(func(factory value) set { return e.call(factory, ref{n.unit, 0}) })
		return objectOf(name, anything(), made)
	case "asyncio.create_task", "asyncio.ensure_future", "asyncio.wait_for", "asyncio.shield":
		return argument(0)
	case "asyncio.run":
		return argument(0).flatMap(awaited)
	case "asyncio.gather":
		results := e.evalKids(n, 1)
		for i, result := range results {
			results[i] = result.flatMap(awaited)
		}
		return objectOf("Awaitable", tupleOf(results...))
	case "dict", "object":
		return objectOf(name)
	}
	if isCapitalised(callee.name) {
		return set{callee.as(object)}
	}
	return foreignPart(callee.name)
}

// bound returns what a call of TypeVar lets its variable be: its bound, or one of its constraints.
func (e *evaluator) bound(call ref) (allowed set) {
	for i := 2; i < call.len(); i++ {
		if argument := call.kid(i); argument.op() != ir.Keyword || argument.text() == "bound" {
			allowed = allowed.with(e.instances(e.eval(argument))...)
		}
	}
	if len(allowed) == 0 {
		return anything()
	}
	return allowed
}

// fallback returns the default that a call such as d.Get(key, default) has, if any.
func (e *evaluator) fallback(call ref) set {
	if call.len() < 3 {
		return nil
	}
	return e.eval(call.kid(2))
}

// callMethod returns what the Call at n gives for a method of a foreign object.
func (e *evaluator) callMethod(callee value, n ref) set {
	of := callee.bound.receiver
	method, _ := strings.CutPrefix(callee.name, of.name+".")
	switch {
	case typingName(of.name) == "" || isSealed(of.name):
	case method == "copy":
		return set{of}
	case isMapping(of.name):
		switch method {
		case "get", "pop", "setdefault":
			return of.argument(1).with(e.fallback(n)...)
		case "keys":
			return objectOf("Iterator", of.argument(0))
		case "values":
			return objectOf("Iterator", of.argument(1))
		case "items":
			return objectOf("Iterator", tupleOf(of.argument(0), of.argument(1)))
		}
	case method == "get" && of.name == "asyncio.Queue":
		return objectOf("Awaitable", of.argument(0))
	case method == "pop", method == "popleft", method == "get", method == "get_nowait", method == "result":
		return of.argument(0)
	}
	return foreignPart(callee.name)
}
