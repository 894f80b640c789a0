package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/roost/roost/state/infra/registry"
)

// settings are the inputs of a scan that lie outside the watched folders: git's
// index and configuration, and ignore files above the root. They are few, so each
// barrier checks their stamps and none is watched.
type settings struct {
	root  folderID
	index stampedFile
	// configs are the files that decide ignoreConfig.
	configs Stamps
	ignoreConfig
	// outer ignore files are in falling order of precedence.
	outer []outerRules
	// tracked waits for git's list of paths, relative to the root and sorted. A scan
	// needs it only for what is ignored, so the two run side by side.
	tracked func() ([]string, error)
	// configErr is why ignoreConfig, or one of outer, is as the last settings had it.
	configErr error
	loaded    time.Time
}

// outerRules are an ignore file that applies from above the root.
type outerRules struct {
	stampedFile
	rules rules
	// prefix leads from the folder that the rules are relative to, to the root.
	prefix string
}

// A stampedFile is a file as it was when it was read, or found absent.
type stampedFile struct {
	path  string
	stamp stamp
}

func stampFile(path string) stampedFile { return stampedFile{path, statStamp(path).settled()} }

func (s stampedFile) changed() bool { return s.path != "" && !s.stamp.matches(statStamp(s.path)) }

// A folderID tells a folder from another that has taken its place.
type folderID struct {
	path  string
	inode uint64
}

func folderIDOf(path string) folderID { return folderID{path, statStamp(path).inode} }

// err returns what kept the settings from being read whole. It waits for git's list of paths.
func (s *settings) err() error {
	if _, err := s.tracked(); err != nil {
		return fmt.Errorf("tracked files that match an ignore rule may be missing: %w", err)
	} else if s.configErr != nil {
		return fmt.Errorf("git's ignore rules may not all apply: %w", s.configErr)
	}
	return nil
}

// retryDue reports whether what failed is to be read again. That is at once, unless git hung:
// then every call would wait for it.
func (s *settings) retryDue() bool {
	err := s.err()
	return err != nil && (!errors.Is(err, context.DeadlineExceeded) || time.Since(s.loaded) > 6*gitTimeout)
}

func (s *settings) outdated() bool {
	return s.root != folderIDOf(s.root.path) || s.index.changed() ||
		slices.ContainsFunc(s.configs, stampedFile.changed) ||
		slices.ContainsFunc(s.outer, outerRules.changed) || s.retryDue()
}

// equal reports whether both select the same files.
func (s *settings) equal(other *settings) bool {
	own, _ := s.tracked()
	others, _ := other.tracked()
	return s.root == other.root && s.ignoreCase == other.ignoreCase && slices.Equal(own, others) &&
		slices.EqualFunc(s.outer, other.outer, func(a, b outerRules) bool { return a.rules.equal(b.rules) })
}

// loadSettings reads the settings, running git only for what differs from old or failed there.
// What cannot be read now stays as old has it.
func loadSettings(ctx context.Context, cfg Config, old *settings) *settings {
	s := &settings{root: folderIDOf(cfg.Root), loaded: time.Now(), tracked: func() ([]string, error) { return nil, nil }}
	if cfg.Location.GitDir == "" {
		return s
	}
	repo := repository{cfg.Location, cfg.Root}

	s.index = stampFile(filepath.Join(cfg.Location.GitDir, "index"))
	if old == nil {
		old = &settings{index: stampedFile{path: s.index.path}, tracked: s.tracked}
	}
	if known, err := old.tracked(); err == nil && !old.index.changed() {
		s.tracked = old.tracked
	} else {
		s.tracked = sync.OnceValues(func() ([]string, error) {
			paths, err := repo.tracked(ctx)
			if err != nil {
				paths = known
			}
			return paths, err
		})
		go func() { _, _ = s.tracked() }() // the scan waits for it before it ends
	}

	if old.configErr == nil && !old.configs.Outdated() {
		s.configs, s.ignoreConfig = old.configs, old.ignoreConfig
	} else {
		s.loadConfig(ctx, repo, old)
	}

	for dir := cfg.Root; dir != cfg.Location.Root; {
		dir = filepath.Dir(dir)
		s.addOuter(filepath.Join(dir, gitIgnore), dir, old)
	}
	s.addOuter(filepath.Join(cfg.Location.CommonDir, "info", "exclude"), cfg.Location.Root, old)
	if s.excludesFile != "" {
		s.addOuter(s.excludesFile, cfg.Location.Root, old)
	}
	return s
}

func (s *settings) loadConfig(ctx context.Context, repo repository, old *settings) {
	home, _ := os.UserHomeDir()
	userDir := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	paths := []string{filepath.Join(repo.loc.CommonDir, "config"), filepath.Join(repo.loc.GitDir, "config.worktree")}
	if global := os.Getenv("GIT_CONFIG_GLOBAL"); global != "" {
		paths = append(paths, global)
	} else {
		paths = append(paths, filepath.Join(home, ".gitconfig"), filepath.Join(userDir, "config"))
	}
	paths = append(paths, old.included...)
	s.configs = Stamp(paths...)
	if s.ignoreConfig, s.configErr = repo.ignoreConfig(ctx, home, filepath.Join(userDir, "ignore")); s.configErr != nil && old.configs != nil {
		s.ignoreConfig = old.ignoreConfig
	}
	for _, path := range s.included {
		if !slices.Contains(paths, path) {
			s.configs = append(s.configs, stampedFile{path: path}) // read before it was stamped, so it counts as changed
		}
	}
}

func (s *settings) addOuter(file, base string, old *settings) {
	outer := outerRules{stampedFile: stampFile(file)}
	prefix, _ := filepath.Rel(base, s.root.path)
	outer.prefix = filepath.ToSlash(prefix)
	target, err := registry.Canonical(file)
	if err == nil {
		outer.rules, err = readRules(target, s.ignoreCase)
	}
	if Transient(err) {
		s.configErr = fmt.Errorf("read %s: %w", file, err)
		if i := slices.IndexFunc(old.outer, func(known outerRules) bool { return known.path == file }); i >= 0 {
			outer.rules = old.outer[i].rules
		}
	}
	s.outer = append(s.outer, outer)
}

// match returns the outer rule that decides a path, or nil.
func (s *settings) match(rel string, isDir bool) *rule {
	for _, outer := range s.outer {
		if len(outer.rules) == 0 {
			continue
		}
		if r := outer.rules.match(path.Join(outer.prefix, rel), isDir); r != nil {
			return r
		}
	}
	return nil
}

func (s *settings) tracks(rel string) bool {
	tracked, _ := s.tracked()
	_, ok := slices.BinarySearch(tracked, rel)
	return ok
}

func (s *settings) tracksBelow(dir string) bool {
	tracked, _ := s.tracked()
	i, _ := slices.BinarySearch(tracked, dir+"/")
	return i < len(tracked) && strings.HasPrefix(tracked[i], dir+"/")
}
