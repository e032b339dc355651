// Package check lists the errors and traps in a folder's graph, and prints them for people and for CI.
package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/cmd/hivesh/project/graph"
	"github.com/hivesh/hivesh/cmd/hivesh/shell"
	"github.com/hivesh/hivesh/cmd/hivesh/shell/output"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/runtime/session"
)

// Severity says whether a finding fails the check.
type Severity string

// The severities. A note only explains what follows from the others.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Finding is something to say about a place. Lines and columns count from 1, as editors do.
type Finding struct {
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Column   int      `json:"column"`
	Severity Severity `json:"severity"`
	Name     string   `json:"name"`
	Message  string   `json:"message"`
	Hint     string   `json:"hint,omitempty"`

	excerpt string
}

// Findings lists each finding once, in the order of the scripts. With upgrade, it adds what changes from Hive 3.1 to 4.
func Findings(g *graph.Graph, upgrade bool) []Finding {
	broken := map[*graph.Statement][]graph.BrokenView{}
	for _, view := range g.Broken {
		broken[view.By] = append(broken[view.By], view)
	}
	var all []Finding
	silenced, lost, spelt := silences{}, losses{}, spellings{g.Tables, map[catalog.TableName][][]string{}}
	for _, s := range g.Scripts {
		notes := lost.follow(s)
		for _, statement := range s.Statements {
			found := append(spelt.compare(statement), notices(statement, upgrade)...)
			found = slices.DeleteFunc(found, func(f Finding) bool { return silenced.covers(statement, f) })
			if statement.Failure != nil {
				found = append(found, failure(statement))
			}
			if first := g.Repeated[statement]; first != nil && s.InFolder {
				text := fmt.Sprintf("The statement at %s creates the same, so this one fails if both are run.", first.Place())
				found = append(found, at(statement, diag.Pos{}, Note, "created-twice", text))
			}
			for _, view := range broken[statement] {
				found = append(found, brokenView(view))
			}
			all = append(append(all, found...), notes[statement]...)
		}
	}
	for _, cycle := range g.Cycles {
		all = append(all, Finding{
			File: cycle.Members[0].Name, Line: 1, Column: 1, Severity: Note, Name: "cycle",
			Message: "These scripts wait for each other, so that none can run first.", Hint: cycle.String(),
			excerpt: output.Escape(cycle.String(), "\n"),
		})
	}
	seen := map[Finding]bool{} // a file that several scripts source is rehearsed for each
	return slices.DeleteFunc(all, func(f Finding) bool {
		repeated := seen[f]
		seen[f] = true
		return repeated
	})
}

// Names lists the name of each finding that has a severity.
func Names(findings []Finding, severity Severity) (names []string) {
	for _, f := range findings {
		if f.Severity == severity {
			names = append(names, f.Name)
		}
	}
	return names
}

// at is a finding at a place or, if that is unknown, at the start of its statement.
func at(statement *graph.Statement, pos diag.Pos, severity Severity, name, message string) Finding {
	pos = cmp.Or(pos, statement.Pos)
	return Finding{File: statement.File.Name, Line: max(pos.Line, 1), Column: pos.Column + 1, Severity: severity, Name: name, Message: message}
}

// notices lists a statement's hints and what depends on the release, in the order of the text.
func notices(statement *graph.Statement, upgrade bool) (found []Finding) {
	for _, notice := range statement.Notices {
		add := func(severity Severity, name, message string) {
			if message != "" {
				found = append(found, at(statement, notice.Pos, severity, name, message))
			}
		}
		switch use := notice.Use; {
		case notice.Kind == session.Fault:
			add(Error, cmp.Or(notice.Name, "error"), notice.Text)
		case notice.Kind != session.Dependence:
			add(Warning, cmp.Or(notice.Name, "hint"), notice.Text)
		case upgrade && use.Refusal(dialect.Hive3) == "":
			add(Error, "upgrade", use.Refusal(dialect.Hive4))
			add(Warning, "upgrade", use.Change())
		case statement.Dialect.Portable:
			add(Error, "extension", use.Refusal(statement.Dialect.Release))
		default:
			add(Warning, "extension", use.Refusal(statement.Dialect.Release))
		}
	}
	slices.SortFunc(found, func(a, b Finding) int {
		return cmp.Or(a.Line-b.Line, a.Column-b.Column, strings.Compare(a.Message, b.Message))
	})
	return found
}

func failure(statement *graph.Statement) Finding {
	failed, name := *statement.Failure, "error"
	if statement.Unread() {
		name = "syntax"
	}
	if cause := statement.Cause; cause != nil {
		failed.Diagnosis.Hint = fmt.Sprintf("The statement at %s should create it, and fails.", cause.Place())
	}
	f := at(statement, failed.Diagnosis.Pos, Error, name, unplaced(&failed))
	f.Hint, f.excerpt = failed.Diagnosis.Hint, shell.Excerpt(output.Screen{}, &failed)
	return f
}

func unplaced(f *session.Failure) string {
	diagnosis := f.Diagnosis
	diagnosis.Pos = diag.Pos{}
	return diagnosis.Error()
}

func brokenView(view graph.BrokenView) Finding {
	return at(view.By, diag.Pos{}, Error, "broken-view", fmt.Sprintf("This breaks the view %s: %s", view.Name, unplaced(view.Failure)))
}

// losses holds, for each script and each table or path that it would not come to write, the failure that is to blame.
type losses map[loss]*graph.Statement

type loss struct {
	script  *graph.Script
	subject string
}

// follow notes what a script loses, once those before it have been followed. If it is sound itself, but would lack another's
// rows, it gets a note.
func (l losses) follow(s *graph.Script) map[*graph.Statement][]Finding {
	starved := map[*graph.Statement]graph.Link{}
	for _, link := range slices.Backward(s.After) {
		if link.Kind == graph.Rows && l[loss{link.To, link.Subject}] != nil {
			starved[link.At] = link
		}
	}
	var cause *graph.Statement
	notes := map[*graph.Statement][]Finding{}
	for _, statement := range s.Statements {
		if link, isStarved := starved[statement]; cause == nil && statement.Failure != nil {
			cause = statement
		} else if cause == nil && isStarved {
			cause = l[loss{link.To, link.Subject}]
			text := fmt.Sprintf("This reads %s, which %s will not write, since the statement at %s fails.", link.Subject, link.To.Name, cause.Place())
			notes[statement] = []Finding{at(statement, diag.Pos{}, Note, "downstream", text)}
		}
		for _, w := range statement.Effects.Writes {
			l[loss{s, w.String()}] = cause
		}
	}
	return notes
}
