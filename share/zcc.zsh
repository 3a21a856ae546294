#compdef zcc
# Generated from the option table by "make generate".

_arguments \
	'*-o+[write the output to FILE; - is standard output]:file:_files' \
	'*-c[compile and assemble, but do not link]' \
	'*-S[compile to assembly]' \
	'*-E[only preprocess]' \
	'*-fsyntax-only[only check the source]' \
	'*-run[build the next file and run it, passing it the remaining arguments]' \
	'*-x+[read the next inputs as c, zc, c-header, cpp-output, assembler, assembler-with-cpp, or none (by suffix)]:LANGUAGE: ' \
	'*-j+[use at most N threads]:N: ' \
	'*-fintegrated-as[write objects directly, without running as (the default under -run)]' \
	'*-fno-integrated-as' \
	'*-v[show each stage and command]' \
	'*-###[show the commands, and run nothing]' \
	'*-save-temps[keep the .i, .s and .o files beside the output]' \
	'*-save-temps=-[keep them in the working directory, or beside the output]:value:(cwd obj)' \
	'*-pipe[use a pipe to the assembler, as zcc always does]' \
	'*-B+[look for as, cc and their files under PREFIX first]:PREFIX: ' \
	'*-T[print the syntax tree, and continue compiling]' \
	'*-M[print the symbol table, and continue compiling; with -E, another -M option or -o FILE.d, or alone under make, as --dependencies]' \
	'*--dump-tokens[print the tokens that the parser reads]' \
	'*--dump-ir[print each function'\''s IR before instruction selection]' \
	'*--dump-ir=-[print the IR after PASS; lower is before any pass, all is after each]:PASS: ' \
	'*--dump-format=[the format of -T and -M; dot also draws the IR'\''s control flow]:value:(text json dot)' \
	'*--dump-filter=[dump only declarations called NAME, in which * and ? are wildcards; may be repeated]:NAME: ' \
	'*--dump-system[also dump what system headers declare]' \
	'*-fverbose-asm[put source lines in the assembly]' \
	'*-fno-verbose-asm' \
	'*-ftime-report[show time and memory by stage and pass]' \
	'*-fno-time-report' \
	'*-std=-[c89, c99, c11, c17 or c23, or its gnu form; the default is gnu17]:STANDARD: ' \
	'*-ansi[the same as -std=c89]' \
	'*-trigraphs[replace trigraphs]' \
	'*-funsigned-char[plain char is unsigned]' \
	'*-fno-unsigned-char' \
	'*-fsigned-char[plain char is signed (the default)]' \
	'*-fno-signed-char' \
	'*-fshort-enums[give each enumeration the smallest integer type that fits its values]' \
	'*-fno-short-enums' \
	'*-fpack-struct[give every structure and union the attribute packed]' \
	'*-fno-pack-struct' \
	'*-fpack-struct=-[align members to at most N bytes]:N: ' \
	'*-fsingle-precision-constant[floating constants without a suffix have type float]' \
	'*-fno-single-precision-constant' \
	'*-flax-vector-conversions[convert implicitly between integer vectors of one size]' \
	'*-fno-lax-vector-conversions' \
	'*-fkeep-inline-functions[emit static inline functions even if no call remains]' \
	'*-fno-keep-inline-functions' \
	'*-fzero-initialized-in-bss[put variables initialized to zero in .bss (the default)]' \
	'*-fno-zero-initialized-in-bss' \
	'*-fshort-wchar[wchar_t has 16 bits]' \
	'*-fno-short-wchar' \
	'*-fgnu89-inline[use GNU C89 semantics for inline]' \
	'*-fno-gnu89-inline' \
	'*-fms-extensions[allow unnamed members of named struct types]' \
	'*-fno-ms-extensions' \
	'*-fasm[asm and typeof are keywords (the default in gnu dialects)]' \
	'*-fno-asm' \
	'*-fbuiltin[assume the standard meaning of library functions (the default)]' \
	'*-fno-builtin' \
	'*-fno-builtin--[assume nothing about the function NAME]:NAME: ' \
	'*-ffreestanding[assume no C library; implies -fno-builtin]' \
	'*-fno-freestanding' \
	'*-fhosted[assume a C library (the default)]' \
	'*-fno-hosted' \
	'*-fexceptions[run cleanups when an exception or a thread cancellation unwinds the stack]' \
	'*-fno-exceptions' \
	'*-fwrapv[signed overflow wraps]' \
	'*-fno-wrapv' \
	'*-ftrapv[signed overflow traps]' \
	'*-fno-trapv' \
	'*-fstrict-overflow[assume that signed arithmetic does not overflow (the default)]' \
	'*-fno-strict-overflow' \
	'*-fstrict-aliasing[assume that objects are accessed by their own types (the default from -O2)]' \
	'*-fno-strict-aliasing' \
	'*-fcommon[let the linker merge tentative definitions]' \
	'*-fno-common' \
	'*-D+[define a macro, by default as 1]:NAME\[=TEXT\]: ' \
	'*-U+[undefine a macro]:NAME: ' \
	'*-undef[predefine only the standard'\''s macros]' \
	'*-I+[search DIR for headers]:directory:_files -/' \
	'*-iquote+[search DIR for #include "..." only]:directory:_files -/' \
	'*-isystem+[search DIR for system headers]:directory:_files -/' \
	'*-idirafter+[search DIR after the system'\''s directories]:directory:_files -/' \
	'*-nostdinc[search only the directories given]' \
	'*--embed-dir=-[search DIR for the resources of #embed]:directory:_files -/' \
	'*--sysroot=[find the system'\''s headers and libraries under DIR]:directory:_files -/' \
	'*-isysroot+[find the system'\''s headers under DIR]:directory:_files -/' \
	'*-include+[include FILE before the source file]:file:_files' \
	'*-imacros+[preprocess FILE first, keeping only its macros]:file:_files' \
	'*-P[with -E, write no line markers]' \
	'*-C[with -E, keep comments]' \
	'*-CC[with -E, keep comments, those in macros too]' \
	'*-dM[with -E, write only the macros'\'' definitions]' \
	'*-dD[with -E, keep the macros'\'' definitions]' \
	'*-dN[like -dD, but only the names]' \
	'*-dI[with -E, keep the #include lines]' \
	'*-H[show the tree of headers]' \
	'*-fpreprocessed[the input has been preprocessed]' \
	'*-fno-preprocessed' \
	'*-fmacro-prefix-map=-[remap path prefixes in __FILE__]:OLD=NEW: ' \
	'*-ffile-prefix-map=-[both -fmacro-prefix-map and -fdebug-prefix-map]:OLD=NEW: ' \
	'*-Wp,-[pass options to the preprocessor; -MD and -MMD then take a file]:OPTION,...: ' \
	'*-Xpreprocessor+[pass one argument to the preprocessor]:OPTION: ' \
	'*--dependencies[write a make rule in place of the preprocessed text]' \
	'*-MM[the same, without system headers]' \
	'*-MD[write a make rule to a .d file, and continue compiling]' \
	'*-MMD[the same, without system headers]' \
	'*-MF+[write the rule to FILE]:file:_files' \
	'*-MT+[name the rule'\''s target]:TARGET: ' \
	'*-MQ+[name the rule'\''s target, quoted for make]:TARGET: ' \
	'*-MP[add an empty rule for each header]' \
	'*-MG[list missing headers as ones to be generated]' \
	'*-W-[turn a warning or group on; also -Wno-NAME, -Werror and -Werror=NAME]:NAME: ' \
	'*-w[suppress all warnings]' \
	'*-pedantic[warn about code that ISO C forbids]' \
	'*-pedantic-errors[reject code that ISO C forbids]' \
	'*-fmax-errors=-[stop after N errors; 0 means the default, 10,000]:N: ' \
	'*-fdiagnostics-color=-[colorize diagnostics and dumps; auto does so on a terminal, unless NO_COLOR is set]:value:(auto always never)' \
	'*-fdiagnostics-format=-[the output format of diagnostics]:value:(text json)' \
	'*-fdiagnostics-show-caret[show the source line and a caret under each diagnostic (the default)]' \
	'*-fno-diagnostics-show-caret' \
	'*-O-[optimise\: 0 (the default), 1, 2, 3, s for size, g for debugging]:LEVEL: ' \
	'*-finline[inline functions when optimising (the default); always_inline applies regardless]' \
	'*-fno-inline' \
	'*-foptimize-sibling-calls[turn calls in tail position into jumps (the default from -O2)]' \
	'*-fno-optimize-sibling-calls' \
	'*-ftree-loop-distribute-patterns[turn loops into calls of memset and memcpy (the default from -O2)]' \
	'*-fno-tree-loop-distribute-patterns' \
	'*-ftree-vectorize[vectorise loops and straight-line code (the default from -O2)]' \
	'*-fno-tree-vectorize' \
	'*-ftree-loop-vectorize[vectorise loops]' \
	'*-fno-tree-loop-vectorize' \
	'*-ftree-slp-vectorize[vectorise straight-line code]' \
	'*-fno-tree-slp-vectorize' \
	'*-fcpu-dispatch[add AVX2 versions of vectorised functions, selected at run time (the default from -O2, without -march= and -ffreestanding)]' \
	'*-fno-cpu-dispatch' \
	'*-funroll-loops[unroll small loops whose trip count is unknown; -fno-unroll-loops also keeps those with a constant trip count]' \
	'*-fno-unroll-loops' \
	'*-fopt-info-[report the loops that were vectorised; KIND is optimized (the default), missed or all]:-vec\[-KIND\]\[=FILE\]: ' \
	'*-fdelete-null-pointer-checks[assume that no object is at address zero (the default)]' \
	'*-fno-delete-null-pointer-checks' \
	'*-fmath-errno[mathematical functions set errno (the default)]' \
	'*-fno-math-errno' \
	'*-ffast-math[implies -fno-math-errno, -fno-trapping-math, -fno-signed-zeros, -fassociative-math and -ffinite-math-only; a program linked with it flushes subnormals to zero]' \
	'*-fno-fast-math' \
	'*-fassociative-math[with -fno-signed-zeros and -fno-trapping-math, let the vectoriser reorder floating-point sums and products]' \
	'*-fno-associative-math' \
	'*-ffinite-math-only[define __FINITE_MATH_ONLY__, so that headers assume no NaNs or infinities]' \
	'*-fno-finite-math-only' \
	'*-frounding-math[assume that the rounding mode may change at run time]' \
	'*-fno-rounding-math' \
	'*-ftrapping-math[floating-point operations may trap (the default)]' \
	'*-fno-trapping-math' \
	'*-falign-functions=-[align each function to N bytes, rounded up to a power of two]:N: ' \
	'*--disable-pass=[disable an optimisation pass; may be repeated]:PASS: ' \
	'*--optimize-limit=[optimise only the first N functions, to bisect a miscompile]:N: ' \
	'*--optimize-only=[optimise only the function NAME]:NAME: ' \
	'*--verify[check the IR after each pass, and the register allocation]' \
	'*-fPIC[generate position-independent code for a shared library]' \
	'*-fno-PIC' \
	'*-fPIE[generate code for a position-independent executable (the default)]' \
	'*-fno-PIE' \
	'*-fplt[call other modules through the PLT (the default)]' \
	'*-fno-plt' \
	'*-fvisibility=-[the default ELF visibility of definitions]:value:(default hidden protected internal)' \
	'*-fsemantic-interposition[allow a shared library'\''s functions to be interposed (the default)]' \
	'*-fno-semantic-interposition' \
	'*-ftls-model=-[the most general TLS access model to use]:value:(global-dynamic local-dynamic initial-exec local-exec)' \
	'*-ffunction-sections[emit each function in its own section]' \
	'*-fno-function-sections' \
	'*-fdata-sections[emit each object in its own section]' \
	'*-fno-data-sections' \
	'*-fmerge-constants[let the linker merge equal string literals (the default)]' \
	'*-fno-merge-constants' \
	'*-fident[record zcc'\''s version in the .comment section (the default)]' \
	'*-fno-ident' \
	'*-fomit-frame-pointer[omit the frame pointer where possible (the default when optimising)]' \
	'*-fno-omit-frame-pointer' \
	'*-fasynchronous-unwind-tables[write unwind tables (the default)]' \
	'*-fno-asynchronous-unwind-tables' \
	'*-fjump-tables[use jump tables for dense switches (the default)]' \
	'*-fno-jump-tables' \
	'*-fstack-protector[add stack canaries to frames that have character arrays]' \
	'*-fno-stack-protector' \
	'*-fstack-protector-strong[add stack canaries to frames that have arrays, or locals whose address is taken]' \
	'*-fstack-protector-all[add a stack canary to every frame]' \
	'*-fstack-clash-protection[emit a stack probe for each page that a frame allocates]' \
	'*-fno-stack-clash-protection' \
	'*-fcf-protection=-[instrument the code for Intel CET control-flow protection]:value:(full branch return none)' \
	'*-march=-[use the instructions of CPU, such as x86-64-v3 or native]:CPU: ' \
	'*-m-[use an extension of the instruction set; also -mno-EXTENSION]:EXTENSION: ' \
	'*-mgeneral-regs-only[use no floating-point or vector register]' \
	'*-mred-zone[use the 128 bytes below the stack pointer (the default)]' \
	'*-mno-red-zone' \
	'*-mvzeroupper[emit vzeroupper before leaving code that uses ymm registers (the default)]' \
	'*-mno-vzeroupper' \
	'*-mcmodel=-[put the program in the lowest or the highest 2 GB]:value:(small kernel)' \
	'*-g-[write DWARF\: 0 none, 1 lines and functions, 2 (the default) variables and types, 3 macros; also -gdwarf-4, -gz, -gsplit-dwarf]:LEVEL: ' \
	'*-fdebug-prefix-map=-[remap path prefixes in DWARF]:OLD=NEW: ' \
	'*-fsanitize=-[add run-time checks, such as address, undefined, thread or leak]:CHECK,...: ' \
	'*-fno-sanitize=-[remove run-time checks; CHECK may be all]:CHECK,...: ' \
	'*-fsanitize-recover=-[continue after a report (the default for undefined)]:CHECK,...: ' \
	'*-fno-sanitize-recover=-[exit after the first report]:CHECK,...: ' \
	'*-fsanitize-undefined-trap-on-error[trap on undefined behaviour instead of calling libubsan]' \
	'*-fno-sanitize-undefined-trap-on-error' \
	'*-fsanitize-address-use-after-scope[report accesses to a local outside its block (the default)]' \
	'*-fno-sanitize-address-use-after-scope' \
	'*-fsanitize-coverage=-[call a fuzzer'\''s hooks\: trace-pc in each basic block, trace-cmp at each comparison]:KIND,...: ' \
	'*-static-libasan[link libasan statically; also -static-liblsan, -static-libtsan and -static-libubsan]' \
	'*--coverage[measure coverage for gcov\: -fprofile-arcs and -ftest-coverage]' \
	'*-fprofile-arcs[count branches and calls, and write a .gcda file at exit]' \
	'*-fno-profile-arcs' \
	'*-ftest-coverage[write the .gcno file that maps counts to lines]' \
	'*-fno-test-coverage' \
	'*-fprofile-update=-[how counters are incremented; atomic is the default with -pthread]:value:(single atomic prefer-atomic)' \
	'*-fprofile-generate[record a profile for -fprofile-use]' \
	'*-fno-profile-generate' \
	'*-fprofile-generate=-[likewise, in DIR]:directory:_files -/' \
	'*-fprofile-use[optimise with the recorded profile]' \
	'*-fno-profile-use' \
	'*-fprofile-use=-[likewise, from a directory or a .gcda file]:PATH: ' \
	'*-fprofile-dir=-[write and read .gcda files in DIR]:directory:_files -/' \
	'*-pg[call mcount in each function, and write gmon.out for gprof]' \
	'*-finstrument-functions[call __cyg_profile_func_enter and __cyg_profile_func_exit in each function]' \
	'*-fno-instrument-functions' \
	'*-fstack-usage[write each function'\''s stack usage to a .su file]' \
	'*-fno-stack-usage' \
	'*-l+[link with the library NAME]:NAME: ' \
	'*-L+[search DIR for libraries]:directory:_files -/' \
	'*-Wl,-[pass options to the linker]:OPTION,...: ' \
	'*-Xlinker+[pass one argument to the linker]:OPTION: ' \
	'*-Wa,-[pass options to the assembler]:OPTION,...: ' \
	'*-Xassembler+[pass one argument to the assembler]:OPTION: ' \
	'*-T-[use the linker script SCRIPT, which may be a separate argument unless it has a source, object or library suffix; also -Ttext=ADDRESS]:SCRIPT: ' \
	'*-pthread[compile and link for POSIX threads]' \
	'*-shared[create a shared library]' \
	'*-static[link with no shared library]' \
	'*-static-pie[create a static position-independent executable]' \
	'*-pie[create a position-independent executable (the default)]' \
	'*-no-pie[create a non-PIE executable, linked at a fixed address]' \
	'*-r[link partially, into a relocatable object]' \
	'*-rdynamic[export the executable'\''s symbols]' \
	'*-s[strip the symbol table]' \
	'*-nostdlib[link without the start files and default libraries]' \
	'*-nostartfiles[link without the start files]' \
	'*-nodefaultlibs[link without the default libraries]' \
	'*-nolibc[link without the C library]' \
	'*-static-libgcc[link libgcc statically]' \
	'*-shared-libgcc[link libgcc dynamically]' \
	'*-fuse-ld=-[link with ld.NAME, or for zcc with the built-in linker (the default under -run)]:NAME: ' \
	'*-e+[use SYMBOL as the entry point]:SYMBOL: ' \
	'*-u+[treat SYMBOL as undefined, to force linking its definition]:SYMBOL: ' \
	'*-z+[pass -z KEYWORD to the linker]:KEYWORD: ' \
	'*--help[show these options]' \
	'*--version[show zcc'\''s version]' \
	'*-dumpversion[show the major version of GCC that zcc is compatible with]' \
	'*-dumpfullversion[show that version in full]' \
	'*-dumpmachine[show the target]' \
	'*-print--[show search-dirs, file-name=FILE, prog-name=PROGRAM, libgcc-file-name, sysroot, multiarch, multi-lib, multi-directory or multi-os-directory]:QUERY: ' \
	'*:file:_files'
