// Package functions declares HiveQL's functions: how each is documented, which arguments it takes and how it runs.
//
// A function is one [Declaration], whatever its kind, in a list that its package passes to [Register]. Its Bind
// looks at a [Call] and either refuses it or returns the types to cast the arguments to, the result's type and the code
// to run. Bind is called while planning, and again by each worker with the arguments already cast, so it must then
// choose the same types. Whatever it allocates, such as a compiled pattern or a buffer, belongs to one worker.
//
// Package eval inserts the casts and deals with NULLs, constants and dictionaries. Adapters such as [Map1] and
// [Append2] supply the loop, so that most functions are only their arithmetic.
package functions

import (
	"maps"
	"slices"
	"strings"
)

// Info is a function's entry in the manual: those fields of its [Declaration].
type Info struct {
	Name     string
	Aliases  []string
	Doc      string
	Examples Examples
	Hidden   bool
}

// About returns the entry itself.
func (i Info) About() Info { return i }

// Function is a *Scalar, *Aggregate, *Window, *Table, *Broken or *Unknown.
type Function interface{ About() Info }

// Lookup finds a session's own function by its name in lower case, or returns nil.
type Lookup func(name string) Function

var builtIn = map[string]Function{}

// Register adds built-in functions. Call it only from init.
func Register[I any](families ...[]Declaration[I]) {
	for _, family := range families {
		for i, f := range family {
			for _, name := range append([]string{f.Name}, f.Aliases...) {
				if builtIn[name] != nil {
					panic("function " + name + " is declared twice")
				}
				builtIn[name] = &family[i]
			}
		}
	}
}

// Find returns the function of that name or alias, or nil. A session's own come first; a nil Lookup has none.
func (own Lookup) Find(name string) Function {
	name = strings.ToLower(name)
	if own != nil {
		if f := own(name); f != nil {
			return f
		}
	}
	return builtIn[name]
}

// Find returns the built-in function of that name or alias, or nil. Importing package eval registers them all.
func Find(name string) Function { return Lookup(nil).Find(name) }

// Names lists the names and aliases that SHOW FUNCTIONS prints, in order.
func Names() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(builtIn)), func(name string) bool {
		return builtIn[name].About().Hidden
	})
}
