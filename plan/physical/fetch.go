package physical

import (
	"slices"
	"strings"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/plan/stage"
)

// convertToFetch lets a query that only reads one table run with no job, as hive.fetch.task.conversion allows.
func convertToFetch(plan *stage.Plan, values settings.Values) {
	s, mode := plan.Stages[0], strings.ToLower(settings.FetchTaskConversion.Get(values))
	if len(plan.Stages) > 1 || len(plan.Writes()) > 0 || s.Shuffle != nil || len(s.Builds) > 0 || mode == "none" {
		return
	}
	switch source := s.Inputs[0].Source.(type) {
	case *stage.Values:
		s.Fetch = true
	case *stage.Scan:
		filters, computes, scripts := len(source.Filter) > 0, false, false
		s.WalkOps(func(op *stage.Op) {
			switch step := op.Step.(type) {
			case *stage.Filter, *stage.Generate:
				filters = true
			case *stage.Transform:
				scripts = true
			case *stage.Select:
				computes = computes || slices.ContainsFunc(step.Exprs, func(e *eval.Expr) bool { return e.Kind != eval.ColumnKind })
			}
		})
		if scripts {
			return
		}
		if mode == "minimal" {
			s.Fetch = !filters && !computes
		} else {
			threshold := settings.FetchTaskThreshold.Get(values)
			s.Fetch = !filters || threshold < 0 || s.InputBytes <= threshold
		}
		if s.Fetch && source.RowsPerSplit > 0 { // with no mappers, Hive counts the sample's rows once
			source.Mappers = [][]stage.Split{slices.Concat(source.Mappers...)}
		}
	}
}

// chooseLocalMode makes Hive's decision for each job, by the thresholds of hive.exec.mode.local.auto.
func chooseLocalMode(plan *stage.Plan, values settings.Values) {
	for _, s := range plan.Stages {
		s.Local = settings.LocalModeAuto.Get(values) && !s.Fetch && s.NotLocal(values) == ""
	}
}
