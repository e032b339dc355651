package udf

import (
	"errors"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/plan/stage"
)

// Away is for code that is far from its cluster, and so from some of its jars.
type Away struct {
	// Absent reports whether a resource is to be passed over.
	Absent func(catalog.Resource) bool
	// Unknown makes a class that cannot be loaded a *[functions.Unknown].
	Unknown bool
	// Warn is told once in a session of each class that is passed over.
	Warn func(text string)
}

// present leaves out the resources that are passed over.
func (s *Scope) present(resources []catalog.Resource) []catalog.Resource {
	if s.config.Away == nil {
		return resources
	}
	return slices.DeleteFunc(slices.Clone(resources), s.config.Away.Absent)
}

// explainMissing says why a class cannot be loaded, and what to do about it.
func (s *Scope) explainMissing(d stage.Definition, err error) *diag.Error {
	reason := err.Error()
	if cause, ok := errors.AsType[*diag.Error](err); ok {
		reason = cause.Message
	}
	var absent []string
	for _, r := range slices.Concat(d.Resources, s.config.Code.Resources) {
		if r.Kind == catalog.JarResource && !slices.Contains(absent, r.Path) && s.config.Away.Absent(r) {
			absent = append(absent, r.Path)
		}
	}
	if len(absent) > 0 {
		reason += " (not on this machine: " + strings.Join(absent, ", ") + ")"
	}
	return diag.Semanticf(0, diag.Pos{}, "%s", reason).WithHint("Give %s a stub in hivesh.toml, or bring its jar here.", d.Class)
}

// passOver warns of a class that cannot be loaded.
func (s *Scope) passOver(d stage.Definition, err error) {
	if _, told := s.host.passedOver.LoadOrStore(d.Class, true); told {
		return
	}
	missing, effect := s.explainMissing(d, err), "a call of it will fail"
	if s.config.Away.Unknown {
		effect = "its calls are not checked"
	}
	s.config.Away.Warn(missing.Message + ", so " + effect + ". " + missing.Hint)
}

// unloadable is the function of a definition that cannot be loaded.
func (s *Scope) unloadable(info functions.Info, d stage.Definition, err error) functions.Function {
	switch away := s.config.Away; {
	case away == nil || !isJava(d) || s.config.NoJava != nil || s.ctx.Err() != nil:
	case away.Unknown:
		s.passOver(d, err)
		return &functions.Unknown{Info: info}
	default:
		err = s.explainMissing(d, err)
	}
	return &functions.Broken{Info: info, Err: err}
}

// isJava is false for a stub, which has code as well as its class.
func isJava(d stage.Definition) bool { return d.Class != "" && d.Code == "" }
