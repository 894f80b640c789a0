package peers_test

import "testing"

func TestLoneCarriageReturnsAreNoChange(t *testing.T) {
	d := newRepository(t, "-- mixed.py --\ndef f():\r    return 1\rdef g():\r    return 2\n").branch("work")
	d.changes()
	d.edit("mixed.py", "return 2", "return 3")
	d.changes("body mixed.py#g")
}
