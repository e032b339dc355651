package diff

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/hivesh/hivesh/cmd/hivesh/shell/output"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/syntax"
)

// Result is how two inputs differ. Its JSON is documented.
type Result struct {
	Output    string         `json:"output,omitempty"` // of two jobs
	Sides     [2]Side        `json:"sides"`
	Key       []string       `json:"key,omitempty"`
	Schema    []SchemaChange `json:"schema,omitempty"`
	Reordered bool           `json:"reordered,omitempty"` // which alone is no difference

	Removed int64           `json:"removed"`
	Added   int64           `json:"added"`
	Changed int64           `json:"changed"`
	Same    int64           `json:"same"`
	Columns []ColumnChanges `json:"columns,omitempty"`

	RemovedRows [][]Cell     `json:"removed_rows,omitempty"`
	AddedRows   [][]Cell     `json:"added_rows,omitempty"`
	ChangedRows []ChangedRow `json:"changed_rows,omitempty"`
}

// Side is one input.
type Side struct {
	Label        string `json:"label"`
	Rows         int64  `json:"rows"`
	RepeatedKeys int64  `json:"repeated_keys,omitempty"`
	Absent       bool   `json:"absent,omitempty"` // a job has left no such table or folder
}

// SchemaChange is a column's types. The side that lacks it has none.
type SchemaChange struct {
	Column string `json:"column"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// ColumnChanges counts the rows in which one column has changed.
type ColumnChanges struct {
	Column  string      `json:"column"`
	Changed int64       `json:"changed"`
	Example *ChangedRow `json:"example,omitempty"`
}

// ChangedRow is a sample.
type ChangedRow struct {
	Key     []Cell   `json:"key"`
	Changes []Change `json:"changes"`
}

// Cell is a column's value in a sample.
type Cell struct {
	Column string `json:"column"`
	Value  Value  `json:"value"`
}

// Change is a column's two values in a sample.
type Change struct {
	Column string `json:"column"`
	Before Value  `json:"before"`
	After  Value  `json:"after"`
}

// Value is a value as text.
type Value struct {
	text         string
	null, quoted bool
}

// MarshalJSON gives a string, which keeps all of a number's digits, or null.
func (v Value) MarshalJSON() ([]byte, error) {
	if v.null {
		return []byte("null"), nil
	}
	return json.Marshal(v.text)
}

func (v Value) String() string {
	if v.quoted && !v.null {
		return strings.ReplaceAll(syntax.QuoteText(v.text), `\;`, ";")
	}
	return v.text
}

func (c Cell) String() string { return c.Column + "=" + c.Value.String() }

func (c Change) String() string { return fmt.Sprintf("%s %s → %s", c.Column, c.Before, c.After) }

func (r ChangedRow) String() string { return commas(r.Key) + ": " + commas(r.Changes) }

func commas[T fmt.Stringer](items []T) string { return strings.Join(lists.Map(items, T.String), ", ") }

// RowsDiffer reports whether the columns that both sides have hold other rows.
func (r *Result) RowsDiffer() bool { return r.Removed+r.Added+r.Changed > 0 }

// Differs reports whether the rows or the schemas differ.
func (r *Result) Differs() bool {
	return r.RowsDiffer() || len(r.Schema) > 0 || r.Sides[0].Absent != r.Sides[1].Absent
}

// Text is the result for people.
func (r *Result) Text(screen output.Screen) string {
	p := page{screen: screen}
	for i, side := range r.Sides {
		about := counted(side.Rows, "row")
		if side.Absent {
			about = "does not exist"
		} else if side.RepeatedKeys > 0 {
			about += ", " + counted(side.RepeatedKeys, "repeated key")
		}
		p.line(output.Bold, "%s %s (%s)", [...]string{"---", "+++"}[i], side.Label, about)
	}
	r.schemaText(&p)
	r.rowsText(&p)
	return p.String()
}

func (r *Result) schemaText(p *page) {
	if len(r.Schema) > 0 {
		p.line("", "Columns:")
	}
	for _, change := range r.Schema {
		switch {
		case change.After == "":
			p.line(output.Red, "  - %s %s", change.Column, change.Before)
		case change.Before == "":
			p.line(output.Green, "  + %s %s", change.Column, change.After)
		default:
			p.line(output.Yellow, "  ~ %s %s → %s", change.Column, change.Before, change.After)
		}
	}
	if r.Reordered {
		p.line("", "The columns are in another order, and are matched by name.")
	}
}

func (r *Result) rowsText(p *page) {
	switch {
	case !r.RowsDiffer() && (r.Sides[0].Absent || r.Sides[1].Absent):
		return
	case !r.RowsDiffer():
		p.line("", "The rows are the same.")
		return
	case len(r.Key) == 0:
		p.line("", "Rows, with no key: %d removed, %d added, %d same", r.Removed, r.Added, r.Same)
	default:
		p.line("", "Rows, by %s: %d removed, %d added, %d changed, %d same", strings.Join(r.Key, ", "), r.Removed, r.Added, r.Changed, r.Same)
	}
	for _, row := range r.RemovedRows {
		p.line(output.Red, "  - %s", commas(row))
	}
	for _, row := range r.AddedRows {
		p.line(output.Green, "  + %s", commas(row))
	}
	for _, row := range r.ChangedRows {
		p.line(output.Yellow, "  ~ %s", row)
	}
	if len(r.Columns) > 0 {
		p.line("", "Changes by column:")
	}
	for _, column := range r.Columns {
		if example := column.Example; example != nil && r.Changed > int64(len(r.ChangedRows)) {
			p.line("", "  %s: %s, such as %s", column.Column, counted(column.Changed, "row"), example)
		} else {
			p.line("", "  %s: %s", column.Column, counted(column.Changed, "row"))
		}
	}
}

func counted(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

type page struct {
	strings.Builder
	screen output.Screen
}

func (p *page) line(style, format string, args ...any) {
	text := output.Escape(fmt.Sprintf(format, args...), "")
	if style != "" {
		text = p.screen.Paint(style, text)
	}
	p.WriteString(text + "\n")
}
