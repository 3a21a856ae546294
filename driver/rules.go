package driver

import (
	"cmp"
	"strings"
)

// ruleOptions configures the make rule that lists a unit's dependencies.
type ruleOptions struct {
	enabled              bool
	replacesOutput       bool     // the rule replaces the preprocessed text: -MM, not -MMD
	omitsSystemHeaders   bool     // set by -MM and -MMD
	addsPhonyTargets     bool     // add an empty rule for each header
	allowsMissingHeaders bool     // list headers that do not exist yet
	outputPath           string   // -MF
	targets              []string // already quoted for make
}

// hasModifier reports whether -MP, -MG, -MF, -MT or -MQ was given.
func (o *ruleOptions) hasModifier() bool {
	return o.addsPhonyTargets || o.allowsMissingHeaders || o.outputPath != "" || o.targets != nil
}

// getRulePath returns the path of the job's dependency file.
func (j *job) getRulePath() string {
	switch {
	case j.dependencyOptions.outputPath != "":
		return j.dependencyOptions.outputPath
	case j.dependencyOptions.replacesOutput:
		return cmp.Or(j.output, stdioPath)
	case j.output != "":
		return trimSuffix(j.output) + ".d"
	}
	return j.getAuxiliaryPath(".d")
}

// getRuleTargets returns the targets of the job's make rule.
func (j *job) getRuleTargets() []string {
	switch {
	case j.dependencyOptions.targets != nil:
		return j.dependencyOptions.targets
	case j.output != "" && j.stage != stagePreprocess:
		return []string{quoteForMake(j.output)}
	case j.path == stdioPath:
		return []string{stdioPath}
	}
	return []string{quoteForMake(j.getStem() + ".o")}
}

// formatMakeRule returns the rule by which targets depend on source and headers.
func formatMakeRule(targets []string, source string, headers []string, phony bool) []byte {
	const width = 72
	var text []byte
	column := 0
	appendWord := func(word string) {
		if column > 0 {
			if column+len(word) > width {
				text, column = append(text, " \\\n"...), 0
			}
			text, column = append(text, ' '), column+1
		}
		text, column = append(text, word...), column+len(word)
	}
	for _, t := range targets {
		appendWord(t)
	}
	text, column = append(text, ':'), column+1
	if source != stdioPath {
		appendWord(formatPrerequisite(source))
	}
	for _, h := range headers {
		appendWord(formatPrerequisite(h))
	}
	text = append(text, '\n')
	if phony {
		for _, h := range headers {
			text = append(append(text, formatPrerequisite(h)...), ":\n"...)
		}
	}
	return text
}

func formatPrerequisite(path string) string {
	for strings.HasPrefix(path, "./") {
		path = strings.TrimLeft(path[2:], "/")
	}
	return quoteForMake(path)
}

// quoteForMake escapes make's metacharacters in a file name.
func quoteForMake(name string) string {
	if !strings.ContainsAny(name, " \t\n#$:") {
		return name
	}
	var b strings.Builder
	backslashes := 0
	for _, c := range []byte(name) {
		switch c {
		case ' ', '\t', '#', ':':
			// Backslashes are special only before a character that they could escape.
			b.WriteString(strings.Repeat(`\`, backslashes+1))
		case '$':
			b.WriteByte('$')
		case '\n':
			c = '?' // make has no escape for a newline, but expands wildcards
		}
		b.WriteByte(c)
		if c == '\\' {
			backslashes++
		} else {
			backslashes = 0
		}
	}
	return b.String()
}
