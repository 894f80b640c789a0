package postgres

import (
	"errors"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// userParameter names the person, where the login name will not do. It is roost's own.
const userParameter = "roost_user"

// A URL says how to reach a database. It prints without its passwords.
type URL struct {
	public string
	// whole is a function so that no verb of fmt can show it.
	whole  func() string
	secret bool
}

// IsURL reports whether text is meant as a database's URL.
func IsURL(text string) bool {
	return strings.HasPrefix(text, "postgres://") || strings.HasPrefix(text, "postgresql://")
}

// ParseURL splits a URL where libpq and pgx do, which is not where net/url does. It
// refuses one in which a piece of a password could pass for something else, and its
// errors repeat nothing of the text.
func ParseURL(text string) (URL, error) {
	unclear := errors.New("the database's URL must be postgres://USER:PASSWORD@HOST:PORT/NAME?KEY=VALUE, with any @, /, ? or & within a part percent-encoded")
	if !IsURL(text) {
		return URL{}, unclear
	}
	u := URL{public: "postgres://", whole: func() string { return text }}
	_, rest, _ := strings.Cut(text, "://")
	if end := strings.IndexAny(rest, "@/"); end >= 0 && rest[end] == '@' {
		var user string
		if user, _, u.secret = strings.Cut(rest[:end], ":"); strings.Contains(user, "?") || strings.Contains(rest[:end], "password=") {
			return URL{}, unclear
		}
		u.public, rest = u.public+user+"@", rest[end+1:]
	}
	location, query, _ := strings.Cut(rest, "?")
	if hosts, _, _ := strings.Cut(location, "/"); strings.Contains(location, "@") || !portsAreNumbers(hosts) {
		return URL{}, unclear
	}
	var kept []string
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		key, value, whole := strings.Cut(pair, "=")
		key, err := url.PathUnescape(key)
		switch {
		case !whole || err != nil || strings.Contains(key, "@"):
			return URL{}, unclear
		case strings.Contains(strings.ToLower(key), "password"):
			u.secret = true
		case strings.Contains(value, "@") && key != "user" && key != userParameter:
			return URL{}, unclear
		default:
			kept = append(kept, pair)
		}
	}
	// Of two values for one key the last counts, so they keep their order.
	name := func(pair string) string { key, _, _ := strings.Cut(pair, "="); return key }
	slices.SortStableFunc(kept, func(a, b string) int { return strings.Compare(name(a), name(b)) })
	if u.public += location; len(kept) > 0 {
		u.public += "?" + strings.Join(kept, "&")
	}
	return u, nil
}

func portsAreNumbers(hosts string) bool {
	return !slices.ContainsFunc(strings.Split(hosts, ","), func(host string) bool {
		_, port, _ := strings.Cut(host[strings.LastIndexByte(host, ']')+1:], ":")
		return strings.Trim(port, "0123456789") != ""
	})
}

// String returns the URL without its passwords, which is still a URL of the database.
func (u URL) String() string { return u.public }

// HasPassword reports whether [URL.String] leaves anything out.
func (u URL) HasPassword() bool { return u.secret }

// FindsPassword reports whether this process has a password for the database: in the URL,
// in its environment, or in a file such as ~/.pgpass.
func (u URL) FindsPassword() bool {
	if u.secret || os.Getenv("PGSSLPASSWORD") != "" {
		return true
	}
	cfg, err := pgconn.ParseConfig(u.Reveal())
	return err == nil && cfg.Password != ""
}

// Reveal returns the URL as it was given.
func (u URL) Reveal() string { return u.whole() }
