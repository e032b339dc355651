package main

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hivesh/hivesh/cmd/hivesh/shell"
	"github.com/hivesh/hivesh/runtime/command/dfs"
	"github.com/hivesh/hivesh/runtime/session"
)

func newDFSCommand(start *startup) *cobra.Command {
	return &cobra.Command{
		Use:                "dfs -COMMAND [ARGUMENT]...",
		Short:              "Work on files, as hadoop fs does",
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			args, err := parseLongFlags(cmd, args)
			if err != nil {
				return usageError{err}
			}
			return start.runDFS(args)
		},
	}
}

func (s *startup) runDFS(args []string) error {
	ctx, stop := untilSignal(os.Interrupt)
	defer stop()
	err := s.withSession(session.Config{}, func(opened *session.Session) error {
		return opened.DFS(ctx, args, shell.Interruptible(ctx, os.Stdin), os.Stdout)
	})
	if errors.Is(err, dfs.ErrTestFailed) {
		return errReported
	}
	return err
}

// parseLongFlags takes hivesh's own flags from before the command, whose options have one dash.
func parseLongFlags(cmd *cobra.Command, args []string) (rest []string, err error) {
	n := 0
	for ; n < len(args) && strings.HasPrefix(args[n], "--"); n++ {
		if args[n] == "--help" {
			return nil, nil
		}
		if !strings.Contains(args[n], "=") && n+1 < len(args) {
			n++
		}
	}
	return args[n:], cmd.InheritedFlags().Parse(args[:n])
}
