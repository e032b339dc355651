package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/hivesh/hivesh/cmd/hivesh/project/graph"
	"github.com/hivesh/hivesh/cmd/hivesh/project/trace"
	"github.com/hivesh/hivesh/cmd/hivesh/shell/output"
)

// lineageCommand holds the flags of hivesh lineage.
type lineageCommand struct {
	folder
	of, namespace     string
	up, down, columns bool
}

func newLineageCommand(start *startup) *cobra.Command {
	c := &lineageCommand{folder: folder{startup: start}}
	cmd := &cobra.Command{
		Use:   "lineage DIR|SCRIPT...",
		Short: "Show which tables and columns come from which",
		Example: `  hivesh lineage jobs --of dw.orders.amount --up
  hivesh lineage jobs --format mermaid`,
		RunE: func(_ *cobra.Command, paths []string) error { return c.run(paths) },
	}
	c.declare(cmd, trace.Formats()...)
	flags := cmd.Flags()
	flags.StringVar(&c.of, "of", "", "follow only `DB.TABLE[.COLUMN]`")
	flags.BoolVar(&c.up, "up", false, "with --of, show where it comes from")
	flags.BoolVar(&c.down, "down", false, "with --of, show what depends on it")
	flags.BoolVar(&c.columns, "columns", false, "in Mermaid and DOT, draw the columns too")
	flags.StringVar(&c.namespace, "namespace", "hive://localhost:10000", "in OpenLineage, the `URL` that tables belong to")
	return cmd
}

func (c *lineageCommand) run(paths []string) error {
	if c.of == "" && (c.up || c.down) {
		return usageError{errors.New("--up and --down need --of")}
	}
	ctx, stop := untilSignal(os.Interrupt)
	defer stop()
	g, err := c.graph(ctx, paths, true)
	if err != nil {
		return err
	}
	noteGaps(g)
	picture := trace.All(g)
	picture.Columns, picture.Namespace = c.columns, c.namespace
	if c.of != "" {
		var directions []graph.Direction
		if c.up || !c.down {
			directions = append(directions, graph.Up)
		}
		if c.down || !c.up {
			directions = append(directions, graph.Down)
		}
		if err := picture.Focus(c.of, c.currentDatabase(), directions...); err != nil {
			return err
		}
	}
	return picture.Print(os.Stdout, c.format)
}

// noteGaps says where the lineage lacks columns.
func noteGaps(g *graph.Graph) {
	var failed []*graph.Statement
	for _, s := range g.Scripts {
		for _, statement := range s.Statements {
			if statement.Failure != nil {
				failed = append(failed, statement)
			}
		}
	}
	if failed != nil {
		text := fmt.Sprintf("Warning: %d statement(s) have errors, which hivesh check lists, and their columns are missing here. The first is at %s: %v",
			len(failed), failed[0].Place(), failed[0].Failure)
		fmt.Fprintln(os.Stderr, output.Escape(text, ""))
	}
}
