package sema

import (
	"strconv"
	"strings"

	"zcc/cpu"
	"zcc/lex"
	"zcc/source"
	"zcc/symtab"
	"zcc/types"
)

// pragmaState is the pragma state that applies to later declarations.
type pragmaState struct {
	packAlignment int64
	packStack     []savedPack
	visibility    []symtab.Visibility
	functionOptions
	savedOptions []functionOptions // by push_options
	bigEndian    bool
	weakPragmas  []weakPragma
	weakNames    map[*lex.Ident]bool
	renames      map[*lex.Ident]string
}

// functionOptions are the options that pragmas set for the functions after them.
type functionOptions struct {
	target, optimize string
}

type savedPack struct {
	name string
	pack int64
}

type weakPragma struct {
	name   Name
	target string
}

// Features returns the CPU features that the options and the active target
// pragmas enable.
func (c *Checker) Features() cpu.Features {
	if c.pragmas.target == "" {
		return c.opts.Features
	}
	// The pragma was validated when it was parsed.
	features, _ := c.opts.Features.ApplyTarget(c.pragmas.target)
	return features
}

// HandlePragma executes the pragma at pos, whose tokens are toks.
func (c *Checker) HandlePragma(pos source.Pos, toks []lex.Token) {
	var args []string
	for _, tok := range toks {
		switch tok.Kind {
		case lex.LParen, lex.RParen, lex.Comma, lex.Assign:
		case lex.StringLit:
			args = append(args, c.GetNarrowString(c.CheckStringLiteral([]lex.Token{tok})))
		default:
			args = append(args, c.ctx.Spelling(tok))
		}
	}
	if len(args) > 1 && args[0] == "GCC" {
		args = args[1:]
	}
	if len(args) > 0 && !c.dispatchPragma(pos, args[0], args[1:]) {
		c.Report(warnMalformedPragma, pos, args[0])
	}
}

func (c *Checker) dispatchPragma(pos source.Pos, name string, args []string) bool {
	p := &c.pragmas
	switch name {
	case "pack":
		return p.setPack(args)
	case "weak":
		if len(args) != 1 && len(args) != 2 {
			return false
		}
		c.applyWeakPragma(Name{c.internIdent(args[0]), pos}, strings.Join(args[1:], ""))
	case "redefine_extname":
		return len(args) == 2 && c.applyRedefineExtname(Name{c.internIdent(args[0]), pos}, args[1])
	case "visibility":
		return p.setVisibility(args)
	case "target":
		if spec := strings.Join(args, ","); c.checkTarget(spec, pos) {
			p.target = joinOptions(p.target, spec)
		}
	case "push_options":
		p.savedOptions = append(p.savedOptions, p.functionOptions)
	case "pop_options":
		top := len(p.savedOptions) - 1
		if top < 0 {
			return false
		}
		p.functionOptions, p.savedOptions = p.savedOptions[top], p.savedOptions[:top]
	case "reset_options":
		p.functionOptions = functionOptions{}
	case "optimize":
		spec := strings.Join(args, ",")
		c.checkOptimize(spec, pos)
		p.optimize = joinOptions(p.optimize, spec)
	case "scalar_storage_order":
		if len(args) == 0 || args[0] != "big" && args[0] != "little" && args[0] != "default" {
			return false
		}
		p.bigEndian = args[0] == "big"
	case "STDC":
		if len(args) == 2 && args[0] == "FENV_ACCESS" {
			c.opts.RoundingMath = c.opts.RoundingMath || args[1] == "ON"
		}
		// FP_CONTRACT and CX_LIMITED_RANGE only permit transformations. These two would change results.
		if len(args) == 2 && (args[0] == "FLOAT_CONST_DECIMAL64" && args[1] == "ON" || args[0] == "FENV_ROUND" && args[1] != "FE_DYNAMIC") {
			c.Report(errUnsupportedPragma, pos, args[0], args[1])
		}
	}
	return true
}

func (p *pragmaState) setPack(args []string) bool {
	action, name, pack := "", "", int64(-1)
	for i, arg := range args {
		if n, err := strconv.ParseInt(arg, 0, 64); err == nil {
			pack = n
		} else if i == 0 {
			action = arg
		} else {
			name = arg
		}
	}
	if pack > 16 || pack > 0 && pack&(pack-1) != 0 {
		return false
	}
	switch action {
	case "":
		pack = max(pack, 0)
	case "push":
		p.packStack = append(p.packStack, savedPack{name, p.packAlignment})
	case "pop":
		top := len(p.packStack) - 1
		for name != "" && top >= 0 && p.packStack[top].name != name {
			top--
		}
		if top < 0 || pack >= 0 {
			return false
		}
		p.packAlignment, p.packStack = p.packStack[top].pack, p.packStack[:top]
	default:
		return false
	}
	if pack >= 0 {
		p.packAlignment = pack
	}
	return true
}

func (p *pragmaState) setVisibility(args []string) bool {
	switch {
	case len(args) == 2 && args[0] == "push" && parseVisibility(args[1]) != symtab.VisibilityUnset:
		p.visibility = append(p.visibility, parseVisibility(args[1]))
	case len(args) == 1 && args[0] == "pop" && len(p.visibility) > 0:
		p.visibility = p.visibility[:len(p.visibility)-1]
	default:
		return false
	}
	return true
}

func (c *Checker) applyWeakPragma(name Name, target string) {
	p := &c.pragmas
	if p.weakNames == nil {
		p.weakNames = map[*lex.Ident]bool{}
	}
	p.weakPragmas, p.weakNames[name.Ident] = append(p.weakPragmas, weakPragma{name, target}), true
	if sym := c.scopes.LookupLinked(name.Ident); sym != nil && sym.Linkage == symtab.External {
		sym.Flags |= symtab.Weak
	}
}

func (c *Checker) applyRedefineExtname(name Name, to string) bool {
	if sym := c.scopes.LookupLinked(name.Ident); sym != nil {
		c.setAsmName(sym, to, name.Pos)
		return true
	}
	if c.pragmas.renames == nil {
		c.pragmas.renames = map[*lex.Ident]string{}
	}
	c.pragmas.renames[name.Ident] = to
	return true
}

// applyPragmas applies the weak and redefine_extname pragmas to a new symbol with external linkage.
func (c *Checker) applyPragmas(sym *symtab.Symbol) {
	if c.pragmas.renames != nil {
		if to, ok := c.pragmas.renames[sym.Ident]; ok {
			sym.EditAttrs().AsmName = to
		}
	}
	if c.pragmas.weakNames[sym.Ident] {
		sym.Flags |= symtab.Weak
	}
}

// finishPragmas applies #pragma weak, which may precede or follow the
// declaration, and with an alias needs no declaration.
func (c *Checker) finishPragmas() {
	for _, w := range c.pragmas.weakPragmas {
		sym := c.scopes.LookupLinked(w.name.Ident)
		if sym == nil && w.target != "" {
			kind, t := symtab.Function, c.types.Function(getIntType(), types.Signature{})
			if target := c.scopes.LookupLinked(c.internIdent(w.target)); target != nil {
				kind, t = target.Kind, target.Type
			}
			sym, _ = c.declareWithLinkage(w.name, kind, t, symtab.External)
		}
		if sym == nil || sym.Linkage != symtab.External {
			continue
		}
		if sym.Flags |= symtab.Weak; w.target != "" {
			sym.Flags |= symtab.Defined
			sym.EditAttrs().Alias = w.target
		}
	}
}
