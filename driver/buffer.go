package driver

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// An outputBuffer holds an output until it is complete.
type outputBuffer struct {
	chunks       [][]byte // the first heapSize bytes
	heapSize     int
	overflowFile *os.File // the remaining bytes, or nil
}

const (
	// maxHeapBufferSize prevents a large output from counting against an address space limit.
	maxHeapBufferSize = 4 << 20

	copyBlockSize = 1 << 18
)

func newOutputBuffer(data []byte) *outputBuffer {
	return &outputBuffer{chunks: [][]byte{data}, heapSize: len(data)}
}

func (b *outputBuffer) Write(p []byte) (n int, err error) {
	if b.overflowFile == nil && b.heapSize+len(p) <= maxHeapBufferSize {
		b.chunks, b.heapSize = append(b.chunks, bytes.Clone(p)), b.heapSize+len(p)
		return len(p), nil
	}
	if b.overflowFile == nil {
		if b.overflowFile, err = createMemoryFile(); err != nil {
			return 0, err
		}
	}
	return sparseWriter{b.overflowFile}.Write(p)
}

func (b *outputBuffer) copyTo(w io.Writer) error {
	for _, chunk := range b.chunks {
		if _, err := w.Write(chunk); err != nil {
			return err
		}
	}
	if b.overflowFile == nil {
		return nil
	}
	size, err := b.overflowFile.Seek(0, io.SeekEnd)
	if size == 0 {
		return err
	}
	// Wrapping w prevents io.CopyBuffer from trying copy_file_range and splice, which would fail.
	_, err = io.CopyBuffer(struct{ io.Writer }{w}, io.NewSectionReader(b.overflowFile, 0, size), make([]byte, min(size, copyBlockSize)))
	return err
}

func (b *outputBuffer) closeOverflowFile() {
	if b.overflowFile != nil {
		b.overflowFile.Close()
	}
}

// A sparseWriter writes to a new regular file, and leaves a hole for each block
// of zeros. A large array with few initialized elements consists mostly of those.
type sparseWriter struct{ file *os.File }

func (w sparseWriter) Write(p []byte) (int, error) {
	if len(p) < os.Getpagesize() || p[0] != 0 || !bytes.Equal(p[1:], p[:len(p)-1]) {
		return w.file.Write(p)
	}
	end, err := w.file.Seek(int64(len(p)), io.SeekCurrent)
	return len(p), cmp.Or(err, w.file.Truncate(end))
}

// createMemoryFile returns an anonymous file in memory. Unlike a pipe, it needs no concurrent reader.
func createMemoryFile() (*os.File, error) {
	fd, err := unix.MemfdCreate("zcc", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("cannot create a file in memory: %w", err)
	}
	return os.NewFile(uintptr(fd), "output"), nil
}
