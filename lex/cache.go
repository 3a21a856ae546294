package lex

import "sync"

// This file implements pretokenized headers: a token cache, shared between
// translation units, that memoizes lexer operations by record and replay.

// TokenCache allows translation units to share the lexing of each header.
//
// The result of a lexer operation at a given file offset does not depend on
// macros. The first unit to read a header therefore records each operation: its
// start offset, end offset and tokens. A later unit replays a step when it
// requests the same operation at the same offset. Where its conditionals select
// other text, it scans normally until it reaches a recorded offset again.
//
// The zero value is an empty cache, and is safe for concurrent use.
type TokenCache struct {
	mutex      sync.Mutex
	names      *Table // interns the identifiers of all recorded tokens
	recordings map[recordingKey]*recording
}

type recordingKey struct {
	path    string
	dialect Dialect
}

// A recording holds the steps of one pass over a file. It is immutable once it
// is in a TokenCache.
type recording struct {
	steps []step // by ascending offset
	// A token's Pos is its file offset. Its Value is a Name in the cache's
	// table, or 0.
	tokens []Token
	names  Table // snapshot of the cache's name table
}

// A request is a lexer operation and the state in which it starts.
type request struct {
	offset       uint32
	action       action
	pendingFlags Flags
}

type step struct {
	request
	end, firstToken uint32 // the end offset, and the index of the first token
	tokenCount      uint16
	pendingFlags    Flags // the pending flags after the step
}

// A replayCursor records or replays a recording for one inclusion of a file.
type replayCursor struct {
	*recording
	key         recordingKey
	isRecording bool
	nextStep    int // index of the first step that can still match
}

// cacheState is a lexer's state for using a TokenCache.
type cacheState struct {
	cache *TokenCache
	// localNames maps a Name of the cache to this unit's Name plus one, or to 0
	// if it is not mapped yet.
	localNames []Name
	// isUncacheable is set by a step that has an effect besides producing tokens
	// from the file's text.
	isUncacheable bool
}

// AttachCache makes the lexer replay the cached recording of the file at path,
// or start one for CommitRecording. The lexer must be at the start of that
// file.
func (l *Lexer) AttachCache(cache *TokenCache, path string) {
	// In C89, the meaning of // depends on context.
	if l.KeepComments || l.ctx.Dialect.Edition < C99 {
		return
	}
	l.cache, l.replay = cache, &replayCursor{key: recordingKey{path, l.ctx.Dialect}}
	cache.mutex.Lock()
	l.replay.recording = cache.recordings[l.replay.key]
	cache.mutex.Unlock()
	if l.replay.recording == nil {
		l.replay.recording, l.replay.isRecording = new(recording), true
	} else if missing := l.replay.names.Len() - len(l.localNames); missing > 0 {
		l.localNames = append(l.localNames, make([]Name, missing)...)
		l.localNames[NoName] = 1
	}
}

// CommitRecording adds the current file's recording, if any, to the cache.
func (l *Lexer) CommitRecording() {
	if l.replay == nil || !l.replay.isRecording {
		return
	}
	cache, r := l.cache, l.replay.recording
	cache.mutex.Lock()
	defer cache.mutex.Unlock()
	if cache.recordings == nil {
		cache.names, cache.recordings = newEmptyTable(), map[recordingKey]*recording{}
	}
	if cache.recordings[l.replay.key] == nil {
		for i := range r.tokens {
			t := &r.tokens[i]
			t.Pos -= l.base
			if t.Kind == Identifier {
				id := l.ctx.Names.Ident(t.Name())
				t.Value = uint32(cache.names.internHashed(id.Text, id.hash))
			} else {
				t.Value = 0
			}
		}
		r.names = *cache.names
		cache.recordings[l.replay.key] = r
	}
	l.replay = nil
}

// recordOrReplay runs a in a cached file and returns the number of tokens
// written to out.
func (l *Lexer) recordOrReplay(a action, out []Token) int {
	t, requested := l.replay, request{uint32(l.offset), a, l.pendingFlags}
	if t.isRecording {
		l.isUncacheable = false
		n := l.executeAction(a, out)
		if !l.isUncacheable {
			t.steps = append(t.steps, step{requested, uint32(l.offset), uint32(len(t.tokens)), uint16(n), l.pendingFlags})
			t.tokens = append(t.tokens, out[:n]...)
		}
		return n
	}
	for ; t.nextStep < len(t.steps) && t.steps[t.nextStep].offset <= requested.offset; t.nextStep++ {
		if s := &t.steps[t.nextStep]; s.request == requested {
			t.nextStep++
			l.offset, l.pendingFlags = int(s.end), s.pendingFlags
			l.replayTokens(t.tokens[s.firstToken:][:s.tokenCount], out)
			return int(s.tokenCount)
		}
	}
	return l.executeAction(a, out)
}

// positionValueMask is all ones for the kinds whose Value is their position.
var positionValueMask = [256]uint32{Number: 1<<32 - 1, CharLit: 1<<32 - 1, StringLit: 1<<32 - 1, Other: 1<<32 - 1}

// replayTokens translates recorded into out. It avoids branching on the token
// kind, which is unpredictable.
func (l *Lexer) replayTokens(recorded, out []Token) {
	out = out[:len(recorded)]
	for i, t := range recorded {
		localName := l.localNames[t.Value]
		if localName == 0 {
			id := l.replay.names.Ident(t.Name())
			localName = l.ctx.Names.internHashed(id.Text, id.hash) + 1
			l.localNames[t.Value] = localName
		}
		t.Pos += l.base
		t.Value = uint32(localName-1) | uint32(t.Pos)&positionValueMask[t.Kind]
		out[i] = t
	}
}
