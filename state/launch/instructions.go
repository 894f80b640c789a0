package launch

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
)

const (
	// longestInstructions keeps within what Linux allows one argument, which is how Codex takes it.
	longestInstructions = 100 << 10
	largestSkill        = 32 << 20
	skillFile           = "SKILL.md"
)

// An instructionBuilder turns a bundle into the one text that every program can take.
type instructionBuilder struct {
	// Relative paths start at workspace, and must not lead out of checkout.
	workspace, checkout, home string
	// skills is the folder to copy skills to, where a container can read them too.
	skills string
}

// build returns the instructions, then each context file whole, then each skill's own
// summary and where to read the rest.
func (b instructionBuilder) build(bundle protocol.Bundle) (string, error) {
	tooLong := protocol.Refuse(protocol.TooLarge, "the bundle's instructions and context files come to over %d bytes; shorten them, or make some a skill", longestInstructions)
	parts, size := []string{bundle.Instructions}, 0
	for _, name := range bundle.ContextFiles {
		text, err := b.contextFile(name)
		if err != nil {
			return "", protocol.Refuse(protocol.BadArgument, "the bundle's context file %s cannot be used: %v; change it with bundle_set", name, err)
		}
		if size += len(text); size > longestInstructions {
			return "", tooLong // before the next is read, and before space is trimmed from one that was cut
		}
		parts = append(parts, "# Context: "+name, text)
	}
	if len(bundle.Skills) > 0 {
		parts = append(parts, "# Skills", "When a task matches one of these skills, read its file first and follow it.")
	}
	for _, name := range bundle.Skills {
		entry, err := b.skill(name)
		if err != nil {
			return "", protocol.Refuse(protocol.BadArgument, "the bundle's skill %s cannot be used: %v; a skill is a folder with a %s", name, err, skillFile)
		}
		parts = append(parts, entry)
	}
	text := strings.TrimSpace(strings.Join(parts, "\n\n"))
	if len(text) > longestInstructions {
		return "", tooLong
	}
	return strings.ToValidUTF8(text, "\uFFFD"), nil
}

// resolve keeps a link in a repository from sending a file of the user's to a model.
func (b instructionBuilder) resolve(name string) (string, error) {
	if path := registry.Expand(name, b.home); filepath.IsAbs(path) {
		return registry.Canonical(path)
	}
	path, err := registry.Canonical(filepath.Join(b.workspace, name))
	if err == nil && !registry.Within(path, b.checkout) {
		return "", errors.New("it leads out of the checkout, so it needs an absolute path")
	}
	return path, err
}

func (b instructionBuilder) contextFile(name string) (string, error) {
	path, err := b.resolve(name)
	if err != nil {
		return "", err
	}
	return readText(path)
}

// readText reads enough of a file to tell that it is too long.
func readText(path string) (string, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return "", errors.New("it is not a regular file")
	}
	// Twice the limit is still past it once each CRLF has become one byte.
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), 2*(longestInstructions+1)))
	return strings.ReplaceAll(string(data), "\r\n", "\n"), err
}

// skill copies a skill, and returns its entry in the instructions.
func (b instructionBuilder) skill(name string) (string, error) {
	dir, err := b.resolve(name)
	if err != nil {
		return "", err
	}
	if filepath.Base(dir) == skillFile {
		dir = filepath.Dir(dir)
	}
	text, err := readText(filepath.Join(dir, skillFile))
	if err == nil {
		err = checkSize(os.DirFS(dir))
	}
	if err != nil {
		return "", err
	}
	target := filepath.Join(b.skills, filepath.Base(dir))
	if _, err := os.Stat(target); err == nil {
		return "", errors.New("another skill has the same name")
	}
	entry := "## " + filepath.Join(target, skillFile)
	if rest, ok := strings.CutPrefix(text, "---"); ok {
		if frontMatter, _, ok := strings.Cut(rest, "\n---"); ok {
			entry += "\n" + strings.TrimSpace(frontMatter)
		}
	}
	return entry, os.CopyFS(target, os.DirFS(dir))
}

func checkSize(folder fs.FS) error {
	var size int64
	return fs.WalkDir(folder, ".", func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if size += info.Size(); size > largestSkill {
			return fmt.Errorf("it is over %d bytes", largestSkill)
		}
		return nil
	})
}
