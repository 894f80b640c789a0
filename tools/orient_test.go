package tools_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/roost/roost/protocol"
)

func TestOrientReturnsTheCodeForATask(t *testing.T) {
	filler := strings.Repeat("    total = total + 1\n", 300)
	c := newCheckout(t, `
-- shop/views.py --
def checkout(request):
`+filler+`    coupon = expired_coupon(request)
`+filler+`    return render(request, "shop/basket.html")
-- shop/urls.py --
from shop.views import checkout

def route(request):
    return checkout(request)
-- templates/shop/basket.html --
<h1>Your things</h1>
-- templates/shop/other.html --
<h1>Other things</h1>
-- tests/test_views.py --
from shop.views import checkout

def test_pays():
    checkout(None)
`)
	c.commit("start")
	for i := range 3 {
		c.commit("tidy", "shop/views.py", c.read("shop/views.py")+"\n", "rates.json", fmt.Sprint(i))
	}
	const call = `orient {"task":"fix: an expired coupon is accepted"}`
	text := c.says(call, "shop/views.py:1, of 606 lines\n1\tdef checkout(request):\n…\n", "… to 603\n", "302\t    coupon = expired_coupon(request)\n",
		"templates/shop/basket.html:1, of 1 line, the template of checkout\n1\t<h1>Your things</h1>\n", "shop/urls.py:4 route: return checkout(request)\n",
		"changes with views.py: tests/test_views.py (test), rates.json (3 of 3 commits)\n", "tests/test_views.py:4 test_pays → checkout\n")
	if len(text) > 4000 || strings.Contains(text, "other.html") {
		t.Errorf("it has %d bytes:\n%s", len(text), text)
	}
	if best := value[protocol.Orientation](c, call).Symbols[0]; !strings.Contains(best.Source, "expired_coupon") {
		t.Errorf("the first symbol is %+v", best)
	}
}

func TestOrientTakesTheSearchThatWouldFollow(t *testing.T) {
	c := newCheckout(t, `
-- a/login.py --
def password_page(): pass
-- b/crypto.py --
def digest(secret):
    return bcrypt(secret)
-- settings.ini --
hasher = bcrypt
-- tests/test_crypto.py --
def test_it(): bcrypt("")
`)
	result := value[protocol.Orientation](c, `orient {"task":"store passwords more safely","grep":"bcrypt|argon"}`)
	if !strings.Contains(hitPaths(result.Symbols), "b/crypto.py") || result.MatchesShown+result.Matches.Total != 2 {
		t.Errorf("got %+v with %+v", result, result.Matches)
	}
	c.says(`orient {"task":"passwords","grep":"argon"}`, "grep: 0 lines\n")
	c.says(`orient {"task":"passwords","grep":"("}`, "bad-argument: error parsing regexp")
	c.says(`orient {"grep":"bcrypt"}`, "bad-argument: grep goes with a task")
}

func TestOrientShowsEveryFileOfItsSearchBeforeTheRestOfAny(t *testing.T) {
	many := strings.Repeat("hasher = bcrypt, as on the line before and on the line after\n", 200)
	c := newCheckout(t, "-- a/login.py --\ndef password_page(): pass\n-- a/all.ini --\n"+many+"-- web/dist/all.ini --\n"+many+"-- docs/z.md --\nWe use bcrypt.\n")
	text := c.says(`orient {"task":"the password page","grep":"bcrypt"}`, "We use bcrypt.", "200 more in lock, minified or generated files")
	if strings.Contains(text, "web/dist/all.ini:") {
		t.Errorf("it shows lines of built code:\n%s", text)
	}
}

func TestOrientShowsNoSourceOfALockFile(t *testing.T) {
	c := newCheckout(t, "-- auth.py --\ndef read_token(request): pass\n-- ui/yarn.lock --\n"+strings.Repeat("cookie@^1.0.1:\n  version 1\n", 3))
	if text := c.says(`orient {"task":"read token from cookie","grep":"cookie"}`, "def read_token"); strings.Contains(text, "\tcookie@") {
		t.Errorf("it shows the lock file:\n%s", text)
	}
}

