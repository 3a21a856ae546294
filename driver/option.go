package driver

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// An option is one row of the option table. The parser, --help, the manual
// page, the reference and the shell completions all come from these rows.
type option struct {
	name      string // gcc's spelling, up to the argument
	style     optionStyle
	valueName string // the argument's name in the help; "a|b" lists the only choices
	help      string // empty for an alias that the help omits
	action    action
}

// An optionStyle specifies how an option takes its argument.
type optionStyle uint8

const (
	flagStyle             optionStyle = iota // -c
	toggleStyle                              // -fname or -fno-name; -mname or -mno-name
	joinedStyle                              // -std=c11; the argument may be empty
	separateStyle                            // -Xlinker x; after two dashes, also --name=x
	joinedOrSeparateStyle                    // -Idir or -I dir
)

// An argument is one occurrence of an option on the command line.
type argument struct {
	option    *option
	value     string
	isEnabled bool // false for the "no-" form of a toggle
}

// formatArgs returns the occurrence as gcc command-line arguments.
func (a argument) formatArgs() []string {
	switch o := a.option; {
	case o.style == separateStyle || o.style == joinedOrSeparateStyle && a.value == "":
		return []string{o.name, a.value}
	case o.style == toggleStyle && !a.isEnabled:
		return []string{o.getNegatedName()}
	default:
		return []string{o.name + a.value}
	}
}

func (o *option) getNegatedName() string { return o.name[:2] + "no-" + o.name[2:] }

// listChoices returns the values that the option accepts, or nil if it takes any.
func (o *option) listChoices() []string {
	if !strings.Contains(o.valueName, "|") {
		return nil
	}
	return strings.Split(o.valueName, "|")
}

// matchArg reports whether arg is an occurrence of o, and whether its value is
// the next argument.
func (o *option) matchArg(arg string) (a argument, takesNext, ok bool) {
	rest, ok := strings.CutPrefix(arg, o.name)
	switch {
	case !ok:
		negated := o.style == toggleStyle && len(arg) == len(o.name)+3 &&
			arg[:2] == o.name[:2] && arg[2:5] == "no-" && arg[5:] == o.name[2:]
		return argument{option: o}, false, negated
	case rest == "":
		return argument{o, "", true}, o.style == separateStyle || o.style == joinedOrSeparateStyle, true
	case o.style == separateStyle && o.name[1] == '-' && rest[0] == '=':
		return argument{o, rest[1:], true}, false, true
	}
	return argument{o, rest, true}, false, o.style == joinedStyle || o.style == joinedOrSeparateStyle
}

// lookupOption finds the option that matches arg, by longest prefix.
func lookupOption(arg string) (longestMatch argument, takesNext bool) {
	for _, g := range optionGroups {
		for i := range g.options {
			a, next, ok := g.options[i].matchArg(arg)
			if ok && (longestMatch.option == nil || len(a.option.name) > len(longestMatch.option.name)) {
				longestMatch, takesNext = a, next
			}
		}
	}
	return longestMatch, takesNext
}

// isCluster reports whether arg is several single-letter options after one
// dash.
func isCluster(arg string) bool {
	letters := strings.TrimSuffix(arg[1:], "o")
	return len(arg) > 2 && strings.Trim(letters, "TMcSv") == "" &&
		arg != "-MM" && !strings.HasPrefix(arg, "-MT")
}

// An optionTranslator rewrites gcc's spellings as flags that pflag can parse. It
// defines only the flags that the command line uses: defining all of them would
// cost more than compiling a small file.
type optionTranslator struct {
	config       *config
	flags        *pflag.FlagSet
	flagArgs     []string
	errs         []error
	hasRunOption bool // -run has been parsed, so the next input file ends the options

	preprocessorArgs []string // of -Wp, and -Xpreprocessor, which gcc applies after its own options
}

// parseCommandLine applies args to c, in order. It reports every invalid option.
func parseCommandLine(c *config, args []string) error {
	t := optionTranslator{config: c, flags: pflag.NewFlagSet("zcc", pflag.ContinueOnError)}
	t.flags.Func("input", "", func(path string) error { c.addFile(path); return nil })
	for len(args) > 0 {
		args = t.translateArg(args[0], args[1:])
	}
	for args, t.hasRunOption = translatePreprocessorArgs(t.preprocessorArgs), false; len(args) > 0; {
		args = t.translateArg(args[0], args[1:])
	}
	if err := t.flags.Parse(t.flagArgs); err != nil {
		return err
	}
	return errors.Join(t.errs...)
}

