package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/hivesh/hivesh/catalog/kerberos"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/cmd/hivesh/server/access"
	"github.com/hivesh/hivesh/cmd/hivesh/server/metaserver"
	"github.com/hivesh/hivesh/cmd/hivesh/server/service"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/runtime/session"
)

// server is the command serve.
type server struct {
	*startup
	passwordFile, certFile, keyFile string
	jobs                            string
	powers, folders, hosts          []string
	metastore, onlyMetastore        bool
	records                         *metaserver.Server // nil without --metastore
}

func newServeCommand(start *startup) *cobra.Command {
	s := &server{startup: start}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve HiveServer2's protocol and a web page",
		Long: "serve takes beeline, JDBC and Python clients on port 10000, and has a web page on port 10002.\n" +
			"With --metastore, Spark, Hive and PyIceberg find the warehouse's tables on port 9083.",
		Example: `  hivesh serve --warehouse :temp:
  hivesh serve --metastore
  hivesh serve --hiveconf hive.server2.transport.mode=http --allow-path /data
  hivesh serve --hiveconf hive.server2.thrift.bind.host=0.0.0.0 --password-file users --tls-cert cert.pem --tls-key key.pem`,
		Args: operands(cobra.NoArgs),
		RunE: func(*cobra.Command, []string) error { return s.run() },
	}
	flags := cmd.Flags()
	flags.BoolVar(&s.metastore, "metastore", false, "also serve the protocol of Hive's metastore")
	flags.StringVar(&s.passwordFile, "password-file", "", "admit only the users in `FILE`, which hivesh serve passwd writes")
	flags.StringVar(&s.certFile, "tls-cert", "", "use TLS on every port, with the PEM certificate in `FILE`")
	flags.StringVar(&s.keyFile, "tls-key", "", "the certificate's PEM key, in `FILE`")
	flags.StringSliceVar(&s.powers, "allow", nil, "let sessions use `WHAT`: dfs, env, or code (!, TRANSFORM and Java)")
	flags.StringArrayVar(&s.folders, "allow-path", nil, "let sessions read and write in `DIR` as well as the warehouse")
	flags.StringArrayVar(&s.hosts, "allow-host", nil, "let browsers reach the page by the host `NAME`")
	flags.StringVar(&s.jobs, "jobs", "", "draw the lineage of the scripts in `DIR` on the page")
	cmd.AddCommand(newPasswdCommand())
	return cmd
}

func (s *server) run() error {
	ctx, stop := untilSignal(os.Interrupt)
	defer stop()
	s.serves = true
	return s.withEngine(session.Config{}, func(engine *session.Engine, options session.Options) (err error) {
		if options.Restrictions, err = s.restrictions(engine); err != nil {
			return err
		}
		gate, err := s.gate(engine.Settings())
		if err != nil {
			return err
		}
		sessions := service.New(service.Config{Engine: engine, Options: options, Database: s.database, Log: gate.Log})
		closePage, err := s.preparePage(sessions, gate)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, closePage()) }()
		if err := sessions.Browse("", func(remote *session.Session) error { return s.checkSecrets(remote, engine.Settings()) }); err != nil {
			return err
		}
		return s.serve(ctx, sessions, gate)
	})
}

func (s *server) restrictions(engine *session.Engine) (*session.Restrictions, error) {
	r := &session.Restrictions{}
	powers := map[string]*bool{"dfs": &r.DFS, "env": &r.Env, "code": &r.Code}
	for _, name := range s.powers {
		if powers[name] == nil {
			return nil, usageError{fmt.Errorf("--allow takes dfs, env or code, not %q", name)}
		}
		*powers[name] = true
	}
	for _, typed := range s.folders {
		folder, err := engine.Folder(typed)
		if err == nil && storage.Scheme(folder) == "" {
			_, err = os.Stat(folder)
		}
		if err != nil {
			return nil, fmt.Errorf("--allow-path: %w", err)
		}
		r.Folders = append(r.Folders, folder)
	}
	return r, nil
}

// checkSecrets refuses to start if a session could read a key or a ticket, or give itself another user's password.
func (s *server) checkSecrets(remote *session.Session, values settings.Values) error {
	for _, path := range []string{s.passwordFile, s.keyFile, kerberos.Secret(values)} {
		if path != "" && remote.CheckPath(path) == nil {
			return fmt.Errorf("sessions could read and replace %s: keep it outside the warehouse and the folders of --allow-path", path)
		}
	}
	return nil
}

