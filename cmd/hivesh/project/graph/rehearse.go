package graph

import (
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/hivesh/hivesh/catalog/metastore"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/lineage"
	"github.com/hivesh/hivesh/runtime/session"
)

// sheet is a script, with what is noted about it while the graph is built.
type sheet struct {
	*Script
	project     *project
	sourced     []string // paths
	definitions map[object]*definition
	defined     []*definition // the same, in the order of the text

	overlay   *overlay
	rehearsal *session.Session // open from its first statement to its last
	next      int              // the statement in hand, or else the one to come
	busy      bool
}

func (p *project) newSheet(s *Script) *sheet {
	made := &sheet{Script: s, project: p, definitions: map[object]*definition{}}
	made.overlay = &overlay{Memory: metastore.NewMemory(), sheet: made, changed: map[object]bool{}, asked: map[object]bool{}}
	return made
}

// dropping reports whether the statement in hand drops a database.
func (s *sheet) dropping(name string) bool {
	d := s.definitions[database(name)]
	return d != nil && d.drops && s.busy && slices.Contains(s.Statements[s.next].defines, d.object)
}

// supersedes reports whether the script's CREATE takes the place of the warehouse's object. A file of DDL in a folder
// says what a table is to be, and has been run once already. A job that runs each night would fail.
func (s *sheet) supersedes(o object) bool {
	d := s.definitions[o]
	switch {
	case d == nil || s.next < d.first:
		return false
	case s.project.Afresh:
		return d.opening == create || d.opening == ensure && d.derived
	}
	return d.opening == create && s.InFolder && !s.fills
}

// advance rehearses a script's statements up to an end. It does nothing to one that is itself waiting, which is a cycle.
func (p *project) advance(s *sheet, end int) {
	if s.busy {
		return
	}
	s.busy = true
	for ; s.next < end && p.ctx.Err() == nil; s.next++ {
		s.rehearse(s.Statements[s.next])
	}
	if s.busy = false; s.next == len(s.Statements) {
		s.end()
	}
}

func (s *sheet) end() {
	if s.rehearsal != nil {
		discard(s.rehearsal)
		s.rehearsal = nil
	}
}

func (s *sheet) rehearse(statement *Statement) {
	if statement.Failure != nil {
		return
	}
	for _, table := range statement.mentions {
		s.overlay.holder(table) // the binder would ask too, but a long chain of jobs would then pile up its stacks
	}
	p := s.project
	if s.rehearsal == nil {
		options := p.Session
		options.Catalog = s.overlay
		s.rehearsal = p.engine.NewSession(options)
	}
	s.askForFunctions(statement.Text)
	values, heard := s.rehearsal.Settings(), &listener{}
	statement.Dialect = dialect.Dialect{Release: settings.HiveVersion.Get(values), Portable: settings.Portable.Get(values)}
	s.overlay.consulted, s.overlay.lacked = nil, nil
	summary, err := s.rehearsal.Execute(p.ctx, statement.Statement, heard)
	statement.Effects, statement.Notices = summary.Effects, heard.notices
	if writes := summary.Effects.Writes; len(writes) > 0 {
		statement.ForSession = !slices.ContainsFunc(writes, func(w lineage.Write) bool { return !w.Temporary })
	}
	for _, writes := range [][]lineage.Write{summary.Effects.Writes, summary.Effects.Views} {
		for i := 0; i < len(writes) && !p.Columns; i++ {
			writes[i].Columns, writes[i].Conditions = nil, nil
		}
	}
	if statement.Failure, _ = errors.AsType[*session.Failure](err); err == nil {
		return
	}
	if code := statement.Failure.Diagnosis.Code; code == diag.TableNotFound || code == diag.DatabaseNotFound {
		statement.Cause = s.overlay.lacked
	}
	for _, o := range statement.defines {
		p.unmade[o] = statement
	}
}

// askForFunctions has those permanent functions made that a statement may call. The catalog is asked only for their database.
func (s *sheet) askForFunctions(text string) {
	if len(s.project.functions) == 0 {
		return
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		for _, function := range s.project.functions[word] {
			s.overlay.ask(function)
		}
	}
}

// listener is a client that keeps what a rehearsal says of a statement, other than its log.
type listener struct{ notices []session.Notice }

func (l *listener) Notify(notice session.Notice) {
	if notice.Kind != session.Log && notice.Kind != session.ProgressLog {
		l.notices = append(l.notices, notice)
	}
}

func (*listener) Begin(session.Result) error       { return nil }
func (*listener) Rows(*vector.Batch) error         { return nil }
func (*listener) Raw() io.Writer                   { return io.Discard }
func (*listener) Progress([]session.StageProgress) {}
