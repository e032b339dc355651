package catalog

import (
	"path"
	"slices"
	"strings"
)

// Format says how rows lie in files, by the Java class names that Hive records. What those mean is its [Traits].
type Format struct {
	Input, Output, SerDe string
	Properties           map[string]string // SERDEPROPERTIES, such as field.delim
}

// SameClasses reports whether two formats differ at most in their properties and in how they are written.
func (f Format) SameClasses(other Format) bool {
	return f.Input == other.Input && f.SerDe == other.SerDe
}

// HandlerProperty names the class that a table is STORED BY.
const HandlerProperty = "storage_handler"

// SymlinkInput ends the name of the input format whose files hold the paths of other files.
const SymlinkInput = ".SymlinkTextInputFormat"

// ListsFiles reports whether the rows are in the files that a table's own files name.
func (f Format) ListsFiles() bool { return strings.HasSuffix(f.Input, SymlinkInput) }

// ClassName is the name of a Java class without its package or outer class.
func ClassName(class string) string { return class[strings.LastIndexAny(class, ".$")+1:] }

// Classes is the full names of the Java classes that mean one thing. A new table records the first.
type Classes []string

// Include goes by a class's last name, since vendors and releases move classes between packages.
func (c Classes) Include(class string) bool {
	name := ClassName(class)
	return slices.ContainsFunc(c, func(own string) bool { return ClassName(own) == name })
}

// Traits is what is known of a format without opening a file. Those of a class that is not known are zero.
type Traits struct {
	ContainerTraits
	SerDeTraits
}

// ContainerTraits describes a kind of file, which Hive names by an input and an output format.
type ContainerTraits struct {
	Title           string // completes "the file is …"
	Inputs, Outputs Classes
	// Unsplittable holds the extensions of the files that cannot be read from the middle.
	Unsplittable     []string
	Concatenates     bool // CONCATENATE and compaction merge its files
	TruncatesColumns bool
	Columnar         bool // a column that is not asked for costs nothing
}

// Splits reports whether a reader can start within a file.
func (c ContainerTraits) Splits(file string) bool {
	return !slices.Contains(c.Unsplittable, path.Ext(file))
}

// SerDeTraits describes a spelling of rows, and the rules that Hive has for its tables.
type SerDeTraits struct {
	Classes Classes

	Native         bool // Hive takes its columns from the metastore, and not from the serde
	Comments       bool // it is not native, but hands on the columns' comments
	KeepsFieldCase bool // a struct's fields print as they were declared, when rows are fetched with no job

	OnlyStrings    bool // each column is a STRING, whatever it is declared as
	OnlyPrimitives bool
	Requires       string   // a property that a table must have
	SchemaSources  []string // properties that give the columns, which ALTER TABLE then cannot

	// ByPosition is set if files are matched to columns by name. It is the setting that matches them by position.
	ByPosition string
	// Evolves says that hive.exec.schema.evolution forbids dropping or moving a column, and changing the format.
	Evolves bool
}
