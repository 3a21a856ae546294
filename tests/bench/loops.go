package main

import "zcc/cpu"

// loopWorkloads spend their time in vectorizable loops. Each is the library's portable C, without its own
// SIMD code, and a driver that generates its input. Without contraction, all compilers produce the same output.
var loopWorkloads = []*workload{
	{
		name: "x264", sourcePackage: "x264",
		generateScript: `CC=gcc ./configure --disable-asm --disable-thread --disable-opencl --disable-cli --enable-static --bit-depth=8
			sed -i '/HAVE_VECTOREXT/s/1$/0/' config.h`,
		sourceGlobs:   "common/*.c encoder/*.c $INPUTS/x264_encode.c",
		excludedFiles: "opencl.c threadpool.c win32thread.c rdo.c slicetype.c slicetype-cl.c",
		flags:         "-I. -D_GNU_SOURCE -DHIGH_BIT_DEPTH=0 -DBIT_DEPTH=8 -ffp-contract=off", runScript: "$EXE",
	},
	{
		name: "lame", sourcePackage: "lame",
		generateScript: "CC=gcc ./configure --disable-decoder --disable-frontend; sed -i /HAVE_XMMINTRIN_H/d config.h",
		sourceGlobs:    "libmp3lame/*.c $INPUTS/lame_encode.c",
		flags:          "-I. -Iinclude -Ilibmp3lame -DHAVE_CONFIG_H -ffp-contract=off", runScript: "$EXE",
	},
	{
		name: "flac", sourcePackage: "flac",
		generateScript: "CC=gcc ./configure --disable-asm-optimizations --disable-ogg --disable-cpplibs; rm src/libFLAC/ogg_*.c",
		sourceGlobs:    "src/libFLAC/*.c $INPUTS/flac_encode.c",
		flags:          "-I. -Iinclude -Isrc/libFLAC/include -DHAVE_CONFIG_H -DNDEBUG -ffp-contract=off", runScript: "$EXE",
	},
	{
		name: "jpeg", sourcePackage: "libjpeg-turbo", dependencies: []string{"cmake"},
		generateScript: "CC=gcc cmake -B generated -DWITH_SIMD=0; rm *-tj.c",
		sourceGlobs:    "j*.c $INPUTS/jpeg_round_trip.c",
		excludedFiles:  "jccolext.c jcstest.c jdcol565.c jdcolext.c jdmrg565.c jdmrgext.c jpegtran.c jstdhuff.c",
		flags:          "-I. -Igenerated -ffp-contract=off", runScript: "$EXE",
	},
	{
		name: "blas", sourcePackage: "gsl",
		generateScript: "mkdir -p gsl; touch config.h; cp gsl_*.h cblas/gsl_cblas.h sys/gsl_sys.h gsl",
		sourceGlobs:    "cblas/[sd]gemm.c cblas/sgemv.c cblas/dsyrk.c cblas/daxpy.c cblas/srot.c cblas/dscal.c cblas/xerbla.c $INPUTS/blas_routines.c",
		flags:          "-I. -ffp-contract=off", runScript: "$EXE",
	},
}

// benchmarkLoops measures the vectorizers and run-time dispatch.
func (b *bench) benchmarkLoops() error {
	for _, w := range b.loopWorkloads {
		if err := w.prepareSources(); err != nil {
			return err
		}
	}
	compilers := []string{"zcc -O2", "zcc -O2 -fno-cpu-dispatch", "gcc -O2", "clang -O2"}
	if v3, _ := cpu.LookupArch("x86-64-v3"); cpu.DetectHost().Has(v3) {
		compilers = append(compilers, "zcc -O3 -march=x86-64-v3", "clang -O3 -march=x86-64-v3")
	}
	table, err := b.measureRunTimes(b.loopWorkloads, compilers)
	if err == nil {
		table.printMarkdown("Run time of loop-heavy code, in milliseconds", formatMilliseconds, "gcc -O2", "clang -O2")
	}
	return err
}
