package diff

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/cmd/hivesh/project/ask"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/plan/lineage"
	"github.com/hivesh/hivesh/runtime/session"
)

// written is a table or a folder that either job has changed. The zero Dataset is what they printed.
type written struct {
	lineage.Dataset
	partitions []lineage.Partitions // one that is empty stands for all
}

func (w written) String() string {
	if w.Dataset == (lineage.Dataset{}) {
		return "standard output"
	}
	return w.Dataset.String()
}

// outputsOf lists what outlasts a session, in the order in which it was first written.
func outputsOf(writes []lineage.Write) (outputs []written) {
	at := map[lineage.Dataset]int{}
	add := func(dataset lineage.Dataset, partitions lineage.Partitions) {
		if _, seen := at[dataset]; !seen {
			at[dataset], outputs = len(outputs), append(outputs, written{Dataset: dataset})
		}
		outputs[at[dataset]].partitions = append(outputs[at[dataset]].partitions, partitions)
	}
	for _, write := range writes {
		if write.Verb == lineage.Print || write.Temporary {
			continue
		}
		if add(write.Dataset, write.Partition); write.Verb == lineage.Rename {
			add(write.From[0], nil)
		}
	}
	return append(outputs, written{})
}

// export copies each run's rows to where the judge can read both. It returns nil if neither run has left the output.
func (w written) export(judge ask.Session, runs [2]*run, n int) ([]Input, error) {
	inputs, sources := make([]Input, len(runs)), make([]string, len(runs))
	for i, r := range runs {
		var err error
		if sources[i], err = w.source(r, n); err == nil {
			inputs[i].declared, err = r.session.Columns("select * from " + sources[i])
		}
		if err != nil && !isAbsence(err) {
			return nil, err
		}
		inputs[i].Label, inputs[i].absent = w.String()+" of "+r.Label, err != nil
	}
	if inputs[0].absent && inputs[1].absent {
		return nil, nil
	}
	for i := range inputs {
		if inputs[i].absent {
			inputs[i].declared = inputs[1-i].declared
		}
	}
	filter := w.filter(inputs[0].declared, inputs[1].declared)
	for i, r := range runs {
		name := fmt.Sprintf("hivesh_diff_%d_%d", n, i)
		if err := inputs[i].copy(r.session, sources[i]+filter, judge, name, filepath.Join(r.dir, name)); err != nil {
			return nil, err
		}
	}
	return inputs, nil
}

func isAbsence(err error) bool {
	if failure, ok := errors.AsType[*diag.Error](err); ok {
		return failure.Code == diag.TableNotFound
	}
	return errors.Is(err, errNoPath)
}

var errNoPath = errors.New("no such path")

// source is what follows FROM to read the output. Files that do not describe themselves are read as lines.
func (w written) source(r *run, n int) (string, error) {
	if w.Table.Table != "" {
		return syntax.QuoteName(w.Table.Database) + "." + syntax.QuoteName(w.Table.Table), nil
	}
	path, err := r.folder(cmp.Or(w.Path, r.printedDir()), n)
	if err != nil {
		return "", err
	}
	for _, format := range []string{"orc", "parquet", "avro"} {
		source := fmt.Sprintf("%s ('format'='%s')", syntax.QuoteText(path), format)
		if _, err := r.session.Columns("select * from " + source); err == nil {
			return source, nil
		}
	}
	name := fmt.Sprintf("default.hivesh_lines_%d", n)
	return name, r.session.Run(fmt.Sprintf("create temporary external table %s (line string) stored as textfile location %s "+
		"tblproperties ('serialization.last.column.takes.rest'='true')", name, syntax.QuoteText(path)), ask.Result{})
}

// folder is the URL of a path or, since a table cannot lie in a file, of a folder with a copy of it.
func (r *run) folder(path string, n int) (string, error) {
	info, err := r.engine.Files().Stat(path)
	if storage.Missing(err) {
		return "", errNoPath
	}
	if filepath.IsAbs(path) {
		path = "file://" + path
	}
	if err != nil || info.IsDir {
		return path, err
	}
	dir := filepath.Join(r.dir, fmt.Sprint("file_", n))
	if err := os.Mkdir(dir, 0o777); err != nil {
		return "", err
	}
	return "file://" + dir, r.session.DFS(r.session.Context, []string{"-cp", path, "file://" + dir + "/copy"}, nil, io.Discard)
}

// filter is the WHERE that keeps the partitions which were written, or nothing if that may be any.
func (w written) filter(sides ...[]session.Column) string {
	var choices []string
	for _, bounds := range w.partitions {
		if len(bounds) == 0 || !haveColumns(lists.Map(bounds, func(b lineage.Bound) string { return b.Key }), sides...) ||
			slices.ContainsFunc(bounds, func(b lineage.Bound) bool { return b.Op != "=" || b.Value == catalog.DefaultPartition }) {
			return ""
		}
		terms := lists.Map(bounds, func(b lineage.Bound) string { return syntax.QuoteName(b.Key) + " = " + syntax.QuoteText(b.Value) })
		choices = append(choices, strings.Join(terms, " and "))
	}
	if choices == nil {
		return ""
	}
	slices.Sort(choices)
	return " where " + strings.Join(slices.Compact(choices), " or ")
}

// copy writes the rows of a source to a folder, and makes the input read them there through a table of the judge's.
func (in *Input) copy(from ask.Session, source string, judge ask.Session, table, dir string) error {
	var values, columns, named []string
	for i, column := range in.declared {
		name, stored := syntax.QuoteName(column.Name), commonType(column.Type, column.Type)
		if stored.IsInterval() || stored.Kind == types.TimestampTZKind {
			stored = types.String
		}
		values = append(values, Converted(name, column.Type, stored))
		columns, named = append(columns, fmt.Sprintf("c%d %s", i, stored)), append(named, fmt.Sprintf("c%d as %s", i, name))
	}
	location := syntax.QuoteText("file://" + dir)
	in.Query = fmt.Sprintf("select %s from %s", strings.Join(named, ", "), table)
	if !in.absent {
		err := from.Run(fmt.Sprintf("insert overwrite directory %s stored as orc select %s from %s", location, strings.Join(values, ", "), source), ask.Result{})
		if err != nil {
			return err
		}
	}
	return judge.Run(fmt.Sprintf("create temporary external table %s (%s) stored as orc location %s", table, strings.Join(columns, ", "), location), ask.Result{})
}
