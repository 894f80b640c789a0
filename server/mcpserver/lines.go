package mcpserver

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
)

// readLine returns the next line, which the caller may keep. A line that is too long
// is passed over in bounded memory, and gives a fault.
func readLine(in *bufio.Reader) (line []byte, oversized *Fault, err error) {
	const kept = 256
	var tail []byte
	for more := true; more; {
		var part []byte
		part, err = in.ReadSlice('\n')
		more = errors.Is(err, bufio.ErrBufferFull)
		if tail == nil && len(line)+len(part) <= LargestMessage+len("\r\n") {
			line = append(line, part...)
			continue
		}
		if tail == nil {
			tail = line
		}
		tail = slices.Concat(tail[max(len(tail)-kept, 0):], part)
	}
	if tail != nil {
		return nil, Oversized(idAtEitherEnd(line[:min(len(line), kept)], tail)), err
	}
	return bytes.TrimSpace(line), nil, err
}

// idAtEitherEnd finds the id of a message of which only the ends were kept, so that
// the client is not left waiting. Clients put it before the params or last of all.
func idAtEitherEnd(head, tail []byte) json.RawMessage {
	const id = `"id"\s*:\s*(-?\d+|"[^"\\]*")\s*`
	match := regexp.MustCompile(`^\s*\{\s*(?:"\w+"\s*:\s*"[^"]*"\s*,\s*)*` + id + `,`).FindSubmatch(head)
	if match == nil {
		match = regexp.MustCompile(`,\s*` + id + `(?:,\s*"\w+"\s*:\s*"[^"]*"\s*)*\}\s*$`).FindSubmatch(tail)
	}
	if match == nil || !json.Valid(match[1]) {
		return nil
	}
	return match[1]
}
