package typescript_test

import (
	"testing"

	"github.com/roost/roost/state/code/lang/langtest"
	"github.com/roost/roost/state/code/languages/infer/typescript"
)

func BenchmarkCorpus(b *testing.B) { langtest.Bench(b, typescript.New(), "ROOST_TYPESCRIPT_CORPUS") }
