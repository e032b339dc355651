package eval

import (
	"fmt"
	"runtime/debug"
	"time"

	"github.com/hivesh/hivesh/functions"
)

const (
	// longValue is the bytes of a row's arguments from which a function that is quadratic in them may take seconds.
	longValue = 16 << 10
	// awaitInterval is how often a wait for a kernel asks whether the statement must end.
	awaitInterval = 50 * time.Millisecond
)

// await runs a built-in kernel in a goroutine, which it leaves to itself if the statement must end. That is safe because
// such a kernel changes only its own buffers, and no step runs after an interruption.
func await(env *functions.Env, kernel func() error) error {
	done := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
			}
		}()
		done <- kernel()
	}()
	for tick := time.Tick(awaitInterval); ; {
		select {
		case err := <-done:
			return err
		case <-tick:
			if err := env.Interrupted(); err != nil {
				return err
			}
		}
	}
}
