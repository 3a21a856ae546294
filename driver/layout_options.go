package driver

import (
	"fmt"
	"strconv"
)

// setMaxMemberAlign handles -fpack-struct=N.
func setMaxMemberAlign(c *config, a argument) error {
	align, err := strconv.ParseInt(a.value, 10, 64)
	if err != nil || align < 1 || align > 16 || align&(align-1) != 0 {
		return fmt.Errorf("the alignment in '-fpack-struct=%s' must be 1, 2, 4, 8 or 16", a.value)
	}
	c.unitOptions.Checker.MaxMemberAlign = align
	return nil
}
