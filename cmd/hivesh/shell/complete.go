package shell

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/script"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/command/dfs"
	"github.com/hivesh/hivesh/runtime/session"
)

// completionTimeout keeps Tab from waiting for another shell's lock.
const completionTimeout = 500 * time.Millisecond

// completion is one press of Tab. What the catalog cannot tell in time is not offered.
type completion struct {
	ctx       context.Context
	session   *session.Session
	statement []token // all of it, without comments
	before    []token // those that end before the word at the cursor
}

func (l *language) Complete(text string, cursor int) (start int, candidates []string) {
	ctx, cancel := context.WithTimeout(context.Background(), completionTimeout)
	defer cancel()
	c := completion{ctx: ctx, session: l.shell.Session}
	word := c.locate(text, cursor)
	typed, command, args := text[word.start:cursor], "", ""
	if len(c.before) > 0 {
		command, _ = script.Command(text[c.before[0].start:cursor])
		args = text[c.before[0].end:cursor]
	}
	switch {
	case command != "":
		typed, candidates = c.argument(command, args)
	case word.kind == stringToken:
		typed, candidates = c.paths(typed[1:])
	case word.kind == nameToken:
		dot := strings.LastIndexByte(typed, '.')
		qualifier := plainName(typed[:max(dot, 0)])
		typed = typed[dot+1:]
		candidates = c.names(qualifier, typed)
	}
	candidates = slices.DeleteFunc(candidates, func(candidate string) bool {
		return !strings.HasPrefix(strings.ToLower(candidate), strings.ToLower(typed))
	})
	slices.Sort(candidates)
	return cursor - len(typed), slices.Compact(candidates)
}

// locate finds the statement at the cursor, and returns the token there, which may be an empty name.
func (c *completion) locate(text string, cursor int) token {
	word := token{kind: nameToken, start: cursor}
	for _, t := range tokenize(text) {
		switch {
		case t.text == ";" && t.end <= cursor:
			c.statement, c.before = nil, nil
			continue
		case t.text == ";":
			return word
		case t.start < cursor && cursor <= t.end && t.kind != symbolToken:
			word = t
		case t.end <= cursor && t.kind != commentToken:
			c.before = append(c.before, t)
		}
		if t.kind != commentToken {
			c.statement = append(c.statement, t)
		}
	}
	return word
}

func plainName(text string) string { return strings.ToLower(strings.ReplaceAll(text, "`", "")) }

// argument completes the last word after one of the shell's own commands.
func (c *completion) argument(command, args string) (typed string, candidates []string) {
	typed = args[strings.LastIndexAny(args, " \t\n")+1:]
	name, value, assigns := strings.Cut(args, "=")
	switch {
	case command == "set" && assigns:
		if setting := settings.Find(strings.TrimSpace(name)); setting != nil {
			candidates = setting.Choices()
		}
		return strings.TrimLeft(value, " "), candidates
	case command == "set" || command == "reset":
		return typed, slices.AppendSeq(settings.Names(), maps.Keys(c.session.Settings()))
	case command == "dfs" && len(strings.Fields(args+"_")) == 1:
		return typed, dfs.Commands()
	}
	return c.paths(typed)
}

// paths completes the last name of a local path.
func (c *completion) paths(path string) (typed string, candidates []string) {
	dir, typed := filepath.Split(path)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(c.session.WorkDir(), dir)
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() {
			name += "/"
		}
		if name[0] != '.' || typed != "" {
			candidates = append(candidates, name)
		}
	}
	return typed, candidates
}

func (c *completion) names(qualifier, typed string) []string {
	last := len(c.before) - 1
	switch {
	case last < 0:
		return inCaseOf(typed, strings.Fields(`add alter analyze create delete describe dfs drop exit explain from help insert
			load merge msck quit reset restore select set show source truncate update use with`))
	case c.before[last].is("use", "database", "schema"):
		databases, _ := c.session.Databases(c.ctx)
		return databases
	case precedesTable(c.before):
		return c.tables(qualifier, typed)
	}
	columns := c.columns(qualifier)
	if qualifier != "" {
		return append(columns, c.functions(qualifier)...)
	}
	if typed == "" && len(columns) > 0 {
		return columns
	}
	// A column that fits is more likely meant than one of hundreds of words.
	if slices.ContainsFunc(columns, func(name string) bool { return strings.HasPrefix(name, strings.ToLower(typed)) }) {
		return columns
	}
	words := slices.Clone(keywords())
	if precedesExpression(c.before[last]) {
		words = append(words, c.functions("")...)
	}
	return inCaseOf(typed, words)
}

