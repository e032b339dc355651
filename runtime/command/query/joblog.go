package query

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/hivesh/hivesh/runtime/command"

	"github.com/google/uuid"

	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/exec/job"
)

// How often a running stage is reported.
const (
	logInterval      = time.Second
	progressInterval = 100 * time.Millisecond
)

const reducerAdvice = `In order to change the average load for a reducer (in bytes):
  set hive.exec.reducers.bytes.per.reducer=<number>
In order to limit the maximum number of reducers:
  set hive.exec.reducers.max=<number>
In order to set a constant number of reducers:
  set mapreduce.job.reduces=<number>`

// jobLog turns a run's progress into Hive's lines.
type jobLog struct {
	command.Env
	total    int // jobs
	id       int32
	startCPU time.Duration
	engine   string // empty unless the plan runs on a cluster

	mu          sync.Mutex
	launched    []*launchedJob
	submitted   []*submittedJob
	application string // of Spark
}

type launchedJob struct {
	job.Progress
	number          int
	started, logged time.Time
}

func startJobLog(e command.Env, plan *stage.Plan) *jobLog {
	l := &jobLog{Env: e, id: rand.Int32(), startCPU: job.ProcessCPU()}
	if plan.NeedsCluster() {
		l.engine = settings.ClusterEngine(e.Settings)
	}
	local := true
	for _, s := range plan.Stages {
		if !s.Fetch {
			l.total++
			local = local && s.Local
		}
	}
	if l.total == 0 {
		return l
	}
	if local {
		l.LogRoutine("Automatically selecting local only mode for query")
	}
	l.LogRoutine("Query ID = %s_%s_%s", e.Functions.User, e.Functions.Now.Format("20060102150405"), uuid.NewString())
	if !l.onYARN() {
		l.LogRoutine("Total jobs = %d", l.total)
	}
	return l
}

// run runs a job, and reports on it by the clock, so that a stage which is slow to advance is seen to be alive.
func (l *jobLog) run(plan *stage.Plan, options job.Options) (*job.Report, error) {
	var ticking sync.WaitGroup
	defer ticking.Wait()
	done := make(chan struct{})
	defer close(done)
	ticking.Go(func() {
		ticker := time.NewTicker(progressInterval)
		defer ticker.Stop()
		for {
			select {
			case now := <-ticker.C:
				l.tick(now)
			case <-done:
				return
			}
		}
	})
	options.Progress, options.Submitted = l.progress, l.submission
	report, err := runJob(l.Env, plan, options)
	if err == nil {
		l.startCPU -= report.RemoteCPU
	} else if l.Context.Err() != nil {
		l.logKills()
	}
	return report, err
}

func (l *jobLog) tick(now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, j := range l.launched {
		if !j.Done && !j.Stage.Fetch && !l.onYARN() && now.Sub(j.logged) >= logInterval {
			l.logPercentages(j, now)
		}
	}
	l.tickSubmitted(now)
	l.Client.Progress(l.stages(now))
}

func (l *jobLog) progress(p job.Progress) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	j := l.find(p.Stage, now)
	if j.Done {
		return
	}
	j.Progress = p
	if p.Done && !p.Stage.Fetch && !l.onYARN() {
		l.logPercentages(j, now)
		l.LogRoutine("Ended Job = %s", l.localID(j.number))
	}
}

func (l *jobLog) localID(number int) string { return fmt.Sprintf("job_local%d_%04d", l.id, number) }

