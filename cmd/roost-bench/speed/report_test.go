package speed

import (
	"strings"
	"testing"

	"github.com/roost/roost/cmd/roost-bench/verdict"
)

func TestJudge(t *testing.T) {
	type medians = map[string]float64
	best := []target{{bestPeer, 2}}
	each := []target{{"codegraph", 5}, {"gopls", 2}}
	for name, c := range map[string]struct {
		targets []target
		medians medians
		want    [3]string
	}{
		"the lowest peer is the best": {best, medians{"roost": 1, "codegraph": 9, "gopls": 2}, [3]string{"2.0x gopls", "2x", "yes"}},
		"a near miss is a miss":       {best, medians{"roost": 1, "gopls": 1.99}, [3]string{"1.9x gopls", "2x", "**no**"}},
		"every target must hold":      {each, medians{"roost": 1, "codegraph": 4, "gopls": 3}, [3]string{"4.0x codegraph, 3.0x gopls", "5x, 2x", "**no**"}},
		"an absent peer is left out":  {each, medians{"roost": 1, "codegraph": 6}, [3]string{"6.0x codegraph", "5x", "yes"}},
		"a ratio with no target":      {[]target{{bestPeer, 0}}, medians{"roost": 2, "ripgrep": 1}, [3]string{"0.5x ripgrep", "", ""}},
		"roost alone":                 {best, medians{"roost": 1}, [3]string{}},
		"peers alone":                 {best, medians{"gopls": 1}, [3]string{}},
		"a share must be whole":       {nil, medians{"roost": 99.9, "gopls": 50}, [3]string{"", "100", "**no**"}},
	} {
		var sheet verdict.Sheet
		ratios, targets, met := row{targets: c.targets}.judge(&sheet, "go", c.medians)
		if missed := sheet.Err() != nil; missed != (met == "**no**") {
			t.Errorf("%s: the cell is %q, and the run's error %v", name, met, sheet.Err())
		}
		if got := [3]string{ratios, targets, met}; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTableShowsMediansOfWhatWasMeasured(t *testing.T) {
	f := figures{peakMemory: {"roost": {300, 100, 110}, "gopls": {1234.5}}, idleMemory: {"roost": {51}}}
	want := `| Measure                                   | roost | gopls | Ratio       | Target | Met    |
| ----------------------------------------- | ----- | ----- | ----------- | ------ | ------ |
| peak memory, MB                           | 110   | 1234  | 11.2x gopls | 5x     | yes    |
| private memory after two idle minutes, MB | 51    |       |             | 50     | **no** |
| trials                                    | 3     | 1     |             |        |        |
`
	var sheet verdict.Sheet
	if got := f.table(&sheet, "go", rows("go")); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if err := sheet.Err(); err == nil || !strings.HasSuffix(err.Error(), ":\n  go: "+string(idleMemory)) {
		t.Errorf("the run's error is %v", err)
	}
}
