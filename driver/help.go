package driver

import (
	"fmt"
	"strings"
)

// An OptionGroup is a section of the option reference.
type OptionGroup struct {
	Title   string
	Options []OptionDoc
}

// An OptionDoc describes an option for users.
type OptionDoc struct {
	Name     string   // up to the argument
	Negated  string   // its "no-" form, if it has one
	Argument string   // the argument's name in Usage, if there is one
	Choices  []string // the valid values of the argument, if they are enumerated
	Separate bool     // the value may be the next command-line argument
	Usage    string   // as in "-I DIR"
	Help     string
}

// Reference returns the documented options, from which the manual page and the
// shell completions are generated.
func Reference() []OptionGroup {
	var groups []OptionGroup
	for _, g := range optionGroups {
		group := OptionGroup{Title: g.title}
		for i := range g.options {
			if o := &g.options[i]; o.help != "" {
				group.Options = append(group.Options, o.buildDoc())
			}
		}
		groups = append(groups, group)
	}
	return groups
}

func (o *option) buildDoc() OptionDoc {
	d := OptionDoc{Name: o.name, Argument: o.valueName, Choices: o.listChoices(), Help: o.help, Usage: o.name + o.valueName}
	switch o.style {
	case toggleStyle:
		d.Negated, d.Usage = o.getNegatedName(), o.name[:2]+"[no-]"+o.name[2:]
	case separateStyle, joinedOrSeparateStyle:
		d.Separate, d.Usage = true, o.name+" "+o.valueName
		if strings.HasPrefix(o.name, "--") {
			d.Usage = o.name + "=" + o.valueName
		}
	}
	return d
}

func formatHelp() string {
	const usageWidth = 28
	var b strings.Builder
	b.WriteString("Usage: zcc [options] file...\n       zcc [options] -run file [argument...]\n\n" +
		"Files are C (.c .zc .i), assembly (.s .S), or linker inputs. @FILE reads options from FILE.\n" +
		"Options -T -M -c -S -v can be combined after one dash, with o last: -vco x.o\n")
	for _, g := range Reference() {
		fmt.Fprintf(&b, "\n%s:\n", g.Title)
		for _, o := range g.Options {
			if len(o.Usage) > usageWidth {
				fmt.Fprintf(&b, "  %s\n", o.Usage)
				o.Usage = ""
			}
			fmt.Fprintf(&b, "  %-*s %s\n", usageWidth, o.Usage, o.Help)
		}
	}
	return b.String()
}
