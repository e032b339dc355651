package driver

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/cluster"
)

// driver is the [cluster.Engine] that talks to Driver.java.
//
// A message is a count and so many frames: a verb, an ID, and further fields, with numbers in decimal and a count before
// each list. The driver answers each request with "done", "failed" or "lost" under its ID. Before that it may send
// "started" under the ID of a "run" and any number of "frame"s under that of a "read". It sends each "report" under the ID
// of the job's "begin".
//
//	start  binary version own-binary key (name value)…
//	ship   name content
//	begin  file… (name value)…                          → slots
//	run    job name local (id partitions name shared LINK… kept… (input bytes host…)…)…
//	read   job LINK… task
//	end    job
type driver struct {
	kind *Kind
	key  []byte
	gone chan struct{} // closed once the replies have ended
	why  error         // they did

	requests struct {
		sync.Mutex
		io.Writer
	}
	shipped struct {
		sync.Mutex
		names map[string]bool
	}
	// listeners is locked while one is called, so none is called after it has been removed.
	listeners struct {
		sync.Mutex
		byID   map[string]func(verb string, body []byte)
		lastID int
	}
}

// newDriver reads replies until they end, and then asks ended why.
func newDriver(kind *Kind, requests io.Writer, replies io.Reader, ended func() error) *driver {
	d := &driver{kind: kind, key: make([]byte, cluster.KeyBytes), gone: make(chan struct{})}
	rand.Read(d.key)
	d.requests.Writer, d.shipped.names, d.listeners.byID = requests, map[string]bool{}, map[string]func(string, []byte){}
	go func() {
		defer close(d.gone)
		for in := bufio.NewReaderSize(replies, 64<<10); d.dispatch(in) == nil; {
		}
		d.why = ended()
	}()
	return d
}

func (d *driver) dispatch(in io.Reader) (err error) {
	if _, err := cluster.ReadNumber(in); err != nil {
		return err
	}
	var reply [3][]byte
	for i := range reply {
		if reply[i], err = cluster.ReadFrame(in, nil); err != nil {
			return err
		}
	}
	d.listeners.Lock()
	defer d.listeners.Unlock()
	if listener := d.listeners.byID[string(reply[1])]; listener != nil {
		listener(string(reply[0]), reply[2])
	}
	return nil
}

// fields is the rest of a request.
type fields struct {
	count  int
	frames []byte
}

func (f *fields) bytes(body []byte) *fields {
	f.count, f.frames = f.count+1, cluster.AppendFrame(f.frames, body)
	return f
}

func (f *fields) text(texts ...string) *fields {
	for _, text := range texts {
		f.bytes([]byte(text))
	}
	return f
}

func (f *fields) number(numbers ...int) *fields {
	for _, n := range numbers {
		f.text(strconv.Itoa(n))
	}
	return f
}

func (f *fields) size(bytes int64) *fields { return f.text(strconv.FormatInt(bytes, 10)) }

func (f *fields) texts(list []string) *fields { return f.number(len(list)).text(list...) }

func (f *fields) settings(values settings.Values) *fields {
	f.number(len(values))
	for name, value := range values {
		f.text(name, value)
	}
	return f
}

func (f *fields) links(links []cluster.Link) *fields {
	f.number(len(links))
	for _, l := range links {
		f.number(int(l.Kind), l.From, l.Senders, l.Partition, l.Partitions, l.First).size(l.Bytes)
	}
	return f
}

func (f *fields) vertex(v cluster.Vertex) {
	f.number(v.ID, v.Partitions).text(v.Name).bytes(v.Shared).links(v.Links).number(len(v.Kept)).number(v.Kept...).number(len(v.Tasks))
	for _, task := range v.Tasks {
		f.bytes(task.Input).size(task.Bytes).texts(task.Hosts)
	}
}

// call is a request that has been sent.
type call struct {
	*driver
	id     string
	answer chan answer
}

type answer struct {
	text string
	err  error
}

