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

// These hold whatever the query.
const (
	central   signal = creditedSignals + iota // logarithm of its importers
	secondary                                 // a test, generated, vendored, or not code
	allSignals
)

type signals [allSignals]float32

// score weighs the signals. The weights start from a logistic regression on the tuning
// reports of docs/benchmarks/ranking.md. Those of names are raised, for the sake of short queries.
func (s *signals) score() (sum float32) {
	weights := signals{
		fileWords: 2, fileTitle: 3, fileNames: 1, docWords: 3.5, docTitle: 1.7, fileName: 0.4, folderName: 0.5, pathTitle: 1.2,
		namedInTitle: 0.6, namedInText: 0.2, namedFully: 1.1, namedFile: 1.8, namedModule: 0.7, inFrame: 1.8, quoted: 1.4, called: 1.5,
		central: 0.25, secondary: -4,
	}
	for i, value := range s {
		if signal(i) >= lexicalSignals && signal(i) < creditedSignals && value > 0 {
			value = log(1 + value)
		}
		sum += weights[i] * value
	}
	return sum
}
