package bind

import (
	"slices"
	"strings"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/plan/logical"
)

// This file keeps out of a check for upgrades the places where the releases differ and no row can show it.

// unplacedNulls is a sort key that leaves the place of NULL to the release.
type unplacedNulls struct {
	key *eval.Expr
	pos diag.Pos
}

// noteNullOrder keeps a key until the rows that it sorts exist.
func (k *block) noteNullOrder(entry syntax.OrderItem, key *eval.Expr) {
	if pos := entry.Expr.Position(); !entry.NullsFirst && !entry.NullsLast && k.dialect(pos).Gated() && settings.DefaultNullsLast.Get(k.Settings) {
		k.unplaced = append(k.unplaced, unplacedNulls{key, pos})
	}
}

// askNullOrder tells the dialect of the noted keys that can be NULL in these rows.
func (k *block) askNullOrder(rows logical.Node) {
	for _, order := range k.unplaced {
		if (logical.Nullability{Wary: true}).Of(order.key, rows) {
			k.dialect(order.pos).Has(dialect.NullsSortLast)
		}
	}
}

// harmless lists the behaviours that cannot change a call's result.
func (c clause) harmless(call *syntax.Call) (list []*dialect.Behaviour) {
	if c.zoneCancels || strings.EqualFold(settings.LocalTimeZone.Get(c.Settings), "UTC") {
		list = append(list, dialect.UnixTimeIsLocal)
	}
	if settings.DateTimeFormatter.Get(c.Settings) == "simple" {
		list = append(list, dialect.JavaTimePatterns)
	}
	if len(call.Args) > 0 && spellsRealDay(call.Args[0]) && (call.Name != "datediff" && call.Name != "months_between" ||
		len(call.Args) > 1 && spellsRealDay(call.Args[1])) {
		list = append(list, dialect.StrictDateText)
	}
	return list
}

// isRoundTrip reports whether a call turns a time into seconds and straight back, so that any zone does.
func isRoundTrip(call *syntax.Call) bool {
	if call.Name != "from_unixtime" || len(call.Args) == 0 {
		return false
	}
	inner, ok := call.Args[0].(*syntax.Call)
	return ok && (inner.Name == "unix_timestamp" || inner.Name == "to_unix_timestamp") && len(inner.Args) > 0
}

// spellsRealDay reports whether e calls a function whose text every release reads alike.
func spellsRealDay(e syntax.Expr) bool {
	call, ok := e.(*syntax.Call)
	switch {
	case !ok:
		return false
	case call.Name == "from_unixtime" && len(call.Args) == 1, call.Name == "add_months" && len(call.Args) == 2:
		return true
	case (call.Name == "from_unixtime" || call.Name == "date_format") && len(call.Args) == 2:
		pattern, ok := call.Args[1].(*syntax.Literal)
		return ok && (pattern.Text == "yyyy-MM-dd" || pattern.Text == "yyyy-MM-dd HH:mm:ss")
	}
	return slices.Contains([]string{"last_day", "next_day", "trunc", "current_date"}, call.Name)
}