func TestOrientFindsTemplatesByConvention(t *testing.T) {
	c := newCheckout(t, `
-- app/controllers/line_items_controller.rb --
class LineItemsController
  def show
    refund
  end
end
-- app/views/line_items/show.html.erb --
<p>rails</p>
-- app/views/users/show.html.erb --
<p>wrong</p>
-- app/Http/Pages.php --
<?php
function archive() { return view('books.parts.list'); }
-- resources/views/books/parts/list.blade.php --
<p>blade</p>
-- web/cart.component.ts --
export function discount() {}
-- web/cart.component.html --
<p>angular</p>
`)
	for task, want := range map[string]string{"a refund": "<p>rails</p>", "the archive": "<p>blade</p>", "a discount": "<p>angular</p>"} {
		if text := c.says(`orient {"task":"`+task+`"}`, want); strings.Count(text, "<p>") != 1 {
			t.Errorf("%s has other templates:\n%s", task, text)
		}
	}
}

func TestOrientIsBoundedHoweverMuchMatches(t *testing.T) {
	var archive strings.Builder
	for i := range 30 {
		fmt.Fprintf(&archive, "-- m%d.py --\ndef refund(order):\n%s", i, strings.Repeat("    refund(order) # "+strings.Repeat("refund an order ", 50)+"\n", 50))
	}
	if text := newCheckout(t, archive.String()).says(`orient {"task":"refund an order"}`, "def refund(order):"); len(text) > 12_000 {
		t.Errorf("it has %d bytes", len(text))
	}
}

func TestOrientIsBoundedForATypeOfManyShortMethods(t *testing.T) {
	source := "-- big.py --\nclass Big:\n"
	for i := range 600 {
		source += fmt.Sprintf("    def m%d(self):\n", i) + strings.Repeat("        self.count = self.count + 1\n", 5)
	}
	if text := newCheckout(t, source).says(`orient {"task":"Big"}`, "def m100(self):"); len(text) > 20_000 {
		t.Errorf("it has %d bytes", len(text))
	}
}

func TestRankingLearnsFromCommitsUpToHead(t *testing.T) {
	twin := func(n int) string { return fmt.Sprintf("def send(order):\n    return order + %d\n", n) }
	c := newCheckout(t, "")
	c.commit("start", "a/mail.py", twin(0), "b/mail.py", twin(0), "c/mail.py", twin(0))
	c.commit("fix: the invoice is late", "b/mail.py", twin(1))
	c.commit("fix: the receipt is late", "c/mail.py", twin(1))
	for i := range 12 {
		c.commit("tidy", "notes.cfg", fmt.Sprint(i))
	}
	best := func(query string) string {
		return hitPaths(value[protocol.Hits](c, `search {"query":"`+query+`","limit":1}`).Hits)
	}
	if invoice, receipt := best("send the invoice"), best("send the receipt"); invoice != "b/mail.py" || receipt != "c/mail.py" {
		t.Errorf("got %s and %s", invoice, receipt)
	}
	c.git("checkout", "-q", "HEAD~13")
	if got := best("send the receipt"); got == "c/mail.py" {
		t.Error("a later commit is heeded")
	}
}

func TestRankingReadsAnApplicationsWords(t *testing.T) {
	c := newCheckout(t, `
-- ui/about.py --
def show(page): pass
-- ui/a_home.py --
def show(page): pass
-- store/sizes.py --
def measure(database): pass
-- store/a_sizes.py --
def measure(picture): pass
-- feat.py --
def feat(): pass
-- views/footer.html --
<p>Copyright notice</p>
-- docs/footer.md --
Copyright notice
-- spec/footer_spec.rb --
def copyright_notice; end
-- db/migrate/001_wallet.rb --
def wallet_balance; end
-- lib/wallet.rb --
def wallet_balance; end
`)
	for query, want := range map[string]string{
		"show the about page":            "ui/about.py",
		"feat: measure a DB":             "store/sizes.py",
		"copyright notice in the footer": "views/footer.html",
		"balance of a wallet":            "lib/wallet.rb",
	} {
		if got := hitPaths(value[protocol.Hits](c, `search {"query":"`+query+`"}`).Hits); !strings.HasPrefix(got, want) || strings.Contains(got, "feat.py") {
			t.Errorf("%q finds %s, want %s first", query, got, want)
		}
	}
}

