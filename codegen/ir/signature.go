package ir

import "slices"

// IsCompatibleCall reports whether call passes every parameter of definition, and uses only results that it
// returns. That may be false for a call through a cast or without a prototype.
func IsCompatibleCall(call, definition *Signature) bool {
	isSameLocation := func(a, b ArgLocation) bool {
		return a.Type == b.Type && a.Reg == b.Reg && a.ByValue == b.ByValue && a.Size == b.Size
	}
	hasPrefix := func(list, prefix []ArgLocation) bool {
		return len(prefix) <= len(list) && slices.EqualFunc(list[:len(prefix)], prefix, isSameLocation)
	}
	return hasPrefix(call.Params, definition.Params) && hasPrefix(definition.Results, call.Results)
}

// ReturnsF80 reports whether a result is returned on the x87 stack.
func (s *Signature) ReturnsF80() bool {
	return slices.ContainsFunc(s.Results, func(p ArgLocation) bool { return p.Type == F80 })
}
