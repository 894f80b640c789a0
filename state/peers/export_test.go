package peers

import "context"

// HoldScan keeps the project around a folder as busy as a long scan would, until release is called.
func (t *Tracker) HoldScan(ctx context.Context, dir string) (release func(), err error) {
	w, err := t.locate(dir)
	if err != nil {
		return nil, err
	}
	return func() { w.project.scanning.Release(1) }, w.project.scanning.Acquire(ctx, 1)
}
