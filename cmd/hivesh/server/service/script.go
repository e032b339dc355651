package service

import (
	"context"
	"io"
	"strings"

	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/script"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/session"
)

// maxCommits bounds those that are listed of one script.
const maxCommits = 200

// ScriptProgress is how far a task of [Statements] has come.
type ScriptProgress struct {
	Statements, Ran int
	Next            diag.Pos // of the first statement that has not ended well
	Committed       int      // of those that ran
	Commits         []Commit // the latest of those
}

// Commit is a statement that ran for its effect on the warehouse.
type Commit struct {
	Line    int
	Opening string
}

// Split cuts a script into its statements.
func Split(text string) (statements []script.Statement, err error) {
	for statement, err := range script.Read(strings.NewReader(text)) {
		if err != nil {
			return nil, err
		}
		statements = append(statements, statement)
	}
	return statements, nil
}

// Use is the statement that makes a database the current one.
func Use(database string) script.Statement {
	return script.Statement{Text: "use " + syntax.QuoteName(strings.Trim(database, "`"))}
}

// ShapesSession reports whether a statement is SET, RESET or USE.
func ShapesSession(statement script.Statement) bool {
	name, _ := script.Command(statement.Text)
	return name == "set" || name == "reset" || startsWith(statement, "use")
}

func startsWith(statement script.Statement, word string) bool {
	for first := range strings.FieldsSeq(statement.Text) {
		return strings.EqualFold(first, word)
	}
	return false
}

// Statements is the task that runs statements up to the first that fails. Its result is that of the last one.
func Statements(statements ...script.Statement) Task {
	return func(ctx context.Context, s *session.Session, client session.Client) error {
		op := client.(*recorder) // a task is given no other
		for i, statement := range statements {
			op.timeStatement()
			op.update(func(s *Status) {
				s.Stages, s.Script.Statements, s.Script.Next = nil, len(statements), statement.Pos
			})
			receiver, dropped := client, &logOnly{Client: client}
			if i < len(statements)-1 {
				receiver = dropped
			}
			if _, err := s.Execute(ctx, statement, receiver); err != nil {
				return err
			}
			command, _ := script.Command(statement.Text)
			commits := command == "" && !dropped.hadResult && op.Status().Result == nil && !ShapesSession(statement)
			op.update(func(s *Status) { s.Script.add(statement, commits) })
		}
		return nil
	}
}

func (p *ScriptProgress) add(statement script.Statement, commits bool) {
	if p.Ran++; commits {
		p.Committed++
		p.Commits = append(p.Commits[max(len(p.Commits)+1-maxCommits, 0):], Commit{statement.Pos.Line, clip(statement.Text, maxOpening)})
	}
}

// logOnly drops a statement's result.
type logOnly struct {
	session.Client
	hadResult bool
}

func (c *logOnly) Begin(session.Result) error {
	c.hadResult = true
	return nil
}

func (*logOnly) Rows(*vector.Batch) error { return nil }
func (*logOnly) Raw() io.Writer           { return io.Discard }
