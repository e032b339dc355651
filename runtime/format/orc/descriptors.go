package orc

import (
	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/format"
)

// Descriptors declares STORED AS ORC.
var Descriptors = format.Typed("orc", Format{}, catalog.ContainerTraits{
	Title: "ORC", Concatenates: true, Columnar: true,
	Inputs:  catalog.Classes{format.HiveIO + "orc.OrcInputFormat"},
	Outputs: catalog.Classes{format.HiveIO + "orc.OrcOutputFormat"},
}, catalog.SerDeTraits{
	Classes: catalog.Classes{format.HiveIO + "orc.OrcSerde"},
	Native:  true, KeepsFieldCase: true, ByPosition: settings.ORCPositionalEvolution.Name, Evolves: true,
})

// Is reports whether a table's files are ORC.
func Is(f catalog.Format) bool { return Descriptors.Container(f.Input) != nil }
