package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/bough/bough/internal/plain"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// flagError adds the nearest spelling to the error for an unknown flag.
func flagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
		if hint := plain.Hint("--"+unknown.GetSpecifiedName(), slices.Values(names)); hint != "" {
			return fmt.Errorf("%w%s", err, hint)
		}
	}
	return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
}

// argCount requires from least to most arguments; a negative most sets no limit.
func argCount(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("too few arguments; usage: %s", cmd.UseLine())
		case most >= 0 && len(args) > most:
			return fmt.Errorf("unexpected argument %q; usage: %s", args[most], cmd.UseLine())
		}
		return nil
	}
}

// choice is a flag that takes one of a few words.
type choice struct {
	value *string
	words []string
}

// formatFlag adds --format, whose default is the first of the formats.
func formatFlag(cmd *cobra.Command, value *string, formats ...string) {
	*value = formats[0]
	cmd.Flags().Var(choice{value, formats}, "format", "the form of the output")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
}

func (c choice) String() string { return *c.value }

func (c choice) Type() string { return strings.Join(c.words, "|") }

func (c choice) Set(word string) error {
	*c.value = strings.ToLower(word)
	if !slices.Contains(c.words, *c.value) {
		return fmt.Errorf("it takes %s%s", strings.Join(c.words, ", "), plain.Hint(word, slices.Values(c.words)))
	}
	return nil
}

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
