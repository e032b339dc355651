package shell

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/hivesh/hivesh/cmd/hivesh/shell/output"
	"github.com/hivesh/hivesh/lang/interrupt"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/session"
)

// console is the [session.Client] of one statement.
type console struct {
	ctx    context.Context
	shell  *Shell
	silent bool
	brief  bool // one line takes the place of the job log
	aside  bool // the statement is the shell's own, so that only its rows are shown
	writer output.Writer
	shape  session.Shape
	pager  *pager  // may be nil
	export *export // may be nil

	mu     sync.Mutex // guards standard error
	screen output.Screen
	bars   bars
	later  []string // lines that wait for the pager to give the terminal back
}

func newConsole(ctx context.Context, s *Shell) *console {
	values := s.Session.Settings()
	return &console{
		ctx: ctx, shell: s, silent: s.Quiet || settings.Silent.Get(values), screen: s.Err.screen(),
		brief: s.sitting != nil && s.sitting.brief && !settings.PromptLog.Get(values),
	}
}

func (c *console) Begin(result session.Result) (err error) {
	s, values := c.shell, c.shell.Session.Settings()
	c.shape = result.Shape
	if s.sitting != nil && s.sitting.export != nil && result.Shape != session.Listing && !c.aside {
		if err := s.sitting.export.open(); err != nil {
			return err
		}
		c.export = s.sitting.export
		c.writer, err = c.export.newWriter(s.Session, result)
		return err
	}
	out, screen := c.Raw(), s.Out.screen()
	if p := s.newPager(); p != nil {
		p.onStart, p.chops = c.eraseBars, output.IsBox(screen, values, result)
		out, screen.Scrolls = p, true
		c.mu.Lock()
		c.pager = p
		c.mu.Unlock()
	}
	screen.Types = s.sitting != nil && screen.IsTerminal() && settings.PromptTypes.Get(values)
	c.writer = output.New(out, screen, values, result)
	return nil
}

func (c *console) eraseBars() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bars.erase(c.shell.Err)
}

func (c *console) isPaging() bool { return c.pager != nil && c.pager.started.Load() }

func (c *console) Rows(batch *vector.Batch) error { return c.writer.Rows(batch) }

func (c *console) Raw() io.Writer {
	if c.shell.Out.Screen == nil {
		return untilCancelled{c.ctx, c.shell.Out}
	}
	return aboveBars{c}
}

// untilCancelled is a writer that stops waiting for a pipe whose reader has stalled, when its statement is cancelled.
type untilCancelled struct {
	ctx context.Context
	out io.Writer
}

func (u untilCancelled) Write(text []byte) (int, error) {
	own := bytes.Clone(text) // an abandoned write must not read the caller's
	return interrupt.Await(u.ctx, func() (int, error) { return u.out.Write(own) })
}

// aboveBars writes to a standard output that shares its terminal with the progress bars.
type aboveBars struct{ *console }

func (a aboveBars) Write(text []byte) (int, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.bars.erase(a.shell.Err)
	return a.shell.Out.Write(text)
}

func (c *console) Notify(notice session.Notice) {
	text := notice.Text
	if c.screen.IsTerminal() {
		text = output.Escape(text, "\t\n")
	}
	switch {
	case notice.Kind == session.Hint:
		text = c.screen.Paint(output.Yellow, "Hint:") + " " + text
	case c.silent || notice.Kind == session.ProgressLog && c.screen.IsTerminal() || notice.Routine && c.brief:
		return
	case notice.Kind == session.Warning:
		text = c.screen.Paint(output.Yellow, text)
	default:
		text = c.screen.Paint(output.Faint, text)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.isPaging() {
		c.later = append(c.later, text)
		return
	}
	c.bars.erase(c.shell.Err)
	fmt.Fprintln(c.shell.Err, text)
}

func (c *console) Progress(stages []session.StageProgress) {
	if c.silent || !c.screen.IsTerminal() {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.isPaging() {
		c.bars.draw(c.shell.Err, c.screen, stages)
	}
}

// finish prints the end of a statement in Hive's order: OK, the rows that are still held, and the time.
func (c *console) finish(summary session.Summary, err error) error {
	c.eraseBars()
	logged := !summary.Command && !c.aside
	if err == nil && logged && !c.brief {
		c.Notify(session.Notice{Text: "OK"})
	}
	stopped := errors.Is(err, errPagerLeft)
	if err = c.endResult(err); err != nil || !logged {
		return err
	}
	text := fmt.Sprintf("Time taken: %.3f seconds", summary.Elapsed.Seconds())
	switch {
	case stopped:
		text = "Stopped, since the pager was left."
	case c.brief:
		text = c.outcome(summary)
	case summary.Fetched > 0:
		text += fmt.Sprintf(", Fetched: %d row(s)", summary.Fetched)
	}
	c.Notify(session.Notice{Text: text})
	return nil
}

// endResult puts the last rows where they go, unless the statement has failed.
func (c *console) endResult(err error) error {
	if err == nil && c.writer != nil {
		err = c.writer.Close()
	}
	if c.export != nil {
		defer c.export.discard()
		if err == nil {
			err = c.export.commit()
		}
		if err == nil {
			c.shell.sitting.export = nil
		}
	}
	if errors.Is(err, errPagerLeft) {
		err = nil
	}
	if c.pager != nil {
		err = cmp.Or(c.pager.Close(), err)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.pager = nil
		for _, line := range c.later {
			fmt.Fprintln(c.shell.Err, line)
		}
	}
	return err
}

// outcome is the one line that the prompt gives a statement.
func (c *console) outcome(summary session.Summary) string {
	rows := func(n int64) string { return humanize.Comma(n) + " " + english.PluralWord(int(min(n, 2)), "row", "") }
	text := "OK"
	switch {
	case c.export != nil:
		text = rows(summary.Fetched) + " written to " + c.export.typed
	case summary.Writes:
		text = rows(summary.Written) + " written"
	case c.writer != nil && c.shape != session.Report:
		text = rows(summary.Fetched)
	}
	if summary.Read > 0 {
		text += ", " + humanize.Comma(summary.Read) + " read"
	}
	if summary.Elapsed < time.Second {
		return fmt.Sprintf("%s (%d ms)", text, summary.Elapsed.Round(time.Millisecond).Milliseconds())
	}
	return fmt.Sprintf("%s (%.2f s)", text, summary.Elapsed.Seconds())
}
