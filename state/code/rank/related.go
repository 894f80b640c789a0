package rank

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// RelatedWorth is what another spelling of a word counts for, beside the word itself.
const RelatedWorth = 0.4

// spellings has a group of words on each line that programmers write for one another.
const spellings = `
db database
config configuration cfg conf
auth authentication authorization
admin administrator
app application
repo repository
env environment
msg message
err error
img image
btn button
nav navigation
dir directory folder
doc document
param parameter
arg argument
attr attribute
prop property
ctx context
req request
res resp response
pwd passwd password
org organization organisation
pkg package
dep dependency
ref reference
init initialize initialise
info information
stat statistic
desc description
lang language
i18n internationalization translation locale
a11y accessibility
tz timezone
ts timestamp
num number
max maximum
min minimum
temp tmp temporary
prev previous
cmd command
conn connection
addr address
cert certificate
perm permission
pref preference
notif notification
sync synchronize synchronise
tx txn transaction
util utility
lib library
calc calculate
delete remove destroy
login signin
logout signout
signup register registration
email mail
mfa 2fa
`

var spellingGroups = sync.OnceValue(func() map[Term][]Term {
	groups, t := map[Term][]Term{}, new(Tokenizer)
	for line := range strings.Lines(spellings) {
		var group []Term
		for word := range strings.FieldsSeq(line) {
			terms := t.Append(nil, word)
			group = append(group, terms[len(terms)-1]) // the whole, if it reads as several words
		}
		for _, term := range group {
			groups[term] = group
		}
	}
	return groups
})

// Spellings returns the terms that stand for the same as one, such as an abbreviation and
// its word. The caller must not change them.
func Spellings(term Term) []Term { return spellingGroups()[term] }

// Related returns the terms by which code may have what one line of prose says, besides those of
// [Tokenizer.Query]: two neighbouring words as one identifier, other spellings of a word, and
// the stop words that also serve as names, as in "the about page".
func (t *Tokenizer) Related(line string) (related []Term) {
	const mostWords = 40
	nameLike := []string{"about", "after", "all", "before", "between", "down", "me", "more", "off", "once", "only", "other", "out", "over", "own", "same", "until", "up"}
	words := strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	words = words[:min(len(words), mostWords)]
	for i, word := range words {
		if slices.Contains(nameLike, word) {
			related = t.Append(related, word)
		}
		if i > 0 && len(word) > 1 && len(words[i-1]) > 1 {
			related = append(related, t.stem([]byte(words[i-1]+word)))
		}
	}
	own := t.Query(line)
	for _, term := range own[:min(len(own), mostWords)] {
		related = append(related, Spellings(term)...)
	}
	slices.Sort(related)
	return slices.DeleteFunc(slices.Compact(related), func(term Term) bool { return slices.Contains(own, term) })
}
