package runner

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hivesh/hivesh/cmd/hivesh/project/graph"
	"github.com/hivesh/hivesh/cmd/hivesh/shell"
	"github.com/hivesh/hivesh/cmd/hivesh/shell/output"
	"github.com/hivesh/hivesh/plan/lineage"
)

// progressInterval is how often the tasks that are still running are named.
const progressInterval = 5 * time.Second

// log prints a run's progress, and what its tasks print on standard error.
type log struct {
	plan  *Plan
	total int
	began time.Time

	mu      sync.Mutex
	out     io.Writer
	running map[*task]*activity
	ended   map[*task]bool
	failed  int
	rows    int64
}

type activity struct {
	since time.Time
	at    graph.Place
}

func newLog(out io.Writer, plan *Plan) *log {
	l := &log{plan: plan, began: time.Now(), out: out, running: map[*task]*activity{}, ended: map[*task]bool{}}
	for _, t := range plan.tasks {
		if t.runs() {
			l.total++
		}
	}
	return l
}

func (l *log) Write(text []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.out.Write(text)
}

func (l *log) line(word string, t *task, remarks ...string) {
	count := fmt.Sprint(l.total)
	parts := slices.DeleteFunc(append([]string{l.plan.name(t)}, remarks...), func(part string) bool { return part == "" })
	fmt.Fprintf(l.out, "[%*d/%s] %-7s %s\n", len(count), len(l.ended), count, word, output.Escape(strings.Join(parts, "  "), ""))
}

func (l *log) start(t *task) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.running[t] = &activity{since: time.Now()}
	l.line("start", t, t.remark())
}

// remark says how a task stands to an earlier run.
func (t *task) remark() string {
	switch {
	case t.again != "":
		return "(from the top again, since " + t.again + ")"
	case t.done > 0:
		return fmt.Sprintf("(after %d statement(s) that are done)", t.done)
	}
	return ""
}

func (l *log) reach(t *task, at graph.Place) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.running[t].at = at
}

func (l *log) tick() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, t := range slices.SortedFunc(maps.Keys(l.running), func(a, b *task) int { return l.running[a].since.Compare(l.running[b].since) }) {
		if a := l.running[t]; time.Since(a.since) >= progressInterval {
			l.line("running", t, seconds(a.since), "at "+a.at.String())
		}
	}
}

func seconds(since time.Time) string { return fmt.Sprintf("%.2fs", time.Since(since).Seconds()) }

func (l *log) end(o outcome, interrupted bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	a := l.running[o.task]
	delete(l.running, o.task)
	l.ended[o.task] = true
	word, cause := "ok", ""
	if o.err != nil {
		l.failed++
		if word, cause = "failed", "at "+a.at.String(); interrupted {
			word = "stopped"
		} else if _, printed := errors.AsType[shell.Failed](o.err); !printed {
			cause = o.err.Error()
		}
	}
	written, rows := describe(o.writes)
	l.rows += rows
	l.line(word, o.task, seconds(a.since), cause, written)
}

// describe sums up the writes to each lasting table or path. A LOAD, for one, does not count its rows.
func describe(writes []lineage.Write) (text string, total int64) {
	var names []string
	rows, counted := map[string]int64{}, map[string]bool{}
	for _, w := range writes {
		name := w.String()
		if !w.Verb.Fills() || w.Temporary {
			continue
		}
		if _, listed := rows[name]; !listed {
			names = append(names, name)
		}
		rows[name], counted[name], total = rows[name]+w.Rows, counted[name] || w.Counted, total+w.Rows
	}
	for i, name := range names {
		if names[i] = "changed " + name; counted[name] {
			names[i] = humanize.Comma(rows[name]) + " row(s) to " + name
		}
	}
	return strings.Join(names, ", "), total
}

// summary names the tasks that did not start, and reports whether all have succeeded.
func (l *log) summary(interrupted bool) (complete bool) {
	succeeded, earlier := len(l.ended)-l.failed, 0
	for _, t := range l.plan.tasks {
		if t.finished {
			earlier++
		} else if t.runs() && !l.ended[t] && !interrupted {
			l.ended[t] = true
			l.line("skipped", t)
		}
	}
	text := fmt.Sprintf("%d succeeded, %d failed, %d skipped", succeeded, l.failed, l.total-succeeded-l.failed)
	if earlier > 0 {
		text += fmt.Sprintf(", %d done before", earlier)
	}
	fmt.Fprintf(l.out, "%s; %s row(s) written in %s\n", text, humanize.Comma(l.rows), seconds(l.began))
	if succeeded < l.total {
		fmt.Fprintln(l.out, "To go on from here, run the same command with --resume.")
	}
	return succeeded == l.total
}

// Print shows the tasks in an order in which they could run, each with those that it waits for and what it writes.
func (p *Plan) Print(out io.Writer) error {
	w := bufio.NewWriter(out)
	number, passed := 0, map[*task][]int{} // for each task, the numbers that stand for it
	for _, t := range p.tasks {
		var after []int
		for _, earlier := range t.after {
			after = append(after, passed[earlier.task]...)
		}
		slices.Sort(after)
		if after = slices.Compact(after); !t.runs() {
			passed[t] = after
			continue
		}
		number++
		passed[t] = []int{number}
		parts := []string{fmt.Sprintf("%d. %s", number, p.name(t))}
		if len(after) > 0 {
			parts = append(parts, "after "+strings.ReplaceAll(strings.Trim(fmt.Sprint(after), "[]"), " ", ", "))
		}
		var written []string
		for _, write := range t.script.Writes {
			if name := write.String(); !slices.Contains(written, name) {
				written = append(written, name)
			}
		}
		if written != nil {
			parts = append(parts, "writes "+p.respell(strings.Join(written, ", "), t))
		}
		fmt.Fprintln(w, output.Escape(strings.TrimSpace(strings.Join(append(parts, t.remark()), "  ")), ""))
	}
	return w.Flush()
}

// respell turns names that were found for the first value of the range into those for a task's.
func (p *Plan) respell(names string, t *task) string {
	if t.value == "" || !slices.ContainsFunc(t.holds, func(h hold) bool { return h.value != "" }) {
		return names
	}
	return strings.ReplaceAll(names, p.Values[0], t.value)
}
