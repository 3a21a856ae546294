package tests

import (
	"strings"
	"testing"
	"text/template"

	"zcc/cpu"
	"zcc/driver"
)

// TestManual checks that the documents generated from the option table are up to date.
func TestManual(t *testing.T) {
	templates := template.Must(template.New("").Funcs(template.FuncMap{
		"join":     strings.Join,
		"upper":    strings.ToUpper,
		"markdown": strings.NewReplacer("|", `\|`, "*", `\*`, "__", `\_\_`).Replace,
		"cell":     strings.NewReplacer("|", `\|`).Replace,
		"roff":     strings.NewReplacer(`\`, `\e`, "-", `\-`).Replace,
		"zsh":      strings.NewReplacer("'", `'\''`, "[", `\[`, "]", `\]`, ":", `\:`).Replace,
		"joined":   func(o driver.OptionDoc) bool { return strings.HasSuffix(o.Name, "=") },
		"long":     func(o driver.OptionDoc) bool { return strings.HasPrefix(o.Name, "--") },
	}).ParseGlob("manual/*"))
	data := struct {
		Version    string
		Groups     []driver.OptionGroup
		Extensions []string
	}{driver.Version, driver.Reference(), strings.Split(cpu.All.String(), ",")}

	for name, path := range map[string]string{
		"options.md.tmpl": "../docs/options.md",
		"zcc.1.tmpl":      "../share/zcc.1",
		"zcc.bash.tmpl":   "../share/zcc.bash",
		"zcc.zsh.tmpl":    "../share/zcc.zsh",
	} {
		var text strings.Builder
		if err := templates.ExecuteTemplate(&text, name, data); err != nil {
			t.Fatal(err)
		}
		checkGolden(t, path, text.String())
	}
}

func TestBashCompletion(t *testing.T) {
	const script = `. ../share/zcc.bash; _zcc zcc -fstack-cl -O2; echo "${COMPREPLY[*]}"
		COMP_WORDS=(zcc --dump-format = j) COMP_CWORD=3; _zcc zcc j =; echo "${COMPREPLY[*]}"`
	if actual, expected := runCommand(t, ".", "bash", "-c", script).mustSucceed(t, "bash"), "-fstack-clash-protection\njson\n"; actual != expected {
		t.Errorf("actual %q, expected %q", actual, expected)
	}
}
