package dfs

import (
	"slices"
	"strings"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/plan/lineage"
)

// Effects says which paths a command reads, and to which it brings files. It looks at no file.
func Effects(args []string, paths storage.Resolver) (e lineage.Effects) {
	if len(args) == 0 {
		return e
	}
	from, to := paths.Resolve, paths.Resolve
	switch args[0] {
	case "-put", "-copyFromLocal", "-moveFromLocal", "-appendToFile":
		from = paths.Local
	case "-get", "-copyToLocal", "-getmerge":
		to = paths.Local
	case "-cat", "-text", "-head", "-tail", "-ls", "-du", "-count":
		to = nil
	case "-cp", "-mv":
	default:
		return e
	}
	operands := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	var sources []lineage.Dataset
	for i, operand := range operands {
		if to != nil && i > 0 && i == len(operands)-1 {
			if path, err := to(operand); err == nil {
				e.Writes = append(e.Writes, lineage.Write{Dataset: lineage.Dataset{Path: path}, Verb: lineage.Append, Location: path, From: sources})
			}
		} else if path, err := from(operand); err == nil {
			sources = append(sources, lineage.Dataset{Path: path})
			e.ReadDataset(lineage.Dataset{Path: path}, path)
		}
	}
	return e
}
