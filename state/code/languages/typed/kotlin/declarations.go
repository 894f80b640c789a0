package kotlin

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/typed/junit"
)

type id = ir.ID

// A lowerer lowers one file.
type lowerer struct {
	ir.Walker
	// class is the declaration of the type around, and self that type.
	class node
	self  id
	// plain has the type of each parameter of its primary constructor that is no property.
	plain map[string]id
	// this is the innermost receiver, and labels are those that "this@name" means.
	this   id
	labels map[string]id
	// checked has the type that each "is" tests for, by its offset.
	checked map[uint32]id
	// local says that what is declared is within a body of code.
	local bool
}

func lower(w *ir.Writer, root node) {
	l := &lowerer{labels: map[string]id{}, checked: map[uint32]id{}}
	l.Walker = ir.Walker{Writer: w, Lower: l.lower}
	name, _ := l.dotted(root.Find(packageHeader).Find(qualifiedName))
	l.nameFacade(root)
	w.BeginNamespace(name)
	l.Children(root)
}

// word returns a name without its backticks.
func (l *lowerer) word(n node) ir.Word {
	word := l.Word(n)
	if len(word.Text) > 2 && word.Text[0] == '`' {
		return ir.Word{Text: word.Text[1 : len(word.Text)-1], At: word.At + 1}
	}
	return word
}

func (l *lowerer) dotted(n node) (full string, last ir.Word) {
	var parts []string
	for part := range n.Children() {
		last = l.word(part)
		parts = append(parts, last.Text)
	}
	return strings.Join(parts, "."), last
}

func (l *lowerer) importHeader(n node) {
	full, word := l.dotted(n.Find(qualifiedName))
	if n.Find(starToken) != nil {
		l.ImportAll(word.At, l.Path(full))
	} else {
		l.Import(cmp.Or(l.word(n.Find(identifier)).Text, word.Text), l.Path(full), word)
	}
	// The types that hold what is imported are used too. Packages are spelt in lower case.
	var path []string
	for part := range n.Find(qualifiedName).Children() {
		owner := l.word(part)
		if path = append(path, owner.Text); owner != word && strings.IndexFunc(owner.Text, unicode.IsUpper) == 0 {
			l.Site(owner, l.Path(strings.Join(path, ".")), ir.Names)
		}
	}
}

func (l *lowerer) has(n node, modifier string) bool {
	for m := range n.Find(modifiers).Children() {
		if l.Text(m) == modifier {
			return true
		}
	}
	return false
}

// isTest reports whether a function has a test's annotation, by its simple or its full name.
func (l *lowerer) isTest(n node) bool {
	for m := range n.Find(modifiers).Children() {
		name, _, _ := strings.Cut(l.Text(m), "(")
		if name, ok := strings.CutPrefix(name, "@"); ok && compact.Listed(junit.TestAnnotations, ir.Last(name)) {
			return true
		}
	}
	return false
}

// decl describes a declaration by its modifiers.
func (l *lowerer) decl(n, name node, kind lang.Kind) ir.Decl {
	d := ir.Decl{Name: l.word(name), Node: n, Kind: kind}
	isMember := !kind.IsType() && l.class != nil && !l.local
	switch {
	case l.has(n, "private") && l.class == nil:
		d.Flags = ir.Private | ir.FileLocal
	case l.has(n, "private"):
		d.Flags = ir.Private
	case isMember && l.has(n, "override"):
		d.Flags = ir.Virtual | ir.Overrides
	case isMember && (l.has(n, "open") || l.has(n, "abstract") || l.class.Find(interfaceToken) != nil):
		d.Flags = ir.Virtual
	}
	if kind.Callable() && l.isTest(n) {
		d.Flags |= ir.Test
	}
	if l.has(n, "expect") || l.has(n, "actual") {
		d.Flags |= ir.Conditional
	}
	return d
}

// typeDeclaration lowers a class, an interface or any sort of object.
func (l *lowerer) typeDeclaration(n node) id {
	d := l.decl(n, n.Child(nameField), lang.Class)
	switch {
	case n.Find(interfaceToken) != nil:
		d.Kind = lang.Interface
	case n.Kind() == companion && d.Name.Text == "":
		d.Key = "Companion"
	case !l.has(n, "open") && !l.has(n, "abstract") && !l.has(n, "sealed"):
		d.Flags |= ir.Closed
	}
	self := l.BeginType(d)
	l.lower(n.Find(modifiers))
	l.typeParameters(n)
	l.checkType(n, d.Name)
	l.members(n, self, d.Name)
	l.End()
	if n.Kind() == companion {
		l.Import(ir.Companion, self, ir.Word{})
	}
	return self
}