func TestOrientSeeksOnlyTheNearestTests(t *testing.T) {
	c := newCheckout(t, `
-- shop.py --
class Till:
    def refund(self): pass
-- far.py --
def settle(anything): anything.refund()
def close(): settle(None)
-- tests/test_near.py --
from shop import Till
def test_near(): Till().refund()
-- tests/test_far.py --
from far import close
def test_far(): close()
`)
	if result := value[protocol.Orientation](c, `orient {"task":"Till.refund"}`); result.TestsTotal != 1 || result.Tests[0].Path != "tests/test_near.py" {
		t.Errorf("got %+v", result.Tests)
	}
}

func TestOrientShowsTheCodeAroundItsSearch(t *testing.T) {
	var archive strings.Builder
	for i := range 12 {
		fmt.Fprintf(&archive, "-- snack%d.py --\ndef display_snack_error(error): pass\n", i)
	}
	filler := strings.Repeat("def other(): pass\n", 200)
	c := newCheckout(t, archive.String()+"-- client.py --\n"+filler+"def set_up(http):\n    http.interceptors.add(None)\n    return http\n")
	text := c.says(`orient {"task":"display_snack_error for an error","grep":"interceptors"}`, "201\tdef set_up(http):\n", "203\t    return http\n", "1 line above, and 0 more")
	if strings.Contains(text, "def other") {
		t.Errorf("it shows the rest of a long file:\n%s", text)
	}
}

func TestOrientShowsTheRareAlternativeOfItsSearch(t *testing.T) {
	var archive strings.Builder
	for i := range 20 {
		fmt.Fprintf(&archive, "-- plugin%d.py --\ndef load(editor):\n    editor.run('a')\n", i)
	}
	c := newCheckout(t, archive.String()+"-- z.py --\ndef put(text):\n    board.write(text)\n    return True\n")
	c.says(`orient {"task":"load the editor","grep":"(?i)\\.(RUN|start)\\(|[|b]oard\\.Write"}`, "z.py:1, of 3 lines\n1\tdef put(text):\n2\t    board.write(text)\n3\t    return True\n")
}

func TestOrientSpendsItsBytesWhereTheTaskPoints(t *testing.T) {
	var source strings.Builder
	for i := range 200 {
		fmt.Fprintf(&source, "class Sender%d:\n    def notify(self, status):\n        return self.post(status, %d)\n\n", i, i)
	}
	c := newCheckout(t, "-- send.py --\n"+source.String()+"class Pigeon:\n    def fly(self):\n        return self.wing\n\n    def notify(self, status):\n        return self.tie(status)\n")
	text := c.says(`orient {"task":"the pigeon should notify of the new status"}`, "801\tclass Pigeon:\n", "805\t    def notify(self, status):\n806\t        return self.tie(status)\n")
	if strings.Contains(text, "Sender100") {
		t.Errorf("it shows what the task does not single out:\n%s", text)
	}
}

func TestOrientRanksByNeighbouringWords(t *testing.T) {
	c := newCheckout(t, "-- a.html --\n<p>basket full, empty shelf</p>\n-- b.html --\n<p>empty basket, full shelf</p>\n")
	if got := hitPaths(value[protocol.Orientation](c, `orient {"task":"reword Empty Basket for guests"}`).Symbols); !strings.HasPrefix(got, "b.html") {
		t.Errorf("got %s", got)
	}
}

func TestOrientNamesATypeForItsFieldsAndSurvivesEmptyFiles(t *testing.T) {
	c := newCheckout(t, `
-- go.mod --
module example.com/shop
-- basket.go --
package shop

type Line struct {
	Price int
	Count int
}

func BasketTotal(l Line) int { return l.Price * l.Count }
-- basket.html --
-- total/basket.go --
`)
	var ids []string
	for _, symbol := range value[protocol.Orientation](c, `orient {"task":"the basket total is wrong"}`).Symbols {
		ids = append(ids, symbol.ID)
	}
	if ids[0] != "basket.go#BasketTotal" || !slices.Contains(ids, "basket.go#Line") || slices.Contains(ids, "basket.go#Line.Price") {
		t.Errorf("got %v", ids)
	}
	c.says(`orient {"task":"total/basket.go"}`, "total/basket.go:1")
}

