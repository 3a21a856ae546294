package driver

import (
	"zcc/compile"
	"zcc/cpp"
)

// optionGroups is the option table, in the order in which the help shows it.
var optionGroups = [...]struct {
	title   string
	options []option
}{
	{"Stages and output", stageOptions},
	{"Dumps", dumpOptions},
	{"Language", languageOptions},
	{"Preprocessor", preprocessorOptions},
	{"Make rules", makeRuleOptions},
	{"Diagnostics", diagnosticOptions},
	{"Optimisation", optimizerOptions},
	{"Code generation", codeOptions},
	{"Debugging information", debugOptions},
	{"Sanitizers", sanitizerOptions},
	{"Coverage and profiling", profileOptions},
	{"Assembler and linker", linkOptions},
	{"Queries", queryOptions},
}

var stageOptions = []option{
	{"-o", joinedOrSeparateStyle, "FILE", "write the output to FILE; - is standard output", callHandler(setOutput)},
	{"--output", separateStyle, "FILE", "", callHandler(setOutput)},
	{"-c", flagStyle, "", "compile and assemble, but do not link", stageAssemble},
	{"-S", flagStyle, "", "compile to assembly", stageCompile},
	{"-E", flagStyle, "", "only preprocess", stagePreprocess},
	{"-fsyntax-only", flagStyle, "", "only check the source", stageCheck},
	{"-run", flagStyle, "", "build the next file and run it, passing it the remaining arguments", ignoreOption},
	{"-x", joinedOrSeparateStyle, "LANGUAGE", "read the next inputs as c, zc, c-header, cpp-output, assembler, assembler-with-cpp, or none (by suffix)", callHandler(setLanguage)},
	{"-j", joinedOrSeparateStyle, "N", "use at most N threads", callHandler(func(c *config, a argument) error { return a.parseCount(&c.maxThreads) })},
	{"-fintegrated-as", toggleStyle, "", "write objects directly, without running as (the default under -run)", callHandler(func(c *config, a argument) error { return c.integratedAssembler.setFromArgument(a) })},
	{"-v", flagStyle, "", "show each stage and command", setFlag(func(c *config) *bool { return &c.verbose })},
	{"--verbose", flagStyle, "", "", setFlag(func(c *config) *bool { return &c.verbose })},
	{"-###", flagStyle, "", "show the commands, and run nothing", setFlag(func(c *config) *bool { return &c.dryRun })},
	{"-save-temps", flagStyle, "", "keep the .i, .s and .o files beside the output", updateConfig(func(c *config) { c.saveTemps = saveInOutputDir })},
	{"--save-temps", flagStyle, "", "", updateConfig(func(c *config) { c.saveTemps = saveInOutputDir })},
	{"-save-temps=", joinedStyle, "cwd|obj", "keep them in the working directory, or beside the output", callHandler(setSaveTemps)},
	{"-pipe", flagStyle, "", "use a pipe to the assembler, as zcc always does", ignoreOption},
	{"--pipe", flagStyle, "", "", ignoreOption},
	{"-B", joinedOrSeparateStyle, "PREFIX", "look for as, cc and their files under PREFIX first", callHandler(addToolPrefix)},
	{"-no-canonical-prefixes", flagStyle, "", "", ignoreOption},
}

var dumpOptions = []option{
	{"-T", flagStyle, "", "print the syntax tree, and continue compiling", setFlag(func(c *config) *bool { return &c.unitOptions.Dump.Tree })},
	{"-M", flagStyle, "", "print the symbol table, and continue compiling; with -E, another -M option or -o FILE.d, or alone under make, as --dependencies", setFlag(func(c *config) *bool { return &c.unitOptions.Dump.Symbols })},
	{"--dump-tokens", flagStyle, "", "print the tokens that the parser reads", setFlag(func(c *config) *bool { return &c.unitOptions.Dump.Tokens })},
	{"--dump-ir", flagStyle, "", "print each function's IR before instruction selection", updateConfig(func(c *config) { c.unitOptions.Dump.IR = compile.FinalIR })},
	{"--dump-ir=", joinedStyle, "PASS", "print the IR after PASS; lower is before any pass, all is after each", callHandler(setIRDump)},
	{"--dump-format", separateStyle, "text|json|dot", "the format of -T and -M; dot also draws the IR's control flow", callHandler(setDumpFormat)},
	{"--dump-filter", separateStyle, "NAME", "dump only declarations called NAME, in which * and ? are wildcards; may be repeated", appendValue(func(c *config) *[]string { return &c.unitOptions.Dump.Names })},
	{"--dump-system", flagStyle, "", "also dump what system headers declare", setFlag(func(c *config) *bool { return &c.unitOptions.Dump.System })},
	{"-fverbose-asm", toggleStyle, "", "put source lines in the assembly", setFlag(func(c *config) *bool { return &c.unitOptions.Code.VerboseAsm })},
	{"-ftime-report", toggleStyle, "", "show time and memory by stage and pass", setFlag(func(c *config) *bool { return &c.unitOptions.TimeReport })},
}

