package beeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	hs2 "github.com/beltran/gohive/hiveserver"

	"github.com/hivesh/hivesh/cmd/hivesh/server/hiveserver/client"
	"github.com/hivesh/hivesh/cmd/hivesh/shell"
	"github.com/hivesh/hivesh/lang/script"
	"github.com/hivesh/hivesh/lang/settings"
)

// call is one use of a ! command.
type call struct {
	*Beeline
	ctx  context.Context
	text string // after the command's name
}

func commands() map[string]func(call) error {
	quit := func(call) error { return errQuit }
	return map[string]func(call) error{
		"connect": call.connectTo, "open": call.connectTo, "reconnect": call.reconnect, "close": call.close, "closeall": call.close,
		"quit": quit, "exit": quit, "done": quit, "help": call.listCommands, "set": call.setOption, "record": call.startRecording,
		"run": call.run, "sh": call.runProgram, "tables": call.tables, "columns": call.columns, "describe": call.columns,
		"sql":          func(c call) error { return c.runScript(c.ctx, strings.NewReader(c.text), false) },
		"outputformat": func(c call) error { return c.set("outputformat", c.word(0)) },
		"verbose":      func(c call) error { return c.set("verbose", "true") },
		"brief":        func(c call) error { return c.set("verbose", "false") },
	}
}

// command runs what follows a !. Any start of a name will do, if no other has it.
func (b *Beeline) command(ctx context.Context, line string) error {
	line = strings.TrimSuffix(strings.TrimSpace(line), ";")
	all, name := commands(), append(strings.Fields(line), "")[0]
	matches := slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(full string) bool { return !strings.HasPrefix(full, name) })
	switch {
	case len(matches) == 0:
		return fmt.Errorf("Unknown command: %s. A program is run with !sh", name)
	case len(matches) > 1 && matches[0] != name:
		return fmt.Errorf("Ambiguous command: [%s]", strings.Join(matches, ", "))
	}
	return all[matches[0]](call{b, ctx, strings.TrimSpace(line[len(name):])})
}

// word is an argument without its quotes, or "" if there are not that many.
func (c call) word(index int) string {
	if words := strings.Fields(c.text); index < len(words) {
		return strings.Trim(words[index], `'"`)
	}
	return ""
}

func (c call) listCommands() error {
	_, err := fmt.Fprintln(c.Out, "!"+strings.Join(slices.Sorted(maps.Keys(commands())), "\n!"))
	return err
}

func (c call) connectTo() error {
	if c.text == "" {
		return errors.New("Usage: connect <url> <username> <password>")
	}
	c.asksPassword = c.asksPassword || len(strings.Fields(c.text)) < 3
	return c.connect(c.ctx, c.word(0), c.word(1), c.word(2))
}

func (c call) reconnect() error {
	if c.server == nil {
		return errNoConnection
	}
	return c.connect(c.ctx, c.server.url, c.server.user, c.server.password)
}

func (c call) close() error {
	c.disconnect()
	return nil
}

func (c call) setOption() error {
	if c.text != "" && len(strings.Fields(c.text)) != 2 {
		return errors.New("Usage: set <key> <value>")
	} else if c.text != "" {
		return c.set(c.word(0), c.word(1))
	}
	all := c.byName()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if all[name] != nil {
			fmt.Fprintf(c.Out, "%-28s%v\n", name, reflect.ValueOf(all[name]).Elem())
		}
	}
	return nil
}

func (c call) startRecording() (err error) {
	switch {
	case c.text == "" && c.record == nil:
		return errors.New("Usage: record <filename>")
	case c.text == "":
		return c.stopRecording()
	case c.record != nil:
		return errors.New("Output is already being saved")
	}
	c.record, err = c.Create(c.word(0))
	return err
}

func (b *Beeline) stopRecording() error {
	record := b.record
	if b.record = nil; record == nil {
		return nil
	}
	return record.Close()
}

func (c call) run() error {
	path, err := c.substituted()
	if err != nil {
		return err
	}
	return c.runFile(c.ctx, strings.Trim(path, `'"`))
}

func (c call) runProgram() error {
	line, err := c.substituted()
	if err != nil {
		return err
	}
	return shell.Program{Out: c.recorded(c.Out), Err: c.Err}.Run(c.ctx, line)
}

// substituted fills in the variables of the command's text, for which it asks the server.
func (c call) substituted() (string, error) {
	return script.Substitute(c.text, settings.SubstituteDepth.Get(nil), func(name string) (value string, found bool) {
		for _, asked := range []string{name, "hivevar:" + name} {
			_ = c.operate(c.ctx, statement("set "+asked), func(op operation) error { // one that is not set stays as it is
				page, err := op.Fetch(op.calls, op.handle, client.Rows)
				if page.Len() > 0 {
					value, found = strings.CutPrefix(page[0].Texts[0], asked+"=")
				}
				return err
			})
			if found {
				break
			}
		}
		return value, found
	})
}

func (c call) tables() error {
	return c.ask(func(ctx context.Context, server *client.Client) (*hs2.TOperationHandle, error) {
		resp, err := client.Check(server.GetTables(ctx, &hs2.TGetTablesReq{SessionHandle: server.Session, TableName: c.pattern()}))
		if err != nil {
			return nil, err
		}
		return resp.OperationHandle, nil
	})
}

func (c call) columns() error {
	return c.ask(func(ctx context.Context, server *client.Client) (*hs2.TOperationHandle, error) {
		resp, err := client.Check(server.GetColumns(ctx, &hs2.TGetColumnsReq{SessionHandle: server.Session, TableName: c.pattern()}))
		if err != nil {
			return nil, err
		}
		return resp.OperationHandle, nil
	})
}

func (c call) pattern() *hs2.TPatternOrIdentifier {
	return new(hs2.TPatternOrIdentifier(cmp.Or(c.word(0), "%")))
}

// ask prints the answer to a question about the catalog.
func (c call) ask(question start) error {
	return c.operate(c.ctx, question, func(op operation) error {
		_, err := c.print(op)
		return err
	})
}
