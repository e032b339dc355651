package hms

import (
	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/catalog/hms/wire"
	"github.com/hivesh/hivesh/catalog/warehouse"
)

// checkSupported refuses a table whose rows are not simply those of the files in its folder.
func checkSupported(t *catalog.Table) error {
	switch {
	case t.Kind != catalog.Managed && t.Kind != catalog.External && t.Kind != catalog.View:
		return wire.Unsupported("it is a " + string(t.Kind))
	case t.Enabled(catalog.Transactional) && t.Kind != catalog.Managed:
		return wire.Unsupported("it is transactional but not managed")
	case t.Pointer() != "" || t.Properties["iceberg.catalog"] == "location_based_table": // its metadata says which files it has
		return nil
	case t.Properties[catalog.HandlerProperty] != "":
		return wire.Unsupported("it is kept by " + t.Properties[catalog.HandlerProperty])
	case t.Properties["table_type"] != "":
		return wire.Unsupported("it is a table of " + t.Properties["table_type"])
	}
	if err := warehouse.CheckSparkFormat(t); err != nil {
		return wire.Unsupported(err.Error())
	}
	return nil
}
