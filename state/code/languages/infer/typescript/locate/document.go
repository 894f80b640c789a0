package locate

import (
	"bytes"
	"iter"
	"sync"

	"github.com/tailscale/hujson"

	"github.com/roost/roost/state/code/lang"
)

const (
	// maxDocument also bounds the depth to which the parser recurses.
	maxDocument = 1 << 20
	// maxDocuments is how many are kept before all are let go.
	maxDocuments = 4096
)

// Documents keeps parsed configuration files by content, so that an edit to a source
// file parses none again. Its zero value is ready.
type Documents struct {
	mu     sync.Mutex
	parsed map[lang.Hash]json
}

// read returns the document at a path. It is absent if there is none, or it is broken.
func (l *Locator) read(path string) json {
	f, d := l.tree.File(path), l.documents
	if f == nil || f.Facts != nil {
		return json{}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	document, ok := d.parsed[f.Hash]
	if ok {
		return document
	}
	if text, err := l.tree.Read(f); err == nil && len(text) <= maxDocument {
		// A comment on the last line must end with one.
		text = append(bytes.Clone(bytes.TrimPrefix(text, []byte("\uFEFF"))), '\n')
		if value, err := hujson.Parse(text); err == nil {
			document = json{value.Value}
		}
	}
	if d.parsed == nil || len(d.parsed) == maxDocuments {
		d.parsed = map[lang.Hash]json{}
	}
	d.parsed[f.Hash] = document
	return document
}

// json is a value of JSON with comments, in its written order. One that is absent, or
// of another type than is asked for, is empty.
type json struct{ value hujson.ValueTrimmed }

func (j json) exists() bool { return j.value != nil }

func (j json) text() string {
	if literal, ok := j.value.(hujson.Literal); ok && literal.Kind() == '"' {
		return literal.String()
	}
	return ""
}

func (j json) members() iter.Seq2[string, json] {
	return func(yield func(string, json) bool) {
		if object, ok := j.value.(*hujson.Object); ok {
			for _, m := range object.Members {
				if !yield(json{m.Name.Value}.text(), json{m.Value.Value}) {
					return
				}
			}
		}
	}
}

func (j json) get(key string) json {
	for name, value := range j.members() {
		if name == key {
			return value
		}
	}
	return json{}
}

// texts returns every string within the value.
func (j json) texts() []string {
	var all []string
	if text := j.text(); text != "" {
		return []string{text}
	}
	if array, ok := j.value.(*hujson.Array); ok {
		for _, item := range array.Elements {
			all = append(all, json{item.Value}.texts()...)
		}
	}
	for _, value := range j.members() {
		all = append(all, value.texts()...)
	}
	return all
}
