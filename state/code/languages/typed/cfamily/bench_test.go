package cfamily_test

import (
	"testing"

	"github.com/roost/roost/state/code/lang/langtest"
	"github.com/roost/roost/state/code/languages/typed/cfamily"
)

func BenchmarkCorpus(b *testing.B) { langtest.Bench(b, cfamily.New(), "ROOST_C_CORPUS") }
