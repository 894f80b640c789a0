package tools_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/roost/roost/protocol"
)

// eachCase runs a test on each archive in a folder of testdata.
func eachCase(t *testing.T, folder string, test func(t *testing.T, archive string)) {
	files, _ := filepath.Glob("../testdata/" + folder + "/*.txtar")
	if len(files) == 0 {
		t.Fatalf("%s has no cases", folder)
	}
	for _, file := range files {
		archive, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(file), func(t *testing.T) { test(t, string(archive)) })
	}
}

// marked returns, sorted, the path:line of each line that ends with a word.
func marked(archive, word string) (sites []string) {
	for _, f := range txtar.Parse([]byte(archive)).Files {
		for i, line := range strings.Split(string(f.Data), "\n") {
			if strings.HasSuffix(line, " "+word) {
				sites = append(sites, fmt.Sprint(f.Name, ":", i+1))
			}
		}
	}
	slices.Sort(sites)
	return sites
}

func TestUnusedListsWhatIsMarkedSo(t *testing.T) {
	eachCase(t, "unused", func(t *testing.T, archive string) {
		c := newCheckout(t, archive)
		var got []string
		for _, symbol := range value[protocol.Unused](c, "unused {}").Symbols {
			got = append(got, fmt.Sprint(symbol.ID[:strings.Index(symbol.ID, "#")], ":", symbol.Line))
		}
		if slices.Sort(got); !slices.Equal(got, marked(archive, "unused")) {
			t.Errorf("want %v, got\n%s", marked(archive, "unused"), c.text("unused {}"))
		}
	})
}

func TestUnusedSaysWhatItAssumed(t *testing.T) {
	c := newCheckout(t, shop+"-- job.rb --\ndef run; end\n")
	c.says(`unused {}`, "db/db.go:17-17 function ParseConfigFile  [public]\n:19-19 function mustParseHTTPConfig\n", "pass public=keep", "not judged: 1 .rb file\n")
	c.says(`unused {"public": "keep"}`, "unused: 1\n", "1 more are kept as a library's public API")
	c.says(`unused {"path": "main.go"}`, "unused: 0\n")
	c.says(`unused {"path": "nowhere"}`, "no file or folder")
	c.write("more.go", "package main\n\nimport \"example.com/shop/db\"\n\nfunc init() { db.ParseConfigFile() }\n")
	c.says(`unused {}`, "unused: 1\n")
}
