package live

import (
	"errors"
	"strings"
	"time"

	"github.com/bough/bough"
	"github.com/bough/bough/internal/bridge"
	"github.com/bough/bough/internal/bridge/cli"
	"github.com/spf13/cobra"
)

// Flags are the flags of a run in real time.
type Flags struct {
	config  bridge.Config
	view    string
	operate bool
}

// Register adds them to a command, with a prefix for the help of all but --leaves.
// The command must have --format and --record too.
func (f *Flags) Register(cmd *cobra.Command, prefix string) {
	c, flags := &f.config, cmd.Flags()
	flags.StringVar(&c.Command, "leaves", "", "run in real time, with the leaves served by the shell `COMMAND`")
	flags.StringVar(&c.State, "state", "", prefix+"save the run in `FILE` as it goes, and resume from it")
	flags.BoolVar(&c.StartOver, "start-over", false, "with --state, start the tree from its beginning, and keep only the saved entries and lasting state")
	flags.StringVar(&f.view, "view", "", prefix+"serve the live viewer, with pause, step and breaks, at `HOST:PORT`; :0 is any free port on this machine. The address that is printed has a secret token, or $"+tokenVariable)
	flags.BoolVar(&f.operate, "operate", false, "with --view, let its users write entries, reload the tree's file and cancel the run")
	flags.DurationVar(&c.Period, "period", 100*time.Millisecond, prefix+"the longest time between ticks; 0 ticks only when something happens")
	flags.DurationVar(&c.Grace, "grace", bough.DefaultGrace, prefix+"how long a halted action may take to end")
	flags.DurationVar(&c.CheckTimeout, "check-timeout", time.Second, "with --leaves, how long a condition or an instant action may take to answer")
	flags.DurationVar(&c.StartTimeout, "start-timeout", 10*time.Second, "with --leaves, how long the program may take to declare its leaves")
}

// Names lists the flags that [Flags.Register] adds beside --leaves.
func (*Flags) Names() []string {
	return []string{"state", "start-over", "view", "operate", "period", "grace", "check-timeout", "start-timeout"}
}

// Config returns what the flags say, for the caller to add its Compile to.
func (f *Flags) Config(cmd *cobra.Command) (bridge.Config, error) {
	c := f.config
	switch {
	case cmd.Flags().Changed("leaves") && strings.TrimSpace(c.Command) == "":
		return c, errors.New("--leaves needs a command")
	case cmd.Flags().Changed("state") && c.State == "":
		return c, errors.New("--state needs a file name")
	case c.StartOver && c.State == "":
		return c, errors.New("--start-over needs --state")
	case cmd.Flags().Changed("view") && f.view == "":
		return c, errors.New("--view needs an address, such as :8080")
	case f.operate && f.view == "":
		return c, errors.New("--operate needs --view")
	case c.Period < 0:
		return c, errors.New("--period cannot be negative")
	case min(c.Grace, c.CheckTimeout, c.StartTimeout) <= 0:
		return c, errors.New("--grace, --check-timeout and --start-timeout must be over 0")
	}
	_, err := cli.RecordPath(cmd)
	return c, err
}
