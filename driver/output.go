package driver

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"zcc/codegen"

	"golang.org/x/sys/unix"
)

// An output is written under a temporary name in its own directory and then
// renamed, so it is either complete or absent however zcc terminates. What
// cannot be replaced, such as a device, is written in place once it is complete.

// A symlinkPolicy specifies the handling of an output path that is a symbolic link.
type symlinkPolicy uint8

const (
	followSymlink  symlinkPolicy = iota // write its target, as gcc does for text
	replaceSymlink                      // replace it if its target has contents, as binutils does
)

// The permissions of new files, before the umask.
const (
	dataMode       = 0o666
	executableMode = 0o777
)

// maxSymlinkDepth is the kernel's limit on a chain of symbolic links.
const maxSymlinkDepth = 40

// findRenameTarget returns the path that a complete output is renamed to, or ""
// if the output must be written in place.
func findRenameTarget(path string, policy symlinkPolicy) string {
	if path == stdioPath {
		return ""
	}
	target := path
	for range maxSymlinkDepth {
		info, err := os.Lstat(target)
		dir, _ := filepath.Split(target)
		switch {
		case err != nil:
			return target
		case info.Mode().IsRegular():
			if policy == replaceSymlink && info.Size() > 0 {
				target = path
				dir, _ = filepath.Split(path)
			}
			if unix.Access(dir+".", unix.W_OK) != nil {
				return ""
			}
			return target
		case info.Mode()&fs.ModeSymlink == 0 || isProcFilesystem(dir+"."):
			// /dev/stdout leads to a link in procfs, which denotes an open file and not a path.
			return ""
		}
		if target, err = os.Readlink(target); err != nil {
			return ""
		}
		if !filepath.IsAbs(target) {
			target = dir + target
		}
	}
	return ""
}

func isProcFilesystem(dir string) bool {
	var stat unix.Statfs_t
	return unix.Statfs(dir, &stat) == nil && stat.Type == unix.PROC_SUPER_MAGIC
}

// isSpecialFile reports whether path exists and is not a regular file.
func isSpecialFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// newTempPath returns an unpredictable path in the directory of target, and
// registers it for cleanup. For an empty target it is in the temporary directory.
func (s *invocation) newTempPath(target string) (string, error) {
	dir, _ := filepath.Split(target)
	if target == "" {
		tempDir, err := s.cleanup.getTempDir()
		if err != nil {
			return "", err
		}
		dir = tempDir + "/"
	}
	path := dir + ".zcc-" + strconv.FormatUint(rand.Uint64(), 36)
	s.cleanup.addPath(path)
	return path, nil
}

// writeOutput makes b the contents of the file at path, or for "-" writes it to stdout.
func (s *invocation) writeOutput(b *outputBuffer, path string, policy symlinkPolicy, stdout io.Writer) error {
	target := findRenameTarget(path, policy)
	if target == "" {
		return writeInPlace(b, path, stdout)
	}
	if linkUnnamedFile(b, target, dataMode) {
		return nil
	}
	tempPath, err := s.newTempPath(target)
	if err != nil {
		return err
	}
	var file *os.File
	err = s.cleanup.runExclusive(func() (err error) {
		file, err = openForWriting(tempPath, unix.O_EXCL)
		return err
	})
	if err == nil {
		err = cmp.Or(b.copyTo(sparseWriter{file}), file.Close())
	}
	if err != nil {
		os.Remove(tempPath) // release the disk space for other jobs
		return wrapWriteError(path, err)
	}
	return s.commitOutput(tempPath, target, path, stdout)
}

