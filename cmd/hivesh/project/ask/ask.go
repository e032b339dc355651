// Package ask runs statements that hivesh has written itself in a user's session, and hands over their rows.
//
// They see the session's tables, functions and variables. They are exempt from what it has set to guard its own
// statements, such as strict mode and the refusal of extensions.
package ask

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/hivesh/hivesh/cmd/hivesh/shell/output"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/script"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/session"
)

// Session is a user's session.
type Session struct {
	*session.Session
	Context context.Context
	Hint    func(text string) // may be nil
}

// Result is where a statement's result goes. Either function may be nil.
type Result struct {
	Begin func(session.Result) error
	Rows  func(*vector.Batch) error
}

// Run runs one statement. Its error names no place, as the user has not seen the text.
func (s Session) Run(statement string, result Result) error {
	unguarded := settings.Values{
		settings.Portable.Name: "false", "hive.mapred.mode": "nonstrict", settings.QuotedIdentifiers.Name: "column",
		settings.UniqueColumnNames.Name: "false", settings.Hints.Name: "true", settings.StrictRead.Name: "false",
		settings.DynamicPartition.Name: "true", settings.InsertIntoExternalTables.Name: "true",
		settings.MaxDynamicPartitionsPerNode.Name: "1000",
	}
	err := session.With(s.Session, unguarded, func() error {
		_, err := s.Execute(s.Context, script.Statement{Text: statement, Pos: diag.Pos{Line: 1}}, client{result, s.Hint})
		return err
	})
	if failure, ok := errors.AsType[*session.Failure](err); ok {
		failure.Diagnosis.Pos, failure.Line = diag.Pos{}, ""
	}
	return err
}

// Enclosed puts a query in parentheses, where it may end in a comment and cannot be an INSERT.
func Enclosed(query string) string { return "(" + query + "\n)" }

var errDescribed = errors.New("described")

// Columns binds a query, and reads none of its rows.
func (s Session) Columns(query string) (columns []session.Column, _ error) {
	err := s.Run(Enclosed(query), Result{Begin: func(result session.Result) error {
		columns = result.Columns
		return errDescribed
	}})
	if errors.Is(err, errDescribed) {
		return columns, nil
	}
	return nil, err
}

// Values returns all of a small result.
func (s Session) Values(query string) (rows [][]vector.Value, _ error) {
	err := s.Run(query, Result{Rows: func(batch *vector.Batch) error {
		for i := range batch.Len {
			rows = append(rows, lists.Map(batch.Columns, func(column *vector.Vector) vector.Value { return column.Value(i) }))
		}
		return nil
	}})
	return rows, err
}

// HintsTo prints each hint once, since the same files are read by several statements.
func HintsTo(out io.Writer) func(text string) {
	var given sync.Map
	return func(text string) {
		if _, repeated := given.LoadOrStore(text, true); !repeated {
			fmt.Fprintln(out, "Hint:", output.Escape(text, ""))
		}
	}
}

// Explain is an error's text with its hint.
func Explain(err error) string {
	if failure, ok := errors.AsType[*session.Failure](err); ok && failure.Diagnosis.Hint != "" {
		return err.Error() + "\n" + failure.Diagnosis.Hint
	}
	return err.Error()
}

type client struct {
	result Result
	hint   func(string)
}

func (c client) Begin(result session.Result) error {
	if c.result.Begin == nil {
		return nil
	}
	return c.result.Begin(result)
}

func (c client) Rows(batch *vector.Batch) error {
	if c.result.Rows == nil {
		return nil
	}
	return c.result.Rows(batch)
}

func (c client) Notify(notice session.Notice) {
	if notice.Kind == session.Hint && c.hint != nil {
		c.hint(notice.Text)
	}
}

func (client) Raw() io.Writer                   { return io.Discard }
func (client) Progress([]session.StageProgress) {}
