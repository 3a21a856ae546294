package cpp

import (
	"slices"
	"strings"
	"syscall"

	"zcc/include"
	"zcc/lex"
)

// This file implements header search: it builds the include path in gcc's order
// and caches lookups.

// BuiltinDir denotes, in a list of directories, the compiler's own headers.
const BuiltinDir = "zcc:include"

// searchDir is a directory on the search path.
type searchDir struct {
	prefix   string // the path, with a trailing slash
	isSystem bool
	id       fileID
}

func (d searchDir) isBuiltin() bool { return d.prefix == BuiltinDir+"/" }

// header is a file that a search has found.
type header struct {
	path string
	fileContents
	embedded     bool
	isDependency bool     // already recorded as a dependency
	wasIncluded  bool     // it has been included
	guardMacro   lex.Name // the include guard; the file is skipped while it is defined
}

// headerSearch finds headers and caches the results.
type headerSearch struct {
	dirs             []searchDir
	firstAngledIndex int // the index in dirs at which the search for <name> starts

	headersByPath   map[string]*header // nil for a nonexistent path
	subdirExists    map[string]bool    // whether each exists
	pragmaOnceFiles map[fileID]bool    // files marked by #pragma once
	cache           *Cache
	reader          fileReader
	path            []byte

	dependencies   []Dependency
	inclusionCount int
}

func (s *headerSearch) init(options *Options) {
	s.dirs, s.firstAngledIndex = buildSearchPath(options)
	s.headersByPath = make(map[string]*header, 256)
	s.subdirExists = map[string]bool{}
	s.cache = options.Cache
}

// SearchDirs returns the directories that are searched for "name" only, and those
// that are then searched for both "name" and <name>.
func SearchDirs(options Options) (quote, angle []string) {
	dirs, firstAngledIndex := buildSearchPath(&options)
	var all []string
	for _, d := range dirs {
		all = append(all, strings.TrimSuffix(d.prefix, "/"))
	}
	return all[:firstAngledIndex:firstAngledIndex], all[firstAngledIndex:]
}

// buildSearchPath orders the directories as gcc does. It drops nonexistent and
// duplicate directories, and a system directory keeps its position even if -I
// also names it.
func buildSearchPath(o *Options) (dirs []searchDir, firstAngledIndex int) {
	system := o.SystemDirs
	if !o.NoStdInc {
		libc := o.LibcDirs
		if libc == nil {
			libc = []string{"=/usr/local/include", "=/usr/include/x86_64-linux-gnu", "=/usr/include"}
		}
		system = slices.Concat(system, []string{BuiltinDir}, libc)
	}
	last := resolveDirs(slices.Concat(system, o.AfterDirs), o.Sysroot, true, nil)
	angle := resolveDirs(o.IncludeDirs, o.Sysroot, false, last)
	quote := resolveDirs(o.QuoteDirs, o.Sysroot, false, last)
	return slices.Concat(quote, angle, last), len(quote)
}

func resolveDirs(paths []string, sysroot string, system bool, except []searchDir) (dirs []searchDir) {
	for _, path := range paths {
		if rest, ok := strings.CutPrefix(path, "="); ok {
			path = strings.TrimSuffix(sysroot, "/") + rest
		}
		d := searchDir{prefix: strings.TrimSuffix(path, "/") + "/", isSystem: system}
		if !d.isBuiltin() {
			var ok bool
			if d.id, ok = statDir(path); !ok {
				continue
			}
		}
		isDuplicate := func(other searchDir) bool { return other.id == d.id }
		if !slices.ContainsFunc(dirs, isDuplicate) && !slices.ContainsFunc(except, isDuplicate) {
			dirs = append(dirs, d)
		}
	}
	return dirs
}

func statDir(path string) (fileID, bool) {
	var stat syscall.Stat_t
	err := syscall.Stat(path, &stat)
	return fileID{stat.Dev, stat.Ino}, err == nil && stat.Mode&syscall.S_IFMT == syscall.S_IFDIR
}

