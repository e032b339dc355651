package functions

import (
	"fmt"
	"strings"
)

//go:generate go run ./manual ../docs/functions.md

const manualIntroduction = `# Functions

<!-- Written by "go generate ./functions" from the declarations. Edit those, not this page. -->

` + "`SHOW FUNCTIONS [LIKE 'a*']` lists these, and `DESCRIBE FUNCTION [EXTENDED] name` prints one entry." + `
Unless its entry says otherwise, a scalar function is NULL if any argument is, and an aggregate skips NULLs.
`

// Manual is the page of the manual that lists the registered functions, in Markdown.
func Manual() string {
	sections := map[string]string{}
	for _, name := range Names() {
		if f := builtIn[name]; f.About().Name == name {
			sections[sectionOf(f)] += f.About().entry()
		}
	}
	page := manualIntroduction
	for _, title := range []string{"Scalar functions", "Aggregate functions", "Window functions", "Table functions", "Operators"} {
		page += "\n## " + title + "\n" + sections[title]
	}
	return page
}

func sectionOf(f Function) string {
	switch f.(type) {
	case *Aggregate:
		return "Aggregate functions"
	case *Window:
		return "Window functions"
	case *Table:
		return "Table functions"
	}
	if first := f.About().Name[0]; first < 'a' || first > 'z' {
		return "Operators"
	}
	return "Scalar functions"
}

func (i Info) entry() string {
	names := "`" + strings.Join(append([]string{i.Name}, i.Aliases...), "`, `") + "`"
	doc := strings.NewReplacer("*", `\*`, "<", `\<`, "$", `\$`, "__", `\_\_`).Replace(i.Doc)
	text := fmt.Sprintf("\n### %s\n\n%s\n", names, doc)
	if len(i.Examples) == 0 {
		return text
	}
	text += "\n```sql\n"
	for _, example := range i.Examples {
		switch {
		case strings.HasPrefix(example.SQL, "SELECT"):
			text += example.SQL + ";\n-- " + strings.ReplaceAll(example.Want, "\n", "\n-- ") + "\n"
		case example.Want == "":
			text += example.SQL + "  -- (an empty string)\n"
		default:
			text += example.SQL + "  -- " + example.Want + "\n"
		}
	}
	return text + "```\n"
}
