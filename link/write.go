package link

// This file writes the output image.

import (
	"cmp"
	"debug/elf"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	hugePageSize = 2 << 20
	// minHugeImageSize is the size from which clearing a huge page costs less than faulting in small ones.
	minHugeImageSize = 256 << 10
	// bytesPerWorker is the amount of output that amortizes the cost of starting a thread.
	bytesPerWorker = 1 << 20
)

func (o *outputSection) getImageRange(image []byte) []byte {
	if o.size == 0 {
		return nil
	}
	return image[o.fileOffset:][:o.size]
}

// allocateImage returns size zero bytes.
func (l *linker) allocateImage(size uint64) []byte {
	if size < minHugeImageSize {
		return make([]byte, size)
	}
	mapping, err := unix.Mmap(-1, 0, int(alignUp(size, hugePageSize)+hugePageSize), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		abortf("cannot allocate %d bytes for the output: %v", size, err)
	}
	l.mappings = append(l.mappings, mapping)
	unix.Madvise(mapping, unix.MADV_HUGEPAGE)
	return mapping[-uintptr(unsafe.Pointer(&mapping[0]))%hugePageSize:][:size]
}

func (l *linker) writeImage() []byte {
	if !l.stripSymbols {
		l.buildSymbolTable()
	}
	sectionNames, nameOffsets := make(stringTableBuilder, 1, 512), make([]uint32, len(l.outputSections))
	for i, o := range l.outputSections {
		nameOffsets[i] = sectionNames.addString(o.name)
	}
	l.syntheticSections.shstrtab.setContents(sectionNames)
	offset := l.layout.loadedSize
	for _, o := range l.getSections(rankUnallocated, rankSymbolTable) {
		if o.fileOffset = alignUp(offset, o.alignment); o.sectionType != elf.SHT_NOBITS {
			offset = o.fileOffset + o.size
		}
	}
	tableOffset := alignUp(offset, wordSize)
	if tableOffset > maxImageSize {
		abortUnsupported("an output of more than %d GB", maxImageSize>>30)
	}
	image := l.allocateImage(tableOffset + uint64(len(l.outputSections)+1)*sectionHeaderSize)

	l.writeHeaders(image, tableOffset, nameOffsets)
	// Task 0 is the synthetic sections, and each other one is an object.
	workerCount := min(len(image)/bytesPerWorker+1, cmp.Or(l.MaxThreads, runtime.GOMAXPROCS(0)))
	runTasks(len(l.objects)+1, workerCount, func(task int) {
		if task == 0 {
			l.writeSyntheticSections(image)
		} else {
			l.writeObject(image, l.objects[task-1])
		}
	})
	l.writeBuildID(image)
	return image
}

// runTasks calls runTask for 0 to taskCount-1, on workerCount goroutines.
// It then re-raises the first task's abortPanic, if any.
func runTasks(taskCount, workerCount int, runTask func(task int)) {
	var (
		next    atomic.Int64
		workers sync.WaitGroup
		errs    = make([]error, taskCount)
	)
	runTaskWithRecovery := func(task int) {
		defer recoverAbort(&errs[task])
		runTask(task)
	}
	runWorker := func() {
		for n := int(next.Add(1)); n <= taskCount; n = int(next.Add(1)) {
			runTaskWithRecovery(n - 1)
		}
	}
	for range workerCount - 1 {
		workers.Go(runWorker)
	}
	runWorker()
	workers.Wait()
	for _, err := range errs {
		if err != nil {
			panic(abortPanic{err})
		}
	}
}

func (l *linker) writeHeaders(image []byte, tableOffset uint64, nameOffsets []uint32) {
	header := getFileHeader(image)
	*header = elf.Header64{
		Type: uint16(elf.ET_DYN), Machine: uint16(elf.EM_X86_64), Version: uint32(elf.EV_CURRENT), Ehsize: fileHeaderSize,
		Phoff: fileHeaderSize, Phentsize: programHeaderSize, Phnum: uint16(len(l.layout.segments)),
		Shoff: tableOffset, Shentsize: sectionHeaderSize, Shnum: uint16(len(l.outputSections) + 1), Shstrndx: l.syntheticSections.shstrtab.index,
	}
	copy(header.Ident[:], elf.ELFMAG)
	header.Ident[elf.EI_CLASS], header.Ident[elf.EI_DATA], header.Ident[elf.EI_VERSION] = byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)
	if l.usesGNUExtensions() {
		header.Ident[elf.EI_OSABI] = byte(elf.ELFOSABI_LINUX)
	}
	if !l.isPositionIndependent() {
		header.Type = uint16(elf.ET_EXEC)
	}
	if l.entry != "" {
		sym := l.symbols.findSymbol(l.entry)
		if sym.kind != definedSymbol {
			abortUnsupported("the entry point '%s', which no object defines", l.entry)
		}
		header.Entry = l.getAddress(sym, 0)
	}
	copy(image[fileHeaderSize:], castToBytes(l.layout.segments))
	table := castSlice[elf.Section64](image[tableOffset:])
	for i, o := range l.outputSections {
		table[o.index] = elf.Section64{
			Name: nameOffsets[i], Type: uint32(o.sectionType), Flags: uint64(o.flags), Addr: o.address, Off: o.fileOffset,
			Size: o.size, Info: o.info, Addralign: o.alignment, Entsize: o.entrySize,
		}
		if o.link != nil {
			table[o.index].Link = uint32(o.link.index)
		}
	}
}

func (l *linker) writeSyntheticSections(image []byte) {
	for _, o := range l.outputSections {
		if o.contents != nil {
			copy(o.getImageRange(image), o.contents)
		}
		for _, m := range o.mergedGroups {
			copy(image[o.fileOffset+m.offset:], m.contents)
		}
		if o.flags&elf.SHF_EXECINSTR != 0 {
			o.fillPaddingWithNOPs(image)
		}
	}
	l.writeFrames(image)
	l.writeGOT(image)
	l.writePLT(image)
	l.writeDynamicRelocations(image)
	l.writeDynamicTables(image)
}

// fillPaddingWithNOPs pads the members of a code section with NOPs: control flows from one member of .init into the next.
func (o *outputSection) fillPaddingWithNOPs(image []byte) {
	const nop = 0x90
	contents, end := o.getImageRange(image), uint64(0)
	for _, s := range o.members {
		if s.pieces == nil {
			for ; end < s.offset; end++ {
				contents[end] = nop
			}
			end += s.getHeader().Size
		}
	}
}

// writeObject copies and relocates the sections of f, except those that are merged with others.
func (l *linker) writeObject(image []byte, f *objectFile) {
	for i := range f.sections {
		s := &f.sections[i]
		if !s.isLive || s.pieces != nil || s.output == l.syntheticSections.frames {
			continue
		}
		contents := s.getContents()
		if len(contents) > 0 {
			target := image[s.output.fileOffset+s.offset:]
			contents = target[:copy(target, contents)]
		}
		if s.isAllocated() {
			l.applyRelocations(image, s, 0, len(s.relocations), s.offset)
		} else {
			l.applyUnallocatedRelocations(contents, s)
		}
	}
}
