package command

import (
	"cmp"
	"maps"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/syntax"
)

// MissingClass names the warning of a Java class that is not to be had.
const MissingClass = "missing-class"

// HandlerFormat is the format of a table that is STORED BY the Java code for another system. As in Hive, it names no
// input format. Only a session whose formats have a stand-in takes it.
func (e Env) HandlerFormat(handler *syntax.Handler, row *syntax.RowFormat) (catalog.Format, error) {
	if e.Formats.StandIn == nil || !strings.Contains(handler.Name, ".") {
		return e.NamedFormat(&syntax.FileFormat{Handler: cmp.Or(handler.Name, " ")})
	}
	format := catalog.Format{SerDe: handler.Name, Properties: map[string]string{"serialization.format": "1"}}
	if row != nil {
		format.SerDe = cmp.Or(row.SerDe, format.SerDe)
		maps.Copy(format.Properties, row.SerDeProperties.Map())
	}
	maps.Copy(format.Properties, handler.Properties.Map())
	e.standInFor("storage handler", handler.Name)
	return format, nil
}

// standInFor reports whether a class that hivesh lacks has a stand-in, and tells the user if so.
func (e Env) standInFor(kind, class string) bool {
	switch {
	case e.Formats.StandIn == nil:
		return false
	case e.Rehearsing:
		e.Client.Notify(Notice{
			Kind: Warning, Name: MissingClass, Text: "The " + kind + " " + class + " is not part of hivesh, so only the table's columns are checked.",
		})
	default:
		e.Hintf("The %s %s is not part of hivesh, so the sandbox keeps these rows in files of its own. Add them with INSERT.", kind, class)
	}
	return true
}
