package overview

import (
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
)

// A folder is some files under one directory.
type folder struct {
	dir   string
	files []*graph.File
	// flat is set when they are only those directly in it.
	flat    bool
	symbols int
	// size counts its files and their definitions, up to fullFile for each.
	size int
}

// fullFile keeps tables of constants, such as a device's registers, from filling the map.
const fullFile = 300

func (f *folder) add(file *graph.File) {
	if f.files, f.size = append(f.files, file), f.size+1; file.IsCode() {
		f.symbols, f.size = f.symbols+len(file.Facts.Defs), f.size+min(len(file.Facts.Defs), fullFile)
	}
}

func (f *folder) has(file *graph.File) bool {
	if f.flat {
		return path.Dir(file.Path) == f.dir
	}
	return strings.HasPrefix(file.Path, f.dir+"/")
}

// split returns the folder's own files and each of its subfolders.
func (f *folder) split() []*folder {
	var parts []*folder
	byDir := map[string]*folder{}
	for _, file := range f.files {
		name, _, nested := strings.Cut(strings.TrimPrefix(file.Path, f.dir+"/"), "/")
		dir := f.dir
		if nested {
			dir = path.Join(f.dir, name)
		}
		if byDir[dir] == nil {
			byDir[dir] = &folder{dir: dir, flat: !nested}
			parts = append(parts, byDir[dir])
		}
		byDir[dir].add(file)
	}
	return parts
}

// partition divides files into folders, largest first. It splits the largest while
// that has more than a fair share, so a lone top folder never hides what is in it.
func partition(files []*graph.File) []*folder {
	root := &folder{dir: "."}
	for _, file := range files {
		root.add(file)
	}
	folders := root.split()
	for {
		slices.SortStableFunc(folders, func(a, b *folder) int { return b.size - a.size })
		i := slices.IndexFunc(folders, func(f *folder) bool { return !f.flat })
		if i < 0 {
			return folders
		}
		parts := folders[i].split()
		if folders[i].size < root.size/3 && len(folders)+len(parts) > maxAreas+1 {
			return folders
		}
		folders = slices.Replace(folders, i, i+1, parts...)
	}
}

// areas returns the largest folders in the order of their paths, and how many there are.
func areas(s *graph.Snapshot, files []*graph.File, central []ranked) ([]protocol.Area, int, error) {
	folders := partition(files)
	areas := []protocol.Area{}
	for _, f := range folders[:min(len(folders), maxAreas)] {
		area := protocol.Area{Path: f.dir, Files: len(f.files), Symbols: f.symbols}
		var err error
		if area.Purpose, err = purpose(s, f.files, f.dir); err != nil {
			return nil, 0, err
		}
		for _, r := range central {
			if len(area.Main) < maxMain && f.has(r.File) && !slices.Contains(area.Main, r.Def.Name) {
				area.Main = append(area.Main, r.Def.Name)
			}
		}
		areas = append(areas, area)
	}
	slices.SortFunc(areas, func(a, b protocol.Area) int { return strings.Compare(a.Path, b.Path) })
	return areas, len(folders), nil
}
