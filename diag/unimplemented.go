package diag

// unimplementedWarnings are gcc's warnings for C that zcc never reports. None changes the generated code or
// bounds the program's stack usage, so their options are accepted.
const unimplementedWarnings = `
NSObject-attribute abi aggregate-return alloc-zero arith-conversion attribute-alias bad-function-cast
c++-compat c11-c2x-compat c90-c99-compat c99-c11-compat cannot-profile chkp coverage-invalid-line-number
deprecated disabled-optimization format-diag format-signedness format-y2k hsa if-not-aligned
ignored-attributes inline invalid-pch jump-misses-init lto-type-mismatch missing-format-attribute
missing-include-dirs missing-noreturn narrowing normalized odr openacc-parallelism openmp-simd
overlength-strings packed packed-bitfield-compat padded psabi scalar-storage-order shadow-compatible-local
shadow-local stack-protector strict-overflow suggest-attribute suggest-final-methods suggest-final-types
sync-nand traditional traditional-conversion trampolines trivial-auto-var-init tsan unreachable-code
unsafe-loop-optimizations unsuffixed-float-constants vector-operation-performance
`
