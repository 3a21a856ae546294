package intrinsic

// internalScalarRows are callees of formulas.
var internalScalarRows = []row{
	{"and", u2, IROp, "and"},
	{"or", u2, IROp, "or"},
	{"mul", u2, IROp, "mul"},
	{"shl", u2, IROp, "shl"},
	{"shr", u2, IROp, "shr"},
	{"mul64", q2, IROp, "mul"},
	{"mulhigh64", q2, IROp, "umulhigh"},
	{"ctz64", q1, IROp, "ctz"},
	{"bsr64", q1, Unary, "bsr"},
	{"load16", "ushort(&void)", Load, ""},
	{"load32", "uint(&void)", Load, ""},
	{"load64", "ullong(&void)", Load, ""},
	{"load_float", "float(&void)", Load, ""},
	{"load_double", "double(&void)", Load, ""},
	{"store16", "void(*void,ushort)", Store, ""},
	{"store32", "void(*void,uint)", Store, ""},
	{"store64", "void(*void,ullong)", Store, ""},
	{"store_float", "void(*void,float)", Store, ""},
	{"store_double", "void(*void,double)", Store, ""},
	{"scratch", "*void()", StackTemporary, ""},
	{"load_csr", "void(*void)", MemoryWrite, "ldmxcsr"},
	{"store_csr", "void(*void)", MemoryWrite, "stmxcsr"},
	{"read_csr", "uint(*void)", Formula, "store_csr(a);load32(a)"},
	{"write_csr", "void(*void,uint)", Formula, "store32(a,b);load_csr(a)"},
}

var internalFloatRows = []row{
	{"compare_ps", "ps(ps,ps,#5)", Binary, "cmpps"},
	{"compare_pd", "pd(pd,pd,#5)", Binary, "cmppd"},
}

// internal256Rows take their operands in the order of the instruction.
var internal256Rows = []row{
	{"permute_dwords", si2, Binary, "vpermd"},
	{"permute_floats", si2, Binary, "vpermps"},
}

var internal128Rows = []row{
	{"compare_ss", "ps(ps,ps,#5)", Binary, "cmpss"},
	{"compare_sd", "pd(pd,pd,#5)", Binary, "cmpsd"},
	{"merge_sqrt", ps2, Binary, "sqrtss"},
	{"merge_rcp", ps2, Binary, "rcpss"},
	{"merge_rsqrt", ps2, Binary, "rsqrtss"},
	{"reverse_ps", ps1, Formula, "shuffle_ps(a,a,0x1b)"},
	{"reverse_pd", pd1, Formula, "shuffle_pd(a,a,1)"},
}
