/* Control-flow protection for assembly sources: _CET_ENDBR, and the property note of -fcf-protection. */

#if defined __ASSEMBLER__ && !defined _CET_H_INCLUDED
#define _CET_H_INCLUDED

#if defined __CET__ && (__CET__ & 1)
#define _CET_ENDBR endbr64
#else
#define _CET_ENDBR
#endif

#ifdef __CET__
	.pushsection .note.gnu.property, "a", @note
	.balign 8
	.long 4, 16, 5 /* name size, descriptor size, NT_GNU_PROPERTY_TYPE_0 */
	.asciz "GNU"
	.long 0xc0000002, 4 /* GNU_PROPERTY_X86_FEATURE_1_AND, data size */
	.long __CET__ & 3, 0 /* IBT is bit 0 and SHSTK is bit 1; padding */
	.popsection
#endif

#endif
