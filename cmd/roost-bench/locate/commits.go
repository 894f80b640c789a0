package locate

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/work"
)

const (
	// Questions are drawn from the latest recentCommits commits. Each has at least fewestWords
	// in its subject, and changes at most mostFiles.
	recentCommits, fewestWords, mostFiles = 1000, 4, 12
	// A line that is shorter than this, such as a brace, could be found in any answer.
	shortestLine = 12
)

var (
	sourceFile = regexp.MustCompile(`\.(go|py|[cm]?[jt]sx?|vue|svelte|astro|rb|erb|haml|php|java|kt|cs|cshtml|razor|rs|c|cc|cpp|h|hbs|html|s?css|proto)$`)
	notEdited  = regexp.MustCompile(`(^|/)(tests?|spec|lang|locales?|gen|vendor)/|[._](test|spec|pb|min)\.|Tests?[./]`)
	routine    = regexp.MustCompile(`(?i)^(bump|revert|release|prepare|merge)\b`)
	trailer    = regexp.MustCompile(`(?im)^[\w-]+-by:.*$`)
	hunk       = regexp.MustCompile(`(?m)^@@ -(\d+)(?:,(\d+))? `)
)

// isEditedSource reports whether a file is code that people edit, and no test.
func isEditedSource(file string) bool {
	return sourceFile.MatchString(file) && !notEdited.MatchString(file)
}

func git(ctx context.Context, repository string, args ...string) (string, error) {
	out, err := process.Command{Args: append([]string{"git", "-c", "core.quotePath=false"}, args...), Dir: repository}.Output(ctx)
	return string(out), err
}

// drawCommits returns questions from some of a repository's commits, oldest first. The query is
// a commit's message, and the answer the source files that it modified, tests aside.
func drawCommits(ctx context.Context, repository string, count int, seed uint64) ([]question, error) {
	log, err := git(ctx, repository, "log", "--min-parents=1", "--max-parents=1", "--no-renames", "--name-status",
		"--max-count="+strconv.Itoa(recentCommits), "--format=%x01%H%x00%an%x00%s%x00%b%x00")
	var all []question
	for _, entry := range strings.Split(log, "\x01")[1:] {
		fields := strings.Split(entry, "\x00")
		if len(fields) != 5 {
			continue
		}
		author, subject, edits := fields[1], fields[2], strings.Split(strings.TrimSpace(fields[4]), "\n")
		q := question{Query: strings.TrimSpace(subject + "\n\n" + trailer.ReplaceAllString(fields[3], "")), commit: fields[0]}
		for _, edit := range edits {
			if file, modified := strings.CutPrefix(edit, "M\t"); modified && isEditedSource(file) {
				q.Files = append(q.Files, file)
			}
		}
		if q.Files != nil && len(edits) <= mostFiles && len(strings.Fields(subject)) >= fewestWords && !routine.MatchString(subject) && !strings.HasSuffix(author, "[bot]") {
			all = append(all, q)
		}
	}
	drawn := sample.Shuffled(slices.Clone(all), seed)[:min(len(all), count)]
	slices.Reverse(all)
	return slices.DeleteFunc(all, func(q question) bool {
		return !slices.ContainsFunc(drawn, func(d question) bool { return d.commit == q.commit })
	}), err
}

// checkOutParent moves a checkout to just before a question's commit. It returns the lines of
// each of the question's files that the commit changed, or put new lines between.
func checkOutParent(ctx context.Context, checkout string, q question) (map[string][]string, error) {
	if err := work.ReplaceMissingBlobs(ctx, checkout, q.commit+"^"); err != nil {
		return nil, err
	}
	if _, err := git(ctx, checkout, "checkout", "--quiet", "--force", q.commit+"^"); err != nil {
		return nil, err
	}
	changed := map[string][]string{}
	for _, file := range q.Files {
		diff, err := git(ctx, checkout, "diff", "--no-ext-diff", "--no-color", "--unified=0", "HEAD", q.commit, "--", ":(literal)"+file)
		if err != nil {
			return nil, err
		}
		text, err := os.ReadFile(filepath.Join(checkout, file))
		if err != nil {
			return nil, err
		}
		lines := strings.Split(string(text), "\n")
		for _, m := range hunk.FindAllStringSubmatch(diff, -1) {
			first, _ := strconv.Atoi(m[1])
			count, absent := strconv.Atoi(m[2])
			if absent != nil {
				count = 1
			} else if count == 0 {
				count = 2
			}
			for _, line := range lines[min(max(first-1, 0), len(lines)):min(first-1+count, len(lines))] {
				if line = strings.TrimSpace(line); len(line) >= shortestLine {
					changed[file] = append(changed[file], line)
				}
			}
		}
	}
	return changed, nil
}
