package unused

import (
	"regexp"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/lang"
)

// loadedModules are those that frameworks and tools import by their name, and read names from.
const loadedModules = " main app application wsgi asgi conf config settings urls env setup noxfile fabfile tasks handler lambda_function index hooks plugin " +
	"gunicorn gunicorn_conf gunicorn_config dodo locustfile sitecustomize usercustomize hatch_build pdm_build "

func pythonRules() *rules {
	return &rules{
		inherits: true, discovers: true, structural: true, survey: surveyPython, judge: judgePython,
		mark: regexp.MustCompile(`@(?:\w+\.)*(\w+)`), inert: " staticmethod classmethod dataclass cache lru_cache contextmanager asynccontextmanager ",
		protocol:   regexp.MustCompile(`^(_\w+_|read\w*|write\w*|seek\w*|tell|flush|close|fileno|isatty|keys|items|values|get|send|throw|filter|format|(process|on|do|visit|pytest)_\w+)$`),
		reflective: phrasesOf(`getattr\((self|cls|sys\.modules)[^,]*,\s*[^"'\s]`, `globals\(\)`, `locals\(\)\[`, `getmembers\(`, `Fire\(`),
	}
}

func judgePython(d declaration) standing {
	own := standing{public: !strings.HasPrefix(d.Name, "_")}
	switch variable := d.Kind == lang.Var || d.Kind == lang.Const; {
	case d.owner != nil && d.Kind != lang.Method: // frameworks read a class's attributes, such as Meta
		own.keep = withOwner
	case variable && own.public, d.owner == nil && strings.HasSuffix(d.Name, "__"), strings.HasSuffix(d.file.Path, ".pyi"): // a setting, perhaps, or a module's __dir__
		own.keep = always
	}
	return own
}

// surveyPython takes what can be built into a distribution for a library, unless it is a Django site.
func surveyPython(s *search, files []*file) error {
	libraries := map[string]bool{}
	for _, f := range files {
		folder, _ := s.nearest(f, "pyproject.toml", "setup.py", "setup.cfg")
		if _, known := libraries[folder]; !known {
			builds, err := s.contains(folder+"pyproject.toml", "build-system")
			if err != nil {
				return err
			}
			libraries[folder] = (builds || s.File(folder+"setup.py") != nil) && s.File(folder+"manage.py") == nil
		}
		stem := stemOf(f.Path)
		f.library, f.loaded = libraries[folder], compact.Listed(loadedModules, stem) && s.Imported(f.File) == 0 || inFolder(f.Path, " plugins commands templatetags ")
		if s.Imported(f.File) == 0 {
			s.byStem[stem] = append(s.byStem[stem], f)
		}
	}
	return nil
}
