ENTRY(_start)

PHDRS {
	code PT_LOAD FLAGS(5);
	stack PT_GNU_STACK FLAGS(6);
}

SECTIONS {
	. = 0x200000;
	.text : { *(.text .text.*) *(.rodata .rodata.*) } :code
	/DISCARD/ : { *(.eh_frame .note.*) }
}
