package driver

// An action is the effect of an option. Each type below converts a constant or
// a function literal, so that the option table is statically initialized.
type action interface {
	applyToConfig(*config, argument) error
}

type (
	setFlag       func(*config) *bool     // sets the field to true; for a "no-" form, to false
	clearFlag     func(*config) *bool     // the inverse of setFlag
	storeValue    func(*config) *string   // stores the option's value
	appendValue   func(*config) *[]string // appends the option's value
	updateConfig  func(*config)           // runs a function that does not depend on the value
	callHandler   func(*config, argument) error
	printConstant string // prints the text instead of building
)

func (f setFlag) applyToConfig(c *config, a argument) error    { *f(c) = a.isEnabled; return nil }
func (f clearFlag) applyToConfig(c *config, a argument) error  { *f(c) = !a.isEnabled; return nil }
func (f storeValue) applyToConfig(c *config, a argument) error { *f(c) = a.value; return nil }
func (f appendValue) applyToConfig(c *config, a argument) error {
	*f(c) = append(*f(c), a.value)
	return nil
}
func (f updateConfig) applyToConfig(c *config, _ argument) error { f(c); return nil }
func (f callHandler) applyToConfig(c *config, a argument) error  { return f(c, a) }
func (s stage) applyToConfig(c *config, _ argument) error        { c.stage = min(c.stage, s); return nil }

func (text printConstant) applyToConfig(c *config, _ argument) error {
	c.query = func(*invocation) error { return printText(string(text)) }
	return nil
}

// A passThrough specifies where an option that zcc does not interpret is
// forwarded.
type passThrough uint8

const (
	ignoreOption      passThrough = iota // the requested behavior is always in effect
	passToLinker                         // to cc
	passAsLinkerInput                    // to cc, in order among the input files
)

func (d passThrough) applyToConfig(c *config, a argument) error {
	switch d {
	case passToLinker:
		c.linkerOptions = append(c.linkerOptions, a.formatArgs()...)
	case passAsLinkerInput:
		c.inputs = append(c.inputs, input{language: linkerInput, linkerArgs: a.formatArgs()})
	}
	return nil
}
