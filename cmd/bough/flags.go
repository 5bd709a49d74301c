package main

import (
	"fmt"
	"os"

	"github.com/bough/bough/internal/bridge/cli"
)

var (
	argCount   = cli.ArgCount
	formatFlag = cli.FormatFlag
)

// spare keeps a slip such as "--junit *.yaml" from destroying a file that is not of the kind that a flag writes.
func spare(flag, path, kind string, isOfKind func([]byte) bool) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil
	}
	if old, err := os.ReadFile(path); err == nil && !isOfKind(old) {
		return fmt.Errorf("--%s would replace %s, which is not %s", flag, path, kind)
	}
	return nil
}
