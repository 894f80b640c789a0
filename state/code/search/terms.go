package search

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/rank"
	"github.com/roost/roost/state/code/words"
)

// mostTerms bounds the terms of a query that are looked up: its first distinct ones.
const mostTerms = 300

// longestTopic bounds, in bytes, what comes before a colon in a title and says where its subject lies.
const longestTopic = 30

// A term is one of the query's, with what the checkout says of it.
type term struct {
	// weight grows with its repeats in the query, and inTitle is 1 if the title has it.
	weight, inTitle float32
	// inTopic is 1 if it is in the few words before the title's colon.
	inTopic float32
	// files, docs and paths count those that have it.
	files, docs, paths int
}

// An occurrence is one term of the query in one file, with the definitions that have it.
type occurrence struct {
	term     int
	postings []words.Posting
}

// weighTerms gives every file that has a term of the query its lexical evidence.
func (r *ranking) weighTerms(query string) {
	tokenizer := r.Tokenizer()
	keys := tokenizer.Query(query)
	keys = keys[:min(len(keys), mostTerms)]
	own := len(keys)
	r.weights = weightsFor(own, !r.history.Empty())
	for _, key := range tokenizer.Related(r.title) {
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	others := slices.Clone(keys[own:])
	slices.Sort(keys)
	terms := make([]term, len(keys))
	for _, key := range tokenizer.Append(nil, query) {
		if i, ok := slices.BinarySearch(keys, key); ok {
			terms[i].weight++
		}
	}
	for i := range terms {
		terms[i].weight = 1 + float32(math.Log(float64(max(terms[i].weight, 1))))
	}
	for _, key := range tokenizer.Append(nil, r.title) {
		if i, ok := slices.BinarySearch(keys, key); ok {
			terms[i].inTitle = 1
		}
	}
	if topic, _, ok := strings.Cut(r.title, ":"); ok && len(topic) < longestTopic {
		for _, key := range tokenizer.Query(topic) {
			if i, ok := slices.BinarySearch(keys, key); ok {
				terms[i].inTopic = 1
			}
		}
	}
	for _, key := range others {
		i, _ := slices.BinarySearch(keys, key)
		terms[i] = term{weight: rank.RelatedWorth, inTitle: rank.RelatedWorth}
	}
	r.keys, r.terms = keys, terms

	var occurrences []occurrence
	var scratch []rank.Term
	var size int
	// A file that only once had a name is no answer to a search for that name.
	isProse := strings.Contains(query, " ")
	for _, f := range r.Files() {
		index := f.Words()
		if index == nil {
			continue
		}
		r.files, r.docs, size = r.files+1, r.docs+index.Docs, size+index.Size
		c := candidate{File: f}
		from := len(occurrences)
		for i, postings := range index.Find(keys) {
			occurrences = append(occurrences, occurrence{i, postings})
			terms[i].files++
			terms[i].docs += len(postings)
		}
		if c.occurrences = occurrences[from:len(occurrences):len(occurrences)]; !r.in.has(f) {
			continue
		}
		if scratch = r.readPath(&c, scratch); len(c.occurrences)+len(c.inPath[0]) > 0 || r.grep.files[f].singledOut() > 0 || isProse && r.described[f.Path] > 0 {
			kept := c
			r.candidates = append(r.candidates, &kept)
		}
	}
	r.fileSize, r.docSize = float32(size)/float32(max(r.files, 1)), float32(size)/float32(max(r.docs, 1))
	r.weighFiles()
}

// readPath notes which terms are in the candidate's file name and in its folders.
func (r *ranking) readPath(c *candidate, scratch []rank.Term) []rank.Term {
	dir, name := path.Split(c.Path)
	if name = name[:len(name)-len(path.Ext(name))]; slices.Contains([]string{"index", "page", "route", "+page", "__init__", "mod"}, name) {
		name = path.Base(dir) + "/" + name // such a file goes by the name of its folder
	}
	for part, text := range [...]string{name, dir} {
		scratch = r.Tokenizer().Append(scratch[:0], text)
		if part == 0 {
			c.nameTerms = len(scratch)
		}
		for _, key := range scratch {
			if i, ok := slices.BinarySearch(r.keys, key); ok && !slices.Contains(c.inPath[0], i) && !slices.Contains(c.inPath[1], i) {
				c.inPath[part] = append(c.inPath[part], i)
				r.terms[i].paths++
			}
		}
	}
	return scratch
}

func (r *ranking) weighFiles() {
	type rarity struct{ file, doc, path, sharp float32 }
	rarities := make([]rarity, len(r.terms))
	for i, t := range r.terms {
		rarities[i] = rarity{rank.Rarity(t.files, r.files), rank.Rarity(t.docs, r.docs), rank.Rarity(t.paths, r.files), rareness(max(t.files, 1))}
	}
	r.rarity = func(term int) float32 { return rarities[term].doc }
	whole := rank.Field{Weight: 1, LengthBias: 0.75}
	var scores []docScore
	for _, c := range r.candidates {
		for _, s := range c.occurrences {
			count, named := 0, 0
			for _, p := range s.postings {
				count, named = count+p.Body()+p.Head(), named+p.Name()
			}
			t, rare := r.terms[s.term], rarities[s.term].file
			score := rank.Score(rare, whole.Evidence(count, c.Words().Size, r.fileSize))
			c.signals[fileWords] += t.weight * score
			c.signals[titleShare] += t.inTitle * rare
			c.signals[rareTerms] += t.inTitle * rarities[s.term].sharp
			c.signals[fileTitle] += t.inTitle * score
			c.signals[fileNames] += (t.weight + t.inTitle) * rank.Score(rare, whole.Evidence(named, c.Words().Size, r.fileSize))
		}
		for part, signal := range [...]signal{fileName, folderName} {
			for _, i := range c.inPath[part] {
				c.signals[signal] += r.terms[i].weight * rarities[i].path
				c.signals[inTopic] += r.terms[i].inTopic
				c.signals[pathTitle] += r.terms[i].inTitle * rarities[i].path
			}
		}
		c.signals[nameRest] = log(1 + float32(max(0, c.nameTerms-len(c.inPath[0]))))
		c.signals[rareTerms] = log(1 + c.signals[rareTerms])
		scores = r.scoreDocs(c, scores)
		for _, s := range scores {
			c.signals[docWords], c.signals[docTitle] = max(c.signals[docWords], s.words), max(c.signals[docTitle], s.title)
		}
	}
}

// A docScore is a definition's BM25F for the whole query, and for its title.
type docScore struct{ words, title float32 }

// scoreDocs returns the scores of a candidate's definitions, in reused memory.
func (r *ranking) scoreDocs(c *candidate, scores []docScore) []docScore {
	const usualName = 3 // terms
	name := rank.Field{Weight: 4, LengthBias: 0.5}
	owner := rank.Field{Weight: 1.5}
	head := rank.Field{Weight: 1.5, LengthBias: 0.3}
	body := rank.Field{Weight: 0.7, LengthBias: 0.8}

	lengths := c.Words().Lengths
	scores = slices.Grow(scores[:0], len(lengths))[:len(lengths)]
	clear(scores)
	for _, s := range c.occurrences {
		t, rarity := r.terms[s.term], r.rarity(s.term)
		for _, p := range s.postings {
			length := lengths[p.Doc()]
			score := rank.Score(rarity, name.Evidence(p.Name(), int(length.Name), usualName)+owner.Evidence(p.Owner(), 1, 1)+
				head.Evidence(p.Head(), int(length.Body), r.docSize)+body.Evidence(p.Body(), int(length.Body), r.docSize))
			scores[p.Doc()].words += t.weight * score
			scores[p.Doc()].title += t.inTitle * score
		}
	}
	return scores
}

// bestLine returns the offset of the line outside any definition that has the rarest
// of the query's terms.
func (r *ranking) bestLine(f *graph.File, text graph.Text) int {
	best, bar, at := 0, float32(0), 0
	var scratch []rank.Term
	for line := range strings.Lines(string(text[:min(len(text), 64<<10)])) {
		var score float32
		scratch = r.lineTerms(line, scratch)
		for _, key := range scratch {
			if i, ok := slices.BinarySearch(r.keys, key); ok {
				score += r.termWeight(i)
			}
		}
		if score > bar && f.CodeAround(at).Def == nil {
			best, bar = at, score
		}
		at += len(line)
	}
	return best
}

// lineTerms returns the distinct terms of a line, in reused memory.
func (r *ranking) lineTerms(line string, scratch []rank.Term) []rank.Term {
	const longest = 1000
	scratch = r.Tokenizer().Append(scratch[:0], line[:min(len(line), longest)])
	slices.Sort(scratch)
	return slices.Compact(scratch)
}

// termWeight returns what one of the query's terms says of a line that has it.
func (r *ranking) termWeight(i int) float32 {
	return r.rarity(i) * (r.terms[i].weight + r.terms[i].inTitle)
}
