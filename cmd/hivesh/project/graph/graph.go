// Package graph turns a folder of scripts into one value: what each statement touches, and so which script must come
// after which. The findings of check, the lineage and the plan of a run are all views of it.
//
// [Build] has four steps:
//
//	find      lists the scripts, without tests and without those that another sources
//	survey    reads each script, and notes from its text alone which tables it creates, alters or drops
//	rehearse  binds each statement once. A script has its own overlay of the catalog. When it asks for a table that
//	          another script defines, that one is first rehearsed as far as its last statement about the table
//	order     links the scripts by the definitions and the rows that they take from each other
//
// So a script costs time by its own length, whatever the size of the folder or the warehouse.
package graph

import (
	"context"
	"fmt"
	"slices"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/script"
	"github.com/hivesh/hivesh/plan/lineage"
	"github.com/hivesh/hivesh/runtime/session"
)

// Options says what to build a graph of.
type Options struct {
	Paths   []string // files and folders
	Init    []string // files that come before each script
	Start   File     // statements that come before those, such as the USE of --database
	Session session.Options
	// Afresh lets every CREATE take the place of what the warehouse has, as an earlier run of the same script may have left it.
	Afresh bool
	// Columns keeps the columns of each write, which only [Graph.Lineage] needs. They are most of a graph's memory.
	Columns bool
}

// Graph is a folder of scripts, rehearsed.
type Graph struct {
	Scripts []*Script // each after those that it waits for
	Tests   int       // how many files were left out
	Cycles  []Cycle
	// Tables holds the tables and views that the scripts touch, as they leave them.
	Tables map[catalog.TableName]*catalog.Table
	// Views holds those that only the warehouse defines, and that read one of the tables.
	Views  []lineage.Write
	Broken []BrokenView
	// Repeated holds each plain CREATE of what another script has made, with the statement that made it.
	Repeated map[*Statement]*Statement
	Shared   []SharedFiles
}

// Script is a job: a file with all that it sources.
type Script struct {
	*File
	Statements []*Statement
	After      []Link
	Access
	InFolder bool // it was found, and not named
	IsInit   bool // it is the files of -i, and Statements holds all that there is to it

	fills bool // by its text, it may write rows
}

// File is the text of a script.
type File struct {
	Name string // as the user would type it
	Path string
	Text []byte
	root string // the folder that it was found in
}

// Statement is a statement of a script, and what its rehearsal found.
type Statement struct {
	script.Statement
	File   *File
	Digest uint64 // of its text, with the variables filled in
	// ForSession says that its effect ends with the session, as that of SET, USE or a write to a temporary table does.
	ForSession bool
	Inherited  bool // it comes before each script

	Dialect dialect.Dialect
	Effects lineage.Effects
	Notices []session.Notice
	Failure *session.Failure
	Cause   *Statement // which failed to make the table or database that this one lacks

	defines  []object
	mentions []object // the tables that the query of a definition reads
}

// Place is a line of a file. It is zero for what only the warehouse has.
type Place struct {
	File string
	Line int
}

func (p Place) String() string {
	if p.File == "" {
		return "the warehouse"
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Place is where the statement starts.
func (s *Statement) Place() Place { return Place{s.File.Name, max(s.Pos.Line, 1)} }

// Unread reports whether nothing is known of the statement, since it could not be parsed.
func (s *Statement) Unread() bool { return s.Failure != nil && s.Failure.Diagnosis.Kind == diag.Parse }

// BrokenView is a view that can no longer be read once the scripts have run.
type BrokenView struct {
	Name    catalog.TableName
	By      *Statement
	Failure *session.Failure
}

// Build rehearses scripts in an engine that only rehearses.
func Build(ctx context.Context, engine *session.Engine, options Options) (*Graph, error) {
	p := newProject(ctx, engine, options)
	defer p.close()
	if err := p.load(); err != nil {
		return nil, err
	}
	p.chainDefinitions()
	for _, s := range p.sheets {
		p.advance(s, len(s.Statements))
	}
	p.finish()
	p.order()
	return p.graph, ctx.Err()
}

// project is a graph while it is built.
type project struct {
	Options
	ctx    context.Context
	engine *session.Engine
	graph  *Graph

	init      *sheet // nil without -i
	inherited []*Statement
	sheets    []*sheet
	chains    map[object]*chain
	functions map[string][]object          // the permanent ones that scripts define, by bare name
	hosts     map[string]*catalog.Database // a record with all the functions that scripts have made in a database
	unmade    map[object]*Statement        // the statement that failed to make each
	listings  int
}

func newProject(ctx context.Context, engine *session.Engine, options Options) *project {
	options.Session.Tracks = true
	return &project{
		Options: options, ctx: ctx, engine: engine, graph: &Graph{Tables: map[catalog.TableName]*catalog.Table{}, Repeated: map[*Statement]*Statement{}},
		chains: map[object]*chain{}, functions: map[string][]object{}, hosts: map[string]*catalog.Database{}, unmade: map[object]*Statement{},
	}
}

// load finds, reads and surveys the scripts. The files of -i are rehearsed at once, since all else stands on them.
func (p *project) load() error {
	reader := p.engine.NewSession(p.Session)
	defer discard(reader)
	var first *sheet
	var inits []*File
	for _, name := range p.Init {
		file, err := open(p.ctx, reader, name)
		if err != nil {
			return err
		}
		inits = append(inits, file)
	}
	if len(inits) > 0 {
		first = p.survey(&Script{File: inits[0], IsInit: true}, slices.Concat([]*File{&p.Start}, inits)...)
		p.advance(first, len(first.Statements))
		p.init = first
	} else {
		first = p.survey(&Script{File: &p.Start}, &p.Start)
	}
	for _, statement := range first.Statements {
		if statement.ForSession {
			p.inherited = append(p.inherited, statement)
		}
	}
	scripts, err := p.find(reader, inits)
	sourced := first.sourced
	for _, found := range scripts {
		s := p.survey(found, found.File)
		p.sheets = append(p.sheets, s)
		if !slices.Contains(s.sourced, s.Path) { // scripts that source each other must stay, to be reported
			sourced = append(sourced, s.sourced...)
		}
	}
	slices.Sort(sourced)
	p.sheets = slices.DeleteFunc(p.sheets, func(s *sheet) bool {
		_, isPart := slices.BinarySearch(sourced, s.Path)
		return isPart
	})
	return err
}

func (p *project) close() {
	for _, s := range p.sheets {
		s.end()
	}
}

// discard closes a session that has only rehearsed, and so has nothing to lose.
func discard(s *session.Session) { _ = s.Close() }

// IsView reports whether a name is that of a view, once the scripts have run.
func (g *Graph) IsView(name catalog.TableName) bool {
	return g.Tables[name] != nil && g.Tables[name].Kind == catalog.View
}
