package functions

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/lang/datetime"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// Many is an unlimited number of arguments, for [Call.Arity].
const Many = 1 << 30

// Arg is what binding knows of an argument.
type Arg struct {
	Type  types.Type
	Value *vector.Value // nil unless it is a constant
}

// Call is a use of a function, as its Bind sees it.
type Call struct {
	Name string
	Args []Arg
	// Planned is the type that planning gave a scalar call, or nil while planning. A function whose type depends on which
	// arguments are constants should keep to it, since more of them may have become so.
	Planned *types.Type
	// Dialect is that in which the call was written. Unlike [Call.Env] it is known while planning, so types may depend on it.
	Dialect dialect.Dialect

	env     *Env
	usedEnv bool
	lost    func(datetime.Loss)
}

// NewCall describes a call. While planning, env is nil.
func NewCall(name string, args []Arg, d dialect.Dialect, env *Env) *Call {
	return &Call{Name: name, Args: args, Dialect: d, env: env}
}

// Env is the worker's environment, or a blank one while planning, so types must not depend on it. Asking for it keeps
// the call from being computed before the real one is known. A kernel may ask too, for the rare value that needs it.
func (c *Call) Env() *Env {
	c.usedEnv = true
	if c.env == nil {
		c.env = &Env{}
	}
	return c.env
}

// Interrupted is [Env.Interrupted], for a kernel that has already spent a while on one value. With no Env nothing could
// stop it, so it gives up, and the call is then computed later.
func (c *Call) Interrupted() error {
	if c.env == nil {
		return errors.New("it takes too long to be computed as a constant")
	}
	return c.env.Interrupted()
}

// Lost is how a kernel tells the user that it could not read a time in some text.
func (c *Call) Lost(loss datetime.Loss) {
	if loss == datetime.LostNothing {
		return
	}
	if c.lost == nil {
		c.lost = c.Env().CastRules().Lost
	}
	c.lost(loss)
}

// Tolerate is how a kernel asks to go on with a value on which Hive fails. A portable session refuses.
func (c *Call) Tolerate(e *dialect.Extension) error {
	d := c.Env().Dialect
	if d.Allow(e) != nil {
		return diag.Executionf("Hive %s fails on %s", d.Release.Version(), e.Name).WithHint("%s", e.Instead)
	}
	return nil
}

// UsedEnv reports whether Bind or its kernel has asked for the environment.
func (c *Call) UsedEnv() bool { return c.usedEnv }

// Type is the type of argument i.
func (c *Call) Type(i int) types.Type { return c.Args[i].Type }

// Types lists the types of the arguments, in a slice that the caller may change.
func (c *Call) Types() []types.Type {
	list := make([]types.Type, len(c.Args))
	for i, arg := range c.Args {
		list[i] = arg.Type
	}
	return list
}

// Constant returns argument i cast to t, if there is such an argument and it is a constant. It may be NULL.
func (c *Call) Constant(i int, t types.Type) (vector.Value, bool) {
	if i >= len(c.Args) || c.Args[i].Value == nil || !types.Castable(c.Type(i), t) {
		return vector.Value{}, false
	}
	var rules vector.CastRules
	if c.Args[i].Value.NeedsRules(t) {
		rules = c.Env().CastRules()
	}
	return c.Args[i].Value.Cast(t, rules), true
}

// Errorf refuses the call.
func (c *Call) Errorf(format string, args ...any) error {
	return diag.Semanticf(diag.WrongArguments, diag.Pos{}, "Wrong arguments for %s: %s", c.Name, fmt.Sprintf(format, args...))
}

// Arity refuses a call with fewer than least or more than most arguments.
func (c *Call) Arity(least, most int) error {
	if len(c.Args) >= least && len(c.Args) <= most {
		return nil
	}
	want := fmt.Sprintf("%d to %d arguments", least, most)
	switch {
	case most == 1 && least == 1:
		want = "1 argument"
	case most == least:
		want = fmt.Sprintf("%d arguments", least)
	case most == Many:
		want = fmt.Sprintf("%d or more arguments", least)
	}
	return diag.Semanticf(diag.WrongArgumentCount, diag.Pos{}, "Arguments length mismatch: %s takes %s, not %d", c.Name, want, len(c.Args))
}

// Mismatch refuses argument i, which should be what want says, such as "an array".
func (c *Call) Mismatch(i int, want string) error {
	return diag.Semanticf(diag.WrongArgumentType, diag.Pos{}, "Argument type mismatch: argument %d of %s must be %s, not %s",
		i+1, c.Name, want, c.Type(i))
}

// Require refuses argument i unless it is absent, a bare NULL, or of a type that ok accepts.
func (c *Call) Require(i int, want string, ok func(types.Type) bool) error {
	if i >= len(c.Args) || c.Type(i).Kind == types.VoidKind || ok(c.Type(i)) {
		return nil
	}
	return c.Mismatch(i, want)
}

// Common is the type that the arguments at the given positions, or else all, convert to, as in COALESCE.
func (c *Call) Common(positions ...int) (types.Type, error) {
	if len(positions) == 0 {
		for i := range c.Args {
			positions = append(positions, i)
		}
	}
	// An empty array() or map() is of strings only for want of anything better, so it goes last and yields.
	isEmpty := func(i int) int64 {
		value := c.Args[i].Value
		return vector.Bit(value != nil && vector.LayoutOf(value.Type) == vector.ListLayout && !value.Null && len(value.Items) == 0)
	}
	common := types.Void
	for _, i := range slices.SortedStableFunc(slices.Values(positions), func(i, j int) int { return int(isEmpty(i) - isEmpty(j)) }) {
		if isEmpty(i) == 1 && common.Kind == c.Type(i).Kind && types.Castable(c.Type(i), common) {
			continue
		}
		t, ok := types.Common(common, c.Type(i))
		if !ok {
			return t, c.Mismatch(i, "of a type that agrees with "+common.String())
		}
		common = t
	}
	return common, nil
}

// Pick chooses the overload that the arguments reach by the mildest implicit conversions, or the first among equals.
// To accept whatever CAST does, return an [Impl] without it.
func (c *Call) Pick(overloads ...Impl) (Impl, error) {
	best, bestCost := -1, 0
	least, most := Many, 0
	for i, overload := range overloads {
		least, most = min(least, len(overload.Args)), max(most, len(overload.Args))
		if cost, ok := c.cost(overload.Args); ok && (best < 0 || cost < bestCost) {
			best, bestCost = i, cost
		}
	}
	if best >= 0 {
		return overloads[best], nil
	}
	if err := c.Arity(least, most); err != nil {
		return Impl{}, err
	}
	choices := make([]string, len(overloads))
	for i, overload := range overloads {
		choices[i] = typeList(overload.Args)
	}
	return Impl{}, c.Errorf("no matching method for %s; it takes %s", typeList(c.Types()), strings.Join(choices, " or "))
}

func (c *Call) cost(params []types.Type) (total int, ok bool) {
	if len(params) != len(c.Args) {
		return 0, false
	}
	for i, to := range params {
		switch from := c.Type(i); {
		case !types.Implicit(from, to):
			return 0, false
		case from.Kind == to.Kind || from.Kind == types.VoidKind:
		case from.IsText() && to.IsText():
			total++
		case from.IsText() || to.IsText(): // a change of group is worse than any widening
			total += 100
		default:
			total += int(to.Kind - from.Kind)
		}
	}
	return total, true
}

func typeList(list []types.Type) string {
	names := make([]string, len(list))
	for i, t := range list {
		names[i] = t.String()
	}
	return "(" + strings.Join(names, ", ") + ")"
}
