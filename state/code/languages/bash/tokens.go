package bash

import "strings"

// Tokens implements [lang.Tokenizer]: the words of each command, with a ";" after it.
func (l language) Tokens(code string) (tokens []string) {
	code = strings.ReplaceAll(strings.TrimPrefix(code, "\uFEFF"), "\r\n", "\n")
	var at uint32
	readTo := func(end uint32) {
		between := strings.NewReplacer("\\\n", " ", "\n", " ; ", ";", " ; ", "(", " ( ", ")", " ) ").Replace(code[at:end])
		for word := range strings.FieldsSeq(between) {
			if word != ";" || len(tokens) > 0 && !strings.Contains(" ; { then do else ", " "+tokens[len(tokens)-1]+" ") {
				tokens = append(tokens, word)
			}
		}
	}
	tree, _, _ := l.parse([]byte(code)) // what cannot be parsed has words, and no comments
	for n := range tree.Root.Descendants() {
		if kind := n.Kind(); n.Start() >= at && (kind == kComment || kind == kString || kind == kRawString) {
			readTo(n.Start())
			if at = n.End(); kind != kComment {
				tokens = append(tokens, code[n.Start():at])
			}
		}
	}
	readTo(uint32(len(code)))
	if n := len(tokens); n > 0 && tokens[n-1] == ";" {
		return tokens[:n-1]
	}
	return tokens
}