// noDirIndex is the directory index of a file that was not found through the
// search path.
const noDirIndex = -1

// searchDirs searches s.dirs[from:] for name, and returns the header and its
// directory index.
func (s *headerSearch) searchDirs(name string, from int) (*header, int) {
	for i := from; i < len(s.dirs); i++ {
		if h := s.lookupFile(s.dirs[i].prefix, name); h != nil {
			return h, i
		}
	}
	return nil, noDirIndex
}

// lookupFile returns the file prefix+name, or nil if there is none. The result
// is cached per path.
func (s *headerSearch) lookupFile(prefix, name string) *header {
	s.path = append(append(s.path[:0], prefix...), name...)
	h, isCached := s.headersByPath[string(s.path)]
	if isCached {
		return h
	}
	if prefix == BuiltinDir+"/" {
		text, ok := include.LookupHeader(name)
		if !ok {
			return nil
		}
		// Tools that read line markers treat a name in angle brackets as a
		// pseudo-file.
		h = &header{path: embeddedPrefix + name + ">", fileContents: fileContents{text: text}, embedded: true}
		s.headersByPath[string(s.path)] = h
		return h
	}
	// Most of the C library's headers are in bits/, which most directories lack.
	if slash := strings.IndexByte(name, '/'); slash > 0 && !s.hasSubdir(s.path[:len(prefix)+slash]) {
		return nil
	}
	path := string(s.path)
	switch c := s.cache.readFile(path, &s.reader); c.err {
	case syscall.ENOENT, syscall.ENOTDIR, syscall.EISDIR:
	default:
		h = &header{path: path, fileContents: c}
	}
	s.headersByPath[path] = h
	return h
}

func (s *headerSearch) hasSubdir(path []byte) bool {
	exists, isCached := s.subdirExists[string(path)]
	if !isCached {
		_, exists = statDir(string(path))
		s.subdirExists[string(path)] = exists
	}
	return exists
}

// Dependency is a file that the translation unit read.
type Dependency struct {
	Path   string
	System bool
}

// Dependencies returns the files read so far, each once, the main one first. It
// omits the compiler's own headers, and text given to OpenText.
func (p *Preprocessor) Dependencies() []Dependency { return p.dependencies }

func (s *headerSearch) addDependency(h *header, system bool) {
	if !h.isDependency && !h.embedded {
		h.isDependency = true
		s.dependencies = append(s.dependencies, Dependency{h.path, system})
	}
}

func (s *headerSearch) markOnce(h *header) {
	if s.pragmaOnceFiles == nil {
		s.pragmaOnceFiles = map[fileID]bool{}
	}
	if h.id != (fileID{}) {
		s.pragmaOnceFiles[h.id] = true
	}
}

// embeddedPrefix starts the name of a header that is built into zcc.
const embeddedPrefix = "<zcc/"

// findHeader searches for a header included by the current file. It also
// returns the search path index.
func (p *Preprocessor) findHeader(name headerName, next bool) (*header, int) {
	return p.findHeaderFrom(p.getCurrentFile().header.getDirectoryPrefix(), name, next)
}

// getDirectoryPrefix returns the directory of h, with a trailing slash unless it
// is empty.
func (h *header) getDirectoryPrefix() string {
	if h.embedded {
		return BuiltinDir + "/"
	}
	return h.path[:strings.LastIndexByte(h.path, '/')+1]
}

func (p *Preprocessor) findHeaderFrom(directory string, name headerName, next bool) (*header, int) {
	switch {
	case strings.HasPrefix(name.text, "/"):
		return p.lookupFile("", name.text), noDirIndex
	case next && len(p.files) > 1:
		return p.searchDirs(name.text, p.getCurrentFile().dirIndex+1)
	case name.isAngled:
		return p.searchDirs(name.text, p.firstAngledIndex)
	}
	if h := p.lookupFile(directory, name.text); h != nil {
		return h, noDirIndex
	}
	return p.searchDirs(name.text, 0)
}
