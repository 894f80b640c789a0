package embedded_test

import (
	"strings"
	"testing"

	"github.com/roost/roost/state/code/engine/embedded"
)

func TestOffsets(t *testing.T) {
	const host = "<my-tag a='one'> two"
	source, tail := &embedded.Source{Host: []byte(host)}, &embedded.Source{Host: []byte(host)}
	source.Copy(17, 20)
	tail.Write("; tag(")
	tail.Replace(1, 7, "MyTag")
	tail.Write(", ")
	tail.Copy(11, 14)
	source.Append(tail)

	code := string(source.Code)
	if code != "two; tag(MyTag, one" {
		t.Fatalf("the code is %q", code)
	}
	for word, want := range map[string]string{"two": "two", "w": "w", "MyTag": "my-tag", "ne": "ne", "tag(": ""} {
		at := uint32(strings.Index(code, word))
		got := ""
		if start, ok := source.Start(at); ok {
			got = host[start:source.End(at+uint32(len(word)))]
		}
		if got != want {
			t.Errorf("%q stands for %q, want %q", word, got, want)
		}
	}
}
