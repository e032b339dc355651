// Package udf makes functions that can be called out of the plain data that defines a user's code.
//
// A session, or an executor, has one [Host], which keeps what outlasts a statement: the JVM and the copies of added
// files. Each statement begins a [Scope]. While a plan is bound, [Scope.Define] loads each function that it names, and
// [Scope.Code] then gives what must travel with the plan. A scope that begins with that code can run the plan anywhere.
//
// The packages below do the work: java for classes, starlark for Starlark and script for TRANSFORM. Macros are here.
package udf

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/exec/script"
	"github.com/hivesh/hivesh/runtime/udf/java"
	"github.com/hivesh/hivesh/runtime/udf/resource"
	"github.com/hivesh/hivesh/runtime/udf/starlark"
)

// Host has one scope at a time. The zero value is ready, and starts nothing until code runs.
type Host struct {
	folder     resource.Folder
	machine    java.Machine
	passedOver sync.Map // of the classes that have been warned of
}

// Close ends the JVM and deletes the copies.
func (h *Host) Close() error {
	h.machine.Close()
	return h.folder.Close()
}

// Config is what a statement runs its user's code with.
type Config struct {
	Code     stage.UserCode
	Settings settings.Values
	Files    storage.FileSystem // holds the resources
	WorkDir  string             // where scripts run if no file has been added; empty for the process's folder
	Log      func(line string)  // takes what the code prints, from any goroutine; may be nil
	NoJava   error              // why Java is refused, if it is
	Away     *Away              // nil if all that the code names must be there
}

// Scope is the user's code of one statement. It is safe for concurrent use.
type Scope struct {
	host    *Host
	config  Config
	ctx     context.Context
	cancel  context.CancelFunc
	printed *printed
	java    *java.Client

	mu     sync.Mutex
	code   stage.UserCode
	loaded map[string]func() loaded
	serial bool
}

// loaded is a function with what is known of it only once it has been loaded.
type loaded = java.Loaded

// Begin returns a scope, which must be closed.
func (h *Host) Begin(ctx context.Context, config Config) *Scope {
	s := &Scope{host: h, config: config, printed: newPrinted(config), loaded: map[string]func() loaded{}}
	s.code = stage.UserCode{Functions: map[string]stage.Definition{}, Resources: slices.Clone(config.Code.Resources)}
	maps.Copy(s.code.Functions, config.Code.Functions)
	s.ctx, s.cancel = context.WithCancel(ctx)
	s.java = h.machine.Begin(s.ctx, java.Config{Settings: config.Settings, Dir: s.folder, Printed: s.printed})
	return s
}

// Close ends the statement's use of its functions. Call it once no worker runs.
func (s *Scope) Close() {
	s.java.Close()
	s.printed.flush()
	s.cancel()
}

// Define returns the function of a definition, and keeps that for the plan. The name must be no built-in function's.
// If the function cannot be loaded it is a *[functions.Broken].
func (s *Scope) Define(name string, d stage.Definition) functions.Function {
	if native := builtInOf(d.Class); native != nil && isJava(d) {
		return native
	}
	s.mu.Lock()
	s.code.Functions[name] = d
	s.mu.Unlock()
	return s.Find(name)
}

// Find is the [functions.Lookup] of a plan.
func (s *Scope) Find(name string) functions.Function { return s.find(name).Function }

func (s *Scope) find(name string) loaded {
	if name == "java_method" {
		name = "reflect"
	}
	s.mu.Lock()
	load := s.loaded[name]
	if d, defined := s.code.Functions[name]; load == nil && (defined || name == "reflect" || name == "reflect2") {
		load = sync.OnceValue(func() loaded { return s.load(name, d) })
		s.loaded[name] = load
	}
	s.mu.Unlock()
	if load == nil {
		return loaded{}
	}
	return load()
}

