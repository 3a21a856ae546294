// Package tests runs zcc end to end. Its subdirectories contain the test cases:
//
//	programs/     self-checking C programs, run at every optimization level
//	diagnostics/  C files whose comments give the expected diagnostics
//	golden/       C files, each with a .golden file of zcc's expected output
//	debug/        C programs whose comments give gdb commands and their expected output
//	driver/       testscripts that exercise the command line
//
// The packages abi, intrinsics and random compare zcc with gcc on generated code.
// The commands bench, conformance and realworld run zcc on third-party code.
package tests
