package main

// A program is third-party software with its own build system and test suite. Both
// scripts run in the unpatched source tree, with $CC, $CFLAGS and $INPUTS set.
type program struct {
	name          string
	sourcePackage string   // the Debian source package
	dependencies  []string // Debian packages
	buildScript   string
	testScript    string
}

var programs = []program{
	{
		name: "lua", sourcePackage: "lua5.4",
		buildScript: `make -C src linux CC="$CC" MYCFLAGS="$CFLAGS"`,
		testScript:  `src/lua "$INPUTS"/mixed.lua | cmp - "$INPUTS"/mixed.lua.expected`,
	},
	{
		name: "zlib", sourcePackage: "zlib",
		buildScript: `./configure; make`,
		testScript:  `make -j1 test; test -e libz.so`,
	},
	{
		name: "bzip2", sourcePackage: "bzip2",
		buildScript: `make CC="$CC" CFLAGS="$CFLAGS" bzip2; make -f Makefile-libbz2_so CC="$CC" CFLAGS="$CFLAGS -fPIC" -B`,
		testScript:  `make CC="$CC" CFLAGS="$CFLAGS" test`,
	},
	{
		name: "sqlite", sourcePackage: "sqlite3",
		dependencies: []string{"tcl-dev"},
		buildScript:  `./configure; make sqlite3 libsqlite3.la testfixture`,
		testScript: `for t in select1 select4 select7 join where expr func printf cast types index trigger1 trans vacuum \
			         window1 with1 json101 date bigrow intpkey like minmax wal; do ./testfixture test/$t.test; done`,
	},
	{
		name: "bash", sourcePackage: "bash",
		dependencies: []string{"bison", "libncurses-dev", "locales-all"},
		buildScript:  `CC_FOR_BUILD="$CC" ./configure; make; make recho zecho printenv xcase; cp recho zecho printenv xcase tests`,
		testScript: `cd tests
			export BUILD_DIR=$PWD/.. THIS_SH=$PWD/../bash BASH_TSTOUT=$PWD/last.out PATH=$PWD:$PATH TMPDIR=$(mktemp -d)
			for t in alias arith arith-for array array2 assoc braces case casemod comsub cond dollars exp-tests extglob func \
			         getopts heredoc ifs ifs-posix mapfile more-exp herestr nquote posixexp printf quote set-e varenv; do
			  sh run-$t || { echo "error: run-$t" >&2; exit 1; }
			done`,
	},
	{
		name: "php", sourcePackage: "php8.2",
		dependencies: []string{"pkg-config"},
		buildScript:  `./configure --disable-all --disable-cgi --disable-phpdbg --enable-ctype --enable-tokenizer; make`,
		testScript: `test "$(sapi/cli/php -r 'echo 12;')" = 12
			NO_INTERACTION=1 REPORT_EXIT_STATUS=1 sapi/cli/php -n run-tests.php -n -q -j2 --offline -g FAIL \
			  Zend/tests tests/lang tests/classes ext/standard/tests/array ext/standard/tests/math ext/hash/tests`,
	},
	{
		name: "git", sourcePackage: "git",
		dependencies: []string{"zlib1g-dev"},
		buildScript:  `make CC="$CC" CFLAGS="$CFLAGS" NO_GETTEXT=1 NO_OPENSSL=1 NO_CURL=1 NO_EXPAT=1 NO_TCLTK=1`,
		testScript:   `cd t; make t0000-basic.sh t1000-*.sh t1006-*.sh t3400-*.sh t4013-*.sh t5300-*.sh t6402-*.sh t7600-*.sh`,
	},
	{
		name: "python", sourcePackage: "python3.11",
		dependencies: []string{"zlib1g-dev", "libffi-dev"},
		buildScript:  `OPT="-DNDEBUG -fwrapv" ./configure --without-ensurepip; make`,
		testScript: `./python -c 'import _ctypes, _decimal, _blake2, _sha3, cmath, zlib'
			./python -m test -j2 test_grammar test_builtin test_long test_float test_complex test_math test_cmath test_struct \
			  test_unicode test_re test_dict test_list test_set test_generators test_json test_ctypes test_hashlib test_decimal \
			  test_itertools test_pickle test_zlib`,
	},
	{
		name: "zstd", sourcePackage: "libzstd",
		dependencies: []string{"cmake", "ninja-build", "g++"},
		buildScript:  `cmake -S build/cmake -B out -G Ninja -DCMAKE_BUILD_TYPE=None -DZSTD_BUILD_TESTS=ON; ninja -C out zstd libzstd_shared fuzzer`,
		testScript:   `out/tests/fuzzer -s1 -i40 --no-big-tests; cat lib/*/*.c > text; out/programs/zstd -19 < text | out/programs/zstd -d | cmp - text`,
	},
	{
		name: "lz4", sourcePackage: "lz4",
		dependencies: []string{"meson", "ninja-build"},
		buildScript:  `meson setup out contrib/meson --buildtype=plain -Dprograms=true -Dtests=true; ninja -C out`,
		testScript:   `out/meson/tests/fuzzer -s1 -i20; out/meson/tests/frametest -s1 -i20`,
	},
	{
		name: "libpng", sourcePackage: "libpng1.6",
		dependencies: []string{"zlib1g-dev"},
		buildScript:  `./configure --enable-intel-sse; make`,
		testScript:   `test -e .libs/libpng16.so; make check TESTS="tests/pngtest-all tests/pngvalid-standard tests/pngvalid-gamma-transform tests/pngimage-quick"`,
	},
	{
		name: "musl", sourcePackage: "musl",
		buildScript: `./configure --prefix=$PWD/out --syslibdir=$PWD/out/lib; make; make install`,
		testScript: `$CC $CFLAGS -nostdinc -isystem out/include -c "$INPUTS"/libc_tour.c
			$CC -static -nostdlib out/lib/crt1.o libc_tour.o out/lib/libc.a -lgcc -o static
			$CC -nostdlib -Wl,-dynamic-linker,$PWD/out/lib/libc.so out/lib/Scrt1.o libc_tour.o out/lib/libc.so -o dynamic
			./static; ./dynamic`,
	},
	{
		name: "redis", sourcePackage: "redis",
		dependencies: []string{"tcl", "pkg-config", "procps"},
		buildScript:  `make CC="$CC" CFLAGS="$CFLAGS" OPTIMIZATION=`,
		testScript: `./runtest --clients 4 --tags -slow $(printf -- '--single unit/%s ' type/string type/incr type/list type/set \
			  type/zset type/hash type/stream keyspace expire sort dump scan multi pubsub bitops bitfield geo hyperloglog \
			  scripting functions protocol)`,
	},
	{
		name: "postgres", sourcePackage: "postgresql-15",
		dependencies: []string{"bison", "flex", "zlib1g-dev"},
		buildScript:  `./configure --without-readline; make`,
		// The server refuses to run as root.
		testScript: `if [ "$(id -u)" = 0 ]; then unshare --map-user=1 --map-group=1 make check; else make check; fi`,
	},
	{
		name: "perl", sourcePackage: "perl",
		buildScript: `./Configure -des -Dcc="$CC" -Doptimize="$CFLAGS"; make test_prep`,
		testScript:  `cd t; TEST_JOBS=2 ./perl harness {base,comp,cmd,opbasic,op,uni,mro}/*.t re/{regexp,pat,subst}.t`,
	},
}
