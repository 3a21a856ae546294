package link

// This file finds and maps the inputs, and loads them in command-line order.

import (
	"debug/elf"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	// maxReadSize is the file size up to which reading costs less than mapping.
	maxReadSize = 16 << 10

	maxScriptDepth = 16
)

// An inputFile is an open input. Archives and shared libraries are parsed once,
// however often they are named.
type inputFile struct {
	path    string
	data    []byte
	archive *archive
	library *sharedLibrary
}

// openFile returns the file at path, or the error of opening it.
func (l *linker) openFile(path string) (*inputFile, error) {
	if file := l.openFiles[path]; file != nil {
		return file, nil
	}
	data, isInMemory := l.MemoryFiles[path]
	if !isInMemory {
		fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
		if err != nil {
			return nil, err
		}
		defer unix.Close(fd)
		if data, err = l.mapFile(fd, path); err != nil {
			abortf("cannot read %s: %v", path, err)
		}
	}
	file := &inputFile{path: path, data: data}
	l.openFiles[path] = file
	return file, nil
}

func (l *linker) mustOpenFile(path string) *inputFile {
	file, err := l.openFile(path)
	if err != nil {
		abortf("cannot open %s: %v", path, err)
	}
	return file
}

func (l *linker) mapFile(fd int, path string) ([]byte, error) {
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return nil, err
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFREG {
		abortUnsupported("an input that is not a regular file (%s)", path)
	}
	if stat.Size <= maxReadSize {
		data := make([]byte, stat.Size)
		count, err := unix.Read(fd, data)
		return data[:max(count, 0)], err
	}
	flags := unix.MAP_PRIVATE
	if strings.HasSuffix(path, ".o") {
		flags |= unix.MAP_POPULATE // all of an object is read, but little of a library
	}
	data, err := unix.Mmap(fd, 0, int(stat.Size), unix.PROT_READ, flags)
	if err == nil {
		l.mappings = append(l.mappings, data)
	}
	return data, err
}

func (l *linker) unmapAll() {
	for _, data := range l.mappings {
		unix.Munmap(data)
	}
}

// searchDirs returns the first file that has one of the names in one of the directories, or nil.
func (l *linker) searchDirs(dirs []string, names ...string) *inputFile {
	for _, dir := range dirs {
		for _, name := range names {
			if file, err := l.openFile(dir + "/" + name); err == nil {
				return file
			}
		}
	}
	return nil
}

// findInput returns the file that spec denotes. script is the linker script that contains spec, or nil.
func (l *linker) findInput(spec inputSpec, script *inputFile) *inputFile {
	var names []string
	switch {
	case spec.kind == pathInput, spec.kind == scriptPathInput && filepath.IsAbs(spec.name):
		return l.mustOpenFile(spec.name)
	case spec.kind == scriptPathInput:
		if file := l.searchDirs(slices.Concat([]string{filepath.Dir(script.path), "."}, l.libraryDirs), spec.name); file != nil {
			return file
		}
		abortf("unable to find %s, which the linker script %s names", spec.name, script.path)
	case strings.HasPrefix(spec.name, ":"):
		names = []string{spec.name[1:]}
	case spec.mode.staticOnly:
		names = []string{"lib" + spec.name + ".a"}
	default:
		names = []string{"lib" + spec.name + ".so", "lib" + spec.name + ".a"}
	}
	file := l.searchDirs(l.libraryDirs, names...)
	if file == nil {
		abortf("unable to find library -l%s\n>>> searched for %s in %s", spec.name, strings.Join(names, " and "), strings.Join(l.libraryDirs, ", "))
	}
	return file
}

// loadInputs loads every input, and thereby resolves the symbols.
func (l *linker) loadInputs() {
	l.libraryDirs = slices.Concat(l.libraryDirs, l.SystemDirs)
	for _, name := range l.requiredSymbols {
		l.addReference(l.symbols.internSymbol(name), strongReference)
	}
	if l.entry == "" && l.kind != sharedObject {
		l.entry = "_start"
	}
	if l.entry != "" {
		l.addReference(l.symbols.internSymbol(l.entry), strongReference)
	}
	l.loadSpecs(l.inputs, nil, 0)
	if l.kind != sharedObject {
		if len(l.libraries) == 0 && l.kind == fixedExecutable || l.interpreter == "" {
			abortUnsupported("a static executable")
		}
		l.loadIndirectLibraries()
	}
}

// loadSpecs loads inputs in order. It returns those that an enclosing group
// must search again: archives, and shared libraries that are not yet needed.
func (l *linker) loadSpecs(specs []inputSpec, script *inputFile, depth int) (searchable []*inputFile) {
	for _, spec := range specs {
		if spec.kind == groupInput {
			members := l.loadSpecs(spec.members, script, depth)
			l.searchGroup(members)
			searchable = append(searchable, members...)
			continue
		}
		file := l.findInput(spec, script)
		switch contents := castToString(file.data); {
		case isSharedLibrary(file.data):
			if spec.mode.staticOnly {
				abortf("attempted static link of the shared library %s", file.path)
			}
			if file.library == nil {
				file.library = parseSharedLibrary(file, spec.kind == libraryInput)
			}
			l.addLibrary(file.library, spec.mode.asNeeded)
			searchable = append(searchable, file)
		case strings.HasPrefix(contents, elf.ELFMAG):
			l.addObject(file.path, file.data, false)
		case strings.HasPrefix(contents, archiveMagic) || strings.HasPrefix(contents, thinArchiveMagic):
			if file.archive == nil {
				file.archive = l.parseArchive(file)
			}
			if spec.mode.wholeArchive {
				l.extractAllMembers(file.archive)
			} else {
				l.searchArchive(file.archive)
				searchable = append(searchable, file)
			}
		case depth == maxScriptDepth:
			abortf("%s: linker script nesting exceeds the maximum depth of %d", file.path, maxScriptDepth)
		default:
			searchable = append(searchable, l.loadSpecs(parseInputScript(file, spec.mode), file, depth+1)...)
		}
	}
	return searchable
}

// searchGroup searches the members of a group until they add no reference.
func (l *linker) searchGroup(members []*inputFile) {
	for previousCount := -1; previousCount != l.referenceCount; {
		previousCount = l.referenceCount
		for _, file := range members {
			if file.archive != nil {
				l.searchArchive(file.archive)
			} else {
				l.addLibrary(file.library, true)
			}
		}
	}
}
