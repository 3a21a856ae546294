package amd64

import (
	"fmt"

	"zcc/codegen/ir"
)

// reportRoutines are the entry points that check stubs call, by the number of operands. Each pops its arguments,
// and preserves every register but the flags.
var reportRoutines = [maxCheckOperands + 1]ir.Global{
	{Name: "__zcc_ubsan_report0", Index: -1, Kind: ir.Function, Linkage: ir.Internal},
	{Name: "__zcc_ubsan_report1", Index: -1, Kind: ir.Function, Linkage: ir.Internal},
	{Name: "__zcc_ubsan_report2", Index: -1, Kind: ir.Function, Linkage: ir.Internal},
}

// FormatReportRoutines returns the assembly text of the routines that report the failed checks of a unit.
func FormatReportRoutines(tables *ir.CheckTables) string {
	text := "\t.pushsection .text\n"
	for count := range reportRoutines {
		text += fmt.Sprintf(reportEntryFormat, reportRoutines[count].Name, 8*(1+count))
	}
	return text + fmt.Sprintf(reportBodyFormat, tables.Sites.Name, tables.Templates.Name, ir.CheckIsFatal) + "\t.popsection\n"
}

// reportEntryFormat takes the entry's name and the size of its arguments. The canonical frame address is above the
// arguments, so that the caller's unwind rules hold without describing the stub's pushes.
const reportEntryFormat = `	.type %[1]s, @function
%[1]s:
	.cfi_startproc
	.cfi_def_cfa_offset %[2]d+8
	.cfi_offset %%rip, -%[2]d-8
	push %%rbp
	.cfi_def_cfa_offset %[2]d+16
	.cfi_offset %%rbp, -%[2]d-16
	mov %%rsp, %%rbp
	.cfi_def_cfa_register %%rbp
	call __zcc_ubsan_report
	pop %%rbp
	.cfi_def_cfa %%rsp, %[2]d+8
	.cfi_restore %%rbp
	ret $%[2]d
	.cfi_endproc
	.size %[1]s, .-%[1]s
`

// reportBodyFormat takes the names of the two tables, and ir.CheckIsFatal. The site's offset is at 32(%rbp), and
// the operands follow it. The descriptor is built at the stack pointer, and 64 bytes above it is the save area of
// the x87, SSE and AVX registers. That is written by xsave if the system has enabled it, and otherwise by fxsave.
const reportBodyFormat = `	.type __zcc_ubsan_report, @function
__zcc_ubsan_report:
	.cfi_startproc
	push %%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %%rbp, -16
	mov %%rsp, %%rbp
	.cfi_def_cfa_register %%rbp
	push %%rdi
	push %%rsi
	lea %[1]s(%%rip), %%rdi
	add 32(%%rbp), %%rdi
	mov $-1, %%esi
	xchg %%esi, 4(%%rdi)
	testb $%[3]d, 8(%%rdi)
	jnz 1f
	cmp $-1, %%esi
	je 5f
1:	.irp r, rbx, rax, rcx, rdx, r8, r9, r10, r11
	push %%\r
	.endr
	.cfi_offset %%rbx, -40
	sub $64+512+64+256, %%rsp
	and $-64, %%rsp
	mov $1, %%eax
	cpuid
	mov %%ecx, %%ebx
	bt $27, %%ebx
	jc 2f
	fxsave 64(%%rsp)
	jmp 3f
2:	xor %%edx, %%edx
	.irp offset, 0, 8, 16, 24, 32, 40, 48, 56
	mov %%rdx, 64+512+\offset(%%rsp)
	.endr
	mov $7, %%eax
	xsave 64(%%rsp)
3:	mov 8(%%rdi), %%ecx
	and $~%[3]d, %%ecx
	lea %[2]s(%%rip), %%rax
	add %%rcx, %%rax
	.irp offset, 0, 16, 24, 32
	mov 8+\offset(%%rax), %%rcx
	mov %%rcx, \offset(%%rsp)
	.endr
	mov (%%rdi), %%ecx
	mov %%ecx, 8(%%rsp)
	mov %%esi, 12(%%rsp)
	mov %%rsp, %%rdi
	mov 40(%%rbp), %%rsi
	mov 48(%%rbp), %%rdx
	call *(%%rax)
	bt $27, %%ebx
	jc 2f
	fxrstor 64(%%rsp)
	jmp 4f
2:	xor %%edx, %%edx
	mov $7, %%eax
	xrstor 64(%%rsp)
4:	lea -80(%%rbp), %%rsp
	.irp r, r11, r10, r9, r8, rdx, rcx, rax, rbx
	pop %%\r
	.endr
	.cfi_restore %%rbx
5:	pop %%rsi
	pop %%rdi
	pop %%rbp
	.cfi_def_cfa %%rsp, 8
	ret
	.cfi_endproc
	.size __zcc_ubsan_report, .-__zcc_ubsan_report
`
