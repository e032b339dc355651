// Package starlark runs functions that are written in Starlark, inside the process.
//
// [Compile] runs a definition's top level once and freezes what that made, so that all workers can share it. Each
// bound call then has an interpreter thread of its own. Code can reach no file, clock or network; a step limit on each
// call ends a loop that would not end, and the statement's context cancels it.
package starlark

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.starlark.net/lib/math"
	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/charset"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/settings"
)

// Config is what a statement gives its functions.
type Config struct {
	Context  context.Context // must end with the statement
	Settings settings.Values
	Printed  io.Writer // takes what print prints, from any goroutine
}

// module is a compiled definition.
type module struct {
	Config
	catalog.Function
	name     string
	globals  starlark.StringDict
	watchdog watchdog
}

// Compile makes a function of a definition.
func Compile(config Config, info functions.Info, definition catalog.Function) (functions.Function, error) {
	m := &module{Config: config, Function: definition, name: info.Name[strings.LastIndexAny(info.Name, ".:")+1:]}
	if m.Class != "" { // a stub has whatever name a script gives its class
		m.name = "evaluate"
	}
	m.watchdog.start(config)
	if err := m.load(); err != nil {
		return nil, m.diagnose(diag.Semantic, err)
	}
	if m.Kind == catalog.AggregateFunction {
		return m.aggregate(info)
	}
	entry, err := m.entry(m.name, len(m.Parameters))
	if m.Kind == catalog.TableFunction {
		return m.table(info, entry), err
	}
	return m.scalar(info, entry), err
}

func (m *module) load() error {
	options := syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true}
	file, err := options.Parse(m.File, dedent(charset.Text([]byte(m.Code))), 0)
	if err != nil {
		return err
	}
	definesIt := func(s syntax.Stmt) bool {
		def, ok := s.(*syntax.DefStmt)
		return ok && strings.EqualFold(def.Name.Name, m.name)
	}
	if m.File == "" && m.Kind != catalog.AggregateFunction && len(file.Stmts) > 0 && !slices.ContainsFunc(file.Stmts, definesIt) {
		file.Stmts = []syntax.Stmt{m.asBody(file.Stmts)}
	}
	predeclared := starlark.StringDict{"json": jsonModule(), "math": math.Module}
	program, err := starlark.FileProgram(file, predeclared.Has)
	if err != nil {
		return err
	}
	t := m.newThread()
	t.turn.Add(1)
	m.globals, err = program.Init(t.Thread, predeclared)
	t.turn.Add(1)
	m.globals.Freeze()
	return err
}

// asBody makes statements the body of the function, which returns the last one if that is an expression.
func (m *module) asBody(body []syntax.Stmt) syntax.Stmt {
	at := syntax.Start(body[0])
	switch last := body[len(body)-1].(type) {
	case *syntax.ExprStmt:
		body[len(body)-1] = &syntax.ReturnStmt{Return: syntax.Start(last), Result: last.X}
	case *syntax.DefStmt: // a module in which the function has another name, as the lack of this one will show
		return last
	}
	def := &syntax.DefStmt{Def: at, Name: &syntax.Ident{NamePos: at, Name: m.name}, Body: body}
	for _, p := range m.Parameters {
		def.Params = append(def.Params, &syntax.Ident{NamePos: at, Name: p.Name})
	}
	return def
}

// dedent removes the first line's indentation from every line, so that code can be indented within a script.
func dedent(code string) string {
	margin := ""
	for line := range strings.Lines(code) {
		if text := strings.TrimSpace(line); text != "" && text[0] != '#' {
			margin = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
			break
		}
	}
	return strings.ReplaceAll("\n"+code, "\n"+margin, "\n")[1:]
}

// entry finds a function that the code must define. Its name may be in any case, as HiveQL's are.
func (m *module) entry(name string, arguments int) (*starlark.Function, error) {
	for _, key := range m.globals.Keys() {
		f, ok := m.globals[key].(*starlark.Function)
		if !ok || !strings.EqualFold(key, name) {
			continue
		}
		if !f.HasVarargs() &&
			(f.NumParams() < arguments || f.NumParams() > arguments && f.ParamDefault(arguments) == nil && !f.HasKwargs()) {
			return nil, diag.Semanticf(0, diag.Pos{},
				"%s: %s must take %d arguments, not %d", m.place(f.Position()), key, arguments, f.NumParams())
		}
		return f, nil
	}
	return nil, diag.Semanticf(0, diag.Pos{}, "The code of %s defines no function %s", m.name, name)
}

// thread runs one worker's calls.
type thread struct {
	*starlark.Thread
	*watched
	module *module
}

func (m *module) newThread() thread {
	limit := settings.StarlarkMaxSteps.Get(m.Settings)
	t := &starlark.Thread{
		Print: func(_ *starlark.Thread, text string) { fmt.Fprintln(m.Printed, text) },
		OnMaxSteps: func(t *starlark.Thread) {
			t.Cancel(fmt.Sprintf("one call took more than %d steps (%s)", limit, settings.StarlarkMaxSteps.Name))
		},
	}
	t.SetMaxExecutionSteps(uint64(limit))
	made := thread{t, &watched{}, m}
	m.watchdog.add(made)
	return made
}

func (t thread) call(f *starlark.Function, args ...starlark.Value) (starlark.Value, error) {
	t.Steps = 0
	t.turn.Add(1)
	result, err := starlark.Call(t.Thread, f, args, nil)
	t.turn.Add(1)
	if err != nil {
		return nil, t.module.diagnose(diag.Execution, err)
	}
	return result, nil
}

func (m *module) place(at syntax.Position) string {
	return fmt.Sprintf("%s, line %d", cmp.Or(m.File, m.name), at.Line)
}

// diagnose gives an error the line of code at fault.
func (m *module) diagnose(kind diag.Kind, err error) error {
	if m.Context.Err() != nil {
		return m.Context.Err()
	}
	var at syntax.Position
	message := err.Error()
	if parse, ok := errors.AsType[syntax.Error](err); ok {
		at, message = parse.Pos, parse.Msg
	} else if list, ok := errors.AsType[resolve.ErrorList](err); ok {
		at, message = list[0].Pos, list[0].Msg
	} else if failure, ok := errors.AsType[*starlark.EvalError](err); ok {
		for _, frame := range failure.CallStack {
			if frame.Pos.Line > 0 { // a built-in's frame has none
				at = frame.Pos
			}
		}
	}
	message = strings.TrimPrefix(strings.ReplaceAll(message, "\n", " "), "Starlark computation cancelled: ")
	diagnosis := &diag.Error{Kind: kind, Message: m.place(at) + ": " + message}
	if lines := strings.Split(m.Code, "\n"); at.Line > 0 && int(at.Line) <= len(lines) {
		diagnosis.Hint = "The line is: " + strings.TrimSpace(lines[at.Line-1])
	}
	if strings.Contains(message, "NoneType") {
		diagnosis.Hint += "\nA NULL argument is None."
	}
	return diagnosis
}
