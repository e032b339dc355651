package logical

// interruption unwinds the rewrites of a plan. They recurse deeply and change nothing that outlasts them, so they
// return no errors of their own.
type interruption struct{ err error }

// Interrupt ends the planning under way, up to the nearest [Recover], unless err is nil.
func Interrupt(err error) {
	if err != nil {
		panic(interruption{err})
	}
}

// Recover turns an [Interrupt] into the error of the function that defers it.
func Recover(err *error) {
	switch cause := recover().(type) {
	case nil:
	case interruption:
		*err = cause.err
	default:
		panic(cause)
	}
}