var languageOptions = []option{
	{"-std=", joinedStyle, "STANDARD", "c89, c99, c11, c17 or c23, or its gnu form; the default is gnu17", callHandler(func(c *config, a argument) error { return c.setStandard(a.value) })},
	{"--std", separateStyle, "STANDARD", "", callHandler(func(c *config, a argument) error { return c.setStandard(a.value) })},
	{"-ansi", flagStyle, "", "the same as -std=c89", callHandler(func(c *config, _ argument) error { return c.setStandard("c89") })},
	{"--ansi", flagStyle, "", "", callHandler(func(c *config, _ argument) error { return c.setStandard("c89") })},
	{"-trigraphs", flagStyle, "", "replace trigraphs", setFlag(func(c *config) *bool { return &c.unitOptions.Dialect.Trigraphs })},
	{"-funsigned-char", toggleStyle, "", "plain char is unsigned", setFlag(func(c *config) *bool { return &c.unitOptions.Dialect.UnsignedChar })},
	{"-fsigned-char", toggleStyle, "", "plain char is signed (the default)", clearFlag(func(c *config) *bool { return &c.unitOptions.Dialect.UnsignedChar })},
	{"-fshort-enums", toggleStyle, "", "give each enumeration the smallest integer type that fits its values", setFlag(func(c *config) *bool { return &c.unitOptions.Checker.ShortEnums })},
	{"-fpack-struct", toggleStyle, "", "give every structure and union the attribute packed", setFlag(func(c *config) *bool { return &c.unitOptions.Checker.PackStruct })},
	{"-fpack-struct=", joinedStyle, "N", "align members to at most N bytes", callHandler(setMaxMemberAlign)},
	{"-fsingle-precision-constant", toggleStyle, "", "floating constants without a suffix have type float", setFlag(func(c *config) *bool { return &c.unitOptions.Checker.SinglePrecisionConstants })},
	{"-flax-vector-conversions", toggleStyle, "", "convert implicitly between integer vectors of one size", setFlag(func(c *config) *bool { return &c.unitOptions.Checker.LaxVectorConversions })},
	{"-fkeep-inline-functions", toggleStyle, "", "emit static inline functions even if no call remains", setFlag(func(c *config) *bool { return &c.unitOptions.Checker.KeepInlineFunctions })},
	{"-fzero-initialized-in-bss", toggleStyle, "", "put variables initialized to zero in .bss (the default)", clearFlag(func(c *config) *bool { return &c.unitOptions.Code.NoZeroInitializedInBSS })},
	{"-fshort-wchar", toggleStyle, "", "wchar_t has 16 bits", setFlag(func(c *config) *bool { return &c.unitOptions.Dialect.ShortWchar })},
	{"-fgnu89-inline", toggleStyle, "", "use GNU C89 semantics for inline", setFlag(func(c *config) *bool { return &c.unitOptions.Dialect.GNU89Inline })},
	{"-fms-extensions", toggleStyle, "", "allow unnamed members of named struct types", setFlag(func(c *config) *bool { return &c.unitOptions.Checker.MSExtensions })},
	{"-fasm", toggleStyle, "", "asm and typeof are keywords (the default in gnu dialects)", clearFlag(func(c *config) *bool { return &c.unitOptions.Dialect.NoAsm })},
	{"-fbuiltin", toggleStyle, "", "assume the standard meaning of library functions (the default)", clearFlag(func(c *config) *bool { return &c.unitOptions.Checker.NoBuiltin })},
	{"-fno-builtin-", joinedStyle, "NAME", "assume nothing about the function NAME", appendValue(func(c *config) *[]string { return &c.unitOptions.Checker.NoBuiltins })},
	{"-ffreestanding", toggleStyle, "", "assume no C library; implies -fno-builtin", callHandler(func(c *config, a argument) error { return c.setFreestanding(a.isEnabled) })},
	{"-fhosted", toggleStyle, "", "assume a C library (the default)", callHandler(func(c *config, a argument) error { return c.setFreestanding(!a.isEnabled) })},
	{"-fexceptions", toggleStyle, "", "run cleanups when an exception or a thread cancellation unwinds the stack", setFlag(func(c *config) *bool { return &c.unitOptions.Checker.Exceptions })},
	{"-fwrapv", toggleStyle, "", "signed overflow wraps", callHandler(setFunctionOption)},
	{"-ftrapv", toggleStyle, "", "signed overflow traps", callHandler(setFunctionOption)},
	{"-fwrapv-pointer", toggleStyle, "", "", callHandler(setFunctionOption)},
	{"-fstrict-overflow", toggleStyle, "", "assume that signed arithmetic does not overflow (the default)", callHandler(setFunctionOption)},
	{"-fstrict-aliasing", toggleStyle, "", "assume that objects are accessed by their own types (the default from -O2)", callHandler(setFunctionOption)},
	{"-fcommon", toggleStyle, "", "let the linker merge tentative definitions", setFlag(func(c *config) *bool { return &c.unitOptions.Code.Common })},
	{"-finput-charset=", joinedStyle, "UTF-8|utf-8|UTF8|utf8", "", ignoreOption},
	{"-fexec-charset=", joinedStyle, "UTF-8|utf-8|UTF8|utf8", "", ignoreOption},
}