// members lowers the bases, the primary constructor and the body of the type that has begun.
func (l *lowerer) members(n node, self id, name ir.Word) {
	outer := *l
	var calls []func()
	for specifier := range n.Find(supertypes).Children() {
		switch made, by := specifier.Find(superCall), specifier.Find(delegation); {
		case made != nil:
			base := l.typeIn(made)
			l.Base(base)
			l.Inherit(base)
			calls = append(calls, func() { l.construct(made, l.Add(ir.Super, base, self), made.Find(arguments)) })
		case by != nil:
			l.Base(l.typeIn(by))
			l.Inherit(0) // the delegate implements it
			calls = append(calls, func() { l.lower(by.Last()) })
		default:
			l.Base(l.typeIn(specifier))
		}
	}
	if l.has(n, "enum") {
		l.Base(l.Apply(l.builtin("Enum"), self))
	}
	if n.Kind() == objectLiteral { // its arguments are those of the code around
		runAll(calls)
		calls = nil
	}
	l.Body()
	l.class, l.self, l.this, l.local, l.labels[name.Text] = n, self, self, false, self
	l.plain = map[string]id{}
	l.primaryConstructor(n)
	runAll(calls)
	l.Children(n.Find(classBody))
	*l = outer
}

func runAll(steps []func()) {
	for _, step := range steps {
		step()
	}
}

// construct is a call at n of a constructor, which the syntax does not name.
func (l *lowerer) construct(n node, t id, args node) {
	l.Site(ir.Word{Text: ir.Constructor, At: n.Start()}, l.New(t, l.arguments(args)), ir.Implies)
}

// maxParameters is as many as the JVM allows.
const maxParameters = 255

// primaryConstructor also declares the properties among its parameters. The others are
// locals of the class's body.
func (l *lowerer) primaryConstructor(class node) {
	list := class.Find(primaryConstructor).Find(classParameters)
	if list == nil {
		return
	}
	var types []id
	l.BeginFunction(ir.Decl{Key: ir.Constructor})
	for p := range list.Children() {
		types = append(types, l.parameter(p, p, p.Find(assignToken) != nil))
		if p.Find(assignToken) != nil {
			l.lower(p.Last())
		}
	}
	l.End()
	for p := range list.Children() {
		if p.Find(valToken) != nil {
			l.rename(p, l.Variable(l.decl(p, p.Find(identifier), lang.Field), types[0]))
		} else {
			name := l.word(p.Find(identifier)).Text
			l.Local(name, types[0])
			if len(l.plain) < maxParameters {
				l.plain[name] = types[0]
			}
		}
		types = types[1:]
	}
	if l.has(class, "data") {
		l.BeginFunction(ir.Decl{Key: "copy", Flags: ir.Unchecked})
		l.Result(l.self)
		l.End()
	}
}

// parameter declares one, whose modifiers are within modified, and returns its type.
func (l *lowerer) parameter(p, modified node, optional bool) id {
	name, t := l.word(p.Find(identifier)).Text, l.typeIn(p)
	switch {
	case l.has(modified, "vararg") || modified.Kind() == modifiers && strings.Contains(l.Text(modified), "vararg"):
		l.Parameter(name, t, ir.Variadic)
		t = l.Apply(l.builtin("Array"), t)
		l.Local(name, t)
	case optional:
		l.Parameter(name, t, ir.Optional)
	default:
		l.Parameter(name, t, 0)
	}
	return t
}

// parameters declares a function's. Those of an override may have its base's defaults.
func (l *lowerer) parameters(function node) {
	list, overrides := function.Find(parameters), l.has(function, "override")
	var modified, pending node
	flush := func(optional bool) {
		if pending != nil {
			l.parameter(pending, modified, optional || overrides)
			pending, modified = nil, nil
		}
	}
	for child := range list.Children() {
		switch flush(child.Kind() == assignToken); child.Kind() {
		case parameter:
			pending = child
		case modifiers:
			modified = child
			l.lower(child)
		default:
			l.lower(child)
		}
	}
	flush(false)
}

// beginBody begins code, which has a receiver if that is not 0. It returns what ends it.
func (l *lowerer) beginBody(receiver id) (end func()) {
	depth, this, local := l.Depth(), l.this, l.local
	if l.local = true; receiver != 0 {
		l.BeginReceiver(receiver)
		l.this = l.Add(ir.First, receiver, this)
	}
	l.BeginBlock()
	return func() {
		l.EndTo(depth)
		l.this, l.local = this, local
	}
}

// receiverBefore returns the type that n extends, which stands before its name.
func receiverBefore(n, name node) node {
	if t := typeAfter(n, 0); t != nil && t.Start() < name.Start() {
		return t
	}
	return nil
}

