package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/hivesh/hivesh/cmd/hivesh/project/graph"
	"github.com/hivesh/hivesh/cmd/hivesh/shell"
	"github.com/hivesh/hivesh/lang/script"
	"github.com/hivesh/hivesh/plan/lineage"
)

// Resume marks what earlier runs have done. A task goes on after its last statement that succeeded. It starts from the
// top if one of those has changed since, or if its input is about to.
func (r *Runner) Resume(ctx context.Context) error {
	writes, wipes := map[*task]string{}, map[*task]string{} // by whom each task's output changes, or may be removed
	for _, t := range r.Plan.tasks {
		var cause string
		for _, earlier := range t.after {
			if wipes[earlier.task] != "" {
				cause = wipes[earlier.task]
			} else if earlier.forRows && writes[earlier.task] != "" {
				cause = writes[earlier.task]
			}
		}
		if t.script == nil {
			writes[t] = cause
		}
		if !t.selected {
			continue
		}
		if err := r.resume(ctx, t, cause); err != nil {
			return err
		}
		if !t.finished {
			writes[t] = r.Plan.name(t)
		}
		if t.again != "" && len(t.holds) > 0 {
			wipes[t] = r.Plan.name(t)
		}
	}
	return nil
}

func (r *Runner) resume(ctx context.Context, t *task, changedInput string) error {
	done := r.Journal.done[t.key()]
	if len(done) == 0 {
		return nil
	}
	digests, err := r.digests(ctx, t)
	switch {
	case err != nil:
		return err
	case len(done) > len(digests) || !slices.Equal(done, digests[:len(done)]):
		t.again = "it has changed"
	case changedInput != "":
		t.again = "it follows " + changedInput
	default:
		t.done, t.finished = len(done), len(done) == len(digests)
		if !t.finished {
			return checkTemporary(t)
		}
	}
	return nil
}

// digests lists those of a task's lasting statements, as they are now.
func (r *Runner) digests(ctx context.Context, t *task) (digests []uint64, _ error) {
	s := r.newSession(t)
	sh := &shell.Shell{Session: s, Out: shell.Stream{Writer: io.Discard}, Err: shell.Stream{Writer: io.Discard}}
	for statement := range r.statements(ctx, s, t) {
		if command, _ := script.Command(statement.Text); command == "set" || command == "reset" {
			_, _ = sh.Execute(ctx, shell.Source{}, statement.Statement) // the run reports any error
		} else if !statement.ForSession {
			digests = append(digests, statement.Digest)
		}
	}
	return digests, errors.Join(ctx.Err(), s.Close())
}

// checkTemporary refuses to go on with a task whose temporary tables would not be filled again as they were.
func checkTemporary(t *task) error {
	sources, left := map[lineage.Dataset]bool{}, t.done
	for _, statement := range t.script.Statements {
		if statement.ForSession {
			for _, read := range statement.Effects.Reads {
				sources[read.Dataset] = true
			}
			continue
		}
		if left--; left < 0 {
			break
		}
		if slices.ContainsFunc(statement.Effects.Writes, func(w lineage.Write) bool { return w.Temporary || sources[w.Dataset] }) {
			return lostTemporary(t.script, statement)
		}
	}
	return nil
}

func lostTemporary(s *graph.Script, by *graph.Statement) error {
	return fmt.Errorf("%s cannot go on where it stopped: its temporary tables are gone, and after the statement at %s they cannot be "+
		"filled as before. To start it from the top, leave out --resume and pass --select '%[1]s+'", s.Name, by.Place())
}
