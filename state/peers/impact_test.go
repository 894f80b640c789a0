package peers_test

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestDependentsComeNearestFirstWithTheirChains(t *testing.T) {
	d := newRepository(t, shop)
	d.says(`impact {"symbol": "clean"}`, `affected: 3
db/db.go:14 Open → clean: return &DB{name: clean(name)}
app/app.go:6 start → Open → clean: return db.Open("shop")
:13 main → start → Open → clean: func main() { stop(start()) }
tests: 3
db/db_test.go:8 TestOpen → Open → clean
`, "run: go test ./app -run '^(TestStart|TestStop)$'\nrun: go test ./db -run '^(TestOpen)$'\n")
	d.says(`impact {"symbol": "DB.Close"}`, "app/app.go:9 stop → DB.Close: func stop(c db.Closer) { c.Close() }  [likely, via Closer.Close]", "TestStop")
	d.says(`impact {"symbol": "clean", "limit": 1, "offset": 1}`, "affected: 3\napp/app.go:6 start", "1 more; pass offset=2")
	d.says(`impact {"symbol": "README.md"}`, "bad-argument")
}

func TestAGuessPastTheFirstStepOnlySelectsTests(t *testing.T) {
	d := newRepository(t, `
-- lib.py --
def write(): pass
class Session:
    def save(self): write()
def submit(form): form.save()
-- test_lib.py --
from lib import submit
def test_submit(): submit(None)
`)
	d.says(`impact {"symbol": "save"}`, "lib.py:4 submit → Session.save: def submit(form): form.save()  [guessed]")
	d.says(`impact {"symbol": "write"}`, "affected: 1\nlib.py:3 Session.save → write: def save(self): write()\n2 more only by guesses",
		"test_submit → submit → Session.save → write  [guessed]")
}

func TestANewSignatureAffectsImplementationsAndOverrides(t *testing.T) {
	d := newRepository(t, shop+zoo)
	d.says(`impact {"symbol": "Closer.Close"}`, "db/db.go:19 DB.Close → Closer.Close: func (d *DB) Close() error { return nil }\n")
	d.edit("zoo/animals.py", `return ""`, `return "?"`)
	if text := d.says("impact", "Animal.speak → Animal.sound"); strings.Contains(text, "Dog.sound") {
		t.Errorf("a change to a body affects an override:\n%s", text)
	}
	d.edit("zoo/animals.py", "sound(self)", "sound(self, loud)")
	d.edit("db/db.go", "interface{ Close() error }", "interface{ Close(force bool) error }")
	d.says("impact", "Dog.sound → Animal.sound: def sound(self):\n", "DB.Close → Closer.Close: func (d *DB) Close() error { return nil }  [guessed]")
}

func TestAUseOfWhatWasRemovedIsNamed(t *testing.T) {
	d := newRepository(t, shop+zoo)
	d.edit("db/db.go", "func Open(", "func Connect(")
	d.edit("zoo/animals.py", "def feed(", "def nourish(")
	d.says("impact", `app/app.go:6 start → Open: return db.Open("shop")  [broken, uses what was removed]`, "tests/conftest.py:3 → feed: from zoo.animals import feed  [broken, uses what was removed]\n:8 meal → feed: return feed(None)  [uses what was removed]", "TestStart")
}

func TestGoCodeThatRunsUnnamedSelectsItsTests(t *testing.T) {
	d := newRepository(t, shop+"-- db/init.go --\npackage db\nvar ready = prepare()\nfunc prepare() bool { return true }\n")
	d.edit("db/db.go", "int(p)", "int(p) + 1")
	d.selects("TestPrint")
	d.edit("db/init.go", "true", "false")
	d.selects("TestPrint", "TestOpen", "TestCount", "TestStart", "TestStop", "TestIdle")
	d.says("impact", "run: go test ./app ./db\n")
}

func TestPythonTestsAreReachedThroughOverridesFixturesHeirsAndImports(t *testing.T) {
	d := newRepository(t, zoo)
	for _, c := range []struct {
		old, command string
		tests        []string
	}{
		{`return "woof"`, "tests/test_animals.py::test_speak", []string{"test_speak"}},
		{"return grams", "tests/test_animals.py::test_meal", []string{"test_meal"}},
		{"return name", "tests/test_animals.py::DogCase", []string{"DogCase"}},
		{"return cls", "tests/test_plugins.py", []string{"test_loads"}},
	} {
		d.edit("zoo/animals.py", c.old, "raise Broken")
		d.selects(c.tests...)
		d.says("impact", "run: python -m pytest "+c.command+"\n")
		d.edit("zoo/animals.py", "raise Broken", c.old)
	}
}

