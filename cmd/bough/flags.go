package main

import (
	"fmt"
	"os"
	"path/filepath"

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

// seenFrom returns the path by which a scenario's file finds target. It is relative if both
// are, so that the scenario still finds it in another checkout.
func seenFrom(file, target string) string {
	if filepath.IsAbs(target) || filepath.IsAbs(file) {
		target, _ = filepath.Abs(target) // it fails only with no working directory, where no tree was read
		return filepath.ToSlash(target)
	}
	here, _ := os.Getwd()
	here, _ = filepath.EvalSymlinks(here) // ".." leads out of the real folder
	way, _ := filepath.Rel(filepath.Join(here, filepath.Dir(file)), filepath.Join(here, target))
	return filepath.ToSlash(way)
}
