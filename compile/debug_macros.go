package compile

import (
	"zcc/codegen/ir"
	"zcc/cpp"
)

// describeMacros adds the preprocessor's macro history to the debug information, for -g3.
func (c *compilation) describeMacros(debug *ir.DebugInfo) {
	kinds := [...]ir.MacroKind{
		cpp.MacroDefined: ir.MacroDefine, cpp.MacroUndefined: ir.MacroUndef,
		cpp.FileEntered: ir.MacroStartFile, cpp.FileLeft: ir.MacroEndFile,
	}
	openFileCount := 0
	for event := range c.reader.Preprocessor.MacroHistory() {
		m := ir.Macro{Kind: kinds[event.Kind], Line: debug.ResolvePosition(event.Pos).Line, Text: event.Text}
		switch event.Kind {
		case cpp.FileEntered:
			m.File = max(debug.ResolvePosition(event.FileStart).File, 1)
			openFileCount++
		case cpp.FileLeft:
			openFileCount--
		}
		debug.Macros = append(debug.Macros, m)
	}
	for range openFileCount {
		debug.Macros = append(debug.Macros, ir.Macro{Kind: ir.MacroEndFile})
	}
}
