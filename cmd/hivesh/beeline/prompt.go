package beeline

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"github.com/hivesh/hivesh/cmd/hivesh/shell"
	"github.com/hivesh/hivesh/lang/script"
)

// interact prompts on a terminal, which does its own editing, until !quit or Ctrl-D. Ctrl-C cancels one entry.
func (b *Beeline) interact(ctx context.Context) error {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	lines := bufio.NewReader(shell.Interruptible(ctx, b.Terminal))
	for {
		entry, err := b.readEntry(lines)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		cancellable, stop := signal.NotifyContext(ctx, os.Interrupt)
		err = b.runScript(cancellable, strings.NewReader(entry), false)
		stop()
		if err != nil && !errors.Is(err, errPrinted) {
			return err
		}
	}
}

func (b *Beeline) readEntry(lines *bufio.Reader) (entry string, _ error) {
	prompt := "beeline> "
	if b.server != nil {
		prompt = "0: " + b.server.shown + "> "
	}
	for splitter := (script.Splitter{}); ; prompt = fmt.Sprintf("%*s", len(prompt), "> ") {
		fmt.Fprint(b.Err, prompt)
		line, err := lines.ReadString('\n')
		splitter.Feed(line)
		if entry += line; err != nil || isCommand(entry) || !splitter.Pending() {
			return entry, err
		}
	}
}