func TestOrientShowsWholeWhatItsSearchNames(t *testing.T) {
	var source strings.Builder
	for i := range 150 {
		fmt.Fprintf(&source, "class Sender%d:\n    def notify(self, status):\n        close_connections()\n        return self.post(status, %d)\n\n", i, i)
	}
	pigeon := "class Pigeon:\n    speed = 3\n    wings = 2\n    colour = 'grey'\n    home = None\n    ring = 17\n    seeds = []\n    last = 'of its lines'\n\n"
	c := newCheckout(t, "-- send.py --\n"+source.String()+pigeon+source.String()+"-- web/Coop.vue --\n<template>\n<p>Nothing of the task</p>\n</template>\n<script>notify()</script>\n")
	text := c.says(`orient {"task":"notify should close connections","grep":"class Pigeon|close_connections|Coop"}`,
		"751\tclass Pigeon:\n", "758\t    last = 'of its lines'\n", "2\t<p>Nothing of the task</p>\n")
	if len(text) > 11_000 {
		t.Errorf("it has %d bytes", len(text))
	}
}

func TestOrientRanksAFileHigherForEachGuessThatItHas(t *testing.T) {
	c := newCheckout(t, `
-- cart.py --
def discount(cart):
    return rate(cart)
-- till.py --
def close(cart):
    return rounded(voucher(rate(cart))) - cart.discount
`)
	for grep, want := range map[string]string{"": "cart.py", `rate\\(|voucher|rounded`: "till.py"} {
		if got := value[protocol.Orientation](c, `orient {"task":"the discount is off by a cent","grep":"`+grep+`"}`).Symbols[0].Path; got != want {
			t.Errorf("with %q the first is %s, want %s", grep, got, want)
		}
	}
}

func TestOrientKeepsTheLinesOfTestsApartUnlessTheTaskIsAboutThem(t *testing.T) {
	c := newCheckout(t, "-- menu.py --\ndef pick(): select2()\n-- tests/test_form.py --\ndef test_form():\n    select2()\n    assert True\n")
	if text := c.says(`orient {"task":"the menu is slow","grep":"select2"}`, "and 1 in tests:\ntests/test_form.py:2 test_form: select2()\n"); strings.Contains(text, "assert True") {
		t.Errorf("it shows a test's source:\n%s", text)
	}
	c.says(`orient {"task":"fix: the form is flaky in tests","grep":"select2"}`, "3\t    assert True\n", "grep: 2 lines above, and 0 more\n")
}

func TestOrientSaysWhenNoFileStandsOut(t *testing.T) {
	var archive strings.Builder
	for i := range 20 {
		fmt.Fprintf(&archive, "-- m%d.py --\ndef load%d(): return cache\n", i, i)
	}
	c := newCheckout(t, archive.String()+"-- wallet.py --\ndef balance(wallet): return cache\n")
	const doubt = "no file stands out"
	c.commit("start")
	c.commit("add a \"limit\"", "limit.ini", "1")
	c.says(`orient {"task":"clear the cache"}`, doubt, "the latest commits:\n  \"add a \\\"limit\\\"\" in limit.ini\n")
	if text := c.says(`orient {"task":"cache the balance of a wallet"}`, "wallet.py:1"); strings.Contains(text, doubt) || strings.Contains(text, "latest") {
		t.Errorf("it doubts a clear task:\n%s", text)
	}
}

func TestOrientMarksEachGapInAFile(t *testing.T) {
	var source strings.Builder
	for line := 1; line <= 800; line++ {
		switch {
		case line%200 == 1:
			fmt.Fprintf(&source, "def step%d(total):\n", line/200)
		case line == 300 || line == 500:
			source.WriteString("    voucher(total)\n")
		default:
			fmt.Fprintf(&source, "    total += %d\n", line)
		}
	}
	newCheckout(t, "-- a.py --\n"+source.String()).says(`orient {"task":"a wrong amount","grep":"voucher"}`, "a.py:201, of 800 lines\n…\n201\tdef step1(total):\n",
		"299\t    total += 299\n300\t    voucher(total)\n", "… to 400; in step2 401-600\n", "… to 600\ngrep: 2 lines above, and 0 more\n")
}

func TestOrientFindsAFileThatItsSearchNames(t *testing.T) {
	c := newCheckout(t, `
-- ui/settings.py --
def settings_dialog(): pass
-- db/user.py --
kept = 1
-- web/user.py --
other = 1
-- .lint.yml --
strict: true
`)
	for grep, want := range map[string]string{`db/user\\.py`: "1\tkept = 1\n", `lint\\.yml|`: "1\tstrict: true\n"} {
		if text := c.says(`orient {"task":"change the settings","grep":"`+grep+`"}`, want, "grep: 0 lines\n"); strings.Contains(text, "other = 1") {
			t.Errorf("%s finds another file:\n%s", grep, text)
		}
	}
}

