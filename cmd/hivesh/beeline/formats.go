package beeline

import (
	"bufio"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"

	hs2 "github.com/beltran/gohive/hiveserver"
)

// format prints a result. A failure to write shows when out is flushed.
type format func(out *bufio.Writer, r *result)

func formats() map[string]format {
	return map[string]format{
		"table": printTable, "vertical": printVertical, "xmlattr": printXMLAttributes, "xmlelements": printXMLElements,
		"csv2": separated(","), "tsv2": separated("\t"), "csv": quoted(","), "tsv": quoted("\t"), "json": printJSON, "jsonfile": printJSONLines,
		"dsv": func(out *bufio.Writer, r *result) { separated(cut(r.delimiter, 1))(out, r) },
	}
}

func formatNames() string { return strings.Join(slices.Sorted(maps.Keys(formats())), ", ") }

// printLines prints a line for the header, if that is shown, and for each row.
func printLines(out *bufio.Writer, r *result, separator string, spell func(string) string) {
	line := func(cells []string) bool {
		for i, cell := range cells {
			if i > 0 {
				_, _ = out.WriteString(separator)
			}
			_, _ = out.WriteString(spell(cell))
		}
		return out.WriteByte('\n') == nil
	}
	if r.header {
		line(r.names)
	}
	r.rows(line)
}

// separated quotes nothing, unless the JVM's options ask for it.
func separated(separator string) format {
	return func(out *bufio.Writer, r *result) {
		printLines(out, r, separator, func(cell string) string {
			if r.quotes && strings.ContainsAny(cell, separator+"\"\r\n") {
				return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
			}
			return cell
		})
	}
}

func quoted(separator string) format {
	return func(out *bufio.Writer, r *result) {
		printLines(out, r, separator, func(cell string) string { return "'" + cell + "'" })
	}
}

// length counts as Java does.
func length(text string) (n int) {
	for _, c := range text {
		n += utf16.RuneLen(c)
	}
	return n
}

func cut(text string, width int) string {
	for at, c := range text {
		if width -= utf16.RuneLen(c); width < 0 {
			return text[:at]
		}
	}
	return text
}

func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(width-length(text), 0))
}

func center(text string, width int) string {
	return pad(strings.Repeat(" ", max(width-length(text), 0)/2)+text, width)
}

// printTable sizes the columns anew for each lot of rows, and draws its rules as the first lot needs them.
func printTable(out *bufio.Writer, r *result) {
	t := table{result: r, out: out}
	var lot [][]string
	for row := range r.rows {
		if lot = append(lot, slices.Clone(row)); len(lot) >= r.bufferedRows {
			t.print(lot)
			lot = lot[:0]
		}
	}
	if r.err == nil || t.rule != "" {
		t.print(lot)
		fmt.Fprintln(out, t.rule)
	}
}

type table struct {
	*result
	out           *bufio.Writer
	rule, heading string
	printed       int
}

func (t *table) print(lot [][]string) {
	widths := make([]int, len(t.names))
	for _, row := range append(slices.Clip(lot), t.names) {
		for c, cell := range row {
			widths[c] = min(max(widths[c], length(cell)+1), t.maxColumnWidth)
		}
	}
	if t.rule == "" {
		t.heading = t.line("| ", t.names, widths, center, " |")
		t.rule = t.line("+-", t.names, widths, func(_ string, width int) string { return strings.Repeat("-", width) }, "-+")
		t.printHeading()
	}
	for _, row := range lot {
		if t.header && t.printed > 0 && t.headerInterval > 0 && t.printed%t.headerInterval == 0 {
			t.printHeading()
		}
		t.printed++
		fmt.Fprintln(t.out, t.line("| ", row, widths, pad, " |"))
	}
}

func (t *table) printHeading() {
	fmt.Fprintln(t.out, t.rule)
	if t.header {
		fmt.Fprintf(t.out, "%s\n%s\n", t.heading, t.rule)
	}
}

func (t *table) line(left string, row []string, widths []int, fit func(string, int) string, right string) string {
	cells := make([]string, len(row))
	for c, cell := range row {
		cells[c] = fit(cell, widths[c])
	}
	text := strings.Join(cells, right+left[1:])
	if t.truncates {
		text = cut(text, t.maxWidth-len(left)-len(right))
	}
	return left + text + right
}

func printVertical(out *bufio.Writer, r *result) {
	width := length(slices.MaxFunc(r.names, func(a, b string) int { return length(a) - length(b) })) + 2
	for row := range r.rows {
		for c, cell := range row {
			fmt.Fprintln(out, pad(r.names[c], width)+cell)
		}
		fmt.Fprintln(out)
	}
}

func printXML(out *bufio.Writer, r *result, opening, field, closing string) {
	escape := strings.NewReplacer("&", "&amp;", `"`, "&quot;", "<", "&lt;", ">", "&gt;", "'", "&apos;")
	fmt.Fprintln(out, "<resultset>")
	for row := range r.rows {
		fmt.Fprint(out, opening)
		for c, cell := range row {
			fmt.Fprintf(out, field, r.names[c], escape.Replace(cell))
		}
		fmt.Fprintln(out, closing)
	}
	fmt.Fprintln(out, "</resultset>")
}

func printXMLAttributes(out *bufio.Writer, r *result) {
	printXML(out, r, "  <result", ` %s="%s"`, "/>")
}

func printXMLElements(out *bufio.Writer, r *result) {
	printXML(out, r, "  <result>\n", "    <%[1]s>%[2]s</%[1]s>\n", "  </result>")
}

func printJSON(out *bufio.Writer, r *result) {
	fmt.Fprint(out, `{"resultset":[`)
	separator := "\n"
	for row := range r.rows {
		fmt.Fprint(out, separator, r.object(row))
		separator = ",\n"
	}
	fmt.Fprintln(out, "\n]}")
}

func printJSONLines(out *bufio.Writer, r *result) {
	for row := range r.rows {
		fmt.Fprintln(out, r.object(row))
	}
}

func (r *result) object(row []string) string {
	members := make([]string, len(row))
	for c, cell := range row {
		isBare := r.kinds[c] <= hs2.TTypeId_DOUBLE_TYPE || r.kinds[c] == hs2.TTypeId_DECIMAL_TYPE
		if r.nulls[c] {
			cell = "null"
		} else if !isBare || !json.Valid([]byte(cell)) { // as NaN is not
			cell = jsonText(cell)
		}
		members[c] = jsonText(r.names[c]) + ":" + cell
	}
	return "{" + strings.Join(members, ",") + "}"
}

func jsonText(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // every string has an encoding
	return strings.TrimSuffix(quoted.String(), "\n")
}
