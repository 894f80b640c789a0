package bolt_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/infra/store/bolt"
)

const writerVariable = "BOLT_TEST_WRITER"

// TestMain lets the test binary be a writer, which prints each key once it is acknowledged.
func TestMain(m *testing.M) {
	path := os.Getenv(writerVariable)
	if path == "" {
		os.Exit(m.Run())
	}
	s := bolt.New(path)
	for i := 0; ; i++ {
		key := fmt.Sprint(os.Getpid(), "-", i)
		err := s.Update(context.Background(), []store.Zone{zone, "twin"}, func(tx store.Tx) error {
			return errors.Join(tx.Put(zone, key, nil), tx.Put("twin", key, nil))
		})
		if err != nil {
			key = err.Error()
		}
		fmt.Println(key)
	}
}

type keys map[string]bool

func (k keys) Reset()                    { clear(k) }
func (k keys) Apply(change store.Change) { k[change.Key] = true }

func TestAcknowledgedWritesSurviveWritersThatAreKilled(t *testing.T) {
	t.Parallel()
	path := newPath(t)
	s := bolt.New(path)
	mirror := store.NewMirror(s, zone, keys{})
	// runWriter checks each acknowledgement at once, and kills the writer in mid-stride.
	runWriter := func() error {
		writer := exec.CommandContext(t.Context(), os.Args[0])
		writer.Env = append(os.Environ(), writerVariable+"="+path)
		out, err := writer.StdoutPipe()
		if err := errors.Join(err, writer.Start()); err != nil {
			return err
		}
		kill := sync.OnceFunc(func() { time.AfterFunc(rand.N(40*time.Millisecond), func() { _ = writer.Process.Kill() }) })
		for lines := bufio.NewScanner(out); lines.Scan(); kill() {
			err = errors.Join(err, mirror.Read(t.Context(), func(k keys) error {
				if !k[lines.Text()] {
					return fmt.Errorf("not in the store: %s", lines.Text())
				}
				return nil
			}))
		}
		if end := writer.Wait(); !strings.Contains(fmt.Sprint(end), "killed") {
			return fmt.Errorf("the writer ended by itself: %w", end)
		}
		return err
	}
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			for range 5 {
				if err := runWriter(); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()

	count := func(zone store.Zone) (n int) {
		must(t, bolt.New(path).View(t.Context(), []store.Zone{zone}, func(r store.Reader) error {
			return r.Scan(zone, "", func(string, []byte) bool { n++; return true })
		}))
		return n
	}
	records, twins := count(zone), count("twin")
	must(t, mirror.Read(t.Context(), func(k keys) error {
		if len(k) < 40 || records != len(k) || twins != len(k) {
			t.Errorf("the mirror has %d records, the zone %d and its twin %d", len(k), records, twins)
		}
		return nil
	}))
}
