package session

import (
	"time"

	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/lineage"
	"github.com/hivesh/hivesh/runtime/command"
)

// A front end knows only this package, so it has a name here for each thing that commands send.
type (
	Client        = command.Client // a front end's side of one statement
	Result        = command.Result
	Column        = command.Column
	Shape         = command.Shape
	Notice        = command.Notice
	StageProgress = command.StageProgress
)

// The shapes of results, and the kinds of notice.
const (
	Table, Padded, Report, Listing  = command.Table, command.Padded, command.Report, command.Listing
	Log, ProgressLog, Warning, Hint = command.Log, command.ProgressLog, command.Warning, command.Hint
	Dependence, Fault               = command.Dependence, command.Fault
)

// Summary describes a statement that succeeded.
type Summary struct {
	Command bool  // it was SET, dfs or the like, after which Hive prints no OK
	Fetched int64 // rows
	Elapsed time.Duration
	command.Counts
	Effects lineage.Effects // if the session tracks them
}

// relay counts the rows that pass. It masks the secrets in notices, and puts their places in terms of the script.
type relay struct {
	Client
	locate  func(diag.Pos) diag.Pos
	secrets []string
	rows    int64
}

func (c *relay) Notify(notice Notice) {
	if notice.Pos.Line > 0 {
		notice.Pos = c.locate(notice.Pos)
	}
	notice.Text = settings.Redact(notice.Text, c.secrets...)
	c.Client.Notify(notice)
}

func (c *relay) Rows(batch *vector.Batch) error {
	c.rows += int64(batch.Len)
	return c.Client.Rows(batch)
}
