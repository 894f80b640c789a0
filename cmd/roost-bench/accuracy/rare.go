package accuracy

import (
	"bytes"
	"context"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// mostLines is how many lines may have a name for it to be rare.
const mostLines = 30

// A rareFunction has a name that is defined once, and is unlikely to mean anything else.
type rareFunction struct {
	name       string
	definition sample.Site
	// uses are the other lines that have the name as a whole word, outside comments and prose.
	uses []sample.Site
}

// drawRare reads a checkout as text alone, so that no tool under test has a part in the questions.
func drawRare(ctx context.Context, sandbox work.Sandbox, seed uint64, n int) ([]rareFunction, error) {
	var (
		notUses = regexp.MustCompile(`(?i)\.(md|mdx|rst|txt|adoc|po|lock|sum|map|snap|svg|csv|api|min\.js|min\.css|patch)$|-lock\.|(^|/)(changelog|license|readme)[^/]*$`)
		source  = regexp.MustCompile(`\.(go|py|[cm]?[jt]sx?|vue|svelte|astro|rb|php|java|kt|cs|razor|rs)$`)
		comment = regexp.MustCompile(`^\s*(//|/\*|\*|#\s|#$|<!--|\{#|<%#|\{\{--|@\*|--\s)|\s(//|#)\s.*`)
		// A definition has a keyword before its name or, in Java and C#, a modifier and a type.
		definition = regexp.MustCompile(`\b(?:def|func|function|fn|fun)\s+(?:\([^)]*\)\s*|<[^>]*>\s*)?(?:\w+\.)?(\w+[?!]?)|^\s*(?:public|private|protected|internal)\s[\w<>\[\],.? ]*\s(\w+)\(`)
		// These define something else of the name: a type, a variable, a property, or a method without a keyword.
		namesake = regexp.MustCompile(`\b(?:class|interface|record|const|let|var|val)\s+(\w+)|^\s*(?:self\.)?(\w+)\s*=[^=>]|\s(\w+)\s*(?:=>|\{ get).*;|` +
			`^\s*(?:async\s+)?(\w+)\([^()"']*\)(?:\s*\{|:.*[{;]|\s[\w(*[].*)\s*$|^\s*(?:default\s+)?(?:void|boolean|bool|int|long|string|[A-Z]\w*)(?:<.*>)?(?:\[\])?\??\s+(\w+)\(`)
		generated = regexp.MustCompile(`DO NOT EDIT|@generated|[Tt]his file is auto-?generated`)
		word      = regexp.MustCompile(`\$?\w+`)
		compound  = regexp.MustCompile(`[a-z0-9](_[a-z]|[A-Z])`)
	)
	listed, err := sandbox.Command([]string{"git", "ls-files", "-z"}).Output(ctx)
	if err != nil {
		return nil, err
	}
	defined, lines, others := map[string][]sample.Site{}, map[string][]sample.Site{}, map[string]bool{}
	for path := range strings.SplitSeq(string(listed), "\x00") {
		text, err := os.ReadFile(filepath.Join(sandbox.Checkout, path))
		head := text[:min(len(text), 1024)]
		if err != nil || notUses.MatchString(path) || bytes.IndexByte(head, 0) >= 0 || generated.Match(head) {
			continue
		}
		isSource, site := source.MatchString(path), sample.Site{Path: path}
		for line := range strings.Lines(string(text)) {
			if site.Line++; len(line) > 1000 { // minified, or data
				continue
			}
			if at := comment.FindStringIndex(line); at != nil {
				line = line[:at[0]]
			}
			if m := definition.FindStringSubmatch(line); isSource && m != nil {
				defined[m[1]+m[2]] = append(defined[m[1]+m[2]], site)
			} else if m := namesake.FindStringSubmatch(line); isSource && m != nil {
				others[strings.Join(m[1:], "")] = true
			}
			for _, name := range word.FindAllString(line, -1) {
				if sites := lines[name]; len(sites) <= mostLines && (len(sites) == 0 || sites[len(sites)-1] != site) {
					lines[name] = append(sites, site)
				}
			}
		}
	}
	var all []rareFunction
	for _, name := range slices.Sorted(maps.Keys(defined)) {
		if sites := lines[name]; len(defined[name]) == 1 && !others[name] && compound.MatchString(name) && len(sites) > 1 && len(sites) <= mostLines {
			at := defined[name][0]
			all = append(all, rareFunction{name, at, slices.DeleteFunc(sites, func(s sample.Site) bool { return s == at })})
		}
	}
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all[:min(n, len(all))], nil
}