// linkUnnamedFile writes b to an O_TMPFILE and links that as target. There is
// then no temporary name to clean up, which saves installing signal handlers: a
// tenth of a small compilation. It reports whether it succeeded.
func linkUnnamedFile(b *outputBuffer, target string, mode uint32) bool {
	dir, _ := filepath.Split(target)
	fd, err := unix.Open(dir+".", unix.O_TMPFILE|unix.O_WRONLY|unix.O_CLOEXEC, mode)
	if err != nil {
		return false
	}
	file := os.NewFile(uintptr(fd), target)
	defer file.Close()
	if b.copyTo(sparseWriter{file}) != nil {
		return false
	}
	unix.Unlink(target)
	// Before Linux 6.10, the first form needs CAP_DAC_READ_SEARCH.
	return unix.Linkat(fd, "", unix.AT_FDCWD, target, unix.AT_EMPTY_PATH) == nil ||
		unix.Linkat(unix.AT_FDCWD, "/proc/self/fd/"+strconv.Itoa(fd), unix.AT_FDCWD, target, unix.AT_SYMLINK_FOLLOW) == nil
}

// commitOutput makes the complete file at tempPath the output called path.
// target is the result of findRenameTarget.
func (s *invocation) commitOutput(tempPath, target, path string, stdout io.Writer) error {
	if target != "" {
		// On ext4, renaming over an existing file first flushes the new one, which takes longer than a small compilation.
		unix.Unlink(target)
		// A mount point, or another user's file in a sticky directory, cannot be replaced.
		if err := s.cleanup.renamePath(tempPath, target); err != unix.EBUSY && err != unix.EPERM {
			return wrapWriteError(path, err)
		}
	}
	file, err := os.Open(tempPath)
	if err != nil {
		return wrapWriteError(path, err)
	}
	defer file.Close()
	if err := writeInPlace(&outputBuffer{overflowFile: file}, path, stdout); err != nil || path == stdioPath {
		return err
	}
	// Like the linker, make a program executable if its owner permits that.
	written, writtenErr := file.Stat()
	if existing, err := os.Stat(path); cmp.Or(writtenErr, err) == nil && existing.Mode().IsRegular() {
		os.Chmod(path, existing.Mode()|written.Mode()&0o111)
	}
	return nil
}

func writeInPlace(b *outputBuffer, path string, stdout io.Writer) error {
	if path == stdioPath {
		return wrapWriteError("standard output", b.copyTo(stdout))
	}
	file, err := openForWriting(path, unix.O_TRUNC)
	if err != nil {
		return wrapWriteError(path, err)
	}
	if err = b.copyTo(file); err != nil {
		file.Truncate(0) // leave no partial contents in a regular file
	}
	return wrapWriteError(path, cmp.Or(err, file.Close()))
}

// openForWriting avoids os.OpenFile, which would start Go's poller.
func openForWriting(path string, flags int) (*os.File, error) {
	fd, err := unix.Open(path, flags|unix.O_WRONLY|unix.O_CREAT|unix.O_NOCTTY|unix.O_CLOEXEC, dataMode)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), path), nil
}

// replaceTempPath corrects the output's name in the dependency files and link
// maps that a tool has written. options are the tool's options that name such files.
func (s *invocation) replaceTempPath(toolArgs []string, options, tempPath, path string) error {
	for i, arg := range toolArgs {
		name, file, joined := strings.Cut(arg, "=")
		if !strings.HasPrefix(name, "-") || !codegen.ContainsWord(options, strings.TrimLeft(name, "-")) {
			continue
		}
		if !joined && i+1 < len(toolArgs) {
			file = toolArgs[i+1]
		}
		if findRenameTarget(file, followSymlink) == "" {
			continue
		}
		if text, err := os.ReadFile(file); err == nil {
			text = bytes.ReplaceAll(text, []byte(tempPath), []byte(path))
			if err := s.writeOutput(newOutputBuffer(text), file, followSymlink, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

func wrapWriteError(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, unwrapPathError(err))
}

// unwrapPathError strips the operation and the path from an error of package os.
func unwrapPathError(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// formatSystemError capitalizes err as strerror does, because scripts match that text.
func formatSystemError(err error) string {
	text := unwrapPathError(err).Error()
	return strings.ToUpper(text[:1]) + text[1:]
}
