package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"strings"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/cmd/hivesh/beeline"
	"github.com/hivesh/hivesh/cmd/hivesh/server/access"
	"github.com/hivesh/hivesh/cmd/hivesh/server/hiveserver"
	"github.com/hivesh/hivesh/cmd/hivesh/server/service"
	"github.com/hivesh/hivesh/cmd/hivesh/shell"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/command/dfs"
	"github.com/hivesh/hivesh/runtime/session"
)

// exitStatus ends the process as another program would, once the cause has been printed.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// linkedCommand is the program that hivesh stands in for under a name, or nil.
func linkedCommand(name string) func(start *startup, args []string) error {
	switch name {
	case "beeline":
		return runBeeline
	case "hadoop", "hdfs":
		return runHadoop
	}
	return nil
}

// statusHadoopUsage is the -1 of Hadoop's shell.
const statusHadoopUsage = 255

func runHadoop(start *startup, args []string) error {
	if len(args) > 1 && args[0] == "--config" {
		start.configDir, args = args[1], args[2:]
	}
	if len(args) == 0 || args[0] != "fs" && args[0] != "dfs" {
		fmt.Fprintln(os.Stderr, "This is hivesh, which has only the commands hadoop fs and hdfs dfs.")
		return exitStatus(statusFailed)
	}
	err := start.runDFS(start.takeGenericOptions(args[1:]))
	if err == nil || errors.Is(err, errReported) || isCutShort(err) {
		return err
	}
	fmt.Fprintln(os.Stderr, settings.Redact(err.Error()))
	if _, misused := errors.AsType[dfs.UsageError](err); misused {
		return exitStatus(statusHadoopUsage)
	}
	return errReported
}

// takeGenericOptions takes -D and -fs from before the command.
func (s *startup) takeGenericOptions(args []string) (rest []string) {
	for ; len(args) > 1; args = args[1:] {
		switch setting, isSetting := strings.CutPrefix(args[0], "-D"); {
		case args[0] == "-fs":
			args = args[1:]
			s.hiveconf = append(s.hiveconf, settings.DefaultFS.Name+"="+args[0])
		case args[0] == "-D":
			args = args[1:]
			s.hiveconf = append(s.hiveconf, args[0])
		case isSetting:
			s.hiveconf = append(s.hiveconf, setting)
		default:
			return args
		}
	}
	return args
}

func runBeeline(start *startup, args []string) error {
	arguments, err := beeline.Parse(args)
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s\nRun 'beeline --help' for usage.\n", settings.Redact(err.Error()))
		return exitStatus(beeline.StatusArguments)
	}
	b := &beeline.Beeline{Arguments: arguments, Out: os.Stdout, Err: os.Stderr, Create: storage.Local{}.Create}
	var signals []os.Signal
	if isTerminal(os.Stdin) {
		b.Terminal = os.Stdin
	}
	if b.Terminal == nil || arguments.HasInput() {
		signals = append(signals, os.Interrupt)
	}
	ctx, stop := untilSignal(signals...)
	defer stop()
	b.In = shell.Interruptible(ctx, os.Stdin)
	run := func() error {
		status, err := b.Run(ctx)
		if err == nil && status != 0 {
			return exitStatus(status)
		}
		return err
	}
	if start.sandbox.Dir == "" && !arguments.NamesEmbedded() {
		return run()
	}
	start.useProjectOf(arguments.Script())
	return start.withEngine(session.Config{}, func(engine *session.Engine, options session.Options) error {
		defer embedServer(b, engine, options)()
		return run()
	})
}

// embedServer gives beeline a server in this process, which has no port.
func embedServer(b *beeline.Beeline, engine *session.Engine, options session.Options) (stop func()) {
	gate := &access.Gate{Log: log.New(io.Discard, "", 0)}
	sessions := service.New(service.Config{Engine: engine, Options: options, Log: gate.Log})
	server := hiveserver.New(sessions, gate)
	ctx, cancel := context.WithCancel(context.Background())
	b.Embedded = func() net.Conn {
		near, far := net.Pipe()
		go server.ServeConnection(ctx, far)
		return near
	}
	b.Create = func(typed string) (io.WriteCloser, error) {
		path, err := engine.Folder(typed)
		if err != nil {
			return nil, err
		}
		return engine.Files().Create(path)
	}
	return func() {
		cancel()
		sessions.Drain(ctx)
	}
}
