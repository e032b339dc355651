package web

import (
	"fmt"
	"net/http"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/session"
)

// shownPartitions bounds those that the page lists. They are the last by name, which are most often the newest.
const shownPartitions = 1000

type databaseView struct {
	Name   string   `json:"name"`
	Tables []string `json:"tables"`
	Error  string   `json:"error,omitempty"` // why they cannot be listed
}

// databases is the whole tree, since a browser refuses a request for each of thousands.
func (s *Server) databases(r *http.Request) (views []databaseView, err error) {
	err = s.service.Browse(s.user(r), func(in *session.Session) error {
		names, err := in.Databases(r.Context())
		views = lists.Map(names, func(name string) databaseView {
			tables, err := in.Tables(r.Context(), name)
			if err != nil {
				return databaseView{name, []string{}, settings.Redact(err.Error())}
			}
			return databaseView{Name: name, Tables: append([]string{}, tables...)}
		})
		return err
	})
	return views, err
}

type column struct {
	Name      string `json:"name"`
	Type      string `json:"type"`
	Comment   string `json:"comment,omitempty"`
	Partition bool   `json:"partition,omitempty"`
	Numeric   bool   `json:"numeric,omitempty"`
}

type tableView struct {
	Kind           catalog.TableKind `json:"kind"`
	Comment        string            `json:"comment"`
	Owner          string            `json:"owner"`
	Location       string            `json:"location"`
	SerDe          string            `json:"serde"`
	View           string            `json:"view"`
	Rows           string            `json:"rows"`
	Bytes          string            `json:"bytes"`
	Columns        []column          `json:"columns"`
	Partitions     []string          `json:"partitions"`
	PartitionCount int               `json:"partitionCount"`
}

func (s *Server) table(r *http.Request) (view tableView, err error) {
	name := catalog.TableName{Database: r.FormValue("database"), Table: r.FormValue("table")}
	err = s.service.Browse(s.user(r), func(in *session.Session) error {
		t, err := in.Table(r.Context(), name)
		if session.IsNotFound(err) {
			return statusError{http.StatusNotFound, fmt.Errorf("there is no table %s", name)}
		} else if err != nil {
			return err
		}
		partitions, err := in.Partitions(r.Context(), t)
		view = viewOfTable(t, partitions)
		return err
	})
	return view, err
}

func viewOfTable(t *catalog.Table, partitions []string) tableView {
	view := tableView{
		Kind: t.Kind, Comment: settings.Redact(t.Properties[catalog.CommentProperty]), Owner: t.Owner,
		Location: settings.Redact(t.Location), SerDe: t.Format.SerDe, View: settings.Redact(t.ViewText),
		Partitions: append([]string{}, partitions[max(len(partitions)-shownPartitions, 0):]...), PartitionCount: len(partitions),
		Columns: []column{},
	}
	if len(t.PartitionKeys) == 0 && catalog.RowsAreCounted(t.Properties) {
		view.Rows, view.Bytes = t.Properties[catalog.NumRows], t.Properties[catalog.TotalSize]
	}
	for i, c := range t.AllColumns() {
		view.Columns = append(view.Columns, column{Name: c.Name, Type: c.Type.String(), Comment: settings.Redact(c.Comment), Partition: i >= len(t.Columns)})
	}
	return view
}
