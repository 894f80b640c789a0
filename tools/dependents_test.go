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
