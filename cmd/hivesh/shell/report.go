package shell

import (
	"fmt"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"github.com/hivesh/hivesh/cmd/hivesh/shell/output"
	"github.com/hivesh/hivesh/runtime/session"
)

// Report prints a failure: Hive's line, then the place with a caret, then the likely fix.
func (s *Shell) Report(source Source, f *session.Failure) error {
	screen := s.Err.screen()
	var text strings.Builder
	fmt.Fprintln(&text, screen.Paint(output.Red, "FAILED:"), output.Escape(f.Error(), "\t"))
	if pos := f.Diagnosis.Pos; source.Name != "" && pos.Line > 0 {
		fmt.Fprintf(&text, "  at %s:%d:%d\n", source.Name, pos.Line, pos.Column+1)
	} else if source.Name != "" && f.Statement.Line > 0 {
		fmt.Fprintf(&text, "  in the statement at %s:%d\n", source.Name, f.Statement.Line)
	}
	text.WriteString(Excerpt(screen, f))
	fmt.Fprint(s.Err, text.String())
	return Failed{f}
}

// Excerpt is the lines below a failure's first: its line of the script with a caret, and its hint.
func Excerpt(screen output.Screen, f *session.Failure) string {
	var text strings.Builder
	if f.Line != "" {
		before, after := around(f.Line, f.Column)
		number := fmt.Sprint(f.Diagnosis.Pos.Line)
		fmt.Fprintf(&text, "  %s %s%s\n", screen.Paint(output.Faint, number+" |"), before, after)
		fmt.Fprintf(&text, "  %s %*s%s\n", screen.Paint(output.Faint, strings.Repeat(" ", len(number))+" |"),
			displaywidth.String(before), "", screen.Paint(output.Red, "^"))
	}
	if f.Diagnosis.Hint != "" {
		fmt.Fprintln(&text, screen.Paint(output.Yellow, "Hint:"), output.Escape(f.Diagnosis.Hint, "\t\n"))
	}
	return text.String()
}

// around splits a line at a column, and keeps enough of each side to fit a screen.
func around(line string, column int) (before, after string) {
	const keptBefore, keptAfter = 60, 40
	runes := []rune(strings.ReplaceAll(line, "\t", " "))
	column = min(column, len(runes))
	start, end := max(column-keptBefore, 0), min(column+keptAfter, len(runes))
	before, after = string(runes[start:column]), string(runes[column:end])
	if start > 0 {
		before = "…" + before
	}
	if end < len(runes) {
		after += "…"
	}
	return output.Escape(before, ""), output.Escape(after, "")
}
