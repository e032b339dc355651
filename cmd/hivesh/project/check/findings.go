package check

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/session"
)

type finding struct {
	pos     diag.Pos
	message string
	fails   bool // it is an error, and not a warning
}

// findings is a client that keeps one statement's hints and what depends on the release, and drops all else.
type findings struct {
	release           dialect.Release
	portable, upgrade bool

	list []finding
}

func (f *findings) Notify(notice session.Notice) {
	add := func(message string, fails bool) {
		if message != "" {
			f.list = append(f.list, finding{notice.Pos, message, fails})
		}
	}
	switch use := notice.Use; {
	case notice.Kind == session.Hint, notice.Kind == session.Fault:
		add(notice.Text, notice.Kind == session.Fault)
	case notice.Kind != session.Dependence:
	case !f.upgrade, use.Refusal(dialect.Hive3) != "":
		add(use.Refusal(f.release), f.portable)
	default:
		add(use.Refusal(dialect.Hive4), true)
		add(use.Change(), false)
	}
}

// sorted lists each finding once, in the order of the text.
func (f *findings) sorted() []finding {
	slices.SortFunc(f.list, func(a, b finding) int {
		return cmp.Or(a.pos.Line-b.pos.Line, a.pos.Column-b.pos.Column, strings.Compare(a.message, b.message))
	})
	return slices.Compact(f.list)
}

func (*findings) Begin(session.Result) error       { return nil }
func (*findings) Rows(*vector.Batch) error         { return nil }
func (*findings) Raw() io.Writer                   { return io.Discard }
func (*findings) Progress([]session.StageProgress) {}
