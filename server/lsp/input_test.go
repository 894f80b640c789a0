package lsp

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"
	wire "go.lsp.dev/protocol"
)

// The editor is modelled as editors are: lines of UTF-16 code units.
func FuzzEdit(f *testing.F) {
	f.Add("a😀b\r\né\rc\n", uint32(0), uint32(3), uint32(2), uint32(9), "x\n")
	f.Add("", uint32(math.MaxUint32), uint32(math.MaxUint32), uint32(0), uint32(0), "x")
	lineEnd := regexp.MustCompile("\r\n|\r|\n")
	f.Fuzz(func(t *testing.T, text string, line, character, endLine, endCharacter uint32, replacement string) {
		text = strings.ToValidUTF8(text, "")
		offset := func(line, character uint32) int {
			ends := append(lineEnd.FindAllStringIndex(text, -1), []int{len(text), len(text)})
			if int(line) >= len(ends) {
				return len(text)
			}
			start := 0
			if line > 0 {
				start = ends[line-1][1]
			}
			units := utf16.Encode([]rune(text[start:ends[line][0]]))
			kept := min(int(character), len(units))
			if kept < len(units) && units[kept]&0xFC00 == 0xDC00 {
				kept-- // half of a character is none of it
			}
			return start + len(string(utf16.Decode(units[:kept])))
		}
		from, to := offset(line, character), offset(endLine, endCharacter)
		span := wire.Range{Start: wire.Position{Line: line, Character: character}, End: wire.Position{Line: endLine, Character: endCharacter}}
		if got, want := string(edited([]byte(text), span, replacement)), text[:min(from, to)]+replacement+text[max(from, to):]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

// Whatever comes in, what goes out is framed rightly.
func FuzzStream(f *testing.F) {
	f.Add("Content-Length: 2\r\n\r\n{}content-length:1\n\n{")
	f.Add("Content-Length: 99999999999\r\n\r\n{}")
	f.Fuzz(func(t *testing.T, input string) {
		var out bytes.Buffer
		for s, err := newStream(strings.NewReader(input), &out), error(nil); err == nil; {
			err = s.ReadObject(new(jsonrpc2.Request))
		}
		for replies := newStream(&out, io.Discard); ; {
			var reply struct{ Error jsonrpc2.Error }
			if err := replies.ReadObject(&reply); errors.Is(err, io.EOF) {
				return
			} else if err != nil || reply.Error.Code == 0 {
				t.Fatalf("got %+v, %v", reply, err)
			}
		}
	})
}

func TestInputFarPastTheLimitsCostsLittle(t *testing.T) {
	filler := strings.Repeat("x", 1<<20)
	huge := func(before, after string) io.Reader {
		parts := []io.Reader{strings.NewReader(before)}
		for range 1 << 10 {
			parts = append(parts, strings.NewReader(filler))
		}
		return io.MultiReader(append(parts, strings.NewReader(after))...)
	}
	var before, after runtime.MemStats
	var out strings.Builder
	var next string
	runtime.ReadMemStats(&before)
	bodyErr := newStream(huge(fmt.Sprintf("Content-Length: %d\r\n\r\n", 1<<30), "Content-Length: 6\r\n\r\n\"next\""), &out).ReadObject(&next)
	headerErr := newStream(huge("Content-Type: ", "\r\n"), io.Discard).ReadObject(new(any))
	runtime.ReadMemStats(&after)
	if bodyErr != nil || next != "next" || !strings.Contains(out.String(), "too-large") {
		t.Errorf("a huge body got %q, and then came %q, %v", &out, next, bodyErr)
	}
	if !strings.Contains(fmt.Sprint(headerErr), "too-large") {
		t.Errorf("a huge header gave %v", headerErr)
	}
	if cost := after.TotalAlloc - before.TotalAlloc; cost > 4<<20 {
		t.Errorf("they took %d bytes", cost)
	}
}
