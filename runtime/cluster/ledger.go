package cluster

import (
	"cmp"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/plan/tasks"
	"github.com/hivesh/hivesh/runtime/exec/job"
)

// ledger keeps the first report of each task, and tells the progress that follows from them.
type ledger struct {
	vertices  []*tasks.Vertex
	layout    *layout
	progress  func(job.Progress)   // may be nil
	submitted func(job.Submission) // may be nil

	mu          sync.Mutex
	accounts    []account // by vertex
	sent        map[int]volume
	measures    stage.Measures
	cpu         time.Duration
	submissions map[*batch]*job.Submission
	launched    int
	total       int // of jobs, as far as is known
}

type account struct {
	reports                 []*report // by task, once the vertex has started
	done                    int
	rowsRead                int64
	cpu                     time.Duration
	bytesRead, bytesWritten int64 // of tables
}

func newLedger(vertices []*tasks.Vertex, layout *layout, options job.Options) *ledger {
	l := &ledger{
		vertices: vertices, layout: layout, progress: options.Progress, submitted: options.Submitted, submissions: map[*batch]*job.Submission{},
		accounts: make([]account, len(vertices)), sent: map[int]volume{}, measures: stage.Measures{},
	}
	for _, b := range layout.batches {
		if !layout.isChore(b) {
			l.total++
		}
	}
	return l
}

func (l *ledger) start(v *tasks.Vertex, count int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.accounts[v.ID].reports = make([]*report, count)
	l.tell(v)
}

// add counts a task, unless an earlier attempt has reported.
func (l *ledger) add(r *report) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cpu += r.CPU
	if r.Vertex >= len(l.accounts) || l.accounts[r.Vertex].reports[r.Index] != nil {
		return
	}
	a := &l.accounts[r.Vertex]
	a.reports[r.Index], a.done = &report{Outputs: r.Outputs}, a.done+1
	a.cpu += r.CPU
	for _, out := range r.Outputs {
		a.bytesWritten += out.Bytes
	}
	for edge, sent := range r.Sent {
		l.sent[edge] = volume{l.sent[edge].Rows + sent.Rows, l.sent[edge].Bytes + sent.Bytes}
	}
	for id, m := range r.Measures {
		a.rowsRead, a.bytesRead = a.rowsRead+m.RowsRead, a.bytesRead+m.Bytes
		if id > 0 {
			l.measures[id] = l.measures[id].Plus(m)
		}
	}
	l.tell(l.vertices[r.Vertex])
	l.tellOf(l.layout.batchOf[l.vertices[r.Vertex]])
}

// tell reports on the stages that a vertex works for.
func (l *ledger) tell(v *tasks.Vertex) {
	var last *stage.Stage
	for _, phase := range v.Phases {
		if phase.Stage != last && l.progress != nil {
			l.progress(l.progressOf(phase.Stage))
		}
		last = phase.Stage
	}
}

func (l *ledger) progressOf(s *stage.Stage) job.Progress {
	p := job.Progress{Stage: s}
	share := func(phase tasks.Phase) float64 {
		done, all := 0, 0
		for _, v := range l.vertices {
			if a := l.accounts[v.ID]; slices.Contains(v.Phases, phase) {
				done, all = done+a.done, all+cmp.Or(len(a.reports), v.Tasks)
				if v.Phases[0] == phase {
					p.Rows += a.rowsRead
				}
			}
		}
		if all == 0 {
			return 1
		}
		return float64(done) / float64(all)
	}
	p.Map, p.Reduce = share(tasks.Phase{Stage: s}), share(tasks.Phase{Stage: s, Reduce: true})
	p.Done = p.Map == 1 && p.Reduce == 1
	return p
}

// tasksOf is how many tasks a vertex that has started really has.
func (l *ledger) tasksOf(v *tasks.Vertex) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.accounts[v.ID].reports)
}

func (l *ledger) volume(edge *tasks.Edge) volume {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.sent[edge.ID]
}

// outputs yields each task's number and its files for a target. All tasks must have reported.
func (l *ledger) outputs(target int) iter.Seq2[int, output] {
	return func(yield func(int, output) bool) {
		for _, v := range l.vertices {
			for i, r := range l.accounts[v.ID].reports {
				if out, ok := r.Outputs[target]; ok && !yield(v.First+i, out) {
					return
				}
			}
		}
	}
}

func (l *ledger) report(plan *stage.Plan, unbucketed map[int]string) *job.Report {
	l.mu.Lock()
	defer l.mu.Unlock()
	for id, problem := range unbucketed {
		m := l.measures[id]
		m.Fallback = problem
		l.measures[id] = m
	}
	for _, v := range l.vertices {
		for _, edge := range v.Inputs {
			if m := l.measures[edge.Group]; edge.Group != 0 {
				m.Shuffled = l.sent[edge.ID].Rows
				l.measures[edge.Group] = m
			}
		}
	}
	for _, s := range plan.Stages {
		s.WalkInputs(l.countFilesOnce)
	}
	return job.ClusterReport(l.measures, l.cpu)
}

// countFilesOnce corrects a scan's count for the files that several tasks read.
func (l *ledger) countFilesOnce(in *stage.Input) {
	if scan, ok := in.Source.(*stage.Scan); ok {
		paths, m := map[string]bool{}, l.measures[in.ID]
		for _, split := range slices.Concat(scan.Mappers...) {
			paths[split.Path] = true
		}
		m.Files = min(m.Files, len(paths))
		l.measures[in.ID] = m
	}
}
