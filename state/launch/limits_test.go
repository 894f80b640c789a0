package launch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/launch/process"
)

func TestABundlesFilesAsPeopleSaveThem(t *testing.T) {
	b := testBriefer(t)
	build := func(saved string) (string, error) {
		if err := os.WriteFile(filepath.Join(b.checkout, "é.md"), []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		return b.build(protocol.Bundle{ContextFiles: []string{"é.md"}})
	}
	clean, _ := build("é\nb\n")
	for _, saved := range []string{"\uFEFFé\r\nb\r\n", "\xff\xfe\xe9\x00\r\x00\n\x00b\x00\r\x00\n\x00"} {
		if text, err := build(saved); err != nil || text != clean || !strings.Contains(text, "é\nb") {
			t.Errorf("%q gave %q, %v", saved, text, err)
		}
	}
	if _, err := build("a" + strings.Repeat("\r\n", 2*longestInstructions) + "b"); err == nil {
		t.Error("a long file was cut without a word")
	}
}

func TestAHugeSkillIsNotCopied(t *testing.T) {
	b := testBriefer(t)
	if err := os.Truncate(filepath.Join(b.home, "skills/release/scripts/tag"), 1<<30); err != nil {
		t.Fatal(err)
	}
	_, err := b.build(protocol.Bundle{Skills: []string{"~/skills/release"}})
	if _, absent := os.Stat(b.skills); !strings.Contains(fmt.Sprint(err), fmt.Sprint("over ", largestSkill)) || absent == nil {
		t.Errorf("got %v, and for the copy %v", err, absent)
	}
}

func TestAFloodOfOutputIsBounded(t *testing.T) {
	p, err := process.Start(t.Context(), process.Command{Args: []string{"/bin/sh", "-c", "head -c 100000000 /dev/zero; echo; yes | head -n 9000"}, Env: os.Environ(), Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = p.Stop() }()
	var kept transcript
	line, _ := p.Line()
	for range 100 {
		kept.add(protocol.EventOutput, string(line[:2*longestEvent]))
	}
	if len(line) != 16<<20 || kept.bytes > mostEventBytes || !strings.HasSuffix(kept.events[0].Text, "bytes more)") {
		t.Errorf("the line has %d bytes, and the transcript %d", len(line), kept.bytes)
	}
	for line, ok := p.Line(); ok; line, ok = p.Line() {
		kept.add(protocol.EventOutput, string(line))
	}
	if events, dropped := kept.kept(); len(events) != mostEvents || dropped != 9100-mostEvents {
		t.Errorf("%d events are kept, and %d dropped", len(events), dropped)
	}
}

func TestOneRunTooManyIsRefused(t *testing.T) {
	rs, err := Open(Config{Self: protocol.Instance{RuntimeRoot: t.TempDir()}, Changed: func() {}})
	if err != nil {
		t.Fatal(err)
	}
	defer rs.Close()
	admit := func(i int) error { return rs.add(rs.newRun(record{ID: fmt.Sprint(i)}), func() {}) }
	for i := range mostOpen {
		err = errors.Join(err, admit(i))
	}
	if last := admit(mostOpen); err != nil || last == nil || protocol.AsRefusal(last).Code != protocol.TooLarge {
		t.Errorf("got %v, and then %v", err, last)
	}
}
