package python

import "github.com/roost/roost/state/code/languages/infer/python/layout"

// Tokens implements [lang.Tokenizer].
func (language) Tokens(code string) []string { return layout.Strip(code) }