// find returns a stage's job, and announces one that is new.
func (l *jobLog) find(s *stage.Stage, now time.Time) *launchedJob {
	for _, j := range l.launched {
		if j.Stage == s {
			return j
		}
	}
	j := &launchedJob{Progress: job.Progress{Stage: s}, number: len(l.launched) + 1, started: now}
	l.launched = append(l.launched, j)
	if s.Fetch || l.onYARN() {
		return j
	}
	l.LogRoutine("Launching Job %d out of %d", j.number, l.total)
	l.logReducers(s.Shuffle)
	if s.Local && l.engine == "" {
		l.LogRoutine("Job running in-process (local Hadoop)")
	} else if !s.Local && settings.LocalModeAuto.Get(l.Settings) {
		l.LogRoutine("Cannot run job locally: %s", s.NotLocal(l.Settings))
	}
	l.LogRoutine("Hadoop job information for Stage-%d: number of mappers: %d; number of reducers: %d", s.ID, s.Mappers, reducers(s))
	l.logPercentages(j, now)
	return j
}

func reducers(s *stage.Stage) int {
	if s.Shuffle == nil {
		return 0
	}
	return s.Shuffle.Reducers
}

func (l *jobLog) logReducers(shuffle *stage.Shuffle) {
	if shuffle == nil {
		l.LogRoutine("Number of reduce tasks is set to 0 since there's no reduce operator")
		return
	}
	reason := map[stage.Reason]string{
		stage.FromQuery:   "determined at compile time",
		stage.FromSetting: "not specified. Defaulting to jobconf value of",
		stage.FromSize:    "not specified. Estimated from input data size",
	}[shuffle.Reason]
	l.LogRoutine("Number of reduce tasks %s: %d\n%s", reason, shuffle.Reducers, reducerAdvice)
}

func (l *jobLog) logPercentages(j *launchedJob, now time.Time) {
	reduced := 0
	if j.Stage.Shuffle != nil {
		reduced = int(100 * j.Reduce)
	}
	j.logged = now
	l.logProgress(percentages(now, j.Stage, int(100*j.Map), reduced))
}

func (l *jobLog) logProgress(text string) {
	l.Client.Notify(command.Notice{Kind: command.ProgressLog, Routine: true, Text: text})
}

func percentages(now time.Time, s *stage.Stage, mapped, reduced int) string {
	return fmt.Sprintf("%s Stage-%d map = %d%%,  reduce = %d%%", now.Format("2006-01-02 15:04:05,000"), s.ID, mapped, reduced)
}

// mapShare is the part of a bar that the mappers of a stage with reducers fill.
const mapShare = 0.7

func (l *jobLog) stages(now time.Time) []command.StageProgress {
	stages := make([]command.StageProgress, len(l.launched))
	for i, j := range l.launched {
		stages[i] = command.StageProgress{ID: j.Stage.ID, Done: j.Map, Rows: j.Rows, Joined: j.Joined, Elapsed: now.Sub(j.started)}
		if j.Done {
			stages[i].Done = 1
		} else if j.Stage.Shuffle != nil {
			stages[i].Done = mapShare*j.Map + (1-mapShare)*j.Reduce
		}
	}
	return stages
}

func (l *jobLog) finish() {
	if l.total == 0 {
		return
	} else if l.onYARN() {
		l.logCounters()
		return
	}
	l.LogRoutine("MapReduce Jobs Launched: ")
	for _, j := range l.launched {
		if !j.Stage.Fetch {
			l.LogRoutine("Stage-Stage-%d: %s SUCCESS", j.Stage.ID, taskCounts(j.Stage.Mappers, reducers(j.Stage)))
		}
	}
	l.LogRoutine("Total MapReduce CPU Time Spent: %s", spelledTime(job.ProcessCPU()-l.startCPU))
}

func taskCounts(mappers, reducers int) string {
	if reducers == 0 {
		return fmt.Sprintf("Map: %d  ", mappers)
	}
	return fmt.Sprintf("Map: %d  Reduce: %d  ", mappers, reducers)
}

func spelledTime(spent time.Duration) string {
	if spent < time.Second {
		return fmt.Sprintf("%d msec", spent.Milliseconds())
	}
	return fmt.Sprintf("%d seconds %d msec", spent/time.Second, spent.Milliseconds()%1000)
}
