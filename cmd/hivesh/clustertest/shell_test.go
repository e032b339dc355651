//go:build cluster

// Package clustertest runs bin/hivesh against the real servers of scripts/cluster: see "make test-cluster".
// A test whose servers are not up is skipped. Some kill a server, so none runs in parallel.
package clustertest

import (
	"bytes"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func isUp(server string) bool {
	return slices.Contains(strings.Fields(os.Getenv("CLUSTER_SERVERS")), server)
}

func need(t *testing.T, servers ...string) {
	for _, server := range servers {
		if !isUp(server) {
			t.Skip(server, "is not up")
		}
	}
}

// cluster stops or starts a server.
func cluster(t *testing.T, verb, server string) {
	if output, err := exec.Command(os.Getenv("CLUSTER"), verb, server).CombinedOutput(); err != nil {
		t.Errorf("%s %s: %v\n%s", verb, server, err, output)
	}
}

// newFolder is a URL at which a file server has nothing.
func newFolder(server string) string {
	return map[string]string{"s3": "s3a://lake", "hdfs": os.Getenv("CLUSTER_HDFS")}[server] + "/" + rand.Text()
}

func eachFileServer(t *testing.T, test func(t *testing.T, server string)) {
	for _, server := range []string{"s3", "hdfs"} {
		t.Run(server, func(t *testing.T) {
			need(t, server)
			test(t, server)
		})
	}
}

// shell is a user with a home folder of their own, as on another machine, who has the keys for S3.
type shell struct {
	t        *testing.T
	home     string
	settings []string
	env      []string
}

func newShell(t *testing.T, settings ...string) shell {
	return shell{t: t, home: t.TempDir(), settings: []string{
		"fs.s3a.endpoint=" + os.Getenv("CLUSTER_S3_ENDPOINT"), "hive.exec.dynamic.partition.mode=nonstrict",
		"fs.s3a.access.key=" + os.Getenv("CLUSTER_S3_ACCESS_KEY"), "fs.s3a.secret.key=" + os.Getenv("CLUSTER_S3_SECRET_KEY"),
	}}.with(settings...)
}

func (s shell) with(settings ...string) shell {
	s.settings = slices.Concat(s.settings, settings)
	return s
}

func (s shell) without(prefixes ...string) shell {
	s.settings = slices.DeleteFunc(slices.Clone(s.settings), func(setting string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(setting, prefix) })
	})
	return s
}

func (s shell) command(args ...string) *exec.Cmd {
	for _, setting := range s.settings {
		args = append(args, "--hiveconf", setting)
	}
	binary, _ := filepath.Abs("../../../bin/hivesh") // a wrong path shows when it is run
	command := exec.Command(binary, append(args, "-S")...)
	command.Dir, command.Env = s.home, []string{"HOME=" + s.home, "TZ=UTC", "AWS_EC2_METADATA_DISABLED=true", "PATH=" + os.Getenv("PATH")}
	command.Env = append(command.Env, s.env...)
	return command
}

// output returns the rows, with spaces between values and "; " between rows.
func output(command *exec.Cmd) (rows, messages string, err error) {
	var stderr bytes.Buffer
	command.Stderr = &stderr
	stdout, err := command.Output()
	return strings.NewReplacer("\t", " ", "\n", "; ").Replace(strings.TrimSpace(string(stdout))), stderr.String(), err
}

func (s shell) run(script string) string {
	s.t.Helper()
	rows, messages, err := output(s.command("-e", script))
	if err != nil {
		s.t.Fatalf("%s\n%v: %s", script, err, messages)
	}
	return rows
}

func (s shell) expect(script, want string) {
	s.t.Helper()
	if got := s.run(script); got != want {
		s.t.Errorf("%s\n got %s\nwant %s", script, got, want)
	}
}

func (s shell) expectFailure(script, want string) {
	s.t.Helper()
	if _, messages, err := output(s.command("-e", script)); err == nil || !strings.Contains(messages, want) {
		s.t.Errorf("%s\n got %v: %s\nwant a failure with %q", script, err, messages, want)
	}
}

// numbers is a subquery with the column n, from 0 to count-1.
func numbers(count string) string {
	return "(select n from (select posexplode(split(space(" + count + " - 1), ' ')) as (n, blank)) e) numbers"
}
