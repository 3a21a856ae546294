package link

// This file recognizes and rewrites the instruction sequences that the linker
// relaxes (x86-64 psABI, appendix B, and "Thread-Local Storage").

import (
	"debug/elf"
	"strings"
)

const (
	opcodeAdd      = 0x03
	opcodeMov      = 0x8b
	opcodeLea      = 0x8d
	opcodeIndirect = 0xff // call or jmp, by the ModRM byte
	modRMCallRIP   = 0x15
	modRMJumpRIP   = 0x25
	rexW           = 0x48
	rexR           = 0x04
	rexB           = 0x01

	// pcAddend is the addend of a PC-relative field that ends its instruction.
	pcAddend = -4

	loadThreadPointer = "\x64\x48\x8b\x04\x25\x00\x00\x00\x00" // mov %fs:0, %rax
)

func isRIPRelative(modRM byte) bool { return modRM&0xc7 == 0x05 }

// hasBytesAt reports whether the section has the given bytes at a displacement from the relocated field.
func (site *relocationSite) hasBytesAt(displacement int, expected string) bool {
	start := int(site.Off) + displacement
	return start >= 0 && start <= len(site.contents) && strings.HasPrefix(castToString(site.contents[start:]), expected)
}

// isFollowedByCall reports whether the next relocation is the 32-bit operand of a call of
// __tls_get_addr, at the given displacement.
func (site *relocationSite) isFollowedByCall(displacement uint64) bool {
	s := site.section
	if site.index+1 == len(s.relocations) || s.flags&elf.SHF_EXECINSTR == 0 || s.name == ".eh_frame" {
		return false
	}
	next := &s.relocations[site.index+1]
	return next.Off == site.Off+displacement && next.Off+4 <= uint64(len(site.contents)) &&
		s.file.getSymbolName(s.file.getSymbolIndex(next)) == "__tls_get_addr"
}

func (site *relocationSite) isRelaxableGOTAccess() bool {
	if site.Off < 2 || site.Addend != pcAddend {
		return false
	}
	opcode, modRM := site.contents[site.Off-2], site.contents[site.Off-1]
	return opcode == opcodeMov && isRIPRelative(modRM) ||
		opcode == opcodeIndirect && (modRM == modRMCallRIP || modRM == modRMJumpRIP) && getRelocationType(site.Rela64) == elf.R_X86_64_GOTPCRELX
}

// relaxGOTAccess makes the instruction whose operand is at image[field] direct. The operand does not move.
func relaxGOTAccess(image []byte, field uint64) {
	switch instruction := image[field-2:]; {
	case instruction[0] == opcodeMov:
		instruction[0] = opcodeLea
	case instruction[1] == modRMCallRIP:
		copy(instruction, "\x67\xe8") // addr32 call
	default:
		copy(instruction, "\x90\xe9") // nop; jmp
	}
}

// isGeneralDynamicSequence matches
//
//	data16 lea x@tlsgd(%rip), %rdi
//	data16 data16 rex.W call __tls_get_addr@PLT    or    data16 rex.W call *__tls_get_addr@GOTPCREL(%rip)
func (site *relocationSite) isGeneralDynamicSequence() bool {
	return site.Addend == pcAddend && site.hasBytesAt(-4, "\x66\x48\x8d\x3d") &&
		(site.hasBytesAt(4, "\x66\x66\x48\xe8") || site.hasBytesAt(4, "\x66\x48\xff\x15")) && site.isFollowedByCall(8)
}

// The relaxed general dynamic sequences, which are followed by a 32-bit operand.
const (
	generalDynamicAsInitialExec = loadThreadPointer + "\x48\x03\x05" // add x@gottpoff(%rip), %rax
	generalDynamicAsLocalExec   = loadThreadPointer + "\x48\x8d\x80" // lea x@tpoff(%rax), %rax
)

// relaxGeneralDynamic replaces the sequence around image[field], and returns the position of the new operand.
func relaxGeneralDynamic(image []byte, field uint64, replacement string) uint64 {
	return field - 4 + uint64(copy(image[field-4:], replacement))
}

// isLocalDynamicSequence matches
//
//	lea x@tlsld(%rip), %rdi
//	call __tls_get_addr@PLT    or    call *__tls_get_addr@GOTPCREL(%rip)
func (site *relocationSite) isLocalDynamicSequence() bool {
	return site.hasBytesAt(-3, "\x48\x8d\x3d") &&
		(site.hasBytesAt(4, "\xe8") && site.isFollowedByCall(5) || site.hasBytesAt(4, "\xff\x15") && site.isFollowedByCall(6))
}

// relaxLocalDynamic replaces the sequence with a load of the thread pointer, padded with prefixes.
func relaxLocalDynamic(image []byte, field uint64) {
	if image[field+4] == opcodeIndirect {
		copy(image[field-3:], "\x66\x66\x66\x66"+loadThreadPointer)
	} else {
		copy(image[field-3:], "\x66\x66\x66"+loadThreadPointer)
	}
}

// isRelaxableInitialExec matches a 64-bit mov or add from x@gottpoff(%rip).
func (site *relocationSite) isRelaxableInitialExec() bool {
	if site.Off < 3 || site.Addend != pcAddend {
		return false
	}
	instruction := site.contents[site.Off-3:]
	return instruction[0]&^rexR == rexW && (instruction[1] == opcodeMov || instruction[1] == opcodeAdd) && isRIPRelative(instruction[2])
}

// relaxInitialExec gives the instruction an immediate operand. Its register moves from ModRM.reg to ModRM.rm.
func relaxInitialExec(image []byte, field uint64) {
	const opcodeMovImmediate, opcodeAddImmediate, modRMRegister = 0xc7, 0x81, 0xc0
	instruction := image[field-3:]
	if instruction[0]&rexR != 0 {
		instruction[0] = rexW | rexB
	}
	if instruction[1] == opcodeMov {
		instruction[1] = opcodeMovImmediate
	} else {
		instruction[1] = opcodeAddImmediate
	}
	instruction[2] = modRMRegister | instruction[2]>>3&7
}
