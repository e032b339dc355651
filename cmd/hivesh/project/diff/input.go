package diff

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/lang/script"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/runtime/session"
)

// Input is rows to compare.
type Input struct {
	Label, Query string
	Computed     bool // it is no table or file

	declared []session.Column // of the output that a job wrote, where Query reads a copy of it in plainer types
	absent   bool
}

// NewInput reads a query, the path of a data file or folder, or whatever else may follow SELECT * FROM.
func NewInput(text string) (Input, error) {
	input := Input{Label: strings.Join(strings.Fields(text), " ")}
	if isPath(text) {
		input.Query = "select * from " + syntax.QuoteText(text)
		return input, nil
	}
	const longestLabel = 100
	if letters := []rune(input.Label); len(letters) > longestLabel {
		input.Label = string(letters[:longestLabel]) + "…"
	}
	for statement, err := range script.Read(strings.NewReader(text)) {
		if err != nil {
			return input, err
		} else if input.Query != "" {
			return input, fmt.Errorf("%s is several statements: to compare jobs, name their files", input.Label)
		}
		input.Query = statement.Text
	}
	tokens := syntax.Tokens(input.Query)
	if input.Query == "" {
		return input, fmt.Errorf("%q is no table, query or file", text)
	}
	input.Computed = len(tokens) > 0 && slices.ContainsFunc([]string{"select", "with", "from", "values", "("}, tokens[0].Is)
	if !input.Computed {
		input.Query = "select * from " + input.Query
	}
	return input, nil
}

// isPath does not take the table sales for a folder of that name, which is ./sales.
func isPath(text string) bool {
	if _, err := os.Stat(text); err == nil {
		return strings.ContainsAny(text, "./")
	}
	return strings.Contains(text, "/") && !strings.ContainsAny(text, " \t\n'\"`(")
}

// IsJob reports whether an operand names a script.
func IsJob(text string) bool {
	if !slices.Contains([]string{".hql", ".sql", ".q"}, strings.ToLower(path.Ext(text))) {
		return false
	}
	return isPath(text) || strings.EqualFold(path.Ext(text), ".hql") && !strings.Contains(text, " ") // db.q may be a table
}
