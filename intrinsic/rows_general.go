package intrinsic

// generalRows work on general registers, on every processor.
var generalRows = []row{
	{"__rold", "uint(uint,int)", IROp, "rotl"},
	{"_rotl", "uint(uint,int)", IROp, "rotl"},
	{"__rord", "uint(uint,int)", IROp, "rotr"},
	{"_rotr", "uint(uint,int)", IROp, "rotr"},
	{"__rolq", "ullong(ullong,int)", IROp, "rotl"},
	{"_lrotl", "ullong(ullong,int)", IROp, "rotl"},
	{"__rorq", "ullong(ullong,int)", IROp, "rotr"},
	{"_lrotr", "ullong(ullong,int)", IROp, "rotr"},
	{"__rolw", "ushort(ushort,int)", Formula, "__rold(mul(a,0x10001),b)"},
	{"_rotwl", "ushort(ushort,int)", Formula, "__rold(mul(a,0x10001),b)"},
	{"__rorw", "ushort(ushort,int)", Formula, "__rord(mul(a,0x10001),b)"},
	{"_rotwr", "ushort(ushort,int)", Formula, "__rord(mul(a,0x10001),b)"},
	{"__rolb", "uchar(uchar,int)", Formula, "__rold(mul(a,0x1010101),b)"},
	{"__rorb", "uchar(uchar,int)", Formula, "__rord(mul(a,0x1010101),b)"},
	{"__bswapd", "int(int)", IROp, "bswap"},
	{"_bswap", "int(int)", IROp, "bswap"},
	{"__bswapq", "llong(llong)", IROp, "bswap"},
	{"_bswap64", "llong(llong)", IROp, "bswap"},
	{"__bsfd", "int(int)", IROp, "ctz"},
	{"_bit_scan_forward", "int(int)", IROp, "ctz"},
	{"__bsrd", "int(int)", Unary, "bsr"},
	{"_bit_scan_reverse", "int(int)", Unary, "bsr"},
	{"__bsfq", "int(llong)", Formula, "ctz64"},
	{"__bsrq", "int(llong)", Formula, "bsr64"},
	{"__popcntd", "int(uint)", IROp, "popcount"},
	{"_popcnt32", "int(uint)", IROp, "popcount"},
	{"__popcntq", "llong(ullong)", IROp, "popcount"},
	{"_popcnt64", "llong(ullong)", IROp, "popcount"},
	{"_addcarry_u32", "uchar(uchar,uint,uint,*uint)", CarryChain, "add"},
	{"_addcarryx_u32", "uchar(uchar,uint,uint,*uint)", CarryChain, "add"},
	{"_addcarry_u64", "uchar(uchar,ullong,ullong,*ullong)", CarryChain, "add"},
	{"_addcarryx_u64", "uchar(uchar,ullong,ullong,*ullong)", CarryChain, "add"},
	{"_subborrow_u32", "uchar(uchar,uint,uint,*uint)", CarryChain, "sub"},
	{"_subborrow_u64", "uchar(uchar,ullong,ullong,*ullong)", CarryChain, "sub"},
	{"__rdtsc", "ullong()", ReadCounter, "rdtsc"},
	{"_rdtsc", "ullong()", ReadCounter, "rdtsc"},
	{"__rdtscp", "ullong(*uint)", ReadCounter, "rdtscp"},
	{"_rdtscp", "ullong(*uint)", ReadCounter, "rdtscp"},
	{"__pause", noOperands, NoOperands, "pause"},
}

// hintRows need no extension, as every x86-64 processor has them.
var hintRows = []row{
	{"pause", noOperands, NoOperands, "pause"},
	{"prefetch", "void(&void,int)", Prefetch, ""},
}

var xsaveRows = []row{
	{"_xgetbv", "llong(uint)", ReadCounter, "xgetbv"},
}

var crcRows = []row{
	{"crc32_u8", "uint(uint,uchar)", Binary, "crc32"},
	{"crc32_u16", "uint(uint,ushort)", Binary, "crc32"},
	{"crc32_u32", u2, Binary, "crc32"},
	{"crc32_u64", q2, Binary, "crc32"},
}

var crcAliases = []row{
	{"__crc32b", "uint(uint,uchar)", Formula, "_mm_crc32_u8"},
	{"__crc32w", "uint(uint,ushort)", Formula, "_mm_crc32_u16"},
	{"__crc32d", u2, Formula, "_mm_crc32_u32"},
	{"__crc32q", q2, Formula, "_mm_crc32_u64"},
}

var popcntRows = []row{
	{"popcnt_u32", "int(uint)", IROp, "popcount"},
	{"popcnt_u64", "llong(ullong)", IROp, "popcount"},
}

var lzcntRows = []row{
	{"_lzcnt_u32", u1, Unary, "lzcnt"},
	{"__lzcnt32", u1, Unary, "lzcnt"},
	{"_lzcnt_u64", q1, Unary, "lzcnt"},
	{"__lzcnt64", q1, Unary, "lzcnt"},
	{"__lzcnt16", "ushort(ushort)", Formula, "_lzcnt_u32(or(shl(a,16),0x8000))"},
}

