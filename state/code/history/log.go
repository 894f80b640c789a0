package history

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/rank"
	"github.com/roost/roost/state/infra/git"
)

const (
	// A commit that changes more files than this is a sweep, and says nothing about any one.
	mostFiles = 30
	// neighbours is how many of the commits most like a query are heeded.
	neighbours = 30
	// A commit's words count half once halfLife commits have followed it.
	halfLife = 1000
	// mostLatest is how many commits keep their subjects.
	mostLatest = 3
)

// A record is a commit as the cache keeps it: its subject, and for each file the path that
// it was renamed from, if any, and its own. NUL separates them.
type record string

func newRecord(c git.Commit) record {
	fields := []string{c.Subject}
	for _, e := range c.Edits {
		if e.From != e.Path {
			fields = append(fields, e.From, e.Path)
		} else if len(c.Edits) <= mostFiles {
			fields = append(fields, "", e.Path)
		}
	}
	return record(strings.Join(fields, "\x00"))
}

// A Log indexes the latest commits by their words and their files. A commit is known by its
// age, which is how many came after it, and a file by its path today. The zero Log is empty.
type Log struct {
	commits []commit
	// byTerm and byFile have the ages of commits, in order.
	byTerm   map[rank.Term][]int32
	byFile   map[string][]int32
	activity map[string]Activity
	latest   []protocol.RecentCommit
}

type commit struct {
	terms int
	files []string
}

func newLog(records []record, tokenizer *rank.Tokenizer) *Log {
	l := &Log{commits: make([]commit, len(records)), byTerm: map[rank.Term][]int32{}, byFile: map[string][]int32{}}
	l.activity = map[string]Activity{}
	today := map[string]string{}
	for age, r := range records {
		c, fields := &l.commits[age], strings.Split(string(r), "\x00")
		for pair := range slices.Chunk(fields[1:], 2) {
			from, path := pair[0], cmp.Or(today[pair[1]], pair[1])
			if from != "" {
				today[from] = path
				continue
			}
			c.files, l.byFile[path] = append(c.files, path), append(l.byFile[path], int32(age))
			l.activity[path] = l.activity[path].plus(int32(age))
		}
		if c.files == nil {
			continue
		}
		if len(l.latest) < mostLatest {
			l.latest = append(l.latest, protocol.RecentCommit{Subject: fields[0], Files: c.files})
		}
		terms := tokenizer.Query(rank.WithoutPrefix(fields[0]))
		c.terms = len(terms)
		for _, term := range terms {
			l.byTerm[term] = append(l.byTerm[term], int32(age))
		}
	}
	return l
}

// Empty reports whether no commit tells anything about a file.
func (l *Log) Empty() bool { return len(l.byFile) == 0 }

// Latest returns the last few commits, newest first, without any sweep. The caller must not change them.
func (l *Log) Latest() []protocol.RecentCommit { return l.latest }

// Similar scores the files that were changed by the commits whose subjects are most like a
// query. A commit counts for more the newer it is, and the fewer files it has.
func (l *Log) Similar(terms []rank.Term) map[string]float32 {
	const usualSubject = 6 // terms
	subject := rank.Field{Weight: 1, LengthBias: 0.5}
	scores := map[int32]float32{}
	var perfect float32
	for _, term := range terms {
		rarity := rank.Rarity(len(l.byTerm[term]), len(l.commits))
		perfect += rarity
		for _, age := range l.byTerm[term] {
			scores[age] += rank.Score(rarity, subject.Evidence(1, l.commits[age].terms, usualSubject))
		}
	}
	for age, score := range scores {
		scores[age] = score * score / (perfect * perfect) * decay(age, halfLife)
	}
	best := slices.SortedFunc(maps.Keys(scores), func(a, b int32) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	files := map[string]float32{}
	for _, age := range best[:min(len(best), neighbours)] {
		for _, path := range l.commits[age].files {
			files[path] += scores[age] / float32(math.Sqrt(float64(len(l.commits[age].files))))
		}
	}
	return files
}

// Described scores files by BM25, as if each were the subjects of all its commits.
func (l *Log) Described(terms []rank.Term) map[string]float32 {
	const usualCommits = 5
	subjects := rank.Field{Weight: 1, LengthBias: 0.6}
	scores, counts := map[string]float32{}, map[string]float32{}
	for _, term := range terms {
		clear(counts)
		for _, age := range l.byTerm[term] {
			worth := decay(age, halfLife) / float32(math.Sqrt(float64(len(l.commits[age].files))))
			for _, path := range l.commits[age].files {
				counts[path] += worth
			}
		}
		rarity := rank.Rarity(len(counts), len(l.byFile))
		for path, count := range counts {
			scores[path] += rank.Score(rarity, 2*count*subjects.Evidence(1, len(l.byFile[path]), usualCommits))
		}
	}
	return scores
}

// Activity counts the commits that changed a file, twice over. In Just a commit fades
// over the next few, and in Often over hundreds.
type Activity struct{ Just, Often float32 }

func (a Activity) plus(age int32) Activity {
	return Activity{a.Just + decay(age, 3), a.Often + decay(age, 600)}
}

// Activity returns that of the file at a path.
func (l *Log) Activity(path string) Activity { return l.activity[path] }

// Together counts, for each other file, how many of the latest commits to a file changed it
// too. of is the number of those commits.
func (l *Log) Together(path string) (counts map[string]int, of int) {
	const latest = 40
	ages := l.byFile[path]
	ages, counts = ages[:min(len(ages), latest)], map[string]int{}
	for _, age := range ages {
		for _, other := range l.commits[age].files {
			counts[other]++
		}
	}
	delete(counts, path)
	return counts, len(ages)
}

func decay(age int32, halfLife float32) float32 {
	return float32(math.Exp2(-float64(age) / float64(halfLife)))
}
