package show

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/command"
)

func wantsJSON(e command.Env) bool { return settings.DDLOutputFormat.Get(e.Settings) == "json" }

// asJSON is a result whose first cell is the document, under the header that the rows would have had.
func asJSON[T any](document T, columns ...string) (command.Text, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(document)
	row := slices.Repeat([]string{command.Null}, len(columns))
	row[0] = strings.TrimSuffix(text.String(), "\n")
	return command.Text{Columns: columns, Rows: [][]string{row}}, err
}

// listed is a list of names, which JSON puts under a key.
func listed(e command.Env, column, key string, names []string) (command.Text, error) {
	if wantsJSON(e) {
		return asJSON(map[string][]string{key: append([]string{}, names...)}, column)
	}
	return command.List(column, names), nil
}

type jsonColumn struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	Comment string `json:"comment,omitempty"`
}

func jsonColumns(columns []catalog.Column) []jsonColumn {
	converted := make([]jsonColumn, len(columns))
	for i, column := range columns {
		converted[i] = jsonColumn{column.Name, column.Type.String(), settings.Redact(column.Comment)}
	}
	return converted
}

func shownProperties(properties map[string]string) map[string]string {
	shown := map[string]string{}
	for _, key := range sortedKeys(properties) {
		shown[key] = settings.Shown(key, properties[key])
	}
	return shown
}

func partitionsJSON(keys []catalog.Column, partitions [][]string) (command.Text, error) {
	type value struct {
		Key   string `json:"columnName"`
		Value string `json:"columnValue"`
	}
	type partition struct {
		Name   string  `json:"name"`
		Values []value `json:"values"`
	}
	converted := make([]partition, len(partitions))
	for i, values := range partitions {
		var terms []string
		for j, key := range keys {
			terms = append(terms, key.Name+"='"+values[j]+"'")
			converted[i].Values = append(converted[i].Values, value{key.Name, values[j]})
		}
		converted[i].Name = strings.Join(terms, ",")
	}
	return asJSON(map[string][]partition{"partitions": converted}, "partition")
}

type jsonDatabase struct {
	Name       string            `json:"database"`
	Comment    string            `json:"comment,omitempty"`
	Location   string            `json:"location"`
	Owner      string            `json:"owner,omitempty"`
	OwnerType  string            `json:"ownerType,omitempty"`
	Properties map[string]string `json:"params,omitempty"`
}

type jsonDescription struct {
	Columns   []jsonColumn `json:"columns"`
	Table     *jsonRecord  `json:"tableInfo,omitempty"`
	Partition *jsonRecord  `json:"partitionInfo,omitempty"`
}

// jsonRecord is the metastore's record of a table or of a partition.
type jsonRecord struct {
	Values        []string          `json:"values,omitempty"`
	Table         string            `json:"tableName"`
	Database      string            `json:"dbName"`
	Owner         string            `json:"owner,omitempty"`
	Created       int64             `json:"createTime"`
	Storage       jsonStorage       `json:"sd"`
	PartitionKeys []jsonColumn      `json:"partitionKeys,omitzero"`
	Properties    map[string]string `json:"parameters"`
	ViewText      string            `json:"viewOriginalText,omitempty"`
	Kind          catalog.TableKind `json:"tableType,omitempty"`
}

type jsonStorage struct {
	Columns  []jsonColumn  `json:"cols"`
	Location string        `json:"location,omitempty"`
	Input    string        `json:"inputFormat"`
	Output   string        `json:"outputFormat"`
	Buckets  int           `json:"numBuckets"`
	SerDe    jsonSerDeInfo `json:"serdeInfo"`
	BucketBy []string      `json:"bucketCols"`
}

type jsonSerDeInfo struct {
	Class      string            `json:"serializationLib,omitempty"`
	Properties map[string]string `json:"parameters"`
}

func storageJSON(s catalog.Storage) jsonStorage {
	return jsonStorage{
		jsonColumns(s.Columns), shownLocation(s.Location), s.Format.Input, s.Format.Output, cmp.Or(s.Buckets, -1),
		jsonSerDeInfo{s.Format.SerDe, shownProperties(s.Format.Properties)}, append([]string{}, s.BucketColumns...),
	}
}

// addRecord gives the description what EXTENDED adds. The partition may be nil.
func (d *jsonDescription) addRecord(t *catalog.Table, p *catalog.Partition) {
	record := &jsonRecord{Table: t.Name.Table, Database: t.Name.Database}
	if p != nil {
		record.Values, record.Created, record.Storage, record.Properties = p.Values, p.Created, storageJSON(p.Storage), shownProperties(p.Properties)
		d.Partition = record
		return
	}
	record.Owner, record.Created, record.Storage, record.Properties = t.Owner, t.Created, storageJSON(t.Storage), shownProperties(t.Properties)
	record.PartitionKeys, record.ViewText, record.Kind = jsonColumns(t.PartitionKeys), settings.Redact(t.ViewText), t.Kind
	d.Table = record
}
