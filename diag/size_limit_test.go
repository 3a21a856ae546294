package diag

import "testing"

func TestSizeLimitOptions(t *testing.T) {
	for option, expected := range map[string]int64{
		"larger-than=0":                       0,
		"larger-than-100":                     100,
		"error=larger-than=4096":              4096,
		"larger-than=2kB":                     2000,
		"larger-than=2KB":                     2048,
		"larger-than=3MiB":                    3 << 20,
		"larger-than=99EiB":                   NoSizeLimit,
		"larger-than=99999999999999999999999": NoSizeLimit,
	} {
		var policy Policy
		if !policy.Set(option) || !policy.Enabled(WLargerThan) {
			t.Errorf("-W%s did not enable the warning", option)
		}
		if actual := *policy.findSizeLimit(WLargerThan); actual != (sizeLimit{expected, true}) {
			t.Errorf("-W%s: limit is %v, expected %d", option, actual, expected)
		}
	}
	for _, option := range []string{"larger-than=big", "larger-than=-1", "larger-than=1k", "larger-than=1xB"} {
		if new(Policy).Set(option) {
			t.Errorf("-W%s was accepted", option)
		}
	}
}
