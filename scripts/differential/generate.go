package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	tableRows     = 200
	constantShare = 5 // one expression in so many reads no column
	nestedShare   = 8 // one operand in so many is itself an expression
)

// statement is a query, less the word SELECT.
type statement struct {
	text      string
	leastRows int // that it gives unless it fails
}

// table is a text table and its one file.
type table struct{ name, schema, rows string }

// generator deals each list's choices as from a shuffled deck, so that all are used before any comes again.
type generator struct {
	*rand.Rand
	decks map[string][]string
}

func (g generator) pick(choices string) string {
	deck := g.decks[choices]
	if len(deck) == 0 {
		deck = strings.Split(choices, ";")
		g.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
	}
	g.decks[choices] = deck[1:]
	return deck[0]
}

// values is the table that expressions read.
func (g generator) values() table {
	t := table{name: "v", schema: "id int"}
	for _, c := range columns {
		t.schema += ", " + c.name + " " + c.typeName
	}
	var file strings.Builder
	for id := range tableRows {
		file.WriteString(strconv.Itoa(id))
		for _, c := range columns {
			file.WriteString("\x01" + g.pick(c.values+`;\N`))
		}
		file.WriteString("\n")
	}
	t.rows = file.String()
	return t
}

// fields is the table whose dirty text is read as each type, and the statements that do so.
func fields() (_ table, list []statement) {
	var schema, rows []string
	for n, t := range fieldTypes {
		schema = append(schema, fmt.Sprintf("f%d %s", n, t))
		list = append(list, statement{fmt.Sprintf("f0, f%d /* %s */ from w", n, t), 1})
	}
	for text := range strings.SplitSeq(numberText+";"+timeText+";"+truthText, ";") {
		rows = append(rows, strings.Repeat(text+"\x01", len(fieldTypes))+"\n")
	}
	return table{"w", strings.Join(schema, ", "), strings.Join(rows, "")}, list
}

func (g generator) statements(expressions, queries int) (list []statement) {
	var forms []string
	for _, name := range slices.Sorted(maps.Keys(sorts)) {
		forms = append(forms, sorts[name].forms)
	}
	for n := range expressions {
		e := &expander{generator: g, constant: n%constantShare == 0}
		if text := e.expand(g.pick(strings.Join(forms, ";")), 0); e.constant {
			list = append(list, statement{text, 1})
		} else {
			list = append(list, statement{strings.Join(append(e.used, text), ", ") + " from v", tableRows})
		}
	}
	for range queries {
		list = append(list, statement{(&expander{generator: g}).expand(g.pick(queryForms), 1), 1})
	}
	return list
}

// expander fills the holes of one statement. A hole names a column, or a sort of expression.
type expander struct {
	generator
	constant bool     // no column is read
	used     []string // the columns that are
}

var hole = regexp.MustCompile(`\{'?[a-z]\w*\}`)

func (e *expander) expand(form string, depth int) string {
	return hole.ReplaceAllStringFunc(strings.TrimSpace(form), func(match string) string {
		name, literal := strings.CutPrefix(match[1:len(match)-1], "'")
		if choices, ok := words[name]; ok {
			return e.pick(choices)
		}
		if s, ok := sorts[name]; ok {
			if depth == 0 && !literal && e.IntN(nestedShare) == 0 {
				return "(" + e.expand(e.pick(s.forms), depth+1) + ")"
			}
			name = e.pick(s.columns)
		}
		c := columns[slices.IndexFunc(columns, func(c column) bool { return c.name == name })]
		if literal || e.constant {
			return strings.Replace(c.literal, "?", e.pick(c.values), 1)
		}
		if !slices.Contains(e.used, name) {
			e.used = append(e.used, name)
		}
		return name
	})
}