var preprocessorOptions = []option{
	{"-D", joinedOrSeparateStyle, "NAME[=TEXT]", "define a macro, by default as 1", callHandler(func(c *config, a argument) error { return c.addMacro(cpp.MacroOption{Text: a.value}) })},
	{"-U", joinedOrSeparateStyle, "NAME", "undefine a macro", callHandler(func(c *config, a argument) error { return c.addMacro(cpp.MacroOption{Text: a.value, Undefine: true}) })},
	{"-undef", flagStyle, "", "predefine only the standard's macros", setFlag(func(c *config) *bool { return &c.unitOptions.Preprocessor.NoPredefined })},
	{"-I", joinedOrSeparateStyle, "DIR", "search DIR for headers", callHandler(addIncludeDir)},
	{"-iquote", joinedOrSeparateStyle, "DIR", `search DIR for #include "..." only`, appendValue(func(c *config) *[]string { return &c.unitOptions.Preprocessor.QuoteDirs })},
	{"-isystem", joinedOrSeparateStyle, "DIR", "search DIR for system headers", appendValue(func(c *config) *[]string { return &c.unitOptions.Preprocessor.SystemDirs })},
	{"-idirafter", joinedOrSeparateStyle, "DIR", "search DIR after the system's directories", appendValue(func(c *config) *[]string { return &c.unitOptions.Preprocessor.AfterDirs })},
	{"-nostdinc", flagStyle, "", "search only the directories given", setFlag(func(c *config) *bool { return &c.unitOptions.Preprocessor.NoStdInc })},
	{"-nostdinc++", flagStyle, "", "", ignoreOption},
	{"--embed-dir=", joinedStyle, "DIR", "search DIR for the resources of #embed", appendValue(func(c *config) *[]string { return &c.unitOptions.Preprocessor.EmbedDirs })},
	{"--sysroot", separateStyle, "DIR", "find the system's headers and libraries under DIR", callHandler(setSysroot)},
	{"-isysroot", joinedOrSeparateStyle, "DIR", "find the system's headers under DIR", storeValue(func(c *config) *string { return &c.unitOptions.Preprocessor.Sysroot })},
	{"-include", joinedOrSeparateStyle, "FILE", "include FILE before the source file", appendValue(func(c *config) *[]string { return &c.unitOptions.Preprocessor.IncludeFiles })},
	{"--include", separateStyle, "FILE", "", appendValue(func(c *config) *[]string { return &c.unitOptions.Preprocessor.IncludeFiles })},
	{"-imacros", joinedOrSeparateStyle, "FILE", "preprocess FILE first, keeping only its macros", appendValue(func(c *config) *[]string { return &c.unitOptions.Preprocessor.MacroFiles })},
	{"-P", flagStyle, "", "with -E, write no line markers", setFlag(func(c *config) *bool { return &c.unitOptions.Print.NoLineMarkers })},
	{"-C", flagStyle, "", "with -E, keep comments", setFlag(func(c *config) *bool { return &c.unitOptions.Print.KeepComments })},
	{"-CC", flagStyle, "", "with -E, keep comments, those in macros too", setFlag(func(c *config) *bool { return &c.unitOptions.Print.MacroComments })},
	{"-dM", flagStyle, "", "with -E, write only the macros' definitions", updateConfig(func(c *config) { c.unitOptions.Print.Macros = cpp.DumpOnly })},
	{"-dD", flagStyle, "", "with -E, keep the macros' definitions", updateConfig(func(c *config) { c.unitOptions.Print.Macros = cpp.DumpInline })},
	{"-dN", flagStyle, "", "like -dD, but only the names", updateConfig(func(c *config) { c.unitOptions.Print.Macros = cpp.DumpNames })},
	{"-dI", flagStyle, "", "with -E, keep the #include lines", setFlag(func(c *config) *bool { return &c.unitOptions.Print.KeepIncludes })},
	{"-H", flagStyle, "", "show the tree of headers", setFlag(func(c *config) *bool { return &c.unitOptions.ShowIncludes })},
	{"-fpreprocessed", toggleStyle, "", "the input has been preprocessed", setFlag(func(c *config) *bool { return &c.unitOptions.Preprocessor.Preprocessed })},
	{"-fmacro-prefix-map=", joinedStyle, "OLD=NEW", "remap path prefixes in __FILE__", callHandler(addMacroPrefixMap)},
	{"-ffile-prefix-map=", joinedStyle, "OLD=NEW", "both -fmacro-prefix-map and -fdebug-prefix-map", callHandler(addFilePrefixMap)},
	{"-Wp,", joinedStyle, "OPTION,...", "pass options to the preprocessor; -MD and -MMD then take a file", ignoreOption},
	{"-Xpreprocessor", separateStyle, "OPTION", "pass one argument to the preprocessor", ignoreOption},
	{"-ftrack-macro-expansion", joinedStyle, "", "", ignoreOption},
}

