package ddl

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/command"
)

// masks hides the secrets in records. It remembers its verdicts, since a table's partitions repeat most properties.
type masks struct {
	secret   map[string]bool   // by key
	redacted map[string]string // by value
}

func newMasks() masks { return masks{map[string]bool{}, map[string]string{}} }

// value is [settings.Shown].
func (m masks) value(key, value string) string {
	secret, known := m.secret[key]
	if !known {
		secret = settings.IsSecret(key, "")
		m.secret[key] = secret
	}
	if secret {
		return settings.Shown(key, value)
	}
	if _, known := m.redacted[value]; !known {
		m.redacted[value] = settings.Redact(value)
	}
	return m.redacted[value]
}

func (m masks) hide(properties map[string]string) {
	for key, value := range properties {
		properties[key] = m.value(key, value)
	}
}

// restore puts back each value that has returned as it was shown.
func (m masks) restore(given, old map[string]string) {
	for key, value := range old {
		if back, ok := given[key]; ok && back != value && back == m.value(key, value) {
			given[key] = value
		}
	}
}

func (m masks) comment(text string) string { return m.value(catalog.CommentProperty, text) }

func (m masks) restoreComment(given *string, old string) {
	if *given == m.comment(old) {
		*given = old
	}
}

// columns copies only a list that it changes, since a table's partitions share theirs.
func (m masks) columns(stored []catalog.Column) []catalog.Column {
	if !slices.ContainsFunc(stored, func(c catalog.Column) bool { return m.comment(c.Comment) != c.Comment }) {
		return stored
	}
	return lists.Map(stored, func(c catalog.Column) catalog.Column {
		c.Comment = m.comment(c.Comment)
		return c
	})
}

func (m masks) restoreColumns(given, old []catalog.Column) {
	for _, c := range old {
		if m.comment(c.Comment) == c.Comment {
			continue
		}
		if at := catalog.ColumnIndex(given, c.Name); at >= 0 {
			m.restoreComment(&given[at].Comment, c.Comment)
		}
	}
}

// shownLocation masks only a URL's user and password, since a folder may well be named password=1.
func shownLocation(location string) string {
	if authority, path := storage.Split(location); strings.Contains(authority, "@") {
		return settings.Redact(strings.TrimSuffix(location, path)) + path
	}
	return location
}

func (m masks) database(stored *catalog.Database) *catalog.Database {
	d := stored.Clone()
	m.hide(d.Properties)
	d.Comment = m.comment(d.Comment)
	d.Location, d.ManagedLocation = shownLocation(d.Location), shownLocation(d.ManagedLocation)
	for name, f := range d.Functions {
		f.Resources = lists.Map(f.Resources, func(r catalog.Resource) catalog.Resource {
			return catalog.Resource{Kind: r.Kind, Path: shownLocation(r.Path)}
		})
		d.Functions[name] = f
	}
	return d
}

// part also hides that the count of rows is true. Hive would answer count(*) with it, though Spark may since have added
// files without a word. hivesh compares the files first.
func (m masks) part(p command.Part) {
	delete(p.Properties, catalog.StatisticsAreTrue)
	m.hide(p.Properties)
	m.hide(p.Format.Properties)
	p.Location, p.Columns = shownLocation(p.Location), m.columns(p.Columns)
}

func (m masks) restorePart(given, old command.Part) {
	isSame := func(key string) bool { return given.Properties[key] == old.Properties[key] }
	if vouched := old.Properties[catalog.StatisticsAreTrue]; vouched != "" && isSame(catalog.NumRows) && isSame(catalog.TotalSize) {
		given.Properties[catalog.StatisticsAreTrue] = cmp.Or(given.Properties[catalog.StatisticsAreTrue], vouched)
	}
	m.restore(given.Properties, old.Properties)
	m.restore(given.Format.Properties, old.Format.Properties)
	m.restoreColumns(given.Columns, old.Columns)
}

func (m masks) table(stored *catalog.Table) *catalog.Table {
	t := stored.Clone()
	m.part(command.TablePart(t))
	t.PartitionKeys = m.columns(t.PartitionKeys)
	for i, index := range t.Indexes {
		t.Indexes[i].Properties, t.Indexes[i].Comment = maps.Clone(index.Properties), m.comment(index.Comment)
		m.hide(t.Indexes[i].Properties)
	}
	if t.ViewText != "" {
		t.ViewText, t.ViewDatabase, t.QueryColumns = settings.Redact(expandedText(stored)), "", nil
	}
	return t
}

func (m masks) restoreTable(given, old *catalog.Table) {
	m.restorePart(command.TablePart(given), command.TablePart(old))
	m.restoreColumns(given.PartitionKeys, old.PartitionKeys)
	for _, index := range old.Indexes {
		if at := slices.IndexFunc(given.Indexes, func(i catalog.Index) bool { return i.ID == index.ID }); at >= 0 {
			m.restore(given.Indexes[at].Properties, index.Properties)
			m.restoreComment(&given.Indexes[at].Comment, index.Comment)
		}
	}
	if old.ViewText != "" && given.ViewText == m.table(old).ViewText {
		given.ViewText, given.ViewDatabase, given.QueryColumns = old.ViewText, cmp.Or(old.ViewDatabase, old.Name.Database), old.QueryColumns
	}
}