// Code is what the plan needs of all that has been defined.
func (s *Scope) Code() stage.UserCode {
	s.mu.Lock()
	defer s.mu.Unlock()
	return stage.UserCode{Functions: maps.Clone(s.code.Functions), Resources: slices.Clone(s.code.Resources)}
}

// Serial reports whether a function has been loaded that must see each task's rows in order.
func (s *Scope) Serial() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.serial
}

// Scripts is what the statement's scripts run in.
func (s *Scope) Scripts() script.Surroundings {
	return script.Surroundings{Settings: s.config.Settings, Printed: s.printed, Dir: sync.OnceValues(func() (string, error) {
		if slices.ContainsFunc(s.Code().Resources, isUnpacked) {
			return s.folder()
		}
		return s.config.WorkDir, nil
	})}
}

func isUnpacked(r catalog.Resource) bool { return r.Kind != catalog.JarResource }

func (s *Scope) folder() (string, error) {
	return s.host.folder.Work(s.ctx, s.config.Files, s.present(s.Code().Resources))
}

func (s *Scope) load(name string, d stage.Definition) loaded {
	info := functions.Info{Name: name, Doc: Signature(name, d)}
	l, err := s.loadKind(info, d)
	if err != nil {
		return loaded{Function: s.unloadable(info, d, err)}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.serial = s.serial || l.Stateful
	return l
}

func (s *Scope) loadKind(info functions.Info, d stage.Definition) (l loaded, err error) {
	switch {
	case d.Body != nil:
		return loaded{Function: s.macro(info, d), Stateful: d.Body.Seeded()}, nil
	case d.Code != "":
		l.Function, err = starlark.Compile(starlark.Config{Context: s.ctx, Settings: s.config.Settings, Printed: s.printed}, info, d.Function)
		return l, err
	case d.Class == rowSequenceClass:
		return loaded{Function: rowSequence(info), Stateful: true}, nil
	case s.config.NoJava != nil:
		return l, s.config.NoJava
	}
	jars, err := s.jars(d.Resources)
	if err != nil {
		return l, err
	}
	if d.Class == "" {
		return loaded{Function: s.java.Reflect(functions.Find(info.Name).About(), jars)}, nil
	}
	if s.config.Away != nil && !s.mayLoad(d.Class, jars) { // without the JDK that the JVM would ask for
		return l, java.ErrNoClass(d.Class)
	}
	return s.java.Load(info.Name, d.Class, jars)
}

// jars adds a function's own resources to the statement's, and returns its class path.
func (s *Scope) jars(own []catalog.Resource) ([]string, error) {
	s.mu.Lock()
	for _, r := range own {
		if !slices.Contains(s.code.Resources, r) {
			s.code.Resources = append(s.code.Resources, r)
		}
	}
	s.mu.Unlock()
	if slices.ContainsFunc(own, isUnpacked) {
		if _, err := s.folder(); err != nil {
			return nil, err
		}
	}
	return s.host.folder.Jars(s.ctx, s.config.Files, s.present(slices.Concat(own, s.config.Code.Resources)))
}

// Signature is the line with which DESCRIBE FUNCTION shows a macro or a function in Starlark.
func Signature(name string, d stage.Definition) string {
	parameters := make([]string, len(d.Parameters))
	for i, p := range d.Parameters {
		parameters[i] = p.Name + " " + p.Type.String()
	}
	call := strings.TrimPrefix(name, shadowPrefix) + "(" + strings.Join(parameters, ", ") + ")"
	if d.Body != nil {
		return call + " is a macro that returns " + d.Body.Type.String()
	}
	return call + " is a Starlark " + string(d.Kind) + " function that returns " + d.Returns.String()
}

// shadowPrefix keeps a temporary function apart from the built-in one that it hides, which the planner may still call.
const shadowPrefix = "temporary:"

// PlanName is the name under which to define a temporary function.
func PlanName(name string) string {
	if functions.Find(name) != nil || name == eval.Cast {
		return shadowPrefix + name
	}
	return name
}