func (s *server) gate(values settings.Values) (gate *access.Gate, err error) {
	gate = &access.Gate{Connections: settings.ServerConnections.Get(values), Log: log.New(os.Stderr, "", log.LstdFlags)}
	if err := cmp.Or(s.checkPromises(values), s.checkMetastorePromises(values)); err != nil {
		return nil, err
	}
	if s.passwordFile != "" {
		if gate.Passwords, err = access.ReadPasswords(s.passwordFile); err != nil {
			return nil, fmt.Errorf("--password-file: %w", err)
		}
	}
	if s.certFile != "" {
		certificate, err := tls.LoadX509KeyPair(s.certFile, s.keyFile)
		if err != nil {
			return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		gate.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	return gate, nil
}

// checkPromises refuses to run with less protection than the settings, which may be a cluster's, ask for.
func (s *server) checkPromises(values settings.Values) error {
	name, method := settings.ServerAuthentication.Name, strings.ToUpper(settings.ServerAuthentication.Get(values))
	switch {
	case (s.certFile == "") != (s.keyFile == ""):
		return usageError{errors.New("give both --tls-cert and --tls-key, or neither")}
	case s.onlyMetastore:
		return nil
	case settings.ServerTLS.Get(values) && s.certFile == "":
		return fmt.Errorf("%s is true, and a Java key store is not read: give PEM files with --tls-cert and --tls-key",
			settings.ServerTLS.Name)
	case method == "NONE" || method == "NOSASL":
		return nil
	case !slices.Contains([]string{"LDAP", "PAM", "CUSTOM"}, method):
		return fmt.Errorf("%s is %s, which is not supported: set it to NONE, and use --password-file", name, method)
	case s.passwordFile == "":
		return fmt.Errorf("%s is %s, so the server needs --password-file to stand in for it", name, method)
	}
	return nil
}

// checkMetastorePromises is [server.checkPromises] for the settings of a metastore, which Hive 3 also spells without "hive.".
func (s *server) checkMetastorePromises(values settings.Values) error {
	said := func(name string) string {
		value, _ := values.Lookup("hive.metastore." + name)
		return strings.ToUpper(cmp.Or(values["metastore."+name], value))
	}
	switch method := said("authentication"); {
	case !s.metastore:
	case settings.MetastoreURIs.Get(values) != "":
		return fmt.Errorf("%s names another metastore, or this one: to serve the warehouse's own, add --hiveconf %[1]s=", settings.MetastoreURIs.Name)
	case said("sasl.enabled") == "TRUE" || method == "KERBEROS":
		return errors.New("the settings of the metastore ask for Kerberos, which --metastore does not support: use --password-file")
	case said("use.SSL") == "TRUE" && s.certFile == "":
		return errors.New("hive.metastore.use.SSL is true, and a Java key store is not read: give PEM files with --tls-cert and --tls-key")
	case !slices.Contains([]string{"", "NONE", "NOSASL"}, method) && s.passwordFile == "":
		return fmt.Errorf("hive.metastore.authentication is %s, so the server needs --password-file to stand in for it", method)
	}
	return nil
}

// serve answers until the context ends, and then drains.
func (s *server) serve(ctx context.Context, sessions *service.Service, gate *access.Gate) error {
	open, closePorts := context.WithCancel(context.Background())
	defer closePorts()
	if s.metastore {
		s.records = metaserver.New(sessions, gate)
	}
	if err := s.openPorts(open, sessions, gate); err != nil {
		return err
	}
	sessions.KeepTidy(ctx)

	patience := settings.ServerStopTimeout.Get(sessions.Settings)
	gate.Log.Printf("Stopping: statements that are running have %s to end", patience)
	deadline, cancel := context.WithTimeout(open, patience)
	defer cancel()
	var draining sync.WaitGroup
	defer draining.Wait()
	if s.metastore {
		draining.Go(func() { s.records.Drain(deadline) })
	}
	sessions.Drain(deadline) // the ports stay open, since a client must poll and fetch to finish
	return nil
}
