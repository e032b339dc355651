package query

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/exec/job"
)

// submittedJob is a job of MapReduce or a DAG of Tez.
type submittedJob struct {
	job.Submission
	started, logged time.Time
	changed         bool // since it was logged
}

// onYARN reports whether the log tells of the cluster's own jobs, and not of the plan's stages.
func (l *jobLog) onYARN() bool { return l.engine == "mr" || l.engine == "tez" }

func (l *jobLog) submission(s job.Submission) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.onYARN() {
		if l.application != s.ID {
			l.application = s.ID
			l.Logf("Running with Spark application %s", s.ID)
		}
		return
	}
	now := time.Now()
	if s.Number > len(l.submitted) || l.submitted[s.Number-1].ID != s.ID { // a statement that starts again counts anew
		l.submitted = append(l.submitted[:s.Number-1], &submittedJob{Submission: s, started: now})
		l.announce(s)
		l.logTasks(l.submitted[s.Number-1], now)
		return
	}
	j := l.submitted[s.Number-1]
	if j.Submission, j.changed = s, j.changed || !s.Done; !s.Done {
		return
	} else if s.Failed {
		l.Logf("Ended Job = %s with errors, so it runs again", s.ID)
		return
	} else if j.changed {
		l.logTasks(j, now)
	}
	if l.engine == "tez" {
		l.LogRoutine("Status: DAG finished successfully in %.2f seconds", now.Sub(j.started).Seconds())
		return
	}
	l.LogRoutine("MapReduce Total cumulative CPU time: %s", spelledTime(s.CPU))
	l.LogRoutine("Ended Job = %s", cmp.Or(s.ID, l.localID(s.Number)))
}

// announce shows at a terminal too how a job is found and killed.
func (l *jobLog) announce(s job.Submission) {
	if s.Number == 1 {
		l.LogRoutine("Total jobs = %d", s.Total)
	}
	l.LogRoutine("Launching Job %d out of %d", s.Number, s.Total)
	if l.engine == "tez" {
		l.Logf("Status: Running (Executing on YARN cluster with App id %s)", s.ID)
		l.LogRoutine("Tracking URL = %s\nKill Command = %s", s.URL, s.Kill)
		return
	}
	maps, reduces := sides(s)
	if reduces.Tasks == 0 {
		l.logReducers(nil)
	} else if s.Stage.Shuffle != nil && s.Stage.Shuffle.Reducers == reduces.Tasks {
		l.logReducers(s.Stage.Shuffle)
	}
	if s.ID == "" {
		l.LogRoutine("Job running in-process (local Hadoop)")
		return
	}
	if why := s.Stage.NotLocal(l.Settings); why != "" && settings.LocalModeAuto.Get(l.Settings) {
		l.LogRoutine("Cannot run job locally: %s", why)
	}
	l.Logf("Starting Job = %s, Tracking URL = %s", s.ID, s.URL)
	l.LogRoutine("Kill Command = %s", s.Kill)
	l.LogRoutine("Hadoop job information for Stage-%d: number of mappers: %d; number of reducers: %d", s.Stage.ID, maps.Tasks, reduces.Tasks)
}

// sides adds up the mappers and the reducers of a job.
func sides(s job.Submission) (maps, reduces job.VertexProgress) {
	for _, v := range s.Vertices {
		side := &maps
		if v.Reduces {
			side = &reduces
		}
		side.Done, side.Tasks = side.Done+v.Done, side.Tasks+v.Tasks
	}
	return maps, reduces
}

func (l *jobLog) logTasks(j *submittedJob, now time.Time) {
	j.logged, j.changed = now, false
	var parts []string
	for _, v := range j.Vertices {
		parts = append(parts, fmt.Sprintf("%s: %d/%d", v.Name, v.Done, v.Tasks))
	}
	text := strings.Join(parts, "\t")
	if maps, reduces := sides(j.Submission); l.engine == "mr" {
		mapped := 100
		if maps.Tasks > 0 {
			mapped = 100 * maps.Done / maps.Tasks
		}
		if text = percentages(now, j.Stage, mapped, 100*reduces.Done/max(reduces.Tasks, 1)); j.CPU > 0 {
			text += fmt.Sprintf(", Cumulative CPU %.2f sec", j.CPU.Seconds())
		}
	}
	l.logProgress(text)
}

// tickSubmitted logs a job that has advanced, and as Hive does one that has not for a minute.
func (l *jobLog) tickSubmitted(now time.Time) {
	for _, j := range l.submitted {
		if quiet := now.Sub(j.logged); !j.Done && (j.changed && quiet >= logInterval || quiet >= time.Minute) {
			l.logTasks(j, now)
		}
	}
}

// logKills is for a statement that was cancelled.
func (l *jobLog) logKills() {
	for _, j := range l.submitted {
		if !j.Done && j.ID != "" && l.engine == "mr" {
			l.Logf("killing job with: %s", j.ID)
		} else if !j.Done && l.engine == "tez" {
			l.Logf("Trying to shutdown DAG")
		}
	}
}

// logCounters ends the log of a statement on YARN.
func (l *jobLog) logCounters() {
	var all time.Duration
	if l.engine == "mr" {
		l.LogRoutine("MapReduce Jobs Launched: ")
	}
	for _, j := range l.submitted {
		maps, reduces := sides(j.Submission)
		if j.Failed { // what its tasks did counts for the job that repeats it
			l.LogRoutine("Stage-Stage-%d: %s FAIL", j.Stage.ID, taskCounts(maps.Tasks, reduces.Tasks))
			continue
		}
		counters := fmt.Sprintf("%s Cumulative CPU: %.2f sec   HDFS Read: %d HDFS Write: %d SUCCESS",
			taskCounts(maps.Tasks, reduces.Tasks), j.CPU.Seconds(), j.Read, j.Written)
		if all += j.CPU; l.engine == "tez" {
			l.LogRoutine("DAG: %s", counters)
			return
		}
		l.LogRoutine("Stage-Stage-%d: %s", j.Stage.ID, counters)
	}
	l.LogRoutine("Total MapReduce CPU Time Spent: %s", spelledTime(all))
}
