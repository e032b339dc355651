package command

import (
	"cmp"
	"maps"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/plan/logical"
	fileformat "github.com/hivesh/hivesh/runtime/format"
	"github.com/hivesh/hivesh/runtime/table/adhoc/infer"
)

// FileTable is the [bind.FileFinder].
func (e Env) FileTable(file *syntax.File) (*catalog.Table, []logical.Folder, error) {
	path, err := e.filePath(file.Path)
	if err != nil {
		return nil, nil, err
	}
	if e.OnFile != nil {
		e.OnFile(file, path)
	}
	for _, keeper := range e.Tables.Kinds.Keepers() {
		if table, err := keeper.AtPath(e.Tables, path); err != nil {
			return nil, nil, Refuse("Cannot read '%s': %v", file.Path, err)
		} else if table != nil && len(file.Options) == 0 {
			return table, nil, nil
		}
	}
	source, err := infer.Describe(e.Context, e.Tx.Files(), e.Formats, path, file.Options.Map())
	if err != nil {
		return nil, nil, cmp.Or(e.Context.Err(),
			error(Refuse("Cannot read '%s': %s", file.Path, strings.ReplaceAll(err.Error(), "\n", "; "))))
	}
	for _, note := range source.Notes {
		e.Misread(note)
	}
	if err := e.StrictError(); err != nil {
		return nil, nil, err
	}
	stem, _, _ := strings.Cut(storage.Base(path), ".")
	table := &catalog.Table{
		Name: catalog.TableName{Table: cmp.Or(fileformat.ColumnName(stem), "file")}, Kind: catalog.External, PartitionKeys: source.Keys,
		Storage: catalog.Storage{Location: path, Columns: source.Columns, Format: source.Classes},
	}
	table.Format.Properties = map[string]string{}
	maps.Copy(table.Format.Properties, source.Properties)
	if byPosition := settings.ORCPositionalEvolution; !byPosition.IsSet(e.Settings) { // the columns were found by name, whatever the release
		table.Properties = map[string]string{byPosition.Name: "false"}
	}
	return table, source.Folders, nil
}

// filePath looks in the current folder too for a relative path that the user's folder on the cluster lacks.
func (e Env) filePath(typed string) (string, error) {
	path, err := e.Resolve(typed, false)
	if err != nil || storage.Scheme(path) == "" || storage.Scheme(typed) != "" || strings.HasPrefix(typed, "/") {
		return path, err
	}
	matches := func(pattern string) bool {
		found, err := storage.Glob(e.Tx.Files(), pattern)
		return len(found) > 0 || err != nil
	}
	if local, err := e.Resolve(typed, true); err == nil && matches(local) && !matches(path) {
		return local, nil
	}
	return path, nil
}
