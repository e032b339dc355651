package storage

import "errors"

// ErrOutage matches the faults of a network or a server that have outlasted their retries, and that another machine or
// a later attempt may not meet.
var ErrOutage = errors.New("the server is out of reach")

// Outage is the text of an [ErrOutage]. It wraps no cause, since a cut connection must not read as the end of a file.
type Outage string

func (o Outage) Error() string { return string(o) }

// Is serves [errors.Is].
func (Outage) Is(target error) bool { return target == ErrOutage }
