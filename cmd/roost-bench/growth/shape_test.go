package growth

import "testing"

func TestEveryShapeGrowsWithItsSize(t *testing.T) {
	shapes, err := findShapes([]string{"*"})
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range shapes {
		var bytes [2]int
		for i, n := range []int{3, 30} {
			in, err := s.at(n)
			if err != nil {
				t.Fatal(err)
			}
			for _, content := range in.files[""] {
				bytes[i] += len(content)
			}
		}
		// A shape whose text grows faster than its size could not keep to the ratio.
		if bytes[1] <= bytes[0] || bytes[1] > maxRatio*bytes[0] {
			t.Errorf("%s has %d bytes, and %d at ten times the size", s.name, bytes[0], bytes[1])
		}
	}
}

func TestAnUnknownShapeIsAnError(t *testing.T) {
	if _, err := findShapes([]string{"go-*", "cobol-*"}); err == nil {
		t.Error("a pattern that matches nothing was accepted")
	}
}
