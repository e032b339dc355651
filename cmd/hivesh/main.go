// Command hivesh is Apache Hive's command line, with its own engine and no JVM.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/hivesh/hivesh/cmd/hivesh/project/ask"
	"github.com/hivesh/hivesh/cmd/hivesh/shell"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/exec/memory"
	_ "github.com/hivesh/hivesh/runtime/exec/memory/hugepages" // readies the heap as the process starts
)

// version is set by make dist.
var version string

// The exit statuses. The last two are those of a process that its signal ended.
const (
	statusFailed      = 1
	statusUsage       = 2
	statusInterrupted = 128 + int(syscall.SIGINT)
	statusClosedPipe  = 128 + int(syscall.SIGPIPE)
)

// errReported fails the process when the cause has been printed.
var errReported = errors.New("reported")

// usageError is a mistake in the command line.
type usageError struct{ error }

// troubleError is a failure of a command whose status 1 is an answer.
type troubleError struct{ error }

func (t troubleError) Unwrap() error { return t.error }

func main() {
	memory.TuneHeap()
	os.Exit(run(filepath.Base(os.Args[0]), os.Args[1:]))
}

func run(name string, args []string) int {
	defer startProfile()()
	// A closed pipe must be an error and not the end, so that staged and temporary files are removed.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if linked := linkedCommand(name); linked != nil {
		return statusOf(linked(&startup{sandbox: sandboxOfEnvironment()}, args))
	}
	root := newRootCommand()
	root.SetArgs(doubleDashes(root, args))
	return statusOf(root.Execute())
}

// isCutShort reports whether a signal or a closed pipe is the cause of an error.
func isCutShort(err error) bool {
	return errors.Is(err, syscall.EPIPE) || errors.Is(err, context.Canceled)
}

// statusOf prints an error, unless that has been done.
func statusOf(err error) int {
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	_, printed := errors.AsType[shell.Failed](err)
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil || errors.Is(err, shell.ErrQuit):
		return 0
	case errors.Is(err, syscall.EPIPE):
		return statusClosedPipe
	case errors.Is(err, context.Canceled):
		return statusInterrupted
	case misused:
		fmt.Fprintf(os.Stderr, "hivesh: %s\nRun 'hivesh --help' for usage.\n", settings.Redact(err.Error()))
		return statusUsage
	case !printed && !errors.Is(err, errReported):
		fmt.Fprintln(os.Stderr, "FAILED:", settings.Redact(ask.Explain(err)))
	}
	if _, trouble := errors.AsType[troubleError](err); trouble {
		return statusUsage
	}
	return statusFailed
}

// untilSignal returns a context that ends at SIGTERM or one of the other signals. A second signal ends the process.
func untilSignal(others ...os.Signal) (context.Context, context.CancelFunc) {
	signals := append(others, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

func newRootCommand() *cobra.Command {
	var start startup
	root := newShellCommand(&start)
	root.Version = releaseName()
	root.SetVersionTemplate("hivesh {{.Version}} (HiveQL 3.1)\n")
	root.SilenceErrors, root.SilenceUsage, root.TraverseChildren = true, true, true
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return usageError{err} })
	start.declare(root)
	root.AddCommand(newDFSCommand(&start), newTestCommand(&start), newCheckCommand(&start), newDoctorCommand(&start), newClusterTaskCommand())
	root.AddCommand(newLineageCommand(&start), newRunCommand(&start), newDiffCommand(&start))
	root.AddCommand(newServeCommand(&start))
	return root
}

func releaseName() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	} else if version == "" {
		return "development"
	}
	return version
}

// doubleDashes rewrites Hive's spellings with one dash, such as -hiveconf, and leaves the values of flags alone.
func doubleDashes(root *cobra.Command, args []string) []string {
	root.InitDefaultHelpFlag()
	root.InitDefaultVersionFlag()
	flags := root.LocalFlags()
	args = slices.Clone(args)
	for i := 0; i < len(args) && args[i] != "dfs" && args[i] != "--"; i++ {
		if args[i] == "-H" {
			args[i] = "--help"
		}
		if !strings.HasPrefix(args[i], "-") {
			continue
		}
		name, _, hasValue := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		flag := flags.Lookup(name)
		if flag != nil {
			args[i] = "--" + strings.TrimLeft(args[i], "-")
		} else if len(name) == 1 {
			flag = flags.ShorthandLookup(name)
		}
		if flag != nil && flag.NoOptDefVal == "" && !hasValue {
			i++
		}
	}
	return args
}

// operands makes a mistake in a command's arguments a [usageError].
func operands(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return usageError{err}
		}
		return nil
	}
}
