package codegen

// ProfileOptions are the options for coverage and for profile-guided optimization.
type ProfileOptions struct {
	CountsArcs     bool // -fprofile-arcs
	AtomicCounters bool // -fprofile-update=atomic
	WritesNotes    bool // -ftest-coverage
	UsesCounts     bool // -fprofile-use

	CounterFile string // the .gcda file that the program writes
	InputFile   string // the .gcda file that UsesCounts reads
	WorkingDir  string // recorded in the notes, as the base of relative source paths
}

// NeedsFlowGraph reports whether any option needs the gcov flow graphs of the functions.
func (o *ProfileOptions) NeedsFlowGraph() bool { return o.CountsArcs || o.WritesNotes || o.UsesCounts }
