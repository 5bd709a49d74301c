package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/pkg/browser"
	"github.com/bough/bough/internal/view/playground"
	"github.com/bough/bough/internal/view/viewer"
	"github.com/spf13/cobra"
)

type viewFlags struct {
	treeFlags
	recordFlag
	scenario, addr, connect string
	noOpen                  bool
}

func viewCommand() *cobra.Command {
	var f viewFlags
	cmd := &cobra.Command{
		Use:   "view TREE [TREE] | LOG | --connect HOST:PORT",
		Short: "Play a tree, compare two, go through a log or watch a robot, in a browser",
		Example: `  bough view patrol.xml                            choose what the leaves return, and tick
  bough view patrol.xml --scenario alarm.yaml      begin with a scenario played
  bough view old.xml new.xml --scenario diff.yaml  two trees on the same inputs
  bough view patrol.btrec                          a recording
  bough view robot.btlog                           BehaviorTree.CPP's .btlog or .db3
  bough view --connect robot:1667                  a running BehaviorTree.CPP program`,
		Args: argCount(0, 2),
		RunE: f.view,
	}
	f.register(cmd)
	cmd.ValidArgsFunction = nil // a log may have any extension
	cmd.Flags().StringVar(&f.scenario, "scenario", "", "a YAML `FILE` that says what the leaves return")
	cmd.Flags().StringVar(&f.addr, "addr", "127.0.0.1:0", "the `HOST:PORT` to listen on; port 0 is any free one")
	cmd.Flags().StringVar(&f.connect, "connect", "", "watch the Groot2 publisher of a BehaviorTree.CPP program at `HOST:PORT`")
	f.registerRecord(cmd)
	cmd.Flags().BoolVar(&f.noOpen, "no-open", false, "print the address, and start no browser")
	return cmd
}

func (f *viewFlags) view(cmd *cobra.Command, args []string) error {
	if cmd.Flags().Changed("connect") {
		return f.watchRobot(cmd, args)
	}
	source, err := f.source(cmd, args)
	if err != nil {
		return err
	}
	return f.serve(cmd.Context(), cmd, source)
}

// serve shows a source until the context ends.
func (f *viewFlags) serve(ctx context.Context, cmd *cobra.Command, source viewer.Source) error {
	listener, access, err := viewer.Listen(f.addr)
	if err != nil {
		return fmt.Errorf("--addr: %w", err)
	}
	if access.Remote {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning: anyone who can reach this address can use the viewer")
	}
	address := viewer.PageAddress(listener)
	fmt.Fprintln(cmd.OutOrStdout(), address)
	if !f.noOpen {
		go openBrowser(address)
	}
	server := &http.Server{Handler: viewer.New(source, access), ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (f *viewFlags) source(cmd *cobra.Command, args []string) (viewer.Source, error) {
	switch {
	case cmd.Flags().Changed("record"):
		return viewer.Source{}, errors.New("--record goes with --connect")
	case len(args) == 0 && f.scenario == "":
		return viewer.Source{}, fmt.Errorf("no tree or recording is given; usage: %s", cmd.UseLine())
	case !slices.ContainsFunc(args, isLog):
		return playground.Open(playground.Files{Trees: args, Scenario: f.scenario, Flags: f.settings("")})
	case len(args) > 1 || f.scenario != "" || f.main != "" || len(f.libs) > 0:
		return viewer.Source{}, errors.New("a recording holds its tree and its run: give it alone, without --scenario, --main or --lib")
	}
	return logSource(cmd.Context(), args[0])
}

func openBrowser(address string) {
	browser.Stdout = os.Stderr // standard output is for the address alone
	if err := browser.OpenURL(address); err != nil {
		fmt.Fprintln(os.Stderr, "no browser started: open the address yourself")
	}
}
