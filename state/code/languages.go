package code

import (
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/bash"
	"github.com/roost/roost/state/code/languages/generic"
	"github.com/roost/roost/state/code/languages/golang"
	"github.com/roost/roost/state/code/languages/infer/python"
	"github.com/roost/roost/state/code/languages/infer/typescript"
	"github.com/roost/roost/state/code/languages/markdown"
	"github.com/roost/roost/state/code/languages/typed/cfamily"
	"github.com/roost/roost/state/code/languages/typed/csharp"
	"github.com/roost/roost/state/code/languages/typed/java"
	"github.com/roost/roost/state/code/languages/typed/kotlin"
	"github.com/roost/roost/state/code/languages/typed/php"
	"github.com/roost/roost/state/code/languages/typed/ruby"
	"github.com/roost/roost/state/code/languages/typed/rust"
)

// languages returns every language that is parsed. A new one needs a line here.
func languages(home string) []lang.Language {
	return append([]lang.Language{
		golang.New(golang.FindDependencies(home)),
		python.New(),
		typescript.New(),
		typed.JVM(java.Rules(), kotlin.Rules()),
		csharp.New(),
		rust.New(),
		cfamily.New(),
		php.New(),
		ruby.New(),
		bash.New(),
		markdown.New(),
	}, generic.All()...)
}
