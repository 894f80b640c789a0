// Package jsonfile reads the JSON files that users write, as editors save them: with
// comments, trailing commas or a byte order mark, in UTF-16, or with nothing in them yet.
//
// It refuses unknown and repeated keys, since either may have been meant as a
// restriction. A key that starts with $, _ or / is a remark. An error gives the line and
// column, and holds neither a value nor the file's path. The package keeps no state.
package jsonfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"
	"syscall"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const largest = 1 << 20

// Read returns a file's text in UTF-8. It never waits on a pipe.
func Read(path string) (text []byte, err error) {
	defer func() {
		if located, ok := errors.AsType[*fs.PathError](err); ok {
			err = located.Err
		}
	}()
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return nil, fmt.Errorf("it is not a regular file of at most %d bytes", largest)
	}
	if text, err = io.ReadAll(file); err != nil {
		return nil, err
	}
	text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	return text, err
}

// Decode returns what the text holds. A [json.RawMessage] in T takes any value.
func Decode[T any](text []byte) (value T, err error) {
	if err := CheckDepth(string(text)); err != nil {
		return value, err
	}
	text = append(slices.Clip(text), '\n') // which ends a comment on the last line
	tree, err := hujson.Parse(text)
	if err != nil {
		if _, err := hujson.Parse(append(text, "{}"...)); err == nil {
			return value, nil // there are only comments
		}
		// The parser quotes a bad literal, which may be a secret.
		message, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), "invalid literal")
		if strings.HasSuffix(message, ": ") {
			message += "invalid literal"
		}
		return value, errors.New(message)
	}
	if err := source(text).checkShape(&tree, reflect.TypeFor[T](), "it"); err != nil {
		return value, err
	}
	tree.Minimize()
	return value, json.Unmarshal(tree.Pack(), &value)
}

// DecodePart is [Decode] for a [json.RawMessage] that it left, whose position is no longer known.
func DecodePart[T any](part json.RawMessage) (T, error) {
	value, err := Decode[T](part)
	if placed, ok := errors.AsType[*shapeError](err); ok {
		err = errors.New(placed.reason)
	}
	return value, err
}
