package search

// A signal is one kind of evidence that a file is what a query is about.
type signal int

// The lexical signals are scaled so that the best file of a query has 1.
const (
	fileWords  signal = iota // BM25 of the whole file
	fileTitle                // the same, for the query's first line
	fileNames                // the same, over the names that it defines
	docWords                 // BM25F of its best definition
	docTitle                 // the same, for the first line
	fileName                 // terms in its name
	folderName               // terms in its folders
	pathTitle                // terms of the first line in either
	titleShare               // how many of the first line's terms it has at all, by their rarity
	inTopic                  // terms in its path that open the first line, as in "Search: fix paging"
	lexicalSignals
)

// These are credited to a definition or a file, and grow with their logarithm.
const (
	namedInTitle signal = lexicalSignals + iota
	namedInText
	namedFully // with its type or module
	namedFile
	namedModule
	inFrame // of a stack trace, more the nearer to the innermost
	quoted
	grepped // by the regular expression that came with the query
	called  // by a symbol that the query points at
	creditedSignals
)

// These come from the commits.
const (
	described   signal = creditedSignals + iota // BM25 of the subjects of its commits, scaled as the lexical ones are
	folderAlike                                 // commits like the query changed a file of its folder
	kindAlike                                   // the share of their files that have its extension and top folder
	companion                                   // it changes with the best files
	justChanged
	oftenChanged
	historySignals
)

// These are of the query's terms too, but are not scaled.
const (
	rareTerms signal = historySignals + iota // terms of the first line that few other files have
	nameRest                                 // logarithm of the terms in its name that the query lacks
	paired                                   // neighbours in the query that are neighbours in its text
	termSignals
)

// These are of the regular expression that came with the query.
const (
	rareMatch           signal = termSignals + iota // it has an alternative that few other files have
	alternativesMatched                             // logarithm of how many it has
	nameMatched                                     // its name has one that few other names have
	grepSignals
)

// These hold whatever the query. A file is of one kind at most, and of none if it is plain code.
const (
	central signal = grepSignals + iota // logarithm of its importers
	size                                // logarithm of its terms
	test
	secondary // generated or vendored
	translation
	migration
	template
	prose
	data // any other file that is not code, or a script beside the project's code
	allSignals
)

type signals [allSignals]float32

// weightsFor returns the weights for a query of some distinct terms. A few words name a
// feature, which paths and commits know best. A long report quotes the code itself. Each table
// is a logistic regression on the tuning sets of docs/benchmarks/ranking.md, and a query of a
// length in between gets a mixture.
func weightsFor(terms int, hasHistory bool) *signals {
	const longestTask, shortestReport = 15, 50
	task := signals{
		fileWords: 1.5, fileTitle: 0.7, fileNames: 0.6, docWords: 1.8, rareTerms: 1, paired: 0.5,
		fileName: 0.9, folderName: 1, pathTitle: 0.45, nameRest: -0.5, inTopic: 1.1,
		namedInTitle: 1, namedInText: 0.9, namedFully: 1.2, namedFile: 2.1, namedModule: 1, inFrame: 1.8, quoted: 1.6, grepped: 2.5, called: 1.5,
		described: 1.5, folderAlike: 0.5, kindAlike: 0.45, companion: 0.55, justChanged: 1.25, oftenChanged: 0.2,
		central: 0.05, size: 0.33, test: -4.5, secondary: -4, translation: -4, migration: -1.7, template: 0.9, prose: -3, data: -2.6,
	}
	report := signals{
		fileWords: 2.1, fileTitle: 2.9, fileNames: 0.8, docWords: 4.2, docTitle: 1.2, titleShare: 1.3,
		fileName: 0.1, folderName: 0.6, pathTitle: 1.5,
		namedInTitle: 0.15, namedFully: 1.3, namedFile: 1.9, namedModule: 0.7, inFrame: 2.1, quoted: 1.5, grepped: 2.5, called: 1.7,
		described: 1.5, folderAlike: 0.5, kindAlike: 0.45, companion: 0.55, justChanged: 1.25, oftenChanged: 0.2,
		central: 0.25, test: -5, secondary: -4, translation: -4, migration: -2, prose: -4, data: -4,
	}
	share := min(1, float32(max(0, terms-longestTask))/(shortestReport-longestTask))
	if !hasHistory { // the task's table counts on it, and leaves the words too little
		share = max(share, 0.5)
	}
	for i := range task {
		task[i] += share * (report[i] - task[i])
	}
	task[rareMatch], task[alternativesMatched], task[nameMatched] = 6.3, 3.4, 3.5
	return &task
}

func (s *signals) score(weights *signals) (sum float32) {
	for i, value := range s {
		if signal(i) >= lexicalSignals && signal(i) < creditedSignals && value > 0 {
			value = log(1 + value)
		}
		sum += weights[i] * value
	}
	return sum
}
