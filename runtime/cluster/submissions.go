package cluster

import (
	"fmt"

	"github.com/hivesh/hivesh/runtime/exec/job"
)

// submit notes that the cluster has taken a batch.
func (l *ledger) submit(b *batch, handle Handle) {
	l.mu.Lock()
	defer l.mu.Unlock()
	earlier := l.submissions[b]
	if earlier != nil {
		earlier.Done, earlier.Failed = true, true
		l.tellOf(b)
	}
	if earlier != nil || l.layout.isChore(b) {
		l.total++
	}
	l.launched++
	l.submissions[b] = &job.Submission{
		Number: l.launched, Stage: b.last().Phases[0].Stage, ID: handle.ID, URL: handle.URL, Kill: handle.Kill,
	}
	l.tellOf(b)
}

// finish notes that the cluster has ended a batch.
func (l *ledger) finish(b *batch) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, v := range b.vertices {
		if a := l.accounts[v.ID]; a.done < len(a.reports) {
			return fmt.Errorf("the cluster says that %s has succeeded, and only %d of its %d tasks have reported", vertexName(v), a.done, len(a.reports))
		}
	}
	if s := l.submissions[b]; s != nil {
		s.Done = true
		l.tellOf(b)
	}
	return nil
}

// tellOf reports on a batch, if it has been submitted.
func (l *ledger) tellOf(b *batch) {
	if l.submissions[b] == nil || l.submitted == nil {
		return
	}
	s := *l.submissions[b]
	s.Total = l.total
	for _, v := range b.vertices {
		a := l.accounts[v.ID]
		s.Vertices = append(s.Vertices, job.VertexProgress{
			Name: vertexName(v), Reduces: reduces(v), Done: a.done, Tasks: len(a.reports),
		})
		s.CPU, s.Read, s.Written = s.CPU+a.cpu, s.Read+a.bytesRead, s.Written+a.bytesWritten
	}
	l.submitted(s)
}
