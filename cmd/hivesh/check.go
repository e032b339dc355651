package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hivesh/hivesh/cmd/hivesh/project/check"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/settings"
)

func newCheckCommand(start *startup) *cobra.Command {
	f := &folder{startup: start}
	var strict, upgrade bool
	cmd := &cobra.Command{
		Use:   "check DIR|SCRIPT...",
		Short: "Find the errors and traps in scripts, without running them",
		Long: "Parses and binds each script against the warehouse's tables and those that the scripts define. " +
			"It runs nothing and writes nothing.",
		RunE: func(_ *cobra.Command, paths []string) error {
			ctx, stop := untilSignal(os.Interrupt)
			defer stop()
			if upgrade {
				start.hiveconf = append(start.hiveconf, settings.HiveVersion.Name+"="+dialect.Hive3.Version())
			}
			g, err := f.graph(ctx, paths, false)
			if err != nil {
				return err
			}
			return reportFindings(check.Findings(g, upgrade), f.format, strict)
		},
	}
	f.declare(cmd, check.Formats()...)
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	cmd.Flags().BoolVar(&upgrade, "upgrade", false, "list each place whose result or validity changes from Hive 3.1 to 4")
	start.declareTarget(cmd)
	cmd.MarkFlagsMutuallyExclusive("upgrade", "target")
	return cmd
}

func reportFindings(findings []check.Finding, format string, strict bool) error {
	out := bufio.NewWriter(os.Stdout)
	if err := errors.Join(check.Print(out, format, findings, releaseName()), out.Flush()); err != nil {
		return err
	}
	failures, warnings := check.Names(findings, check.Error), check.Names(findings, check.Warning)
	if warnings != nil {
		names := strings.Join(slices.Compact(slices.Sorted(slices.Values(warnings))), ", ")
		fmt.Fprintf(os.Stderr, "To silence one, put -- hivesh: ignore NAME above it. The names here: %s\n", names)
	}
	if failures != nil || warnings != nil {
		fmt.Fprintf(os.Stderr, "%d error(s), %d warning(s)\n", len(failures), len(warnings))
	}
	if failures != nil || strict && warnings != nil {
		return errReported
	}
	return nil
}
