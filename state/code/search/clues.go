package search

import (
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/roost/roost/state/code/names"
)

// Clues past these numbers are left out, so that a long report costs no more than a
// short one.
const (
	mostNames   = 200
	mostPaths   = 60
	mostPhrases = 60
	// A phrase is this many words in a row.
	phraseWords = 4
)

// clues are what a query has besides words: names written as code, paths, stack frames and
// phrases that may be quoted from a message.
type clues struct {
	// title is the first line, which in a report is its summary.
	title string
	// isTrace is set for a program's own output, with no summary by a person above it.
	isTrace bool
	names   []nameClue
	paths   []pathClue
	// phrases are runs of words that the code may hold as they are, in a message.
	phrases []string
}

// A nameClue is a name that is written as code, with the one before its dot if there is one.
type nameClue struct {
	name, outer string
	inTitle     bool
	count       int
}

// A pathClue is a file's path, or the dotted name of a module as a path without its
// extension.
type pathClue struct {
	path string
	// A frame of a stack trace gives a function, a line or both, and is depth frames
	// from the innermost. Other clues have a depth of -1.
	function    string
	line, depth int
}

// traceStart matches the first line of a stack trace, or of a compiler's message.
var traceStart = regexp.MustCompile(`^(?:Traceback \(|File ".*", line \d|panic: |goroutine \d|\S+\.\w+:\d+)`)

// frameEnd matches what Python, IPython, Go and JavaScript print after a frame's path.
var frameEnd = regexp.MustCompile(`^(?:", line (\d+)|:(\d+)(?::\d+)?)?(?:,? in (?:\w+\.)*(\w+))?`)

func readClues(query string) clues {
	var c clues
	c.title, _, _ = strings.Cut(query, "\n")
	c.isTrace = traceStart.MatchString(c.title)
	c.readPaths(query)
	c.readNames(query)
	c.readPhrases(query)
	return c
}

func (c *clues) readPaths(query string) {
	var frames []pathClue
	outermostFirst := false
	for start, end := range spans(query, func(r rune) bool { return names.InIdentifier(r) || strings.ContainsRune(`./\-`, r) }) {
		path := strings.TrimRight(strings.ReplaceAll(query[start:end], `\`, "/"), ".")
		path = strings.TrimPrefix(path, "./")
		if !strings.Contains(path[strings.LastIndexByte(path, '/')+1:], ".") {
			continue
		}
		if m := frameEnd.FindStringSubmatch(query[end:min(end+200, len(query))]); m[0] != "" {
			line, _ := strconv.Atoi(m[1] + m[2]) // at most one is set
			frames = append(frames, pathClue{path: path, function: m[3], line: line})
			outermostFirst = outermostFirst || m[3] != ""
		} else if clue := (pathClue{path: path, depth: -1}); len(c.paths) < mostNames && !slices.Contains(c.paths, clue) {
			c.paths = append(c.paths, clue)
		}
	}
	if outermostFirst {
		slices.Reverse(frames)
	}
	for i := range frames {
		frames[i].depth = i
	}
	c.paths = append(frames[:min(len(frames), mostPaths)], c.paths...)
}

func (c *clues) readNames(query string) {
	indexes := map[[2]string]int{}
	previous := [2]int{-2, -2}
	for start, end := range spans(query, names.InIdentifier) {
		clue := nameClue{name: query[start:end], inTitle: start < len(c.title)}
		before, after := query[max(0, start-1):start], query[end:min(end+2, len(query))]
		if previous[1] == start-1 && before == "." {
			clue.outer = query[previous[0]:previous[1]]
		}
		previous = [2]int{start, end}
		dotted := len(after) == 2 && after[0] == '.' && names.InIdentifier(rune(after[1]))
		isCode := clue.outer != "" || dotted || before == "`" || strings.HasPrefix(after, "(") ||
			strings.ContainsFunc(clue.name[1:], unicode.IsUpper) || strings.Contains(clue.name, "_")
		// A capital marks a name only in the title, and not as its first word.
		if len(clue.name) < 2 || !isCode && (!clue.inTitle || start == 0 || !unicode.IsUpper(rune(clue.name[0]))) {
			continue
		}
		key := [2]string{clue.outer, clue.name}
		i, ok := indexes[key]
		if !ok && len(c.names) == mostNames {
			continue
		} else if !ok {
			i, indexes[key], c.names = len(c.names), len(c.names), append(c.names, clue)
		}
		c.names[i].count++
	}
}

// readPhrases takes them from the first line, and from lines that quote or report
// something.
func (c *clues) readPhrases(query string) {
	seen := map[string]bool{}
	for line := range strings.Lines(query) {
		if !strings.HasPrefix(line, c.title) && !strings.ContainsAny(line, `"':`) {
			continue
		}
		var starts []int
		last := -2
		for start, end := range spans(line, unicode.IsLetter) {
			if start != last+1 || line[last] != ' ' {
				starts = starts[:0]
			}
			if starts, last = append(starts, start), end; len(starts) == phraseWords {
				if phrase := line[starts[0]:end]; !seen[phrase] {
					seen[phrase], c.phrases = true, append(c.phrases, phrase)
				}
				starts = append(starts[:0], starts[phraseWords/2:]...)
			}
		}
	}
	// An error's message is most often at the end.
	if extra := len(c.phrases) - mostPhrases; extra > 0 {
		c.phrases = slices.Delete(c.phrases, mostPhrases/2, mostPhrases/2+extra)
	}
	if n := strings.Count(query, " "); n > 0 && n < phraseWords-1 && query == c.title {
		c.phrases = append(c.phrases, query)
	}
}

// spans yields the bounds of each longest run of runes that belong.
func spans(text string, belongs func(rune) bool) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		start := -1
		for i, r := range text + "\x00" {
			switch in := belongs(r); {
			case in && start < 0:
				start = i
			case !in && start >= 0:
				if !yield(start, i) {
					return
				}
				start = -1
			}
		}
	}
}
