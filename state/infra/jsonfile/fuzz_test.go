package jsonfile

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

type sample struct {
	Name  string              `json:"name"`
	Count int                 `json:"count"`
	On    bool                `json:"on"`
	Lists map[string][]string `json:"lists"`
	Any   any                 `json:"any"`
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"name": "é // \" [", /* ] */ "count": 1, "lists": {"a": ["b",],}, "$schema": 1} // end`)
	f.Add("{\n\"on\": true,\n\"any\": [{\"a\": null}]\n}")
	f.Add(`{"count": 1e99, "count": secret}`)
	f.Add(strings.Repeat(`["]",`, 2*deepest))
	file := filepath.Join(f.TempDir(), "a.json")
	f.Fuzz(func(t *testing.T, text string) {
		text = " " + strings.ToValidUTF8(text, "")
		clean, err := Decode[sample]([]byte(text))
		if err != nil {
			if placed := Position([]byte(text[:min(len(text), deepest)]), err, "lists", "a"); !strings.HasPrefix(placed.Error(), "line ") {
				t.Errorf("%v has no place", placed)
			}
			return
		}
		var plain sample
		if json.Unmarshal([]byte(text), &plain) == nil && (plain.Name != clean.Name || plain.Count != clean.Count || plain.On != clean.On) {
			t.Errorf("got %+v, where encoding/json has %+v", clean, plain)
		}
		windows := "// Saved on Windows.\r\n" + strings.ReplaceAll(text, "\n", " \r\n")
		wide, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(windows)
		for _, saved := range []string{"\uFEFF" + windows, wide} {
			if err := os.WriteFile(file, []byte(saved), 0o600); err != nil {
				t.Fatal(err)
			}
			read, readErr := Read(file)
			if got, err := Decode[sample](read); readErr != nil || err != nil || !reflect.DeepEqual(got, clean) {
				t.Errorf("%q gave %+v, %v, %v; want %+v", saved, got, readErr, err, clean)
			}
		}
	})
}
