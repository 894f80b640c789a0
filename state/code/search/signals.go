package search

// A signal is one kind of evidence that a file is what a query is about.
type signal int

// The lexical signals are scaled so that the best file of a query has 1.
const (
	fileWords   signal = iota // BM25 of the whole file
	fileTitle                 // the same, for the query's first line
	fileNames                 // the same, over the names that it defines
	docWords                  // BM25F of its best definition
	docTitle                  // the same, for the first line
	fileName                  // terms in its name
	folderName                // terms in its folders
	pathTitle                 // terms of the first line in either
	titleShare                // how many of the first line's terms it has at all, by their rarity
	nameShare                 // how much of its name the query has
	related                   // BM25 of the whole file, for other spellings of the first line's terms
	relatedName               // those in its path, or in a name that it defines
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
	called // by a symbol that the query points at
	creditedSignals
)

// These come from the commits.
const (
	changedAlike    signal = creditedSignals + iota // by commits with the query's words
	folderAlike                                     // the same, for the best file of its folder
	changedTogether                                 // with the best files
	justChanged
	latelyChanged
	oftenChanged
	historySignals
)

// These hold whatever the query. A file is of one kind at most, and of none if it is plain code.
const (
	central signal = historySignals + iota // logarithm of its importers
	size                                   // logarithm of its terms
	test
	secondary // generated or vendored
	translation
	migration
	template
	prose
	data // any other file that is not code, or a script beside the project's code
	described
	untouched
	importsBest
	importedByBest
	besideBest
	namesake
	inScope
	pathShare
	long
	allSignals
)

type signals [allSignals]float32

// score weighs the signals. The weights start from a logistic regression on the tuning
// reports of docs/benchmarks/ranking.md. Those of names are raised, for the sake of short queries.
func (s *signals) score() (sum float32) {
	weights := signals{
		fileWords: 1, fileTitle: 2, fileNames: 0.8, docWords: 2.9, docTitle: 0.4, fileName: 0.6, folderName: 1, pathTitle: 1.15, titleShare: 1.2, nameShare: 0.35, related: 0.3,
		namedInTitle: 0.9, namedInText: 0.1, namedFully: 1.3, namedFile: 2.3, namedModule: 1.1, inFrame: 2.1, quoted: 1.7, called: 1.6,
		changedAlike: 0.4, folderAlike: 0.8, changedTogether: 0.35, justChanged: 1.5, latelyChanged: 0.1, oftenChanged: 0.2,
		central: 0.1, size: 0.15, test: -3.1, secondary: -4, translation: -4, migration: -2, template: 0.5, prose: -3, data: -2.6,
	}
	for i, value := range s {
		if signal(i) >= lexicalSignals && signal(i) < creditedSignals && value > 0 {
			value = log(1 + value)
		}
		sum += weights[i] * value
	}
	return sum
}