func (l *lowerer) function(n node) {
	name, body := n.Child(nameField), n.Find(functionBody)
	d, extended := l.decl(n, name, lang.Method), receiverBefore(n, name)
	if l.class == nil || l.local {
		d.Kind = lang.Function
	}
	switch {
	case extended != nil:
		d.Flags |= ir.Extending
	case d.Name.Text == "main" && (l.class == nil || l.has(n, "@JvmStatic")):
		d.Flags |= ir.Program
	case body == nil && l.class.Find(interfaceToken) != nil:
		d.Flags |= ir.Abstract
	}
	if l.jvmNamesOf(n) != nil {
		d.Flags |= ir.Renamed
	}
	l.checkMember(n, l.BeginFunction(d), body != nil)
	l.lower(n.Find(modifiers))
	l.typeParameters(n)
	receiver := l.typ(extended)
	if extended != nil {
		l.Parameter("", receiver, ir.Receiver)
		l.labels[d.Name.Text] = receiver
	}
	l.parameters(n)
	l.Result(l.typ(typeAfter(n, name.End())))
	end := l.beginBody(receiver)
	l.functionBody(body)
	end()
	l.rename(n, l.End())
}

func (l *lowerer) functionBody(body node) {
	if value := l.lower(body.Last()); body.Find(assignToken) != nil {
		l.Return(value)
	}
}

func (l *lowerer) secondaryConstructor(n node) {
	d := l.decl(n, nil, lang.Method)
	d.Name, d.Key = l.word(l.class.Child(nameField)), ir.Constructor
	d.Name.At = n.Find(parameters).Start()
	if d.Name.At == 0 {
		return
	}
	l.BeginFunction(d)
	l.parameters(n)
	end := l.beginBody(0)
	if other := n.Find(delegationCall); strings.HasPrefix(l.Text(other), "this") {
		l.construct(other, l.self, other.Find(arguments))
	} else if other != nil {
		l.construct(other, l.Add(ir.Super, l.self), other.Find(arguments))
	}
	l.lower(n.Find(block))
	end()
	l.End()
}

func (l *lowerer) property(n node) {
	variable := n.Find(parameter)
	if l.local || variable == nil {
		l.bind(n, l.initialValue(n))
		return
	}
	d, extended := l.decl(n, variable.Find(identifier), lang.Field), receiverBefore(n, variable)
	if l.has(n, "const") {
		d.Kind = lang.Const
	} else if l.class == nil {
		d.Kind = lang.Var
	}
	if extended != nil {
		d.Flags |= ir.Extending
	}
	l.checkMember(n, l.BeginVariable(d), n.Find(accessor) != nil)
	l.lower(n.Find(modifiers))
	l.typeParameters(n)
	l.Result(l.typeIn(variable))
	receiver := l.typ(extended)
	if extended != nil {
		l.Parameter("", receiver, ir.Receiver)
	}
	end := l.beginBody(receiver)
	l.BeginBlock()
	for name, t := range l.plain { // in "val name = name.trim()", the parameter comes first
		l.Local(name, t)
	}
	value := l.initialValue(n)
	l.End()
	l.Return(value)
	for child := range n.Children() {
		if child.Kind() == accessor {
			l.BeginBlock()
			l.Local("field", 0)
			l.Local(l.word(child.Find(identifier)).Text, l.Select(ir.Outer, d.Name.Text))
			l.functionBody(child.Find(functionBody))
			l.End()
		}
	}
	end()
	l.rename(n, l.End())
}

// initialValue lowers what follows the "=" or the "by" of a property.
func (l *lowerer) initialValue(n node) id {
	if by := n.Find(delegate); by != nil {
		return l.Through(l.lower(by.Nth(0)), "getValue")
	}
	return l.lower(after(n, n.Find(assignToken)))
}

// bind declares the local, or the destructured ones, among the children of n.
func (l *lowerer) bind(n node, value id) {
	if variable := n.Find(parameter); variable != nil {
		t := l.typeIn(variable)
		l.Expect(value, t)
		l.Local(l.word(variable.Find(identifier)).Text, cmp.Or(t, value))
	}
	l.destructure(n.Find(destructuring))
}

func (l *lowerer) destructure(list node) {
	for variable := range list.Children() {
		l.Local(l.word(variable.Find(identifier)).Text, l.typeIn(variable))
	}
}

func (l *lowerer) typeAlias(n node) {
	l.BeginAlias(l.decl(n, n.Find(identifier), lang.Type))
	l.typeParameters(n)
	l.Result(l.typeIn(n))
	l.End()
}

func (l *lowerer) enumEntry(n node) {
	enum := l.self
	l.BeginVariable(l.decl(n, n.Find(identifier), lang.Const))
	l.Result(enum)
	l.construct(n, enum, n.Find(arguments))
	if n.Find(classBody) != nil {
		self := l.BeginType(ir.Decl{Node: n.Find(classBody)})
		l.Base(enum)
		l.members(n, self, ir.Word{})
		l.End()
	}
	l.End()
}
