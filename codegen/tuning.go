package codegen

// tuningOptions select gcc's passes and heuristics, or permit an optimization, so a program has the
// same semantics without them. Each is accepted after -f or -fno-, with any argument.
const tuningOptions = `
aggressive-loop-optimizations align-jumps align-labels align-loops allocation-dce allow-store-data-races
auto-inc-dec bit-tests branch-count-reg branch-target-load-optimize
branch-target-load-optimize2 btr-bb-exclusive caller-saves checking code-hoisting combine-stack-adjustments
compare-elim conserve-stack cprop-registers crossjumping cse-follow-jumps cse-skip-blocks cx-fortran-rules
cx-limited-range dce debug-types-section defer-pop delete-dead-exceptions devirtualize
devirtualize-at-ltrans devirtualize-speculatively dse dwarf2-cfi-asm early-inlining eliminate-dwarf2-dups
eliminate-unused-debug-symbols eliminate-unused-debug-types emit-struct-debug-baseonly
emit-struct-debug-detailed emit-struct-debug-reduced expensive-optimizations fat-lto-objects finite-loops
float-store force-addr forward-propagate function-cse gcse gcse-after-reload gcse-las gcse-lm gcse-sm
gnu-unique graphite graphite-identity guess-branch-probability hoist-adjacent-loads if-conversion
if-conversion2 indirect-inlining inline-atomics inline-functions inline-functions-called-once inline-limit
inline-small-functions ipa-bit-cp ipa-cp ipa-cp-alignment ipa-cp-clone ipa-icf ipa-icf-functions
ipa-icf-variables ipa-modref ipa-profile ipa-pta ipa-pure-const ipa-ra ipa-reference
ipa-reference-addressable ipa-sra ipa-stack-alignment ipa-strict-aliasing ipa-vrp ira-algorithm
ira-hoist-pressure ira-loop-pressure ira-region ira-share-save-slots ira-share-spill-slots
isolate-erroneous-paths-attribute isolate-erroneous-paths-dereference ivopts large-source-files lifetime-dse
limit-function-alignment live-range-shrinkage loop-block loop-flatten loop-interchange loop-nest-optimize
loop-optimize loop-parallelize-all loop-strip-mine loop-unroll-and-jam lra-remat lto lto-compression-level
lto-odr-type-merging lto-partition merge-all-constants merge-debug-strings modulo-sched
modulo-sched-allow-regmoves move-loop-invariants move-loop-stores openmp-simd optimize-register-move
optimize-strlen partial-inlining pch-preprocess peel-loops peephole peephole2 predictive-commoning
prefetch-loop-arrays printf-return-value profile-correction random-seed reciprocal-math ree regmove
rename-registers reorder-blocks reorder-blocks-algorithm reorder-blocks-and-partition reorder-functions
rerun-cse-after-loop rerun-loop-opt reschedule-modulo-scheduled-loops sched-critical-path-heuristic
sched-dep-count-heuristic sched-group-heuristic sched-interblock sched-last-insn-heuristic sched-pressure
sched-rank-heuristic sched-spec sched-spec-insn-heuristic sched-spec-load sched-spec-load-dangerous
sched-stalled-insns sched-stalled-insns-dep sched2-use-superblocks schedule-fusion schedule-insns
schedule-insns2 section-anchors sel-sched-pipelining sel-sched-pipelining-outer-loops
sel-sched-reschedule-pipelined selective-scheduling selective-scheduling2 shrink-wrap shrink-wrap-separate
simd-cost-model split-ivs-in-unroller split-loops split-paths split-wide-types
split-wide-types-early ssa-backprop ssa-phiopt stdarg-opt store-merging strength-reduce strict-enums tabstop
thread-jumps tracer tree-bit-ccp tree-builtin-call-dce tree-ccp tree-ch tree-coalesce-inlined-vars
tree-coalesce-vars tree-copy-prop tree-copyrename tree-cselim tree-dce tree-dominator-opts tree-dse
tree-forwprop tree-fre tree-loop-distribution tree-loop-if-convert tree-loop-if-convert-stores tree-loop-im
tree-loop-ivcanon tree-loop-linear tree-loop-optimize tree-lrs tree-partial-pre
tree-phiprop tree-pre tree-pta tree-reassoc tree-scev-cprop tree-sink tree-slsr tree-sra
tree-switch-conversion tree-tail-merge tree-ter tree-vrp
unroll-completely-grow-size unsafe-loop-optimizations unswitch-loops var-tracking
var-tracking-assignments var-tracking-uninit variable-expansion-in-unroller vect-cost-model
version-loops-for-strides web whole-program
`

// defaultOptions select the only behavior that zcc has. Their opposites are not supported.
const defaultOptions = `
excess-precision=fast excess-precision=standard fp-contract=fast fp-contract=off fp-contract=on
fp-int-builtin-inexact no-harden-compares no-harden-conditional-branches no-non-call-exceptions
no-pack-struct no-pcc-struct-return no-signaling-nans no-single-precision-constant no-stack-check
no-strict-volatile-bitfields reg-struct-return stack-check=no stack-reuse=all toplevel-reorder
trivial-auto-var-init=uninitialized unit-at-a-time
`

// unsupportedAttributeOptions are those that gcc accepts in an optimize attribute, that change
// semantics or add a protection, and that zcc cannot apply to a single function.
const unsupportedAttributeOptions = `
asynchronous-unwind-tables exceptions harden-compares harden-conditional-branches live-patching
no-fp-int-builtin-inexact no-reg-struct-return no-toplevel-reorder no-unit-at-a-time
non-call-exceptions pack-struct patchable-function-entry pcc-struct-return short-enums short-wchar
signaling-nans single-precision-constant stack-check stack-reuse strict-volatile-bitfields
trivial-auto-var-init unconstrained-commons unwind-tables
`

// ignoredAttributeOptions apply to the whole unit in zcc. In an optimize attribute they only permit
// an optimization.
const ignoredAttributeOptions = `
no-asynchronous-unwind-tables no-exceptions no-semantic-interposition no-unwind-tables
`
