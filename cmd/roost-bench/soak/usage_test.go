package soak

import "testing"

func TestALeakIsToldFromNoise(t *testing.T) {
	for name, c := range map[string]struct {
		levels []float64
		flat   bool
	}{
		"level":           {[]float64{20, 21, 20, 22, 20, 21, 21, 20, 22}, true},
		"a late spike":    {[]float64{20, 20, 20, 20, 20, 20, 20, 90, 20}, true},
		"one more a time": {[]float64{20, 21, 22, 23, 24, 25, 26, 27, 28}, false},
		"an early spike":  {[]float64{20, 90, 22, 23, 24, 25, 26, 27, 28}, false},
	} {
		var samples []usage
		for _, level := range c.levels {
			samples = append(samples, usage{{name: name, level: level, slack: 3}})
		}
		if got := trends(samples)[0]; got.flat() != c.flat {
			t.Errorf("%+v: flat is %t", got, got.flat())
		}
	}
}

func TestTheLiveHeapIsJudgedByItsLowestReadings(t *testing.T) {
	for flat, levels := range map[bool][]float64{true: {20, 21, 20, 25, 20, 21, 27, 20, 26}, false: {20, 26, 27, 22, 23, 28, 24, 25, 26}} {
		var samples []usage
		for _, level := range levels {
			samples = append(samples, usage{{name: liveHeap, level: level, slack: 3}})
		}
		if got := trends(samples)[0]; got.flat() != flat {
			t.Errorf("%+v: flat is %t", got, got.flat())
		}
	}
}
