// Package dialect is the one home of what depends on Hive's release, or is one of Hive's oddities.
//
// A [Dialect] is a small value that travels with a plan. Code never tests its release. It asks whether the dialect has
// a named [Behaviour], or allows a named [Extension], and it asks only where the answer changes the outcome. While a
// statement is bound, each question carries its place in the script. So a watcher learns every place that would change
// in another release, or that Hive would refuse, and needs no list of its own.
package dialect

import (
	"slices"

	"github.com/hivesh/hivesh/lang/diag"
)

// Release is a release of Hive.
type Release uint8

// The releases.
const (
	Hive3 Release = iota
	Hive4
)

// Version is the number that the release reports.
func (r Release) Version() string { return [...]string{Hive3: "3.1.3", Hive4: "4.0.1"}[r] }

// Dialect is the HiveQL that a statement is written in. The zero value is Hive 3.1 with hivesh's extensions.
type Dialect struct {
	Release  Release
	Portable bool // refuses the extensions that the release lacks

	// These serve binding, and are not sent with a plan.
	watch func(Use)
	pos   diag.Pos
}

// Use is a place that depends on a behaviour in which the releases differ, or else on an extension.
type Use struct {
	Pos       diag.Pos // zero for the statement as a whole
	Behaviour *Behaviour
	Extension *Extension
	Breaks    bool // the behaviour makes an error in Hive 4 of what was read without one
}

// Refusal says why a release refuses the place, and how to write it. It is empty if the release takes it.
func (u Use) Refusal(r Release) string {
	switch {
	case u.Breaks && r == Hive4:
		return u.Behaviour.change()
	case u.Extension != nil && !u.Extension.in[r]:
		return u.Extension.lackedBy(r) + ". " + u.Extension.Instead
	}
	return ""
}

// Change says how the place's result changes from Hive 3.1 to 4, and the fix. It is empty where [Use.Refusal] applies.
func (u Use) Change() string {
	if u.Behaviour == nil || u.Breaks {
		return ""
	}
	return u.Behaviour.change()
}

// Watched is d, but tells watch of each use, perhaps more than once. It refuses no extension, so that watch learns of all.
func (d Dialect) Watched(watch func(Use)) Dialect {
	d.watch = watch
	return d
}

// At is d for a question about one place in a statement.
func (d Dialect) At(pos diag.Pos) Dialect {
	d.pos = pos
	return d
}

// Quiet is d for a question that would otherwise be reported almost everywhere, though only rare values depend on it.
func (d Dialect) Quiet() Dialect { return d.At(diag.Pos{}) }

// QuietAbout is d for a place where some behaviours are known to change nothing.
func (d Dialect) QuietAbout(harmless ...*Behaviour) Dialect {
	watch := d.watch
	if watch == nil {
		return d
	}
	return d.Watched(func(use Use) {
		if !slices.Contains(harmless, use.Behaviour) {
			watch(use)
		}
	})
}

// Has reports whether the release behaves so.
func (d Dialect) Has(b *Behaviour) bool {
	if d.watch != nil && d.pos != (diag.Pos{}) && b.in[Hive3] != b.in[Hive4] {
		d.watch(Use{Pos: d.pos, Behaviour: b, Breaks: d.Release == Hive3 && b.breaks()})
	}
	return b.in[d.Release]
}

// Allow is the gate that an extension passes. A portable dialect refuses one that its release lacks.
func (d Dialect) Allow(e *Extension) error {
	switch {
	case d.watch != nil:
		d.watch(Use{Pos: d.pos, Extension: e})
	case d.Portable && !e.in[d.Release]:
		return diag.Semanticf(0, d.pos, "%s", e.lackedBy(d.Release)).WithHint("%s", e.Instead)
	}
	return nil
}

// AllowIf is [Dialect.Allow] for an extension that may not be in use.
func (d Dialect) AllowIf(used bool, e *Extension) error {
	if !used {
		return nil
	}
	return d.Allow(e)
}

// Gated reports whether [Dialect.Allow] can have an effect. If not, a search for extensions can be spared.
func (d Dialect) Gated() bool { return d.Portable || d.watch != nil }

func (e *Extension) lackedBy(r Release) string {
	return "Hive " + r.Version() + " does not have " + e.Name
}
