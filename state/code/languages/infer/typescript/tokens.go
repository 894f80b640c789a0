package typescript

import "github.com/roost/roost/state/code/languages/infer/typescript/layout"

// Tokens implements [lang.Tokenizer].
func (*language) Tokens(code string) []string { return layout.Strip(code) }
