package view

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/files"
)

// statusWait is how long Status waits for files to be read before it describes
// the work instead.
const statusWait = 2 * time.Second

// Status describes the index, with one page of the skipped files. A limit of zero
// gives the first few.
func (v *View) Status(ctx context.Context, offset, limit int) (protocol.IndexStatus, error) {
	status := protocol.IndexStatus{Workspace: v.root, Skipped: []protocol.Skipped{}}
	bounded, cancel := context.WithTimeout(ctx, statusWait)
	defer cancel()
	s, err := v.current(bounded)
	switch {
	case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil:
		s, status.Progress = v.latest(), describe(v.read.Progress())
	case err != nil:
		return status, err
	}
	status.Watch, status.WatchReason = v.checkout.Mode()
	for t := range s.Trees() {
		status.Symbols += t.symbols
		if !t.warm.Load() && status.Progress == "" {
			status.Progress = describe(v.background.Progress())
		}
	}
	for _, f := range s.files {
		if f.unread == nil {
			status.Files++
		} else if files.Transient(f.unread) {
			status.Progress = fmt.Sprintf("reading %s again: %v", f.Path, f.unread)
		}
	}
	if files.Transient(s.scanErr) {
		status.Progress = fmt.Sprintf("listing files again: %v", s.scanErr)
	}
	status.Settled = status.Progress == ""

	skipped := s.skipped()
	status.SkippedTotal = len(skipped)
	skipped = skipped[min(offset, len(skipped)):]
	status.Skipped = append(status.Skipped, skipped[:min(cmp.Or(limit, 20), len(skipped))]...)
	return status, nil
}

func describe(p protocol.Progress) string {
	return fmt.Sprintf("%s: %d of %d", p.Message, p.Done, p.Total)
}

// skipped lists what the index lacks, the losses before the files that have no text.
func (s *Snapshot) skipped() []protocol.Skipped {
	var lost, broken, textless []protocol.Skipped
	if s.scanErr != nil {
		lost = append(lost, protocol.Skipped{Path: ".git", Reason: s.scanErr.Error()})
	}
	for _, f := range s.files {
		switch {
		case f.Missed():
			lost = append(lost, protocol.Skipped{Path: f.Path, Reason: f.unread.Error()})
		case f.unread != nil:
			textless = append(textless, protocol.Skipped{Path: f.Path, Reason: f.unread.Error()})
		case f.blob.Fault != "":
			lost = append(lost, protocol.Skipped{Path: f.Path, Reason: "searched as text only: " + f.blob.Fault})
		case s.fault(f) != nil:
			lost = append(lost, protocol.Skipped{Path: f.Path, Reason: "indexed in part: " + s.fault(f).Error()})
		case f.Facts != nil && f.Facts.Problem != "":
			broken = append(broken, protocol.Skipped{Path: f.Path, Reason: "indexed in part: " + f.Facts.Problem})
		}
	}
	return slices.Concat(lost, broken, textless)
}

// fault returns the panic of a file's resolver on it, or nil.
func (s *Snapshot) fault(f *File) error {
	if f.Facts == nil {
		return nil
	}
	fault, _ := s.trees[f.language].faults.Load(f)
	err, _ := fault.(error)
	return err
}
