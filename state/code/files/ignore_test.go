package files

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, file, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(file), 0o700))
	check(t, os.WriteFile(file, []byte(text), 0o600))
}

func runGit(t testing.TB, dir, stdin string, args ...string) string {
	t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(stdin), t.Output()
	out, err := cmd.Output()
	check(t, err)
	return string(out)
}

func newRepository(t *testing.T) string {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	root, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	runGit(t, root, "", "init", "--quiet")
	return root
}

// leavesOut reports whether rules ignore a file, or a folder above it.
func (rs rules) leavesOut(file string) bool {
	for i, c := range []byte(file) {
		if c == '/' && rs.match(file[:i], true).ignores() {
			return true
		}
	}
	return rs.match(file, false).ignores()
}

func TestPatternsMatchWhatGitMatches(t *testing.T) {
	// Versions of git disagree on stars that follow the first letters of a pattern.
	disputed := regexp.MustCompile(`^[^*?[\\]*[^*?[\\/]\*\*`)
	random := rand.New(rand.NewPCG(15, 0))
	some := func(most int, pieces ...string) (text string) {
		for range 1 + random.IntN(most) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	piece := func() string {
		if random.IntN(4) > 0 {
			return some(1, "a", "a", "m", "A", "é", "/", "/", "/", "*", "*", "**", "***", "?", `\`, `\/`, `\A`, " ", "{a,m}", "]", "[", "-", "\r")
		}
		return "[" + some(1, "", "", "!", "^") + some(3, "a", "m", "A", "Z", "-", "-", "]", "[", `\`, "/", ":", "é", "[:", ":]", "[:nothing:]",
			"[:alnum:]", "[:alpha:]", "[:blank:]", "[:cntrl:]", "[:digit:]", "[:graph:]", "[:lower:]", "[:print:]", "[:punct:]", "[:space:]", "[:upper:]", "[:xdigit:]") + "]"
	}
	patterns := []string{"[[:punct:]]", "***/m", `a\\ `, `a\ `, "a/**", "**/a/**/m"}
	for len(patterns) < 1500 {
		var pattern string
		for range 1 + random.IntN(4) {
			pattern += piece()
		}
		if !disputed.MatchString(pattern) {
			patterns = append(patterns, pattern)
		}
	}
	paths := []string{"a", "m", "A", "Z", "é", "1", "-", "]", "[", ":", "_", " ", "\t", "\v", "\r", `\`, `a\`, "a ", "{a,m}", "a/m", "a/a/m", "m/a/a/m"}
	for range 20 {
		paths = append(paths, some(2, "a", "m", "A", "-", "]")+some(3, "a", "m", "/a", "/m", "/A", "é"))
	}

	root := newRepository(t)
	var asked strings.Builder
	for i, pattern := range patterns {
		write(t, fmt.Sprintf("%s/%d/%s", root, i, gitIgnore), pattern+"\n")
		for _, path := range paths {
			fmt.Fprintf(&asked, "%d/%s\x00", i, path)
		}
	}
	for _, fold := range []bool{false, true} {
		ignored := map[string]bool{}
		for path := range strings.SplitSeq(runGit(t, root, asked.String(), "-c", fmt.Sprint("core.ignoreCase=", fold), "check-ignore", "--no-index", "--stdin", "-z"), "\x00") {
			ignored[path] = true
		}
		for i, pattern := range patterns {
			parsed, err := readRules(fmt.Sprintf("%s/%d/%s", root, i, gitIgnore), fold)
			check(t, err)
			for _, path := range paths {
				if want := ignored[fmt.Sprint(i, "/", path)]; parsed.leavesOut(path) != want {
					t.Errorf("with ignoreCase=%v, git says %v to the rule %q and the file %q", fold, want, pattern, path)
					break
				}
			}
		}
	}
}
