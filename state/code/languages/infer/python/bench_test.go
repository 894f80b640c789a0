package python_test

import (
	"testing"

	"github.com/roost/roost/state/code/lang/langtest"
	"github.com/roost/roost/state/code/languages/infer/python"
)

func BenchmarkCorpus(b *testing.B) { langtest.Bench(b, python.New(), "ROOST_PYTHON_CORPUS") }