func TestOrientListsTheLinesOfItsSearchThatItCannotShow(t *testing.T) {
	long := strings.Repeat("x, ", 500) + "zebra" + strings.Repeat(", x", 500)
	c := newCheckout(t, "-- a.py --\nanimals = ["+long+"]\n-- tests/test_a.py --\ndef test_giraffe(): pass\n")
	c.says(`orient {"task":"the animals","grep":"zebra"}`, "grep: 1 line\n", "x, zebra, x")
	c.says(`view {"target":"a.py:/zebra/"}`, "x, zebra, x")
	c.says(`orient {"task":"qqqq wwww","grep":"giraffe"}`, "no definition matches", "tests/test_a.py:1 test_giraffe")
}

func TestOrientNamesTheTestsOfTheSameCode(t *testing.T) {
	c := newCheckout(t, `
-- go.mod --
module example.com/shop
-- till.go --
package shop

func Refund() {}
-- a_test.go --
package shop

import "testing"

func TestOther(t *testing.T) { Refund() }
-- till_test.go --
package shop

type suite struct{}

func (suite) TestRefund() { Refund() }
-- wallet.go --
package shop

func Balance() {}
-- other/wallet_test.go --
package other
-- e2e/wallet.ts --
export function open() {}
`)
	c.says(`orient {"task":"Refund"}`, "till_test.go (test)", "impact lists all:\ntill_test.go:5 suite.TestRefund → Refund\n")
	if text := c.says(`orient {"task":"Balance"}`, "func Balance"); strings.Contains(text, "(test)") {
		t.Errorf("it names another language's or package's test:\n%s", text)
	}
}

func TestOrientEndsAGapWithTheMethodAndNotItsClass(t *testing.T) {
	var source strings.Builder
	for line := 2; line <= 1800; line++ {
		switch {
		case line%600 == 2:
			fmt.Fprintf(&source, "    def step%d(self):\n", line/600)
		case line == 900:
			source.WriteString("        faraday()\n")
		default:
			fmt.Fprintf(&source, "        self.n += %d\n", line)
		}
	}
	newCheckout(t, "-- a.py --\nclass WebsiteAgent:\n"+source.String()).says(`orient {"task":"WebsiteAgent needs a timeout","grep":"faraday"}`, "… in WebsiteAgent.step1 602-1201\n", "… to 1201\n")
}

func TestOrientShowsTheImportsOfALikelyFile(t *testing.T) {
	var source strings.Builder
	for i := range 900 {
		fmt.Fprintf(&source, "def other%d(): return %[1]d\n", i)
	}
	c := newCheckout(t, "-- a.py --\nimport os\nfrom money import Coin\n"+source.String()+"def pay(): voucher()\n")
	if text := c.says(`orient {"task":"pay","grep":"voucher"}`, "1\timport os\n2\tfrom money import Coin\n", "903\tdef pay(): voucher()\n"); strings.Contains(text, "other450") {
		t.Errorf("it shows all of the file:\n%s", text)
	}
}

func TestTheMostUsedClassOfRubyNeedsNoRequire(t *testing.T) {
	c := newCheckout(t, `
-- app/models/agent.rb --
class Agent; end
-- app/jobs/run.rb --
require_relative '../../lib/clock'
class Run; def call = Agent.new(Clock.new); end
-- app/jobs/stop.rb --
class Stop; def call = Agent.new; end
-- lib/clock.rb --
class Clock; end
`)
	c.says(`orient {}`, "most used:\napp/models/agent.rb:1 Agent")
}

func TestOrientNamesOnlyFilesIfAskedTo(t *testing.T) {
	c := newCheckout(t, "-- till.py --\ndef refund(order):\n    undo(order)\n    return voucher(order)\n-- mail.py --\ndef send(order): pass\n")
	const want = "the likeliest first:\ntill.py:1 refund\nmail.py:1 send\ngrep: 1 line\ntill.py:3 refund: return voucher(order)\n"
	if got := c.text(`orient {"task":"refund an order","grep":"voucher","files_only":true}`); got != want {
		t.Errorf("got %q", got)
	}
}
