package cluster_test

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/hivesh/hivesh/lang/script"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/cluster/standin"
	"github.com/hivesh/hivesh/runtime/session"
)

const (
	onSpark     = "set hive.execution.engine=spark; set spark.master=stand-in; "
	onTez       = "set hive.execution.engine=tez; set hivesh.cluster=true; "
	onMapReduce = "set hivesh.cluster=true; "
)

func eachEngine(t *testing.T, test func(t *testing.T, engine string)) {
	for name, engine := range map[string]string{"spark": onSpark, "tez": onTez, "mr": onMapReduce} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, engine)
		})
	}
}

// tables has t, whose 600 rows take several mappers, and the small table d.
const tables = `create table t as select n, n % 7 as k, concat('s', n * 31 % 50) as s
	from (select posexplode(split(space(599), ' ')) as (n, blank)) e;
create table d as select stack(3, 1, 'one', 2, 'two', 9, 'nine') as (k, name);
set mapred.max.split.size=1500; set hive.exec.dynamic.partition.mode=nonstrict; set hive.fetch.task.conversion=none`

// shell is a session with its own warehouse and stand-in, and that session's client.
type shell struct {
	*standin.Cluster
	t       *testing.T
	home    string
	session *session.Session

	mu      sync.Mutex
	rows    []string
	notices []string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newShell(t *testing.T, setUp string) *shell {
	s := &shell{Cluster: &standin.Cluster{Dir: t.TempDir()}, t: t, home: t.TempDir()}
	engine, err := session.Open(session.Config{
		Warehouse: filepath.Join(s.home, "warehouse"), WorkDir: s.home, Throwaway: true, Clusters: s.Cluster,
	})
	must(t, err)
	s.session = engine.NewSession(session.Options{})
	t.Cleanup(func() {
		must(t, s.session.Close())
		must(t, engine.Close())
	})
	s.run(tables + ";" + setUp)
	return s
}

func (s *shell) try(statements string) (string, error) {
	s.rows, s.notices = nil, nil
	for text := range strings.SplitSeq(statements, ";") {
		text = strings.TrimSpace(text)
		if text == "" {
			continue
		}
		if _, err := s.session.Execute(s.t.Context(), script.Statement{Text: text}, s); err != nil {
			return "", err
		}
	}
	return strings.Join(s.rows, "\n"), nil
}

func (s *shell) run(statements string) string {
	s.t.Helper()
	rows, err := s.try(statements)
	must(s.t, err)
	return rows
}

// files maps each path below a folder of the home to its content.
func (s *shell) files(folder string) map[string]string {
	files, root := map[string]string{}, os.DirFS(s.home)
	must(s.t, fs.WalkDir(root, folder, func(path string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && !entry.IsDir() {
			content, err = fs.ReadFile(root, path)
		}
		files[path] = string(content)
		return err
	}))
	return files
}

func (*shell) Begin(session.Result) error       { return nil }
func (*shell) Raw() io.Writer                   { return io.Discard }
func (*shell) Progress([]session.StageProgress) {}

func (s *shell) Notify(notice session.Notice) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notices = append(s.notices, notice.Text)
}

func (s *shell) Rows(batch *vector.Batch) error {
	for row := range batch.Len {
		var line []byte
		for _, column := range batch.Columns {
			line = append(vector.AppendText(line, column, row), ' ')
		}
		s.rows = append(s.rows, strings.TrimSpace(string(line)))
	}
	return nil
}
