package link

// This file parses version scripts and dynamic lists, and matches symbols against them.

import (
	"path"
	"slices"
	"strings"
)

// A versionNode is one version that the output defines. An anonymous node is the only one.
type versionNode struct {
	name          string
	parents       []string
	global, local patternSet
}

// A patternSet is a set of symbol names and glob patterns.
type patternSet struct {
	names      map[string]bool
	globs      []string
	matchesAll bool // it has the pattern "*"
}

// addPattern adds a token of a script. Quotes make it a literal name.
func (p *patternSet) addPattern(token string) {
	switch {
	case token == "*":
		p.matchesAll = true
	case strings.HasPrefix(token, `"`) || !strings.ContainsAny(token, `*?[\`):
		if p.names == nil {
			p.names = make(map[string]bool)
		}
		p.names[trimQuotes(token)] = true
	default:
		glob := strings.ReplaceAll(token, "[!", "[^")
		if _, err := path.Match(glob, ""); err != nil {
			abortUnsupported("the symbol pattern '%s'", token)
		}
		p.globs = append(p.globs, glob)
	}
}

func (p *patternSet) matchesGlob(name string) bool {
	return slices.ContainsFunc(p.globs, func(glob string) bool {
		isMatch, _ := path.Match(glob, name)
		return isMatch
	})
}

func (p *patternSet) matchesName(name string) bool {
	return p.matchesAll || p.names[name] || p.matchesGlob(name)
}

func (l *linker) openVersionScript(path string) *scriptScanner {
	file, err := l.openFile(path)
	if err != nil {
		abortUnsupported("searching for the script %s", path)
	}
	return &scriptScanner{path: path, text: castToString(file.data), punctuation: "{};:"}
}

// readVersionScripts parses
//
//	script: { [name] "{" patterns "}" {parent} ";" }
func (l *linker) readVersionScripts() {
	for _, path := range l.versionScripts {
		s := l.openVersionScript(path)
		for isFirst := true; isFirst || s.peekToken() != ""; isFirst = false {
			var node versionNode
			if s.peekToken() != "{" {
				node.name = s.consumeName()
			}
			if len(l.versions) > 0 && (node.name == "" || l.versions[0].name == "" || l.findVersion(node.name) >= 0) {
				abortf("%s: version '%s' is a duplicate, or is combined with an anonymous version", path, node.name)
			}
			s.parsePatterns(&node)
			for !s.acceptToken(";") {
				parent := s.consumeName()
				if l.findVersion(parent) < 0 {
					abortf("%s: version '%s' depends on the undefined version '%s'", path, node.name, parent)
				}
				node.parents = append(node.parents, parent)
			}
			l.versions = append(l.versions, node)
		}
	}
}

// parsePatterns parses
//
//	patterns: { ("global" | "local") ":" | pattern ";" | "extern" "\"C\"" "{" { pattern [";"] } "}" [";"] }
func (s *scriptScanner) parsePatterns(node *versionNode) {
	s.expectToken("{")
	set := &node.global
	for !s.acceptToken("}") {
		switch token := s.consumeName(); {
		case token == "global" && s.acceptToken(":"):
			set = &node.global
		case token == "local" && s.acceptToken(":"):
			set = &node.local
		case token == "extern" && s.peekToken() != ";":
			s.expectToken(`"C"`)
			for s.expectToken("{"); !s.acceptToken("}"); s.acceptToken(";") {
				set.addPattern(s.consumeName())
			}
			s.acceptToken(";")
		default:
			set.addPattern(token)
			s.expectToken(";")
		}
	}
}

// readExportPatterns returns the symbols that --dynamic-list and --export-dynamic-symbol name.
func (l *linker) readExportPatterns() *patternSet {
	if l.kind == sharedObject && (l.dynamicLists != nil || l.exportedSymbols != nil) {
		abortUnsupported("'--dynamic-list' or '--export-dynamic-symbol' for a shared library")
	}
	var node versionNode
	for _, path := range l.dynamicLists {
		for s := l.openVersionScript(path); s.peekToken() != ""; s.expectToken(";") {
			s.parsePatterns(&node)
		}
	}
	for _, pattern := range l.exportedSymbols {
		node.global.addPattern(pattern)
	}
	return &node.global
}

// findVersion returns the index in l.versions of the named version, or -1.
func (l *linker) findVersion(name string) int {
	return slices.IndexFunc(l.versions, func(node versionNode) bool { return node.name == name })
}

// getVersionID returns the .gnu.version entry for l.versions[index].
func (l *linker) getVersionID(index int) uint16 {
	if l.versions[index].name == "" {
		return versionGlobal
	}
	return uint16(versionGlobal + 1 + index)
}

// matchVersion returns the .gnu.version entry for a definition. As in GNU ld,
// a literal name takes precedence over a glob, and that over "*". Among literal
// names the first takes precedence; among patterns, the last global one.
func (l *linker) matchVersion(name string) uint16 {
	for i := range l.versions {
		if l.versions[i].global.names[name] {
			return l.getVersionID(i)
		}
		if l.versions[i].local.names[name] {
			return versionLocal
		}
	}
	for _, matchesName := range [...]func(*patternSet, string) bool{(*patternSet).matchesGlob, (*patternSet).matchesName} {
		isLocal := false
		for i := len(l.versions) - 1; i >= 0; i-- {
			if matchesName(&l.versions[i].global, name) {
				return l.getVersionID(i)
			}
			isLocal = isLocal || matchesName(&l.versions[i].local, name)
		}
		if isLocal {
			return versionLocal
		}
	}
	return versionGlobal
}
