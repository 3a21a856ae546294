package diag

import (
	"slices"
	"strings"
)

// This file maps -W options to the state and severity of each warning.

// setting is the tri-state value of one warning option.
type setting uint8

const (
	settingUnset setting = iota
	settingOn
	settingOff
)

func makeSetting(enable bool) setting {
	if enable {
		return settingOn
	}
	return settingOff
}

// Policy holds the options that control diagnostics. The zero value is gcc's
// default.
type Policy struct {
	NoWarnings       bool // -w
	PedanticErrors   bool // -pedantic-errors; implies -pedantic
	WarningsAsErrors bool // -Werror
	NoStrictAliasing bool // -fno-strict-aliasing; disables -Wstrict-aliasing
	MaxErrors        int  // -fmax-errors; 0 for the default of 10,000

	enabled [flagCount]setting
	isError [flagCount]setting

	fallthroughLevel byte // 0 unless given
	sizeLimits       [len(sizeLimitFlags)]sizeLimit
}

// Set applies a -W option, given without the -W: "all", "no-unused", "error",
// "error=format", "format=2" or "pedantic". It reports whether gcc recognizes the
// option; as in gcc, every "no-" form is accepted.
func (p *Policy) Set(option string) bool {
	name, negated := strings.CutPrefix(option, "no-")
	switch name {
	case "error":
		p.WarningsAsErrors = !negated
		return true
	case "fatal-errors":
		p.MaxErrors = 1
		if negated {
			p.MaxErrors = 0
		}
		return true
	case "error-implicit-function-declaration":
		name = "error=implicit-function-declaration"
	}
	name, asError := strings.CutPrefix(name, "error=")
	if size, ok := strings.CutPrefix(name, "larger-than-"); ok {
		name = "larger-than=" + size // the older spelling
	}
	name, level, _ := strings.Cut(name, "=")
	flag, isRecognized := lookupFlag(name)
	if flag == NoFlag {
		return isRecognized || negated && !asError
	}
	limit := p.findSizeLimit(flag)
	if limit != nil && level != "" && !negated {
		if limit.bytes, limit.isSet = parseByteSize(level); !limit.isSet {
			return false
		}
	}
	if asError {
		p.isError[flag] = makeSetting(!negated)
		if negated {
			return true
		}
	}
	if flag == WCastAlign && !negated && level != "strict" {
		return true // the plain form applies only to targets that trap on misaligned accesses
	}
	p.enabled[flag] = makeSetting(!negated && (level != "0" && level != "none" || limit != nil))
	if flag == WImplicitFallthrough && len(level) == 1 {
		p.fallthroughLevel = level[0] - '0'
	}
	if flag == WFormat && level == "2" {
		for _, f := range []Flag{WFormatNonliteral, WFormatSecurity} {
			if p.enabled[f] == settingUnset {
				p.enabled[f] = settingOn
			}
		}
	}
	return true
}

// lookupFlag finds a warning by name. It returns NoFlag and true for a gcc
// warning that zcc does not implement.
func lookupFlag(name string) (flag Flag, isRecognized bool) {
	switch name {
	case "":
		return WExtra, true // -W is the old name of -Wextra
	case "comments":
		return WComment, true
	}
	for f := range flags {
		if flags[f].name == name {
			return Flag(f), true
		}
	}
	if strings.HasPrefix(name, "analyzer-") {
		return NoFlag, true
	}
	return NoFlag, slices.Contains(strings.Fields(unimplementedWarnings), name)
}

// Enabled reports whether the options turn flag on.
func (p *Policy) Enabled(flag Flag) bool {
	if flag == WStrictAliasing && p.NoStrictAliasing {
		return false
	}
	if s := p.enabled[flag]; s != settingUnset {
		return s == settingOn
	}
	info := &flags[flag]
	switch {
	case flag == WPedantic:
		return p.PedanticErrors
	case info.isEnabledByDefault:
		return p.enabled[info.group] != settingOff
	case info.requires != NoFlag && !p.Enabled(info.requires):
		return false
	}
	return info.group != NoFlag && p.Enabled(info.group) || info.enabledBy != NoFlag && p.Enabled(info.enabledBy)
}

// getErrorSetting returns the -Werror= or -Wno-error= setting of flag or its
// nearest group.
func (p *Policy) getErrorSetting(flag Flag) setting {
	for ; flag != NoFlag; flag = flags[flag].group {
		if s := p.isError[flag]; s != settingUnset {
			return s
		}
	}
	return settingUnset
}

// isMessageEnabled reports whether the warning m is enabled.
func (p *Policy) isMessageEnabled(m *Message) bool {
	return p.Enabled(m.Flag) && (m.Class != Pedantic || p.Enabled(WPedantic))
}

// computeSeverity returns the severity of the warning m and the option name to
// print with it.
func (p *Policy) computeSeverity(m *Message) (Severity, string) {
	if !p.isMessageEnabled(m) {
		return Ignored, ""
	}
	flag := m.Flag
	if flag == NoFlag && m.Class == Pedantic {
		flag = WPedantic
	}
	option, errorOption := "", "-Werror"
	if flag != NoFlag {
		option, errorOption = "-W"+flags[flag].name, "-Werror="+flags[flag].name
	}
	if p.findSizeLimit(flag) != nil {
		option, errorOption = option+"=", errorOption+"="
	}
	asError := p.getErrorSetting(flag)
	if asError == settingUnset && m.Class == Pedantic {
		asError = p.getErrorSetting(WPedantic)
	}
	switch {
	case p.NoWarnings:
		return Ignored, ""
	case m.Class != Warning && p.PedanticErrors && asError != settingOff:
		return SeverityError, option
	case asError == settingOn, asError == settingUnset && p.WarningsAsErrors:
		return SeverityError, errorOption
	}
	return SeverityWarning, option
}
