package show

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/command"
)

func orNull(text string) string { return cmp.Or(text, "null") }

func javaMap(properties map[string]string) string {
	var pairs []string
	for _, key := range sortedKeys(properties) {
		pairs = append(pairs, key+"="+settings.Shown(key, properties[key]))
	}
	return escapeControls("{" + strings.Join(pairs, ", ") + "}")
}

func bucketCount(layout catalog.Storage) string { return strconv.Itoa(cmp.Or(layout.Buckets, -1)) }

func thriftOrders(columns []catalog.SortColumn) string {
	var orders []string
	for _, column := range columns {
		ascending := 1
		if column.Descending {
			ascending = 0
		}
		orders = append(orders, fmt.Sprintf("Order(col:%s, order:%d)", column.Name, ascending))
	}
	return command.JavaList(orders)
}

func thriftColumns(columns []catalog.Column) string {
	var fields []string
	for _, column := range columns {
		fields = append(fields, fmt.Sprintf("FieldSchema(name:%s, type:%s, comment:%s)", column.Name, column.Type, orNull(settings.Redact(column.Comment))))
	}
	return command.JavaList(fields)
}

func thriftStorage(layout catalog.Storage) string {
	return fmt.Sprintf("StorageDescriptor(cols:%s, location:%s, inputFormat:%s, outputFormat:%s, compressed:false, numBuckets:%s, "+
		"serdeInfo:SerDeInfo(name:null, serializationLib:%s, parameters:%s), bucketCols:%s, sortCols:%s, parameters:{}, "+
		"skewedInfo:SkewedInfo(skewedColNames:%s, skewedColValues:%s, skewedColValueLocationMaps:{}), storedAsSubDirectories:%t)",
		thriftColumns(layout.Columns), orNull(shownLocation(layout.Location)), layout.Format.Input, layout.Format.Output, bucketCount(layout),
		orNull(layout.Format.SerDe), javaMap(layout.Format.Properties), command.JavaList(layout.BucketColumns), thriftOrders(layout.SortColumns),
		command.JavaList(layout.SkewedColumns), command.SkewedValues(layout), layout.SkewedAsDirectories)
}

func thriftTable(t *catalog.Table) string {
	var temporary string
	if t.Temporary {
		temporary = "temporary:true, "
	}
	return escapeControls(fmt.Sprintf("Table(tableName:%s, dbName:%s, owner:%s, createTime:%d, lastAccessTime:0, retention:0, sd:%s, "+
		"partitionKeys:%s, parameters:%s, viewOriginalText:%s, viewExpandedText:%[8]s, tableType:%s, %srewriteEnabled:false, catName:hive, ownerType:USER)",
		t.Name.Table, t.Name.Database, t.Owner, t.Created, thriftStorage(t.Storage),
		thriftColumns(t.PartitionKeys), javaMap(t.Properties), orNull(settings.Redact(t.ViewText)), t.Kind, temporary))
}

func thriftPartition(t *catalog.Table, p *catalog.Partition) string {
	return escapeControls(fmt.Sprintf("Partition(values:%s, dbName:%s, tableName:%s, createTime:%d, lastAccessTime:0, sd:%s, parameters:%s, catName:hive)",
		command.JavaList(p.Values), t.Name.Database, t.Name.Table, p.Created, thriftStorage(p.Storage), javaMap(p.Properties)))
}
