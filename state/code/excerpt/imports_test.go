package excerpt_test

import (
	"strings"
	"testing"

	"github.com/roost/roost/state/code/excerpt"
)

func TestImportsRunToTheirClosingBracket(t *testing.T) {
	// The first byte of each line says whether it is part of an import.
	const marked = `-package main
+import (
+	"fmt"
+)
-important := imports()
+  import {
+    a,
+  } from "./a"
+from os import path
+use App\Models\{User, Role};
+using System.Linq;
-using (var file = Open()) {
-        use the := "deep prose"
`
	var text strings.Builder
	lines := strings.SplitAfter(strings.TrimSuffix(marked, "\n"), "\n")
	for _, line := range lines {
		text.WriteString(line[1:])
	}
	got := excerpt.Lines([]byte(text.String()), excerpt.Span{First: 1, Last: len(lines)}).Imports()
	for i, line := range lines {
		if got[i] != (line[0] == '+') {
			t.Errorf("%q: got %t", line, got[i])
		}
	}
}