// send makes a request. What comes before the answer goes to take, until the call is forgotten.
func (d *driver) send(verb string, rest *fields, take func([]byte) error) *call {
	c := &call{driver: d, answer: make(chan answer, 1)}
	d.listeners.Lock()
	d.listeners.lastID++
	c.id = strconv.Itoa(d.listeners.lastID)
	d.listeners.byID[c.id] = func(verb string, body []byte) { c.listen(verb, body, take) }
	d.listeners.Unlock()

	d.requests.Lock()
	defer d.requests.Unlock()
	head := (&fields{frames: cluster.AppendNumber(nil, 2+rest.count)}).text(verb, c.id)
	_, _ = d.requests.Write(head.frames) // if the driver has gone, wait says why
	_, _ = d.requests.Write(rest.frames)
	return c
}

func (c *call) listen(verb string, body []byte, take func([]byte) error) {
	var a answer
	switch verb {
	case "done":
		a.text = string(body)
	case "lost":
		a.err = fmt.Errorf("%w: %s", cluster.ErrLost, body)
	case "failed":
		a.err = errors.New(c.kind.Name + ": " + WithoutTrace(string(body)))
	default:
		a.err = take(body)
		if a.err == nil {
			return
		}
	}
	select {
	case c.answer <- a:
	default: // the first answer stands
	}
}

// WithoutTrace drops Java's stack traces from a message.
func WithoutTrace(message string) string {
	var kept []string
	for line := range strings.Lines(message) {
		if text := strings.TrimSpace(line); text != "" && !strings.HasPrefix(line, "\t") && text != "Driver stacktrace:" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, " ")
}

func (c *call) wait(ctx context.Context) (string, error) {
	select {
	case a := <-c.answer:
		return a.text, a.err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case <-c.gone:
		return "", c.why
	}
}

func (c *call) forget() {
	c.listeners.Lock()
	defer c.listeners.Unlock()
	delete(c.listeners.byID, c.id)
}

func (d *driver) do(ctx context.Context, verb string, rest *fields, take func([]byte) error) (string, error) {
	c := d.send(verb, rest, take)
	defer c.forget()
	return c.wait(ctx)
}

func (d *driver) Grain() cluster.Grain { return d.kind.Grain }

func (d *driver) Key() []byte { return d.key }

func (d *driver) Ship(ctx context.Context, name string, content func() ([]byte, error)) error {
	d.shipped.Lock()
	defer d.shipped.Unlock()
	if d.shipped.names[name] {
		return nil
	}
	data, err := content()
	if err != nil {
		return err
	}
	// Spark refuses a second file of one name, so a cancelled statement must learn whether this one arrived.
	_, err = d.do(context.WithoutCancel(ctx), "ship", new(fields).text(name).bytes(data), nil)
	d.shipped.names[name] = err == nil
	return err
}

func (d *driver) Begin(ctx context.Context, s cluster.Statement) (cluster.Job, error) {
	j := &driverJob{call: d.send("begin", new(fields).texts(s.Files).settings(chosen(s.Settings, d.kind.ForJob)), func(body []byte) error {
		s.Report(body)
		return nil
	})}
	slots, err := j.wait(ctx)
	if err == nil {
		j.slots, err = strconv.Atoi(slots)
	}
	if err != nil {
		j.End()
		return nil, err
	}
	return j, nil
}

type driverJob struct {
	*call
	slots int
}

func (j *driverJob) Slots() int { return j.slots }

func (j *driverJob) Run(ctx context.Context, batch cluster.Batch, started func(cluster.Handle)) error {
	local := 0
	if batch.Local {
		local = 1
	}
	request := new(fields).text(j.id, batch.Name).number(local, len(batch.Vertices))
	for _, v := range batch.Vertices {
		request.vertex(v)
	}
	_, err := j.do(ctx, "run", request, func(body []byte) error {
		id, rest, _ := strings.Cut(string(body), "\n")
		url, kill, _ := strings.Cut(rest, "\n")
		started(cluster.Handle{ID: id, URL: url, Kill: kill})
		return nil
	})
	return err
}

func (j *driverJob) Read(ctx context.Context, links []cluster.Link, task int, take func([]byte) error) error {
	_, err := j.do(ctx, "read", new(fields).text(j.id).links(links).number(task), take)
	return err
}

func (j *driverJob) End() {
	j.forget()
	j.send("end", new(fields).text(j.id), nil).forget()
}