// translateArg translates arg, and returns the arguments of rest that it did not
// consume.
func (t *optionTranslator) translateArg(arg string, rest []string) []string {
	switch {
	case len(arg) < 2 || arg[0] != '-':
		t.flagArgs = append(t.flagArgs, "--input="+arg)
		if t.hasRunOption {
			t.config.runArgs = append([]string{arg}, rest...)
			return nil
		}
		return rest
	case arg == "-run":
		t.hasRunOption = true
		return rest
	case isCluster(arg):
		return t.translateCluster(arg, rest)
	case arg == "-T" && len(rest) > 0 && !t.hasRunOption && isLinkerScript(rest[0]):
		arg, rest = arg+rest[0], rest[1:]
	case strings.HasPrefix(arg, "-Wp,"):
		t.preprocessorArgs = append(t.preprocessorArgs, strings.Split(arg, ",")[1:]...)
		return rest
	case arg == "-Xpreprocessor" && len(rest) > 0:
		t.preprocessorArgs = append(t.preprocessorArgs, rest[0])
		return rest[1:]
	}

	a, takesNext := lookupOption(arg)
	if name, long := strings.CutPrefix(arg, "--"); long && a.option == nil {
		// gcc reads --name as -fname.
		if feature, _ := lookupOption("-f" + name); feature.option != nil && feature.option.name != "-f" {
			a = feature
		}
	}
	switch {
	case a.option == nil:
		t.errs = append(t.errs, newUnrecognizedOptionError(arg))
		return rest
	case takesNext && len(rest) == 0:
		t.errs = append(t.errs, fmt.Errorf("missing argument to '%s'", arg))
		return nil
	case takesNext:
		a.value, rest = rest[0], rest[1:]
	case a.option.style == flagStyle || a.option.style == toggleStyle:
		a.value = strconv.FormatBool(a.isEnabled)
	}
	t.flagArgs = append(t.flagArgs, "--"+t.defineFlag(a.option)+"="+a.value)
	return rest
}

// translateCluster passes a cluster such as -vo to pflag, which splits it.
func (t *optionTranslator) translateCluster(arg string, rest []string) []string {
	for _, letter := range arg[1:] {
		a, _ := lookupOption("-" + string(letter))
		t.defineFlag(a.option)
	}
	if !strings.HasSuffix(arg, "o") {
		t.flagArgs = append(t.flagArgs, arg)
		return rest
	}
	if len(rest) == 0 {
		t.errs = append(t.errs, errors.New("missing argument to '-o'"))
		return nil
	}
	t.flagArgs = append(t.flagArgs, arg, rest[0])
	return rest[1:]
}

// defineFlag registers o with pflag, and returns its flag name.
func (t *optionTranslator) defineFlag(o *option) string {
	name, letter := strings.ReplaceAll(strings.TrimLeft(o.name, "-"), "=", ":"), ""
	if o.style == joinedStyle {
		name += "*" // -T and -Tscript are different rows
	} else if len(name) == 1 {
		letter = name
	}
	switch {
	case t.flags.Lookup(name) != nil:
	case o.style == flagStyle || o.style == toggleStyle:
		t.flags.BoolFuncP(name, letter, "", func(v string) error { return t.applyOption(argument{o, "", v == "true"}) })
	default:
		t.flags.FuncP(name, letter, "", func(v string) error { return t.applyOption(argument{o, v, true}) })
	}
	return name
}

// applyOption runs the option's action. It collects errors in t.errs, since pflag
// would reword them and stop at the first.
func (t *optionTranslator) applyOption(a argument) error {
	var err error
	if choices := a.option.listChoices(); choices != nil && !slices.Contains(choices, a.value) {
		reason := ""
		if isGCCOption(a.option.name + a.value) {
			reason = ": it is not supported"
		}
		err = fmt.Errorf("unrecognized argument '%s' to '%s'%s; the choices are %s",
			a.value, a.option.name, reason, strings.Join(choices, ", "))
	} else {
		err = a.option.action.applyToConfig(t.config, a)
	}
	if err != nil {
		t.errs = append(t.errs, err)
	}
	return nil
}

// newUnrecognizedOptionError returns the error for an unknown option. Configure scripts
// match the word "unrecognized", so it is also used for unsupported gcc
// options.
func newUnrecognizedOptionError(arg string) error {
	if isGCCOption(arg) {
		return fmt.Errorf("unrecognized command-line option '%s': this gcc option is not supported", arg)
	}
	return fmt.Errorf("unrecognized command-line option '%s'", arg)
}

// isLinkerScript reports whether the argument after -T is its operand: it is
// not an option, and has no suffix of a source, an object or a library.
func isLinkerScript(arg string) bool {
	return !strings.HasPrefix(arg, "-") && detectLanguage(arg) == linkerInput && !isObjectOrLibrary(arg)
}

// translatePreprocessorArgs turns the arguments of -Wp, into ordinary options. In this
// form, -MD and -MMD take a file name, and -M always generates make rules.
func translatePreprocessorArgs(args []string) []string {
	var translated []string
	for _, arg := range args {
		switch arg {
		case "-MD", "-MMD":
			translated = append(translated, arg, "-MF")
		case "-M":
			translated = append(translated, "--dependencies")
		default:
			translated = append(translated, arg)
		}
	}
	return translated
}