var makeRuleOptions = []option{
	{"--dependencies", flagStyle, "", "write a make rule in place of the preprocessed text", updateConfig(func(c *config) { c.enableRules(true, false) })},
	{"-MM", flagStyle, "", "the same, without system headers", updateConfig(func(c *config) { c.enableRules(true, true) })},
	{"-MD", flagStyle, "", "write a make rule to a .d file, and continue compiling", updateConfig(func(c *config) { c.enableRules(false, false) })},
	{"-MMD", flagStyle, "", "the same, without system headers", updateConfig(func(c *config) { c.enableRules(false, true) })},
	{"-MF", joinedOrSeparateStyle, "FILE", "write the rule to FILE", storeValue(func(c *config) *string { return &c.dependencyOptions.outputPath })},
	{"-MT", joinedOrSeparateStyle, "TARGET", "name the rule's target", appendValue(func(c *config) *[]string { return &c.dependencyOptions.targets })},
	{"-MQ", joinedOrSeparateStyle, "TARGET", "name the rule's target, quoted for make", callHandler(addQuotedTarget)},
	{"-MP", flagStyle, "", "add an empty rule for each header", setFlag(func(c *config) *bool { return &c.dependencyOptions.addsPhonyTargets })},
	{"-MG", flagStyle, "", "list missing headers as ones to be generated", setFlag(func(c *config) *bool { return &c.dependencyOptions.allowsMissingHeaders })},
}

var diagnosticOptions = []option{
	{"-W", joinedStyle, "NAME", "turn a warning or group on; also -Wno-NAME, -Werror and -Werror=NAME", callHandler(setWarning)},
	{"-w", flagStyle, "", "suppress all warnings", setFlag(func(c *config) *bool { return &c.unitOptions.Warnings.NoWarnings })},
	{"-pedantic", flagStyle, "", "warn about code that ISO C forbids", callHandler(setPedantic)},
	{"--pedantic", flagStyle, "", "", callHandler(setPedantic)},
	{"-pedantic-errors", flagStyle, "", "reject code that ISO C forbids", setFlag(func(c *config) *bool { return &c.unitOptions.Warnings.PedanticErrors })},
	{"-fmax-errors=", joinedStyle, "N", "stop after N errors; 0 means the default, 10,000", callHandler(func(c *config, a argument) error { return a.parseCount(&c.unitOptions.Warnings.MaxErrors) })},
	{"-fdiagnostics-color", toggleStyle, "", "", callHandler(func(c *config, a argument) error { return c.diagnosticColor.setFromArgument(a) })},
	{"-fdiagnostics-color=", joinedStyle, "auto|always|never", "colorize diagnostics and dumps; auto does so on a terminal, unless NO_COLOR is set", callHandler(setColor)},
	{"-fdiagnostics-format=", joinedStyle, "text|json", "the output format of diagnostics", callHandler(func(c *config, a argument) error { c.unitOptions.Render.JSON = a.value == "json"; return nil })},
	{"-fdiagnostics-show-caret", toggleStyle, "", "show the source line and a caret under each diagnostic (the default)", clearFlag(func(c *config) *bool { return &c.unitOptions.Render.NoCaret })},
	{"-fdiagnostics-plain-output", flagStyle, "", "", updateConfig(func(c *config) { c.unitOptions.Render.NoCaret, c.diagnosticColor = true, tristateFalse })},
	{"-fdiagnostics-urls=", joinedStyle, "auto|never", "", ignoreOption},
	{"-fmessage-length=", joinedStyle, "N", "", ignoreOption},
}
