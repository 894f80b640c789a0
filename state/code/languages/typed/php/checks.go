package php

import (
	"bytes"
	"strings"

	"github.com/roost/roost/state/code/engine/arity"
	"github.com/roost/roost/state/code/engine/malformed"
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/engine/typed/braces"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

func checks() typed.Checks {
	witness := braces.Layout{HashComments: true, Literal: literal}.Witness(malformed.Rules{Operators: malformed.Operators, Terminators: true})
	return typed.Checks{
		Malformed: func(dialect string, src []byte, at uint32) string {
			if !bytes.HasPrefix(bytes.TrimPrefix(src, []byte("\uFEFF")), []byte("<?php")) { // what comes first is HTML
				return ""
			}
			return witness(dialect, src, at)
		},
		Familiar:    " Exception RuntimeException JsonSerializable Stringable Countable ",
		Inheritable: " cases from tryFrom getMessage getCode getFile getLine getTrace getPrevious getTraceAsString ",
		CatchAll:    []string{"__call", "__callStatic", "__get"},
	}
}

// takes returns a function's parameters. PHP ignores any further arguments that have no name.
func (l *lowerer) takes(function node) arity.Parameters {
	var items []string
	for p := range function.Child(parametersField).Children() {
		name := p.Child(nameField)
		switch text := strings.TrimLeft(l.Word(name).Text, "&$ "); {
		case p.Kind() == variadicParameter:
			items = append(items, arity.AnyKeyword)
		case text == "":
		case strings.Contains(l.Source[name.End():p.End()], "="):
			items = append(items, text+arity.Optional)
		default:
			items = append(items, text)
		}
	}
	return arity.Takes(append(items, arity.Rest)...)
}

// passes records the arguments of a call that a word names.
func (l *lowerer) passes(word ir.Word, call id, list node) {
	var passed arity.Arguments
	for given := range list.Children() {
		switch name := given.Child(nameField); {
		case given.Kind() != argument:
		case strings.HasPrefix(l.Text(given), "..."):
			passed.Spread = true
		case name != nil:
			passed.Keywords = append(passed.Keywords, l.Word(name).Text)
		default:
			passed.Positional++
		}
	}
	l.Passes(word.At, call, passed)
}

// checkClass says whether the class that has begun is concrete.
func (l *lowerer) checkClass(n node) {
	name := n.Child(nameField)
	if n.Kind() != interfaceDeclaration && !l.class.isTrait && !strings.Contains(l.Source[n.Start():max(n.Start(), name.Start())], "abstract ") {
		l.Concrete(max(n.Start(), name.Start()))
	}
}
