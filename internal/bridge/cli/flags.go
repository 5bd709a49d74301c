package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bough/bough/internal/plain"
	"github.com/bough/bough/nav2"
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

// ArgCount requires from least to most arguments; a negative most sets no limit.
func ArgCount(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("too few arguments; usage: %s", cmd.UseLine())
		case most >= 0 && len(args) > most:
			return fmt.Errorf("unexpected argument %q; usage: %s", args[most], cmd.UseLine())
		case slices.Contains(args, ""): // as from a variable that is not set, so no default is meant
			return fmt.Errorf("an argument is empty; usage: %s", cmd.UseLine())
		}
		return nil
	}
}

// choice is a flag that takes one of a few words.
type choice struct {
	value *string
	words []string
}

// FormatFlag adds --format, whose default is the first of the formats.
func FormatFlag(cmd *cobra.Command, value *string, formats ...string) {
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

// MainFlag adds --main.
func MainFlag(cmd *cobra.Command, id *string) {
	cmd.Flags().StringVar(id, "main", "", "the `ID` of the tree to use, if the file has several")
}

// LibFlags adds --lib and --nav2.
func LibFlags(cmd *cobra.Command, libs *[]string, release *Release) {
	cmd.Flags().StringArrayVar(libs, "lib", nil, "a `DIR` with subtrees and node models in other files; may be repeated")
	cmd.Flags().Var(release, "nav2", "the `RELEASE` of Nav2 that the tree is written for, such as jazzy")
	_ = cmd.MarkFlagDirname("lib")
	cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"xml", "btproj"}, cobra.ShellCompDirectiveFilterFileExt)
}

// Release is the value of --nav2.
type Release struct{ nav2.Release }

// Set reads a release's name.
func (r *Release) Set(name string) error { return r.UnmarshalText([]byte(name)) }

// Type names the value in the help.
func (*Release) Type() string { return "release" }
