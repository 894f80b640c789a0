package folders

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"

	"github.com/roost/roost/state/infra/jsonfile"
)

// claudeFolder returns where Claude Code keeps its memory of a repository. A repository's
// own settings are not asked, since they could name any folder of the user's.
func claudeFolder(l Launch, home string) string {
	config := l.absolute(cmp.Or(l.ClaudeConfig, "~/.claude"), home)
	var settings struct {
		Folder string `json:"autoMemoryDirectory"`
	}
	data, err := jsonfile.Read(filepath.Join(config, "settings.json"))
	if err == nil && json.Unmarshal(data, &settings) == nil && (filepath.IsAbs(settings.Folder) || strings.HasPrefix(settings.Folder, "~/")) {
		return l.absolute(settings.Folder, home)
	}
	return filepath.Join(config, "projects", claudeSlug(l.Repo), "memory")
}

// claudeSlug works on UTF-16 units and wraps at 32 bits, as JavaScript does.
func claudeSlug(repo string) string {
	const longest = 200
	var slug []byte
	var hash int32
	for _, unit := range utf16.Encode([]rune(norm.NFC.String(repo))) {
		hash = 31*hash + int32(unit)
		if letter := unit | ' '; (letter < 'a' || letter > 'z') && (unit < '0' || unit > '9') {
			unit = '-'
		}
		slug = append(slug, byte(unit))
	}
	if len(slug) <= longest {
		return string(slug)
	}
	return string(slug[:longest]) + "-" + strings.TrimPrefix(strconv.FormatInt(int64(hash), 36), "-")
}
