package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/cmd/hivesh/project/graph"
	"github.com/hivesh/hivesh/runtime/exec/memory"
	"github.com/hivesh/hivesh/runtime/session"
)

// folder holds the flags of the commands that take a folder of scripts.
type folder struct {
	*startup
	initFiles []string
	format    string
}

func (f *folder) declare(cmd *cobra.Command, formats ...string) {
	cmd.Args = operands(cobra.MinimumNArgs(1))
	cmd.Flags().StringArrayVarP(&f.initFiles, "init", "i", nil, "take `FILE`, such as shared settings or DDL, to come before each script")
	if formats == nil {
		return
	}
	cmd.Flags().Func("format", "print `FORMAT`: "+strings.Join(formats, ", ")+" (default "+formats[0]+")", func(format string) error {
		if f.format = strings.ToLower(format); !slices.Contains(formats, f.format) {
			return fmt.Errorf("the formats are %s", strings.Join(formats, ", "))
		}
		return nil
	})
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
}

// withOptions opens the warehouse, with the project file of the first path.
func (f *folder) withOptions(config session.Config, paths []string, use func(*session.Engine, graph.Options) error) error {
	f.near = paths[0]
	return f.withEngine(config, func(engine *session.Engine, options session.Options) error {
		start := graph.File{Name: "--database", Text: []byte(f.useStatement())}
		return use(engine, graph.Options{Paths: paths, Init: f.initFiles, Start: start, Session: options})
	})
}

// graph builds the graph of some paths.
func (f *folder) graph(ctx context.Context, paths []string, forLineage bool) (g *graph.Graph, _ error) {
	memory.LoosenHeap()
	err := f.withOptions(session.Config{Rehearsal: true}, paths, func(engine *session.Engine, options graph.Options) (err error) {
		options.Afresh, options.Columns = forLineage, forLineage
		g, err = graph.Build(ctx, engine, options)
		return err
	})
	if err == nil {
		noteTests(g)
	}
	return g, err
}

func noteTests(g *graph.Graph) {
	if g.Tests > 0 {
		fmt.Fprintf(os.Stderr, "Left out %d test(s), whose comments say what their statements must print.\n", g.Tests)
	}
}

// currentDatabase is that of a table which the command line names without one.
func (f *folder) currentDatabase() string {
	return strings.ToLower(cmp.Or(f.database, catalog.DefaultDatabase))
}
