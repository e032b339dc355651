package command

import (
	"strings"

	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/plan/lint"
)

// Unset is a ${name} that substitution has left in a statement.
type Unset struct {
	Name    string
	Pos     diag.Pos
	Advice  string
	Refused bool // it has been reported as an error
}

// In is the error for a variable that stands where its own name would do harm.
func (u Unset) In(what string) *diag.Error {
	return diag.Semanticf(0, u.Pos, "${%s} is not set, and stands in %s", u.Name, what).
		WithHint("%s", strings.TrimSpace(u.Advice+" To use the text as it is, set hive.variable.substitute=false."))
}

// RefuseUnset fails if an unset variable stands in one of a statement's places. Hive would go on, and make a folder or a
// partition of that name. A rehearsal reports it and goes on, so that what depends on the statement is checked too.
func RefuseUnset[S any](e Env, statement S, places func(S) []lint.Place) error {
	if len(e.Unset) == 0 {
		return nil
	}
	for _, place := range places(statement) {
		for i, variable := range e.Unset {
			if variable.Refused || !strings.Contains(place.Text, "${"+variable.Name+"}") {
				continue
			}
			e.Unset[i].Refused = true
			err := variable.In(place.What)
			if !e.Rehearsing {
				return err
			}
			e.Client.Notify(Notice{Kind: Fault, Name: "unset-variable", Text: err.Message + ". " + err.Hint, Pos: variable.Pos})
			break
		}
	}
	return nil
}
