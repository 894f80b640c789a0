package locate

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A question is a query, and the files that answer it.
type question struct {
	Project string   `json:"package"`
	Query   string   `json:"query"`
	Files   []string `json:"files"`
	// line is that of the definition that a doc comment described, or 0.
	line int
	// commit is the one whose message the query is, or "".
	commit string
}

// readReports returns the bug reports in a file of JSON lines, by project.
func readReports(file string) (map[string][]question, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	reports := map[string][]question{}
	for line := range strings.Lines(string(data)) {
		var q question
		if err := json.Unmarshal([]byte(line), &q); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		reports[q.Project] = append(reports[q.Project], q)
	}
	return reports, nil
}

// answerable keeps the questions whose files are all in the checkout.
func answerable(questions []question, checkout string) []question {
	return slices.DeleteFunc(slices.Clone(questions), func(q question) bool {
		return slices.ContainsFunc(q.Files, func(file string) bool {
			_, err := os.Stat(filepath.Join(checkout, file))
			return err != nil
		})
	})
}

// hideComments blanks the doc comment of every function in a checkout, and returns a
// question for each that says enough.
func hideComments(checkout string) (questions []question, err error) {
	documented := map[string]*regexp.Regexp{
		".go": regexp.MustCompile(`(?m)(?P<doc>(?:^// .*\n|^//\n)+)func (?:\([^)]*\) )?(?P<name>\w+)`),
		".py": regexp.MustCompile(`def (?P<name>\w+)\([^)]*\):\s*"""(?P<doc>(?s:.*?))"""`),
		".ts": regexp.MustCompile(`(?P<doc>/\*\*(?:[^*]|\*+[^*/])*\*+/\s*)(?:(?:export|async|function|static|public|protected|private) )*(?P<name>\w+)[<(]`),
	}
	err = fs.WalkDir(os.DirFS(checkout), ".", func(file string, _ fs.DirEntry, err error) error {
		pattern := documented[path.Ext(file)]
		if err != nil || pattern == nil {
			return err
		}
		text, err := os.ReadFile(filepath.Join(checkout, file))
		if err != nil {
			return err
		}
		hidden, found := hide(string(text), pattern)
		for _, q := range found {
			if q.Files = []string{file}; !strings.Contains(file, "test") {
				questions = append(questions, q)
			}
		}
		return os.WriteFile(filepath.Join(checkout, file), []byte(hidden), 0o600)
	})
	return questions, err
}

// hide takes out each match's comment, and keeps the line breaks.
func hide(text string, documented *regexp.Regexp) (hidden string, questions []question) {
	const fewestWords, mostWords = 4, 20
	var out strings.Builder
	copied := 0
	for _, m := range documented.FindAllStringSubmatchIndex(text, -1) {
		doc, named := m[2*documented.SubexpIndex("doc"):], m[2*documented.SubexpIndex("name"):]
		comment, name := text[doc[0]:doc[1]], text[named[0]:named[1]]
		out.WriteString(text[copied:doc[0]] + strings.Repeat("\n", strings.Count(comment, "\n")))
		copied = doc[1]
		if words := firstSentence(comment, name); len(words) >= fewestWords && len(words) <= mostWords {
			questions = append(questions, question{Query: strings.Join(words, " "), line: 1 + strings.Count(text[:named[0]], "\n")})
		}
	}
	return out.String() + text[copied:], questions
}

// firstSentence returns the words of a comment's summary, without the name that it is about.
func firstSentence(comment, name string) (words []string) {
	for word := range strings.FieldsSeq(comment) {
		if strings.HasPrefix(word, "@") {
			break
		}
		if bare := strings.Trim(word, "/*`.,(){}"); bare != "" && bare != name {
			words = append(words, bare)
		}
		if strings.HasSuffix(word, ".") {
			break
		}
	}
	return words
}
