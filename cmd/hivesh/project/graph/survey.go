package graph

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/script"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/plan/lint"
	"github.com/hivesh/hivesh/runtime/session"
)

// surveyor reads one script. It runs only SET and RESET, and parses only what may define something.
type surveyor struct {
	*sheet
	session   *session.Session
	database  string
	temporary map[object]bool
	statement *Statement
}

// survey lists the statements of a script, and what they define.
func (p *project) survey(found *Script, files ...*File) *sheet {
	v := &surveyor{sheet: p.newSheet(found), session: p.engine.NewSession(p.Session), database: catalog.DefaultDatabase, temporary: map[object]bool{}}
	defer discard(v.session)
	for _, inherited := range p.inherited {
		v.add(&Statement{Statement: inherited.Statement, File: inherited.File, Digest: inherited.Digest, ForSession: true, Inherited: true})
	}
	w := walker{ctx: p.ctx, session: v.session, yield: v.add}
	for _, file := range files {
		w.walk(file)
	}
	v.sourced = w.sourced
	return v.sheet
}

func (v *surveyor) add(statement *Statement) (more bool) {
	v.statement, v.Statements = statement, append(v.Statements, statement)
	command, _ := script.Command(statement.Text)
	switch {
	case statement.Failure != nil:
	case command == "set" || command == "reset":
		_, _ = v.session.Execute(v.project.ctx, statement.Statement, &listener{}) // its rehearsal reports any error
		statement.ForSession = true
	case command == "add" || command == "delete":
		statement.ForSession = true
	case command == "":
		v.sql()
	}
	return v.project.ctx.Err() == nil
}

func (v *surveyor) sql() {
	text, _ := v.session.Substitute(v.statement.Text)
	word := text[:max(strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), 0)]
	switch strings.ToLower(word) {
	case "select", "show", "describe", "desc", "explain", "analyze":
		return
	case "insert", "from", "with", "load", "update", "delete", "merge":
		v.fills = true
		return
	}
	if settings.QuotedIdentifiers.Get(v.session.Settings()) == "standard" {
		text, _ = syntax.Backticked(text)
	}
	if tree, err := syntax.Parse(text); err == nil {
		v.tables(tree)
		v.others(tree)
	}
}

func (v *surveyor) name(name syntax.Name) object {
	return object{TableName: catalog.TableName{Database: strings.ToLower(cmp.Or(name.Database, v.database)), Table: strings.ToLower(name.Name)}}
}

func creation(ifNotExists bool) action {
	if ifNotExists {
		return ensure
	}
	return create
}

func (v *surveyor) tables(tree syntax.Statement) {
	switch s := tree.(type) {
	case *syntax.CreateTable:
		if s.Temporary {
			v.temporary[v.name(s.Name)], v.statement.ForSession = true, true
			return
		}
		v.fills = v.fills || s.As != nil
		v.note(v.name(s.Name), creation(s.IfNotExists)).derive(s.As != nil)
		if s.As != nil {
			v.mention(s.As)
		}
	case *syntax.CreateMaterializedView:
		v.note(v.name(s.Name), creation(s.IfNotExists)).derive(true)
	case *syntax.CreateView:
		v.mention(s.As.Query)
		if s.OrReplace {
			v.note(v.name(s.Name), drop)
		}
		v.note(v.name(s.Name), creation(s.IfNotExists))
	case *syntax.Import:
		if s.Table.Name != "" {
			v.note(v.name(s.Table), ensure)
		}
	case *syntax.Restore:
		v.note(v.name(cmp.Or(s.As, s.Table)), ensure)
	case *syntax.DropTable:
		if v.statement.ForSession = v.temporary[v.name(s.Name)]; !v.statement.ForSession {
			v.note(v.name(s.Name), drop)
		}
		delete(v.temporary, v.name(s.Name))
	case *syntax.DropView:
		v.note(v.name(s.Name), drop)
	case *syntax.CreateIndex:
		v.note(v.name(s.Table), alter)
	case *syntax.AlterTable:
		v.alter(s)
	}
}

func (v *surveyor) mention(query *syntax.Query) {
	read, _ := lint.Tables(query)
	v.statement.mentions = slices.DeleteFunc(lists.Map(read, v.name), func(o object) bool { return v.temporary[o] })
}

func (v *surveyor) alter(s *syntax.AlterTable) {
	name := v.name(s.Name)
	v.statement.ForSession = v.temporary[name]
	switch a := s.Action.(type) {
	case *syntax.AddPartitions, *syntax.DropPartitions, *syntax.RenamePartition, *syntax.ExchangePartition, *syntax.RecoverPartitions,
		*syntax.Touch, *syntax.Archive, *syntax.Compact, *syntax.Concatenate, *syntax.Rebuild, *syntax.UpdateStatistics:
	case *syntax.Rename:
		if v.temporary[name] {
			delete(v.temporary, name)
			v.temporary[v.name(a.To)] = true
			return
		}
		from := v.note(name, moveAway)
		if target := v.definitions[v.name(a.To)]; target != nil && from.first == from.last {
			from.replaced = target.closing
		}
		v.note(v.name(a.To), create).derive(true)
	default:
		if len(s.Partition) == 0 && !v.temporary[name] {
			v.note(name, alter)
		}
	}
}

func (v *surveyor) others(tree syntax.Statement) {
	function := func(name syntax.Name) object { return object{v.name(name).TableName, true} }
	switch s := tree.(type) {
	case *syntax.Use:
		v.database, v.statement.ForSession = s.Database.Lower(), true
	case *syntax.CreateDatabase:
		v.note(database(s.Name.Lower()), creation(s.IfNotExists))
	case *syntax.AlterDatabase:
		v.note(database(s.Name.Lower()), alter)
	case *syntax.DropDatabase:
		v.note(database(s.Name.Lower()), drop)
	case *syntax.CreateRole:
		v.note(database(catalog.DefaultDatabase), alter) // whose record holds the roles
	case *syntax.CreateFunction:
		if v.statement.ForSession = s.Temporary; !s.Temporary {
			v.note(function(s.Name), create)
		}
	case *syntax.DropFunction:
		if v.statement.ForSession = s.Temporary; !s.Temporary {
			v.note(function(s.Name), drop)
		}
	case *syntax.CreateMacro, *syntax.DropMacro, *syntax.Prepare, *syntax.SetRole:
		v.statement.ForSession = true
	}
}

// note adds the statement in hand to the script's definition of an object.
func (v *surveyor) note(o object, a action) *definition {
	at := len(v.Statements) - 1
	d := v.definitions[o]
	if d == nil {
		d = &definition{sheet: v.sheet, object: o, first: at, opening: a}
		v.definitions[o], v.defined = d, append(v.defined, d)
	}
	d.last, d.closing = at, a
	d.creates, d.drops = d.creates || a == create || a == ensure, d.drops || a == drop
	if !slices.Contains(v.statement.defines, o) {
		v.statement.defines = append(v.statement.defines, o)
	}
	return d
}
