package tools_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestImpactSaysALongPathOnce(t *testing.T) {
	const file = "application/src/main/java/com/example/shop/billing/invoices/InvoiceService.java"
	class := func(value int) (source string) {
		for i := range 30 {
			source += fmt.Sprintf("  int total%d() { return %d; }\n", i, value)
		}
		return "class InvoiceService {\n" + source + "}\n"
	}
	c := newCheckout(t, "")
	c.commit("start", file, class(1))
	c.write(file, class(2))
	if text := c.says("impact {}", "body "+file+"#InvoiceService.total0\n"); strings.Count(text, "\nbody #InvoiceService.total") != 29 {
		t.Errorf("not all 30 changes are shown:\n%s", text)
	}
}

func TestImpactCountsTheGuessesOfACommonNameAndStillGivesCommands(t *testing.T) {
	archive := "-- Gemfile --\n-- lib/cart.rb --\nclass Cart\n  def settle; end\n  def pay = settle\nend\n"
	for i := range 200 {
		archive += fmt.Sprintf("-- lib/a%d.rb --\ndef use%d(x) = x.settle\n-- spec/units/a%d_spec.rb --\nit { use%d(nil) }\n", i, i, i, i)
	}
	c := newCheckout(t, archive+"-- spec/units/cart_spec.rb --\nit { subject.pay }\n")
	c.says(`impact {"symbol": "Cart.settle"}`, "affected: 1\nlib/cart.rb:3 Cart.pay → Cart.settle: def pay = settle\n201 more only by guesses",
		"tests: 201, of which 201 by guesses\nspec/units/cart_spec.rb:1", "run first (the nearest 8): bundle exec rspec ./spec/units/a0_spec.rb",
		"run: bundle exec rspec ./spec/units\n")
}

func TestImpactGivesWholeSuitesWhereClassesAreTooMany(t *testing.T) {
	archive := "-- build.gradle --\n-- src/main/java/Tax.java --\nclass Tax { static void rate() {} }\n"
	for i := range 100 {
		archive += fmt.Sprintf("-- src/test/java/Bill%dTest.java --\nclass Bill%dTest { @Test void taxed() { Tax.rate(); } }\n", i, i)
	}
	newCheckout(t, archive).says(`impact {"symbol": "rate"}`, "tests: 100\n", "run: gradle test\n")
}

func TestImpactNeverSaysThatThereAreNoTests(t *testing.T) {
	c := newCheckout(t, "")
	c.commit("start", "rates.json", "1", "a_test.go", "package a")
	c.write("rates.json", "2")
	c.says("impact {}", "tests: unknown; no test is known to reach it, but one may")
}
