package diag

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"zcc/source"
)

// sizeLimitFlags are the warnings whose option takes a size in bytes, as in -Wstack-usage=4096.
var sizeLimitFlags = [...]Flag{WAllocSizeLargerThan, WAllocaLargerThan, WFrameLargerThan, WLargerThan, WStackUsage, WVLALargerThan}

// NoSizeLimit is the limit of a warning that is off, or whose option gave no size.
const NoSizeLimit = math.MaxInt64

type sizeLimit struct {
	bytes int64
	isSet bool
}

// findSizeLimit returns the limit of flag, or nil if flag does not take one.
func (p *Policy) findSizeLimit(flag Flag) *sizeLimit {
	if i := slices.Index(sizeLimitFlags[:], flag); i >= 0 {
		return &p.sizeLimits[i]
	}
	return nil
}

// SizeLimit returns the size in bytes above which m is reported at pos.
func (r *Reporter) SizeLimit(m *Message, pos source.Pos) int64 {
	if limit := r.findPolicyAt(pos).findSizeLimit(m.Flag); limit.isSet && r.Enabled(m, pos) {
		return limit.bytes
	}
	return NoSizeLimit
}

// parseByteSize parses a number with an optional unit, such as "4096", "4kB" or "4KiB".
// A size that overflows saturates at NoSizeLimit.
func parseByteSize(text string) (size int64, ok bool) {
	unit := strings.TrimLeft(text, "0123456789")
	digits := strings.TrimSuffix(text, unit)
	if digits == "" {
		return 0, false
	}
	count, _ := strconv.ParseUint(digits, 10, 64) // saturates
	multiplier := uint64(1)
	if unit != "" {
		exponent, base := strings.IndexByte("KMGTPE", strings.ToUpper(unit)[0]), uint64(1000)
		switch suffix := strings.ToLower(unit[1:]); {
		case exponent < 0 || suffix != "b" && suffix != "ib":
			return 0, false
		case suffix == "ib" || unit == "KB": // gcc reads kB as 1000 and KB as 1024
			base = 1024
		}
		for range exponent + 1 {
			multiplier *= base
		}
	}
	if high, low := bits.Mul64(count, multiplier); high == 0 && low < NoSizeLimit {
		return int64(low), true
	}
	return NoSizeLimit, true
}
