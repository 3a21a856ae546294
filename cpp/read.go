package cpp

import (
	"errors"
	"strings"
	"sync"
	"syscall"
	"unsafe"

	"zcc/lex"
)

// fileContents is the result of reading a file.
type fileContents struct {
	text string
	id   fileID
	err  error
}

// fileID identifies a file independently of its path.
type fileID struct {
	device, inode uint64
}

// Cache allows the translation units of one command to share the reading and lexing
// of each header. The zero value is an empty cache, and is safe for concurrent
// use. It is never invalidated, so it must not outlive the command.
type Cache struct {
	mutex  sync.Mutex
	files  map[string]fileContents
	tokens lex.TokenCache
}

func (c *Cache) readFile(path string, r *fileReader) fileContents {
	if c == nil {
		return r.readFile(path, maxFileSize)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	file, ok := c.files[path]
	if !ok {
		if c.files == nil {
			c.files = map[string]fileContents{}
		}
		file = r.readFile(path, maxFileSize)
		c.files[path] = file
	}
	return file
}

var (
	errNotFound error = syscall.ENOENT
	errTooLarge       = errors.New("file exceeds the limit of 1 GB")
	errUTF16          = errors.New("file is in UTF-16 or UTF-32; save it as UTF-8")
	errBinary         = errors.New("file is binary, not C source text")

	// ErrStreamTooLarge reports that a pipe or device has reached MaxStreamSize.
	ErrStreamTooLarge = errors.New("input from a pipe or device exceeds the limit of 256 MB")
)

// fileReader reads files with the minimum of system calls, into memory from a
// bump allocator. A unit reads about a hundred headers, and the overhead of
// package os would exceed the cost of preprocessing each.
type fileReader struct {
	freeSpace []byte
}

// readFile returns at most limit bytes of the file at path. Reaching
// maxFileSize is an error.
func (r *fileReader) readFile(path string, limit int) (c fileContents) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NOCTTY, 0)
	for err == syscall.EINTR {
		fd, err = syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NOCTTY, 0)
	}
	if err != nil {
		return fileContents{err: err}
	}
	defer syscall.Close(fd)
	var stat syscall.Stat_t
	if c.err = syscall.Fstat(fd, &stat); c.err != nil {
		return c
	}
	c.id = fileID{stat.Dev, stat.Ino}
	if stat.Mode&syscall.S_IFMT == syscall.S_IFREG && stat.Size > 0 {
		if limit = int(min(int64(limit), stat.Size)); limit == maxFileSize {
			return fileContents{err: errTooLarge}
		}
		c.text, c.err = readInto(fd, r.allocateBuffer(limit))
	} else {
		c.text, c.err = readStream(fd, limit)
	}
	return c
}

func (r *fileReader) allocateBuffer(size int) []byte {
	const block = 512 << 10
	if size > block/2 {
		return make([]byte, size)
	}
	if size > len(r.freeSpace) {
		r.freeSpace = make([]byte, block)
	}
	buffer := r.freeSpace[:size]
	r.freeSpace = r.freeSpace[size:]
	return buffer
}

// readInto reads until buffer is full or the file ends. The result aliases
// buffer, which must not be modified afterwards.
func readInto(fd int, buffer []byte) (string, error) {
	size := 0
	for size < len(buffer) {
		n, err := syscall.Read(fd, buffer[size:])
		if err == syscall.EINTR {
			continue
		} else if err != nil {
			return "", err
		} else if n == 0 {
			break
		}
		size += n
	}
	return unsafe.String(unsafe.SliceData(buffer), size), nil
}

// readStream reads a pipe or device, whose size is unknown.
func readStream(fd, limit int) (string, error) {
	const chunk = 64 << 10
	limit = min(limit, MaxStreamSize)
	var parts []string
	for size := 0; size < limit; size += chunk {
		part, err := readInto(fd, make([]byte, min(chunk, limit-size)))
		if parts = append(parts, part); len(part) < chunk {
			return strings.Join(parts, ""), err
		}
	}
	if limit == MaxStreamSize {
		return "", ErrStreamTooLarge
	}
	return strings.Join(parts, ""), nil
}

// normalizeSource removes a byte-order mark and legacy line and file
// terminators, and rejects UTF-16, UTF-32 and binary files.
func normalizeSource(text string) (string, error) {
	prefix := text[:min(len(text), 512)]
	switch zeros := strings.Count(prefix, "\x00"); {
	case strings.HasPrefix(prefix, "\xff\xfe"), strings.HasPrefix(prefix, "\xfe\xff"),
		zeros > 2 && zeros > len(prefix)/3 && !strings.Contains(prefix, "\x00\x00"):
		return "", errUTF16
	case zeros > 0 && hasControlBytes(prefix), zeros > len(prefix)/2:
		return "", errBinary
	}
	text = strings.TrimPrefix(text, "\ufeff")
	text = strings.TrimSuffix(text, "\x1a") // DOS's end-of-file mark
	if strings.IndexByte(text, '\n') < 0 {
		text = strings.ReplaceAll(text, "\r", "\n") // classic Mac OS
	}
	return text, nil
}

func hasControlBytes(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return 0 < r && r < '\t' || '\r' < r && r < ' ' })
}
