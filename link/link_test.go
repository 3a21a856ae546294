package link

import (
	"bytes"
	"debug/elf"
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const seedSource = `
extern int imported, imported_function(void);
extern _Thread_local int imported_tls;
static _Thread_local int local_tls = 1;
int tentative;
const char *string = "text";
static int (*resolve(void))(void) { return imported_function; }
static int indirect(void) __attribute__((ifunc("resolve")));
static void clean_up(int *p) { imported += *p; }
__attribute__((constructor(200))) int _start(void) {
	__attribute__((cleanup(clean_up))) int guard = 1;
	return imported + imported_tls + local_tls++ + indirect() + tentative * 1.5;
}
`

const librarySource = `
int imported = 1;
_Thread_local int imported_tls;
int imported_function(void) { return 0; }
void __gcc_personality_v0(void) {}
void _Unwind_Resume(void) {}
void __tls_get_addr(void) {}
`

const buildScript = `
cc -g -O1 -fPIC -fcommon -fexceptions -c seed.c -o pic.o
cc -O1 -fno-pie -c seed.c -o fixed.o
ar rc seed.a pic.o
cc -shared -nostdlib -fPIC library.c -Wl,--version-script=versions,-z,noseparate-code -o library.so
`

// seedNames are the files that buildSeeds makes. The fuzzer replaces one of them at a time.
var seedNames = []string{"pic.o", "fixed.o", "seed.a", "library.so", "script", "versions"}

func buildSeeds(t testing.TB) map[string][]byte {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"seed.c": seedSource, "library.c": librarySource,
		"script":   "/* script */ GROUP ( /seed.a AS_NEEDED ( /library.so ) )",
		"versions": `V1 { global: imp*; extern "C" { _* }; local: *; }; V2 { string; } V1;`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.Command("sh", "-ec", buildScript)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("building the seeds: %v\n%s", err, output)
	}
	seeds := make(map[string][]byte)
	for _, name := range seedNames {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		seeds["/"+name] = data
	}
	return seeds
}

var seedCommands = [...]string{
	"-shared --version-script /versions -O1 --eh-frame-hdr --build-id /pic.o /library.so",
	"-pie -dynamic-linker ld.so --gc-sections --eh-frame-hdr /script",
	"-dynamic-linker ld.so /fixed.o /library.so",
}

// linkSeeds runs each of seedCommands with one file replaced, and returns the errors.
func linkSeeds(t *testing.T, seeds map[string][]byte, name string, data []byte) (errs []error) {
	original := seeds["/"+name]
	defer func() { seeds["/"+name] = original }()
	seeds["/"+name] = data
	for _, command := range seedCommands {
		options, err := ParseArgs(strings.Fields(command))
		if err != nil {
			t.Fatal(err)
		}
		options.MemoryFiles = seeds
		if err := Run(options, func(image []byte, _ []string) error {
			if !bytes.HasPrefix(image, []byte(elf.ELFMAG)) {
				t.Errorf("%s: the output has no ELF header", command)
			}
			return nil
		}); err != nil {
			errs = append(errs, err)
		}
	}
	return errs
}

// FuzzInputs checks that no input makes the linker panic.
func FuzzInputs(f *testing.F) {
	seeds := buildSeeds(f)
	for i, name := range seedNames {
		f.Add(uint8(i), seeds["/"+name])
	}
	f.Fuzz(func(t *testing.T, index uint8, data []byte) {
		linkSeeds(t, seeds, seedNames[int(index)%len(seedNames)], data)
	})
}

func TestMalformedInputs(t *testing.T) {
	seeds := buildSeeds(t)
	if errs := linkSeeds(t, seeds, "pic.o", seeds["/pic.o"]); errs != nil {
		t.Fatalf("the unmodified inputs do not link: %v", errs)
	}
	for _, name := range []string{"pic.o", "seed.a", "library.so"} {
		data := seeds["/"+name]
		for _, length := range []int{10, 70, len(data) / 2, len(data) - 2} {
			if err := errors.Join(linkSeeds(t, seeds, name, data[:length])...); err == nil || !strings.Contains(err.Error(), name+": malformed file") {
				t.Errorf("%s truncated to %d bytes: actual %v, expected a malformed file", name, length, err)
			}
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range seedNames {
		for range 400 {
			data := bytes.Clone(seeds["/"+name])
			for range 1 + random.IntN(4) {
				data[random.IntN(len(data))] = [...]byte{0, 0xff, byte(random.IntN(32)), byte(random.Uint32())}[random.IntN(4)]
			}
			linkSeeds(t, seeds, name, data)
		}
	}
}

func TestUnimplementedOptionsAreReported(t *testing.T) {
	for _, args := range []string{
		"-r", "-static", "-T script.ld", "-Ttext=0", "-Map=out.map", "-z pack-relative-relocs", "--hash-style=both", "--build-id=sha1",
		"--defsym a=b", "-emit-relocs", "-unresolved-symbols=ignore-all", "-m elf_i386", "--pop-state", "--start-group", "-soname", "@file", "-L=/lib", "-",
	} {
		_, err := ParseArgs(strings.Fields(args))
		if _, isUnsupported := errors.AsType[*UnsupportedError](err); !isUnsupported {
			t.Errorf("ParseArgs(%q) returned %v, expected an UnsupportedError", args, err)
		}
	}
}