// functions lists the functions and macros that can be called after a database's name, or with none.
func (c *completion) functions(qualifier string) (names []string) {
	all, _ := c.session.Functions(c.ctx)
	for _, f := range all {
		database, name, qualified := strings.Cut(f.Name, ".")
		switch {
		case qualified && database == cmp.Or(qualifier, c.session.Database()):
			names = append(names, name)
		case qualifier == "" && unicode.IsLetter(rune(f.Name[0])):
			names = append(names, f.Name)
		}
	}
	return names
}

func precedesExpression(t token) bool {
	return t.kind == symbolToken && !t.is(")", "]", "*") ||
		t.is("select", "distinct", "where", "on", "by", "having", "qualify", "and", "or", "not", "case", "when", "then", "else",
			"between", "view", "outer", "function", "macro", "extended")
}

// inCaseOf puts words in capitals for someone who types them so.
func inCaseOf(typed string, words []string) []string {
	if typed != strings.ToLower(typed) {
		for i := range words {
			words[i] = strings.ToUpper(words[i])
		}
	}
	return words
}

// precedesTable reports whether a table's name comes after these tokens.
func precedesTable(tokens []token) bool {
	last, opening := tokens[len(tokens)-1], len(tokens) <= 2
	switch {
	case last.is("from", "join", "table", "update", "partitions", "into"):
		return true
	case last.is("describe", "desc", "formatted", "extended", "view", "truncate", "summarize"):
		return opening && !tokens[0].is("explain")
	case last.is("exists"):
		return tokens[0].is("drop")
	case !last.is(","):
		return false
	}
	for _, t := range slices.Backward(tokens) {
		if t.is("(") || t.isKeyword() && !t.is("as") {
			return t.is("from")
		}
	}
	return false
}

func (c *completion) tables(database, typed string) []string {
	if database != "" {
		tables, _ := c.session.Tables(c.ctx, database)
		return tables
	}
	tables, _ := c.session.Tables(c.ctx, c.session.Database())
	if c.before[len(c.before)-1].is("into") {
		tables = append(tables, inCaseOf(typed, []string{"table"})...)
	}
	databases, _ := c.session.Databases(c.ctx)
	for _, name := range databases {
		if name != c.session.Database() {
			tables = append(tables, name+".")
		}
	}
	return tables
}

// columns lists those of the statement's tables, or of the one with the qualifier as its name or alias.
func (c *completion) columns(qualifier string) (names []string) {
	for i := 1; i < len(c.statement); i++ {
		if kind := c.statement[i].kind; kind != nameToken && kind != stringToken || !precedesTable(c.statement[:i]) {
			continue
		}
		for _, column := range c.columnsOf(c.statement[i], qualifier, aliasOf(c.statement[i+1:])) {
			names = append(names, column.Name)
		}
	}
	return names
}

// columnsOf gives those of a table or a file, unless the qualifier names another.
func (c *completion) columnsOf(source token, qualifier, alias string) (columns []catalog.Column) {
	name := catalog.TableName{Database: c.session.Database(), Table: plainName(source.text)}
	if database, table, ok := strings.Cut(name.Table, "."); ok {
		name = catalog.TableName{Database: database, Table: table}
	}
	switch {
	case qualifier != "" && qualifier != name.Table && qualifier != alias:
	case source.kind == stringToken:
		columns, _ = c.session.FileColumns(c.ctx, strings.Trim(source.text, `'"`))
	default:
		columns, _ = c.session.Columns(c.ctx, name)
	}
	return columns
}

// aliasOf reads the alias at the start of what follows a table's name.
func aliasOf(after []token) string {
	if len(after) > 1 && after[0].is("as") {
		after = after[1:]
	}
	if len(after) == 0 {
		return ""
	}
	return plainName(after[0].text)
}
