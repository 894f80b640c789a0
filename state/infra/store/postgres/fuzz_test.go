package postgres

import (
	"os"
	"regexp"
	"testing"

	"net/url"

	"github.com/jackc/pgx/v5/pgconn"
)

// pgx says what the password is, and the public form must mean the same without it.
func FuzzURL(f *testing.F) {
	f.Add("ada:s%40cret@db.example.org:5432,[::1]:1/app?sslmode=disable&application_name=é")
	f.Add("db/app?user=a@b&pass%77ord=secret")
	f.Add("ada:se/cr?et@db/app")
	f.Add("?=?")
	f.Setenv("PGPASSWORD", "")
	f.Setenv("PGPASSFILE", os.DevNull)
	f.Fuzz(func(t *testing.T, rest string) {
		u, err := ParseURL("postgres://" + rest)
		if err != nil {
			return
		}
		if again, err := ParseURL(u.String()); err != nil || again.HasPassword() || again.String() != u.String() {
			t.Errorf("%s reads as %s, %v", u, again, err)
		}
		// Some keys name files, which pgx would read.
		if keys, _ := url.PathUnescape(rest); regexp.MustCompile(`file|cert|key|service`).MatchString(rest + keys) {
			return
		}
		whole, wholeErr := pgconn.ParseConfig(u.Reveal())
		public, publicErr := pgconn.ParseConfig(u.String())
		if wholeErr != nil {
			return
		}
		if publicErr != nil || public.Password != "" || whole.Password != "" && !u.HasPassword() {
			t.Fatalf("%s has the password %q: %v", u, whole.Password, publicErr)
		}
		if public.User != whole.User || public.Host != whole.Host || public.Port != whole.Port || public.Database != whole.Database {
			t.Errorf("%s is another database", u)
		}
	})
}