func TestTheCommandRunsJustTheSelectedTests(t *testing.T) {
	environ := os.Environ() // with the real build cache
	const folder = "it's a $(module)"
	d := newRepository(t, strings.ReplaceAll(shop, "\n-- ", "\n-- "+folder+"/"))
	d.edit(folder+"/db/db.go", "return 1", "return 2")
	cmd := exec.Command("sh", "-c", d.impact("").Commands[0]+" -v -vet=off")
	cmd.Dir, cmd.Env = d.caller.Workspace, environ
	out, err := cmd.CombinedOutput()
	if ran := regexp.MustCompile(`RUN +\w+`).FindAllString(string(out), -1); err != nil || fmt.Sprint(ran) != "[RUN   TestCount]" {
		t.Errorf("%v: %v\n%s", cmd.Args, err, out)
	}
}

func TestALargeImpactKeepsToItsBudgetAndSaysSo(t *testing.T) {
	many := "-- db/many_test.go --\npackage db\nimport \"testing\"\n"
	for i := range 300 {
		many += fmt.Sprintf("func helper%d() { Count() }\nfunc TestOneOfMany%d(*testing.T) { helper%d() }\n", i, i, i)
	}
	d := newRepository(t, shop)
	d.write(many)
	d.edit("db/db.go", "return 1", "return 2")
	if text := d.says("impact", "more; pass offset=", "run: go test ./db\nthat runs whole files, packages or suites"); len(text) > 6000 {
		t.Errorf("the text has %d bytes", len(text))
	}
	d.says(`impact {"limit": 1}`, "|TestOneOfMany299|")
}

func TestImpactAndOrientShowNotes(t *testing.T) {
	d := newRepository(t, shop)
	d.result(`remember {"text": "Names are case-blind.", "about": ["clean"]}`)
	d.result(`recall {"about": ["clean"]}`)
	d.edit("db/db.go", "{ return name }", `{ return name + "" }`)
	d.says("impact", "> Names are case-blind.")
	d.says(`orient {"task": "clean the name"}`, "> Names are case-blind.")
}

func TestOrientShowsAreasEntryPointsAndWhatIsUsedMost(t *testing.T) {
	d := newRepository(t, shop+zoo+"-- zoo/__main__.py --\nprint()\n")
	text := d.says("orient", "files. A shop that sells things\n", "db/ (1 file) keeps the stock [", "zoo/ (4 files) Animals and their keep [",
		"entry points: app/app.go#main, zoo/__main__.py\n", "most used:\ndb/db.go:6 DB: type DB struct {")
	if strings.Contains(text, "tests/") || strings.Contains(text, "clean") {
		t.Errorf("tests or unused code are shown:\n%s", text)
	}
	d.says(`orient {"task": "zzyzx"}`, "no definition matches the task", "keeps the stock")
}

func TestTablesOfConstantsDoNotFillTheMap(t *testing.T) {
	var files strings.Builder
	define := func(file, format string, n int) {
		files.WriteString("-- " + file + " --\n")
		for i := range n {
			fmt.Fprintf(&files, format, i)
		}
	}
	for i := range 16 {
		define(fmt.Sprintf("chip%d/registers.h", i), "#define R%d 1\n", 500)
	}
	define("core/a.c", "void a%d(void) {}\n", 200)
	define("core/b.c", "void b%d(void) {}\n", 200)
	newRepository(t, files.String()).says("orient", "the largest 16 of 17 areas", "core/ (2 files)")
}

func TestOrientToATaskShowsSignaturesTestsAndWhoElseIsThere(t *testing.T) {
	d := newRepository(t, shop+zoo)
	d.branch("hungry").edit("zoo/animals.py", "return grams", "return 0")
	d.branch("apart").edit("db/db.go", "return 1", "return 2")
	text := d.says(`orient {"task": "feed gives too few grams"}`, "28\tdef feed(animal,\n", "30\t    return grams\n", "test_meal → meal", "hungry in", "changing zoo/animals.py#feed")
	if strings.Contains(text, "apart") {
		t.Errorf("a worktree that changes something else is shown:\n%s", text)
	}
}
