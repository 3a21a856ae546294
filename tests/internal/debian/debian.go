// Package debian downloads the third-party code on which zcc is tested and benchmarked
// from Debian's packages into the user's cache directory.
package debian

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"zcc/tests/internal/shell"
)

// CacheDir returns the path of name in the cache.
func CacheDir(name ...string) string {
	root, err := os.UserCacheDir()
	if err != nil {
		root = os.TempDir()
	}
	return filepath.Join(append([]string{root, "zcc"}, name...)...)
}

// PrepareDirectory returns the path of the cache directory called name. Unless an earlier call
// succeeded, it first recreates the directory and runs script in it, with env added to the environment.
func PrepareDirectory(name, script string, env ...string) (string, error) {
	dir := CacheDir(name)
	stampPath := dir + ".done"
	if _, err := os.Stat(stampPath); err == nil {
		return dir, nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	if err := shell.RunScript(dir, script, env...); err != nil {
		return "", err
	}
	return dir, os.WriteFile(stampPath, nil, 0o666)
}

// InstallPackages installs those of packages that are missing, which requires root.
func InstallPackages(packages ...string) error {
	var missing []string
	for _, p := range packages {
		if status, _ := exec.Command("dpkg-query", "-Wf", "${db:Status-Status}", p).Output(); string(status) != "installed" {
			missing = append(missing, p)
		}
	}
	if missing == nil {
		return nil
	}
	install := "apt-get install -y --no-install-recommends " + strings.Join(missing, " ")
	if os.Geteuid() != 0 {
		return fmt.Errorf("some packages are missing; as root, run: %s", install)
	}
	return shell.RunScript("", "apt-get update; "+install, "DEBIAN_FRONTEND=noninteractive")
}

// aptGetCommand runs apt-get on a private copy of the system's source lists, with "deb" changed
// to "deb-src", so that it needs no privileges and changes nothing outside $APT.
const aptGetCommand = `apt-get -o Dir::Etc::SourceList=$APT/parts/none -o Dir::Etc::SourceParts=$APT/parts ` +
	`-o Dir::State::Lists=$APT/lists -o Dir::Cache=$APT/cache `

// FetchSource returns the directory of a source package's upstream release, without Debian's patches.
func FetchSource(name string) (string, error) {
	env := "APT=" + CacheDir("apt")
	_, err := PrepareDirectory("apt", `mkdir -p parts lists/partial cache
		shopt -s nullglob
		for f in /etc/apt/sources.lis[t] /etc/apt/sources.list.d/*; do
			sed -E 's/^(Types: )?deb( .*)?$/\1deb-src\2/' "$f" >parts/"${f##*/}"
		done
		`+aptGetCommand+"update", env)
	if err != nil {
		return "", err
	}
	return PrepareDirectory("source/"+name, `mkdir .download; cd .download
		`+aptGetCommand+"source --download-only "+name+`
		rm -f *.asc; tar xf *.orig.tar.* -C .. --strip-components=1; rm -r "$PWD"`, env)
}