var bmiRows = []row{
	{"_andn_u32", u2, Binary, "andn"},
	{"__andn_u32", u2, Binary, "andn"},
	{"_blsi_u32", u1, Unary, "blsi"},
	{"_blsmsk_u32", u1, Unary, "blsmsk"},
	{"_blsr_u32", u1, Unary, "blsr"},
	{"_tzcnt_u32", u1, Unary, "tzcnt"},
	{"__blsi_u32", u1, Formula, "_blsi_u32"},
	{"__blsmsk_u32", u1, Formula, "_blsmsk_u32"},
	{"__blsr_u32", u1, Formula, "_blsr_u32"},
	{"__tzcnt_u32", u1, Formula, "_tzcnt_u32"},
	{"__bextr_u32", u2, Binary, "bextr"},
	{"_bextr_u32", "uint(uint,uint,uint)", Formula, "__bextr_u32(a,or(and(b,255),shl(c,8)))"},

	{"_andn_u64", q2, Binary, "andn"},
	{"__andn_u64", q2, Binary, "andn"},
	{"_blsi_u64", q1, Unary, "blsi"},
	{"_blsmsk_u64", q1, Unary, "blsmsk"},
	{"_blsr_u64", q1, Unary, "blsr"},
	{"_tzcnt_u64", q1, Unary, "tzcnt"},
	{"__blsi_u64", q1, Formula, "_blsi_u64"},
	{"__blsmsk_u64", q1, Formula, "_blsmsk_u64"},
	{"__blsr_u64", q1, Formula, "_blsr_u64"},
	{"__tzcnt_u64", q1, Formula, "_tzcnt_u64"},
	{"__bextr_u64", q2, Binary, "bextr"},
	{"_bextr_u64", "ullong(ullong,uint,uint)", Formula, "__bextr_u64(a,or(and(b,255),shl(c,8)))"},

	{"_tzcnt_u16", "ushort(ushort)", Formula, "_tzcnt_u32(or(a,0x10000))"},
	{"__tzcnt_u16", "ushort(ushort)", Formula, "_tzcnt_u32(or(a,0x10000))"},
}

var bmi2Rows = []row{
	{"_bzhi_u32", u2, Binary, "bzhi"},
	{"_pdep_u32", u2, Binary, "pdep"},
	{"_pext_u32", u2, Binary, "pext"},
	{"_bzhi_u64", q2, Binary, "bzhi"},
	{"_pdep_u64", q2, Binary, "pdep"},
	{"_pext_u64", q2, Binary, "pext"},
	{"_mulx_u64", "ullong(ullong,ullong,*ullong)", Formula, "store64(c,mulhigh64(a,b));mul64(a,b)"},
}

var cpuBuiltins = []row{
	{"init", noOperands, CPUInit, ""},
	{"supports", "int(feature)", CPUTest, ""},
	{"is", "int(model)", CPUTest, ""},
}

// generalBuiltins are those of gcc's own builtins that programs call without a header.
var generalBuiltins = []row{
	{"pause", noOperands, Formula, "__pause"},
	{"rdtsc", "ullong()", Formula, "__rdtsc"},
	{"rdtscp", "ullong(*uint)", Formula, "__rdtscp"},
	{"bsrsi", "int(int)", Unary, "bsr"},
	{"bsrdi", "llong(llong)", Unary, "bsr"},
	{"lfence", noOperands, NoOperands, "lfence"},
	{"mfence", noOperands, NoOperands, "mfence"},
	{"sfence", noOperands, NoOperands, "sfence"},
	{"clflush", "void(&void)", MemoryWrite, "clflush"},
	{"addcarryx_u32", "uchar(uchar,uint,uint,*uint)", CarryChain, "add"},
	{"addcarryx_u64", "uchar(uchar,ullong,ullong,*ullong)", CarryChain, "add"},
	{"sbb_u32", "uchar(uchar,uint,uint,*uint)", CarryChain, "sub"},
	{"sbb_u64", "uchar(uchar,ullong,ullong,*ullong)", CarryChain, "sub"},
}

var sseBuiltins = []row{
	{"stmxcsr", "uint()", Formula, "_mm_getcsr"},
	{"ldmxcsr", "void(uint)", Formula, "_mm_setcsr"},
}

var xsaveBuiltins = []row{
	{"xgetbv", "ullong(uint)", Formula, "_xgetbv"},
}

var crcBuiltins = []row{
	{"crc32qi", "uint(uint,uchar)", Formula, "_mm_crc32_u8"},
	{"crc32hi", "uint(uint,ushort)", Formula, "_mm_crc32_u16"},
	{"crc32si", u2, Formula, "_mm_crc32_u32"},
	{"crc32di", q2, Formula, "_mm_crc32_u64"},
}

var lzcntBuiltins = []row{
	{"lzcnt_u32", u1, Unary, "lzcnt"},
	{"lzcnt_u64", q1, Unary, "lzcnt"},
}

var bmiBuiltins = []row{
	{"tzcnt_u32", u1, Unary, "tzcnt"},
	{"tzcnt_u64", q1, Unary, "tzcnt"},
	{"bextr_u32", u2, Binary, "bextr"},
	{"bextr_u64", q2, Binary, "bextr"},
}

var bmi2Builtins = []row{
	{"bzhi_si", u2, Binary, "bzhi"},
	{"pdep_si", u2, Binary, "pdep"},
	{"pext_si", u2, Binary, "pext"},
	{"bzhi_di", q2, Binary, "bzhi"},
	{"pdep_di", q2, Binary, "pdep"},
	{"pext_di", q2, Binary, "pext"},
}
