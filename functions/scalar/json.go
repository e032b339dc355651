package scalar

import (
	fn "github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/jsondoc"
	"github.com/hivesh/hivesh/lang/types"
)

func bindJSON(c *fn.Call) (fn.Impl, error) {
	documents := &sharedRows[jsondoc.Entry]{}
	if len(c.Args) > 0 && c.Args[0].Value == nil {
		documents = fn.PerWorker[sharedRows[jsondoc.Entry]](c.Env())
	}
	documents.calls++
	var parser, document jsondoc.Document
	parse := func(text []byte) ([]jsondoc.Entry, error) {
		if !parser.Parse(text) {
			return nil, nil
		}
		return parser.Tape(), nil
	}
	paths := remember(func(text string) (*jsondoc.Path, error) { return jsondoc.Compile(text), nil })
	return c.Pick(fn.Impl{Args: repeated(types.String, 2), Result: types.String, Kernel: func(out column, args []column) error {
		var path *jsondoc.Path
		texts, previous := args[0], -1
		documents.rewind()
		for i := range out.Len() {
			if out.IsNull(i) {
				continue
			}
			if previous < 0 || !args[1].Const {
				path, _ = paths.get(args[1].Bytes(i))
			} else if texts.Spans[i] == texts.Spans[previous] { // as after a LATERAL VIEW
				out.Spans[i] = out.Spans[previous]
				if out.IsNull(previous) {
					out.SetNull(i)
				}
				continue
			}
			data, found := out.Data, false
			if tape, _ := documents.get(texts, i, parse); len(tape) > 0 && path != nil {
				document.Resume(texts.Bytes(i), tape)
				data, found = path.Append(data, &document)
			}
			previous = i
			if found {
				out.SetAppended(i, data)
			} else {
				out.SetNull(i)
			}
		}
		return nil
	}})
}
