package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const commonHeaders = `assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal
	stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar wchar wctype
	alloca arpa/inet dirent dlfcn elf endian err error fcntl fnmatch getopt glob grp iconv libintl monetary netdb
	netinet/in poll pthread pwd regex sched semaphore strings sys/epoll sys/ioctl sys/mman sys/resource sys/select
	sys/socket sys/stat sys/time sys/types sys/wait syslog termios unistd`

// TestLibraryHeaders compiles the C library's common headers under each dialect
// option, as .c and as .zc, and expects no diagnostic.
func TestLibraryHeaders(t *testing.T) {
	var source strings.Builder
	for header := range strings.FieldsSeq(commonHeaders) {
		fmt.Fprintf(&source, "#include <%s.h>\n", header)
	}
	source.WriteString(`int print_copy(char *buffer, const char *text) { return printf("%s %c\n", strcpy(buffer, text), *text); }` + "\n")
	dir := t.TempDir()
	names := []string{"headers.c", "headers.zc"}
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(source.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, options := range []string{
		"-std=c89", "-std=iso9899:199409", "-std=c99", "-std=c11", "-std=c17", "-std=c23",
		"-std=gnu89", "-std=gnu99", "-std=gnu11", "-std=gnu17", "-std=gnu23",
		"-std=c89 -pedantic-errors", "-std=c11 -pedantic-errors", "-std=c23 -pedantic-errors",
		"-funsigned-char", "-fshort-wchar", "-fshort-enums", "-fgnu89-inline -O2", "-fno-asm", "-fno-builtin",
		"-ffreestanding", "-fexceptions", "-ffast-math -O2", "-pthread", "-mavx2",
		"-D_GNU_SOURCE", "-D_GNU_SOURCE -std=c89", "-D_GNU_SOURCE -O2 -funsigned-char", "-D_XOPEN_SOURCE=700 -std=c99",
		"-D_FILE_OFFSET_BITS=64", "-D_FORTIFY_SOURCE=2 -O2", "-D_FORTIFY_SOURCE=3 -D_GNU_SOURCE -O2",
	} {
		t.Run(options, func(t *testing.T) {
			t.Parallel()
			for _, name := range names {
				args := append(strings.Fields(options), "-Wall", "-Wextra", "-Werror", "-S", "-o", os.DevNull, name)
				runCommand(t, dir, "zcc", args...).mustSucceed(t, "compiling "+name)
			}
		})
	}
}
