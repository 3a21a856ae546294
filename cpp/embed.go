package cpp

import (
	"cmp"
	"strconv"
	"strings"
	"syscall"

	"zcc/lex"
	"zcc/source"
)

// This file implements #embed and __has_embed (C23 6.10.4).

// embedState is the state of an #embed in progress. Its tokens are produced in
// batches, because they occupy 24 times the size of the file.
type embedState struct {
	isActive   bool
	pos        source.Pos
	data       string // the bytes not yet tokenized
	suffix     []lex.Token
	buffer     []lex.Token
	byteTokens []lex.Token // the tokens for 0 to 255
}

// embedParameters holds the parameters of C23 6.10.4.2 to 6.10.4.5.
type embedParameters struct {
	limit                   int
	prefix, suffix, ifEmpty []lex.Token
	unknownName             string // the first unsupported parameter
}

// handleEmbed handles #embed.
func (p *Preprocessor) handleEmbed() {
	name, rest, ok := p.readHeaderName("#embed")
	if !ok {
		return
	}
	parameters, ok := p.parseEmbedParameters(rest)
	if !ok {
		return
	}
	if parameters.unknownName != "" {
		p.reportAt(errUnknownEmbedParameter, name.pos, parameters.unknownName)
		return
	}
	h := p.findResource(name, parameters.limit)
	switch {
	case h == nil:
		p.handleMissingHeader(name)
		return
	case h.err != nil:
		p.reportAt(fatalCannotRead, name.pos, h.path, h.err)
		return
	}
	p.addDependency(h, false)
	p.lineStart = name.pos
	if h.text == "" {
		p.pushTokens(parameters.ifEmpty...)
		return
	}
	e := &p.embed
	e.isActive, e.pos, e.data, e.suffix = true, name.pos, h.text, parameters.suffix
	p.pushTokens(parameters.prefix...)
}

// findResource finds an #embed resource and reads at most limit bytes, since it
// may be an infinite device.
func (p *Preprocessor) findResource(name headerName, limit int) *header {
	var prefixes []string
	dirs := p.dirs[p.firstAngledIndex:]
	switch {
	case strings.HasPrefix(name.text, "/"):
		prefixes, dirs = []string{""}, nil
	case !name.isAngled:
		prefixes, dirs = []string{p.getCurrentFile().header.getDirectoryPrefix()}, p.dirs
	}
	if !strings.HasPrefix(name.text, "/") {
		for _, dir := range p.options.EmbedDirs {
			prefixes = append(prefixes, dir+"/")
		}
	}
	for _, d := range dirs {
		prefixes = append(prefixes, d.prefix)
	}
	for _, prefix := range prefixes {
		if c := p.reader.readFile(prefix+name.text, limit); c.err != syscall.ENOENT && c.err != syscall.ENOTDIR {
			return &header{path: prefix + name.text, fileContents: c}
		}
	}
	return nil
}

// parseEmbedParameters parses the macro-expanded tokens after the resource
// name.
func (p *Preprocessor) parseEmbedParameters(line []lex.Token) (e embedParameters, ok bool) {
	e.limit = maxFileSize
	seen := map[string]bool{}
	for line[0].Kind != lex.EndOfLine {
		at := line[0]
		name, n := trimUnderscores(p.ctx.Spelling(at)), 1
		if line[1].Kind == lex.ColonColon && line[2].Kind == lex.Identifier {
			name, n = string(p.appendSpellings(nil, line[:3])), 3
		}
		clause := line[n:][:measureParenthesized(line[n:])]
		line = line[n+len(clause):]
		standard := name == "limit" || name == "prefix" || name == "suffix" || name == "if_empty"
		if at.Kind != lex.Identifier || standard && (len(clause) == 0 || seen[name]) {
			p.reportAt(errEmbedParameter, at.Pos, p.describeToken(at))
			return e, false
		}
		if seen[name] = true; !standard {
			e.unknownName = cmp.Or(e.unknownName, name)
			continue
		}
		clause = clause[1 : len(clause)-1]
		for i := range clause {
			clause[i].Flags |= lex.NoExpand
		}
		switch name {
		case "prefix":
			e.prefix = clause
		case "suffix":
			e.suffix = clause
		case "if_empty":
			e.ifEmpty = clause
		case "limit":
			depth := p.pushBarrier(clause)
			limit := p.evaluateRestOfLine(embedDirective)
			p.popBarrier(depth)
			if limit.isNegative() {
				p.reportAt(errNegativeLimit, at.Pos)
				return e, false
			}
			e.limit = int(min(limit.bits, maxFileSize))
		}
	}
	return e, true
}

// evaluateHasEmbed evaluates __has_embed to one of the __STDC_EMBED_...__
// values.
func (p *Preprocessor) evaluateHasEmbed(name headerName, line []lex.Token) int {
	const notFound, found, empty = 0, 1, 2
	parameters, ok := p.parseEmbedParameters(line)
	if !ok || parameters.unknownName != "" {
		return notFound
	}
	switch h := p.findResource(name, min(parameters.limit, 1)); {
	case h == nil || h.err != nil:
		return notFound
	case h.text == "":
		return empty
	}
	return found
}

// readEmbedTokens returns the next batch of tokens of the active #embed.
func (p *Preprocessor) readEmbedTokens() []lex.Token {
	const batchSize = 1024
	e := &p.embed
	for n := len(e.byteTokens); n < 256; n++ {
		e.byteTokens = append(e.byteTokens, p.ctx.NewToken(lex.Number, source.NoPos, []byte(strconv.Itoa(n))))
	}
	comma := lex.Token{Pos: e.pos, TokenInfo: lex.TokenInfo{Kind: lex.Comma, Len: 1}}
	e.buffer = e.buffer[:0]
	n := min(len(e.data), batchSize)
	for i := range n {
		number := e.byteTokens[e.data[i]]
		number.Pos = e.pos
		e.buffer = append(e.buffer, number, comma)
	}
	if e.data = e.data[n:]; e.data == "" {
		e.isActive = false
		e.buffer = append(e.buffer[:len(e.buffer)-1], e.suffix...)
	}
	return e.buffer
}
