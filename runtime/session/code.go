package session

import (
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog/warehouse"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/command"
	"github.com/hivesh/hivesh/runtime/command/ddl"
	"github.com/hivesh/hivesh/runtime/udf"
	"github.com/hivesh/hivesh/runtime/udf/resource"
)

// userCode is what a session keeps of its user's functions.
type userCode struct {
	host      udf.Host
	temporary map[string]stage.Definition // functions and macros, by name
	stubs     map[string]Stub             // by class
}

// Stub stands in for a Java class.
type Stub = command.Stub

// ParseStub is [ddl.ParseStub].
func ParseStub(class, text, dir string) (Stub, error) { return ddl.ParseStub(class, text, dir) }

func (st statement) Stub(class string) (Stub, bool) {
	stub, ok := st.code.stubs[class]
	return stub, ok
}

// refuseCode is the one place that says whether a session may run code that nothing confines.
func (s *Session) refuseCode(what string) error {
	if s.restrictions != nil && !s.restrictions.Code {
		return notAllowed(what, "code")
	}
	return nil
}

// beginCode lets the statement call its user's functions, until the scope is closed.
func (st statement) beginCode(tx *warehouse.Tx) *udf.Scope {
	return st.code.host.Begin(st.ctx, udf.Config{
		Code: stage.UserCode{Resources: st.allResources()}, Settings: st.settings, Files: tx.Files(), WorkDir: st.engine.workDir,
		Log: func(line string) { st.client.Notify(Notice{Text: line}) }, NoJava: st.refuseCode("run Java code"), Away: st.away(),
	})
}

func (st statement) away() *udf.Away {
	if !st.engine.isAway() {
		return nil
	}
	return &udf.Away{Absent: st.isAbsent, Unknown: st.engine.rehearsal, Warn: func(text string) {
		st.client.Notify(Notice{Kind: Warning, Name: command.MissingClass, Text: text})
	}}
}

// isAbsent reports whether a resource that the session can do without is not to be had. It asks no cluster but the session's own.
func (s *Session) isAbsent(r catalog.Resource) bool {
	if resource.BuiltIn(s.warehouse.Files(), r) {
		return false
	}
	onCluster := storage.Scheme(s.warehouse.Root()) != "" || !slices.Contains([]string{"", "file"}, storage.Scheme(settings.DefaultFS.Get(s.settings)))
	if storage.Scheme(r.Path) != "" && s.engine.sandbox == nil && !onCluster {
		return true
	}
	exists, _ := storage.Exists(s.warehouse.Files(), r.Path) // one that cannot be reached is as good as absent
	return !exists
}

// allResources is what has been added, and then the jars of hive.aux.jars.path.
func (s *Session) allResources() (all []catalog.Resource) {
	for _, kind := range []catalog.ResourceKind{catalog.JarResource, catalog.FileResource, catalog.ArchiveResource} {
		for _, path := range s.resources[string(kind)] {
			all = append(all, catalog.Resource{Kind: kind, Path: path})
		}
	}
	for typed := range strings.FieldsFuncSeq(settings.AuxJars.Get(s.settings), func(r rune) bool { return r == ',' }) {
		if path, err := s.resourcePath(strings.TrimSpace(typed)); err == nil && s.mayExist(path) {
			all = append(all, catalog.Resource{Kind: catalog.JarResource, Path: path})
		}
	}
	return all
}

// mayExist lets a site file name the jars of another machine. It sends no request about a remote path.
func (s *Session) mayExist(path string) bool {
	if storage.Scheme(path) != "" {
		return true
	}
	exists, _ := storage.Exists(s.warehouse.Files(), path) // one that cannot be reached is as good as absent
	return exists
}
