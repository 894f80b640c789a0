package tools

import (
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/impact"
	"github.com/roost/roost/state/code/lang"
)

// The bytes of the budget that the tests of an impact may take.
const (
	testsShare    = 900
	commandsShare = 1400
	nearestShare  = 600
)

const (
	shownGuesses = 5 // guessed tests on the first page
	nearGuesses  = 8 // guessed tests among the nearest
	shownEnds    = 3 // ids in a remark on the tests
)

func describeTests(reach *impact.Affected, p page, result *protocol.Impact) (err error) {
	known, ends := reach.KnownTests(), reach.Ends()
	result.TestsGuessed, result.TestsUnknown = len(reach.Tests)-known, reach.Doubt()
	result.Ends, result.EndsTotal = first(ends, shownEnds), len(ends)
	listed := reach.Tests
	if p == (page{}) { // guesses are paged to, but do not fill the first page
		listed = first(listed, known+shownGuesses)
	}
	if result.Tests, err = describeSteps(reach, listed, p, testsShare, withoutCode); err != nil {
		return err
	}
	fits := func(commands []string) bool { return p.Limit > 0 || len(strings.Join(commands, "\n")) <= commandsShare }
	commands, unrun, err := reach.Commands(reach.Tests, lang.JustTests)
	result.Unrun, result.UnrunTotal = first(unrun, shownEnds), len(unrun)
	result.Wide = !fits(commands)
	for breadth := lang.WholeFiles; breadth <= lang.WholeSuites && !fits(commands) && err == nil; breadth++ {
		commands, _, err = reach.Commands(reach.Tests, breadth)
	}
	if result.Commands = []string{}; fits(commands) {
		result.Commands = append(result.Commands, commands...)
	}
	for n := min(known+nearGuesses, len(reach.Tests)-1); result.Wide && n > 0 && err == nil; n /= 2 {
		if commands, _, err = reach.Commands(reach.Tests[:n], lang.JustTests); len(strings.Join(commands, "\n")) <= nearestShare {
			result.NearestCommands, result.NearestTests = commands, n
			break
		}
	}
	return err
}

func writeTests(b *strings.Builder, r protocol.Impact) {
	switch {
	case r.TestsTotal == 0:
		fmt.Fprintf(b, "tests: unknown; %s\n", oneLine(r.TestsUnknown))
	case r.TestsGuessed > 0:
		fmt.Fprintf(b, "tests: %d, of which %d by guesses\n", r.TestsTotal, r.TestsGuessed)
	default:
		fmt.Fprintf(b, "tests: %d\n", r.TestsTotal)
	}
	writeDependentRows(b, r.Tests, withoutCode)
	writeRest(b, r.Offset, len(r.Tests), r.TestsTotal)
	for _, command := range r.NearestCommands {
		fmt.Fprintf(b, "run first (the nearest %d): %s\n", r.NearestTests, oneLine(command))
	}
	for _, command := range r.Commands {
		b.WriteString("run: " + oneLine(command) + "\n")
	}
	if r.Wide && len(r.Commands) == 0 {
		b.WriteString("run the whole suite, or pass a limit for the exact command\n")
	} else if r.Wide {
		b.WriteString("that runs whole files, packages or suites; a limit gives the exact command\n")
	}
	if r.UnrunTotal > 0 {
		fmt.Fprintf(b, "no command here runs %s\n", someOf(r.Unrun, r.UnrunTotal))
	}
	if r.TestsTotal > 0 && r.TestsUnknown != "" {
		fmt.Fprintf(b, "there may be more tests: %s\n", oneLine(r.TestsUnknown))
	} else if r.TestsTotal > 0 && r.EndsTotal > 0 {
		fmt.Fprintf(b, "no code names %s, so tests that a framework leads there may be missing\n", someOf(r.Ends, r.EndsTotal))
	}
}
