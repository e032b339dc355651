// Package builtin is the one list of the file formats that every session has.
package builtin

import (
	"github.com/hivesh/hivesh/runtime/format"
	"github.com/hivesh/hivesh/runtime/format/autocsv"
	"github.com/hivesh/hivesh/runtime/format/avro"
	"github.com/hivesh/hivesh/runtime/format/csv"
	"github.com/hivesh/hivesh/runtime/format/json"
	"github.com/hivesh/hivesh/runtime/format/lazybinary"
	"github.com/hivesh/hivesh/runtime/format/multidelimit"
	"github.com/hivesh/hivesh/runtime/format/orc"
	"github.com/hivesh/hivesh/runtime/format/parquet"
	"github.com/hivesh/hivesh/runtime/format/rcfile"
	"github.com/hivesh/hivesh/runtime/format/regex"
	"github.com/hivesh/hivesh/runtime/format/sequence"
	"github.com/hivesh/hivesh/runtime/format/serde"
)

// Formats has the descriptors of each format's package.
var Formats = format.Merge(
	serde.Descriptors,
	parquet.Descriptors,
	orc.Descriptors,
	avro.Descriptors,
	sequence.Descriptors,
	rcfile.Descriptors,
	json.Descriptors,
	csv.Descriptors,
	autocsv.Descriptors,
	regex.Descriptors,
	multidelimit.Descriptors,
	lazybinary.Descriptors,
)

// StandIn keeps the rows of any other format in ORC, which holds every value of every type.
var StandIn = &format.Registry{StandIn: orc.Descriptors.SerDes[0]}
