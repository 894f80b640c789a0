package filetype_test

import (
	"strings"
	"testing"

	"github.com/roost/roost/state/code/filetype"
)

func TestEachKindHasItsOwnFilesAndNoOthers(t *testing.T) {
	for kind, c := range map[string]struct {
		is      func(string) bool
		yes, no string
	}{
		"test": {
			filetype.IsTest,
			"a_test.go x/test_a.py src/test/java/A.java src/jvmTest/A.kt Web.UnitTests/A.cs spec/a.rb x/a_spec.rb a.test.tsx __tests__/a.js ATest.php",
			"contest.go latest/a.go src/main/java/ABTest.java api/spec/openapi.go testing.py",
		},
		"generated": {
			func(file string) bool { return filetype.IsGenerated(file, nil) },
			"poetry.lock web/package-lock.json pnpm-lock.yaml go.sum a.min.js a.js.map", "lock.go clock.json admin.js",
		},
		"bundled":     {filetype.IsBundled, "web/dist/a.js Web/wwwroot/lib/a.js", "lib/a.js distance/a.js"},
		"migration":   {filetype.IsMigration, "app/migrations/0001_a.py db/migrate/2020_a.rb", "store/migration/runner.go app/v2/a.py"},
		"template":    {filetype.IsTemplate, "a.html.erb a.blade.php A.razor a.vue", "a.php a.rb"},
		"translation": {filetype.IsTranslation, "lang/de/a.php config/locales/pt-BR.yml locales/devise.fr.yml", "lang/en/a.php ui/locales/en_US.json ui/i18n/index.ts de/a.go"},
	} {
		for want, files := range map[bool]string{true: c.yes, false: c.no} {
			for file := range strings.FieldsSeq(files) {
				if c.is(file) != want {
					t.Errorf("%s: %s is %v", kind, file, !want)
				}
			}
		}
	}
}
