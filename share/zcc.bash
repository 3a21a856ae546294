# Bash completion for zcc. Generated from the option table by "make generate".

_zcc() {
	local word=$2 option= words=
	# Bash makes a word of the "=" in -name=value.
	if [[ $3 == = ]]; then
		option=${COMP_WORDS[COMP_CWORD - 2]}
	elif [[ $word == = || ${COMP_WORDS[COMP_CWORD]} == = ]]; then
		option=${COMP_WORDS[COMP_CWORD - 1]} word=
	fi
	case $option= in
	-save-temps=) words='cwd obj' ;;
	--dump-format=) words='text json dot' ;;
	-fdiagnostics-color=) words='auto always never' ;;
	-fdiagnostics-format=) words='text json' ;;
	-fvisibility=) words='default hidden protected internal' ;;
	-ftls-model=) words='global-dynamic local-dynamic initial-exec local-exec' ;;
	-fcf-protection=) words='full branch return none' ;;
	-mcmodel=) words='small kernel' ;;
	-fprofile-update=) words='single atomic prefer-atomic' ;;
	=) [[ $word != -* ]] || words='
		-o -c -S -E -fsyntax-only -run -x -j -fintegrated-as -fno-integrated-as -v -### -save-temps -save-temps= -pipe -B
		-T -M --dump-tokens --dump-ir --dump-ir= --dump-format --dump-filter --dump-system -fverbose-asm -fno-verbose-asm -ftime-report -fno-time-report
		-std= -ansi -trigraphs -funsigned-char -fno-unsigned-char -fsigned-char -fno-signed-char -fshort-enums -fno-short-enums -fpack-struct -fno-pack-struct -fpack-struct= -fsingle-precision-constant -fno-single-precision-constant -flax-vector-conversions -fno-lax-vector-conversions -fkeep-inline-functions -fno-keep-inline-functions -fzero-initialized-in-bss -fno-zero-initialized-in-bss -fshort-wchar -fno-short-wchar -fgnu89-inline -fno-gnu89-inline -fms-extensions -fno-ms-extensions -fasm -fno-asm -fbuiltin -fno-builtin -fno-builtin- -ffreestanding -fno-freestanding -fhosted -fno-hosted -fexceptions -fno-exceptions -fwrapv -fno-wrapv -ftrapv -fno-trapv -fstrict-overflow -fno-strict-overflow -fstrict-aliasing -fno-strict-aliasing -fcommon -fno-common
		-D -U -undef -I -iquote -isystem -idirafter -nostdinc --embed-dir= --sysroot -isysroot -include -imacros -P -C -CC -dM -dD -dN -dI -H -fpreprocessed -fno-preprocessed -fmacro-prefix-map= -ffile-prefix-map= -Wp, -Xpreprocessor
		--dependencies -MM -MD -MMD -MF -MT -MQ -MP -MG
		-W -w -pedantic -pedantic-errors -fmax-errors= -fdiagnostics-color= -fdiagnostics-format= -fdiagnostics-show-caret -fno-diagnostics-show-caret
		-O -finline -fno-inline -foptimize-sibling-calls -fno-optimize-sibling-calls -ftree-loop-distribute-patterns -fno-tree-loop-distribute-patterns -ftree-vectorize -fno-tree-vectorize -ftree-loop-vectorize -fno-tree-loop-vectorize -ftree-slp-vectorize -fno-tree-slp-vectorize -fcpu-dispatch -fno-cpu-dispatch -funroll-loops -fno-unroll-loops -fopt-info -fdelete-null-pointer-checks -fno-delete-null-pointer-checks -fmath-errno -fno-math-errno -ffast-math -fno-fast-math -fassociative-math -fno-associative-math -ffinite-math-only -fno-finite-math-only -frounding-math -fno-rounding-math -ftrapping-math -fno-trapping-math -falign-functions= --disable-pass --optimize-limit --optimize-only --verify
		-fPIC -fno-PIC -fPIE -fno-PIE -fplt -fno-plt -fvisibility= -fsemantic-interposition -fno-semantic-interposition -ftls-model= -ffunction-sections -fno-function-sections -fdata-sections -fno-data-sections -fmerge-constants -fno-merge-constants -fident -fno-ident -fomit-frame-pointer -fno-omit-frame-pointer -fasynchronous-unwind-tables -fno-asynchronous-unwind-tables -fjump-tables -fno-jump-tables -fstack-protector -fno-stack-protector -fstack-protector-strong -fstack-protector-all -fstack-clash-protection -fno-stack-clash-protection -fcf-protection= -march= -m -mgeneral-regs-only -mred-zone -mno-red-zone -mvzeroupper -mno-vzeroupper -mcmodel=
		-g -fdebug-prefix-map=
		-fsanitize= -fno-sanitize= -fsanitize-recover= -fno-sanitize-recover= -fsanitize-undefined-trap-on-error -fno-sanitize-undefined-trap-on-error -fsanitize-address-use-after-scope -fno-sanitize-address-use-after-scope -fsanitize-coverage= -static-libasan
		--coverage -fprofile-arcs -fno-profile-arcs -ftest-coverage -fno-test-coverage -fprofile-update= -fprofile-generate -fno-profile-generate -fprofile-generate= -fprofile-use -fno-profile-use -fprofile-use= -fprofile-dir= -pg -finstrument-functions -fno-instrument-functions -fstack-usage -fno-stack-usage
		-l -L -Wl, -Xlinker -Wa, -Xassembler -T -pthread -shared -static -static-pie -pie -no-pie -r -rdynamic -s -nostdlib -nostartfiles -nodefaultlibs -nolibc -static-libgcc -shared-libgcc -fuse-ld= -e -u -z
		--help --version -dumpversion -dumpfullversion -dumpmachine -print-' ;;
	esac
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
	[[ ${COMPREPLY[0]} != *= ]] || compopt -o nospace
}

complete -o default -F _zcc zcc
