package format

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/settings"
)

// The Java packages of most of Hive's own formats.
const (
	HiveIO    = "org.apache.hadoop.hive.ql.io."
	HiveSerDe = "org.apache.hadoop.hive.serde2."
)

// Container is the descriptor of a kind of file. Its package declares it.
type Container struct {
	catalog.ContainerTraits
	// Format reads and writes files that type their own values, whatever the serde.
	Format Format
	// OfRecords gives the format of files that hold a record for each row. It is nil if the serde's do not suit them.
	OfRecords func(serDe *SerDe) Format
}

// SerDe is the descriptor of a spelling of rows. Its package declares it.
type SerDe struct {
	catalog.SerDeTraits
	// Records lets the serde go in any container of records. Binary says that they are not text.
	Records Records
	Binary  bool
	// In is a container for which the serde has a Format of its own, or the only one that it is meant for.
	In     *Container
	Format Format
	// Loaded says that it is Java code, which a container that types its own values cannot stand in for.
	Loaded bool
}

// Name is what STORED AS takes for a container and a serde.
type Name struct {
	Name      string
	Container *Container
	SerDe     *SerDe
	Setting   *settings.Key[string] // names the serde, in place of SerDe
}

// Registry finds descriptors by the names that Hive gives them, and joins a container to a serde. It is immutable.
// Each format's package has one of its own descriptors, and a session has all of those merged.
type Registry struct {
	Containers []*Container
	SerDes     []*SerDe
	Names      []Name
	// StandIn, if it is set, is the serde in whose own container the rows of any format that is not known are kept.
	StandIn *SerDe
	// Loader, if it is set, finds more serdes for one statement.
	Loader Loader
}

// Typed declares files that type their own values, with the serde that Hive pairs them with and their name for STORED AS.
func Typed(name string, f Format, files catalog.ContainerTraits, rows catalog.SerDeTraits) *Registry {
	c := &Container{ContainerTraits: files, Format: f}
	s := &SerDe{SerDeTraits: rows, In: c}
	return &Registry{Containers: []*Container{c}, SerDes: []*SerDe{s}, Names: []Name{{Name: name, Container: c, SerDe: s}}}
}

// Merge makes one registry of several. Where two have a name, the earlier one's is found.
func Merge(parts ...*Registry) *Registry {
	var r Registry
	for _, part := range parts {
		r = Registry{
			append(r.Containers, part.Containers...), append(r.SerDes, part.SerDes...), append(r.Names, part.Names...),
			cmp.Or(r.StandIn, part.StandIn), cmp.Or(r.Loader, part.Loader),
		}
	}
	return &r
}

// Container finds one by its input format, or gives nil.
func (r *Registry) Container(class string) *Container {
	c, _ := find(r.Containers, class, func(c *Container) catalog.Classes { return c.Inputs })
	return c
}

// find prefers a class's full name to its last one.
func find[T any](all []*T, class string, classes func(*T) catalog.Classes) (found *T, exact bool) {
	for _, one := range all {
		if slices.Contains(classes(one), class) {
			return one, true
		}
		if found == nil && classes(one).Include(class) {
			found = one
		}
	}
	return found, false
}

func (r *Registry) parts(f catalog.Format) (*Container, *SerDe) {
	if r.standsIn(f) {
		return r.StandIn.In, r.StandIn
	}
	c := r.Container(f.Input)
	if c == nil {
		s, _ := r.builtInSerDe(f.SerDe)
		return nil, s
	}
	return c, r.serDeOf(f, c.Format == nil)
}

func (r *Registry) standsIn(f catalog.Format) bool {
	if r.StandIn == nil {
		return false
	}
	c := r.Container(f.Input)
	return c == nil || c.Format == nil && r.SerDe(f.SerDe) == nil
}

// Traits describes a format as plain data.
func (r *Registry) Traits(f catalog.Format) (traits catalog.Traits) {
	c, s := r.parts(f)
	if c != nil {
		traits.ContainerTraits = c.ContainerTraits
	}
	if s != nil {
		traits.SerDeTraits = s.SerDeTraits
	}
	return traits
}

// For returns what reads and writes a table's or a partition's files.
func (r *Registry) For(f catalog.Format) (Format, error) {
	c, s := r.parts(f)
	if joined := join(c, s); joined != nil {
		return joined, nil
	}
	return nil, unsupported(f, c, s)
}

func join(c *Container, s *SerDe) Format {
	switch {
	case c == nil || c.Format != nil && s != nil && s.Loaded:
	case c.Format != nil || s == nil:
		return c.Format
	case s.In == c:
		return s.Format
	case s.Records != nil && c.OfRecords != nil:
		return c.OfRecords(s)
	}
	return nil
}

// Recorded is the output format that Hive records for one that a statement names.
func (r *Registry) Recorded(output string) string {
	if at := slices.IndexFunc(r.Containers, func(c *Container) bool { return slices.Contains(c.Outputs, output) }); at >= 0 {
		return r.Containers[at].Outputs[0]
	}
	return output
}

// Classes names the container's files with a serde's rows.
func (c *Container) Classes(serDe string) catalog.Format {
	return catalog.Format{Input: c.Inputs[0], Output: c.Outputs[0], SerDe: serDe}
}

// StoredAs gives the classes for a name in lower case.
func (r *Registry) StoredAs(name string, values settings.Values) (_ catalog.Format, ok bool) {
	at := slices.IndexFunc(r.Names, func(n Name) bool { return n.Name == name })
	if at < 0 {
		return catalog.Format{}, false
	}
	n := r.Names[at]
	if n.Setting != nil {
		return n.Container.Classes(n.Setting.Get(values)), true
	}
	return n.Container.Classes(n.SerDe.Classes[0]), true
}

// Joined is a container with a serde that suits it.
type Joined struct {
	*Container
	SerDe  *SerDe
	Format Format
}

// All lists what can be read, with each container that ignores its serde only once.
func (r *Registry) All() (all []Joined) {
	for _, c := range r.Containers {
		for _, s := range r.SerDes {
			if f := join(c, s); f != nil && (c.Format == nil || s.In == c) {
				all = append(all, Joined{c, s, f})
			}
		}
	}
	return all
}

// ErrWrongFormat is what the error of [Registry.Check] matches when a file can be read but is of another format.
var ErrWrongFormat = errors.New("the file does not match the file format of the destination table")

// Check is LOAD DATA's test that a file could be of a format. A format with no mark of its own, such as text, takes
// every file that lacks the marks of the others. An empty file suits all.
func (r *Registry) Check(f catalog.Format, files storage.FileSystem, info storage.Info) (err error) {
	want, err := r.For(f)
	if err != nil || info.Size == 0 {
		return err
	}
	watch := &Watch{FileSystem: files}
	defer watch.Overrule(&err)
	file, err := watch.Open(info.Path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	recognizer, marked := want.(Recognizer)
	if marked && recognizer.Recognizes(file, info.Size) {
		return nil
	}
	if r.standsIn(f) {
		return fmt.Errorf("%w: hivesh cannot read %s as %s would", ErrWrongFormat, info.Path, cmp.Or(f.SerDe, f.Input))
	}
	for _, other := range r.All() {
		if recognizer, ok := other.Format.(Recognizer); ok && recognizer.Recognizes(file, info.Size) {
			return fmt.Errorf("%w: %s is %s", ErrWrongFormat, info.Path, other.Title)
		}
	}
	if marked {
		return fmt.Errorf("%w: %s", ErrWrongFormat, info.Path)
	}
	return nil
}
