package eval

import (
	"strings"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// Binder resolves calls among a session's functions and the built-in ones. The zero value knows only the latter.
// Its errors are *diag.Error with no position.
type Binder struct {
	Functions functions.Lookup
	Dialect   dialect.Dialect
}

// Call is [Binder.Call] for the built-in functions that planning itself adds, which every release has alike.
func Call(name string, args ...*Expr) (*Expr, error) { return Binder{}.Call(name, args...) }

// Call applies a scalar function or operator, and casts its arguments. The result need not be a call of that name:
// aliases and shorthands such as if, nvl and between take their one spelling, and a call on constants is computed.
//
// Beside the names in the manual, it takes "when" (conditions and results in turn, then perhaps ELSE), "case" (the same
// after the value to compare), "between" (value, low, high), "likeany" and "likeall" (value, patterns), "index" and ".".
func (b Binder) Call(name string, args ...*Expr) (*Expr, error) {
	scalar, err := find[*functions.Scalar](b.Functions, name)
	if (err != nil || hasUnknown(args)) && b.IsUnknown(name, args) {
		return b.unknownCall(name, args)
	}
	if err != nil {
		return nil, err
	}
	return b.call(scalar, args)
}

func (b Binder) call(scalar *functions.Scalar, args []*Expr) (*Expr, error) {
	call := describe(scalar.Name, args, b.Dialect, nil)
	if rewrite := shorthand(scalar); rewrite != nil {
		if err := admit(scalar, call); err != nil {
			return nil, err
		}
		return rewrite(call, args)
	}
	impl, err := bind(scalar, call)
	if err != nil {
		return nil, err
	}
	if args, err = castArgs(call, args, impl.Args); err != nil {
		return nil, err
	}
	e := &Expr{Kind: CallKind, Type: impl.Result, Name: scalar.Name, Args: args, Volatile: scalar.Volatile, Release: b.Dialect.Release}
	if call.UsedEnv() || functions.Find(scalar.Name) != scalar {
		return e, nil
	}
	return computed(e, nil), nil
}

// bind binds a call as it was written. A call in a plan has passed this check already.
func bind[I any](f *functions.Declaration[I], call *functions.Call) (none I, err error) {
	if err := admit(f, call); err != nil {
		return none, err
	}
	return f.Bind(call)
}

// admit applies the checks that a declaration states.
func admit[I any](f *functions.Declaration[I], call *functions.Call) error {
	if err := f.Arity.Check(call); err != nil {
		return err
	}
	return call.Dialect.AllowIf(f.Extension != nil, f.Extension)
}

// CastTo converts e to a type, as CAST does. It returns e itself if that has the type.
func CastTo(e *Expr, t types.Type) (*Expr, error) { return Binder{}.Cast(e, t) }

// Cast is [CastTo] for a cast that the user wrote.
func (b Binder) Cast(e *Expr, t types.Type) (*Expr, error) {
	if !types.Castable(e.Type, t) {
		return nil, diag.Semanticf(diag.WrongArguments, diag.Pos{}, "Wrong arguments: cannot cast %s to %s", e.Type, t)
	}
	return watchedCast(b.Dialect, e, t), nil
}

// watchedCast asks now, while the place is known, what the cast will ask of the session's dialect when it runs.
func watchedCast(d dialect.Dialect, e *Expr, t types.Type) *Expr {
	converted := cast(e, t)
	switch {
	case converted == e || converted.Kind == ConstantKind || !vector.CastNeedsRules(e.Type, t) || t.Kind == types.TimestampTZKind:
	case e.Type.IsText():
		d.Has(dialect.StrictDateText)
	case e.Type.Kind == types.DecimalKind:
		d.Has(dialect.DecimalTextKeepsScale)
	case e.Type.Kind == types.TimestampKind:
		d.Has(dialect.TimestampCastsToUnixTime)
	}
	return converted
}

func cast(e *Expr, t types.Type) *Expr {
	switch {
	case e.Type.Equal(t):
		return e
	case t.IsUnknown():
		return unknownExpr(Cast, e)
	case e.Kind == ConstantKind && !e.Value.NeedsRules(t):
		return Constant(e.Value.Cast(t, vector.CastRules{}))
	}
	return &Expr{Kind: CallKind, Type: t, Name: Cast, Args: []*Expr{e}}
}

// exactSeconds holds any TIMESTAMP as its seconds from 1970.
var exactSeconds = types.Type{Kind: types.DecimalKind, Precision: 24, Scale: 9}

func castArgs(call *functions.Call, args []*Expr, params []types.Type) ([]*Expr, error) {
	if err := call.Arity(len(params), len(params)); err != nil {
		return nil, err
	}
	converted := make([]*Expr, len(args))
	for i, arg := range args {
		if !types.Castable(arg.Type, params[i]) {
			return nil, call.Mismatch(i, params[i].String())
		}
		if arg.Type.Kind == types.TimestampKind && params[i].IsFloating() && call.Dialect.Quiet().Has(dialect.TimestampCastsToUnixTime) {
			arg = cast(arg, exactSeconds) // only a written CAST is the unix_timestamp
		}
		converted[i] = watchedCast(call.Dialect, arg, params[i])
	}
	return converted, nil
}

func describe(name string, args []*Expr, d dialect.Dialect, env *functions.Env) *functions.Call {
	described := make([]functions.Arg, len(args))
	for i, arg := range args {
		described[i].Type = arg.Type
		if arg.Kind == ConstantKind {
			described[i].Value = &arg.Value
		}
	}
	return functions.NewCall(name, described, d, env)
}

// planned describes a call in a plan, to be bound again.
func (e *Expr) planned(env *functions.Env) *functions.Call {
	call := describe(e.Name, e.Args, dialect.Dialect{Release: e.Release}, env)
	call.Planned = &e.Type
	return call
}

// Aggregate binds a call of an aggregate function. count(*) has no arguments.
func (b Binder) Aggregate(name string, args []*Expr, distinct bool) (Aggregate, error) {
	f, err := find[*functions.Aggregate](b.Functions, name)
	if (err != nil || hasUnknown(args)) && name != "count" && b.IsUnknown(name, args) {
		return unknownAggregate(name, args, distinct), nil
	}
	if err != nil {
		return Aggregate{}, err
	}
	call := describe(f.Name, args, b.Dialect, nil)
	if f.Name == "count" && len(args) > 1 && !distinct {
		return Aggregate{}, call.Errorf("several arguments need DISTINCT")
	}
	impl, err := bind(f, call)
	if err != nil {
		return Aggregate{}, err
	}
	args, err = castArgs(call, args, impl.Args)
	return Aggregate{Name: f.Name, Args: args, Distinct: distinct, Type: impl.Result, Release: b.Dialect.Release}, err
}

// Window binds the function before OVER, which may be an aggregate. For IGNORE NULLS, pass first_value or last_value a
// second argument of TRUE.
func (b Binder) Window(name string, args []*Expr, distinct bool) (Aggregate, error) {
	f, ok := b.Functions.Find(name).(*functions.Window)
	if !ok || hasUnknown(args) {
		return b.Aggregate(name, args, distinct)
	}
	call := describe(f.Name, args, b.Dialect, nil)
	if distinct {
		return Aggregate{}, call.Errorf("it does not take DISTINCT")
	}
	impl, err := bind(f, call)
	if err != nil {
		return Aggregate{}, err
	}
	args, err = castArgs(call, args, impl.Args)
	return Aggregate{Name: f.Name, Args: args, Type: impl.Result, Release: b.Dialect.Release}, err
}

// Table binds a call of a table function. It returns the arguments, cast, and the columns with their default names.
func (b Binder) Table(name string, args []*Expr) ([]*Expr, []types.Field, error) {
	f, err := find[*functions.Table](b.Functions, name)
	if err != nil {
		return nil, nil, err
	}
	call := describe(f.Name, args, b.Dialect, nil)
	impl, err := bind(f, call)
	if err != nil {
		return nil, nil, err
	}
	args, err = castArgs(call, args, impl.Args)
	return args, impl.Columns, err
}

// NewTable readies a bound table function for one worker.
func NewTable(name string, args []*Expr, env *functions.Env) (functions.TableImpl, error) {
	f, err := find[*functions.Table](lookupOf(env), name)
	if err != nil {
		return functions.TableImpl{}, err
	}
	return f.Bind(describe(f.Name, args, env.Dialect, env))
}

// NewAccumulator readies an aggregate for one worker. DISTINCT is the caller's job.
func NewAccumulator(call Aggregate, env *functions.Env) (functions.Accumulator, error) {
	impl, err := rebind(call, env)
	if err != nil {
		return nil, err
	}
	return impl.New(), nil
}

// OpaqueState is the partial state of every aggregate that is not built in.
var OpaqueState = types.Struct(types.Field{Name: "state", Type: types.Binary})

// StateType is the STRUCT that holds the partial state of an aggregate.
func StateType(call Aggregate) types.Type {
	accumulator, err := NewAccumulator(call, nil)
	if err != nil {
		return OpaqueState
	}
	return accumulator.StateType()
}

func rebind(call Aggregate, env *functions.Env) (functions.AggregateImpl, error) {
	f, err := find[*functions.Aggregate](lookupOf(env), call.Name)
	if err != nil {
		return functions.AggregateImpl{}, err
	}
	return f.Bind(describe(f.Name, call.Args, dialect.Dialect{Release: call.Release}, env))
}

func lookupOf(env *functions.Env) functions.Lookup {
	if env == nil {
		return nil
	}
	return env.Functions
}

// find returns the named function if it is of the kind F.
func find[F functions.Function](own functions.Lookup, name string) (F, error) {
	found := own.Find(name)
	if f, ok := found.(F); ok {
		return f, nil
	}
	var none F
	err := diag.Semanticf(diag.InvalidFunction, diag.Pos{}, "Invalid function %s", name)
	switch found := found.(type) {
	case *functions.Broken:
		return none, found.Err
	case *functions.Scalar:
		err.Message += ": it is a scalar function, which cannot be used here"
	case *functions.Aggregate:
		err.Message += ": it is an aggregate, which cannot be used here"
	case *functions.Window:
		err.Message += ": it needs an OVER clause"
	case *functions.Table:
		err.Message += ": it is a table function, which cannot be used here"
	default:
		err = err.Suggest(strings.ToLower(name), functions.Names())
	}
	return none, err
}
