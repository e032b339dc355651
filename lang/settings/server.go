package settings

import (
	"slices"
	"strings"
	"time"
)

const server Area = "Server"

// Settings of hivesh serve. A shell reads the same site files, so a bad value here must not stop it.
var (
	ServerHost                 = server.text("hive.server2.thrift.bind.host", "127.0.0.1", "The address that HiveServer2 listens on. Any but loopback needs --password-file.")
	ServerPort                 = server.bounded("hive.server2.thrift.port", 10000, 0, 65535, "The port of the binary transport; 0 is any free one.").tolerant()
	ServerTransport            = server.choice("hive.server2.transport.mode", "binary", []string{"binary", "http", "all"}, "The transports to offer.").tolerant()
	ServerHTTPPort             = server.bounded("hive.server2.thrift.http.port", 10001, 0, 65535, "The port of the HTTP transport; 0 is any free one.").tolerant()
	ServerHTTPPath             = server.text("hive.server2.thrift.http.path", "cliservice", "The path of the HTTP transport.")
	ServerAuthentication       = server.text("hive.server2.authentication", "NONE", "NONE and NOSASL both accept either kind of client. LDAP, PAM and CUSTOM need --password-file, which stands in for them.")
	ServerTLS                  = server.boolean("hive.server2.use.SSL", false, "Refuse to start without --tls-cert.").alias("hive.server2.webui.use.ssl")
	ServerWebHost              = server.text("hive.server2.webui.host", "", "The address of the web page. By default, that of HiveServer2.")
	ServerWebPort              = server.bounded("hive.server2.webui.port", 10002, -1, 65535, "The port of the web page; 0 or -1 turns it off.").tolerant()
	ServerConnections          = server.bounded("hive.server2.thrift.max.worker.threads", 500, 1, 1<<20, "Connections on each port, and sessions in all.").tolerant()
	ServerStatements           = server.bounded("hive.server2.async.exec.threads", 100, 1, 1<<20, "Statements that run at once. Others wait.").tolerant()
	ServerMessageSize          = server.size("hive.server2.thrift.max.message.size", "104857600", "The largest request.").tolerant()
	ServerFetchSize            = server.bounded("hive.server2.thrift.resultset.max.fetch.size", 10000, 1, 1<<20, "The most rows that one fetch gives.").tolerant()
	ServerIdleSession          = server.duration("hive.server2.idle.session.timeout", "4h", time.Millisecond, "Close a session that is idle for so long; 0 is never.").tolerant()
	ServerIdleOperation        = server.duration("hive.server2.idle.operation.timeout", "2h", time.Millisecond, "Discard a result that nobody has asked about for so long; 0 is never.").tolerant()
	ServerCloseOnHangUp        = server.boolean("hive.server2.close.session.on.disconnect", true, "Close the sessions of a binary connection when it ends.")
	ServerStopTimeout          = server.duration("hive.server2.graceful.stop.timeout", "30s", time.Second, "How long statements may go on after SIGTERM.").tolerant()
	ServerMetastoreHost        = server.text("hive.metastore.thrift.bind.host", "", "The address that --metastore listens on. By default, that of HiveServer2.").alias("metastore.thrift.bind.host")
	ServerMetastorePort        = server.bounded("hive.metastore.port", 9083, 0, 65535, "The port of --metastore; 0 is any free one.").tolerant().alias("metastore.thrift.port")
	ServerMetastoreMessageSize = server.size("hive.metastore.server.max.message.size", "104857600", "The largest request to --metastore.").tolerant().alias("metastore.server.max.message.size")
	ServerResultWindow         = server.size("hivesh.server.result.window", "1g", "The most of one result that is kept on disk. A query that is so far ahead of its client waits.")
	QueryTimeout               = server.duration("hive.query.timeout.seconds", "0s", time.Second, "Cancel a remote statement after so long; 0 is never. A session can only shorten the server's.").tolerant()
	RestrictedList             = server.text("hive.conf.restricted.list", "", "More settings that a remote session may not change or read, as prefixes separated by commas.")
)

// operatorPrefixes start the names of settings that say where the process's files and servers are, or how much of the
// machine it takes. They are in lower case.
var operatorPrefixes = []string{
	ownPrefix, "fs.", "dfs.", "hadoop.", "ipc.", "yarn.", "spark.", "hive.spark.", "javax.", "datanucleus.", "metastore.", "hive.metastore.",
	"hive.server2.", "hive.conf.",
}

// sessionPrefixes start the names of the exceptions, which only shape a session's own statements.
var sessionPrefixes = []string{
	"hivesh.hive.version", "hivesh.portable",
	"hivesh.hints", "hivesh.output.", "hivesh.batch.", "hivesh.optimizer.", "hivesh.plan.", "hivesh.read.", "hivesh.write.", "hivesh.lock.",
	"dfs.blocksize", "hive.metastore.disallow.", "hive.metastore.partition.", "hive.autogen.", "hive.cli.", "hive.ddl.",
	"hive.default.", "hive.exec.default.", "hive.input.format", "hive.local.time.zone", "hive.mapred.mode", "hive.output.",
	"hive.table.", "hive.test.currenttimestamp", "hive.txn.manager", "avro.output.", "orc.", "parquet.", "textinputformat.",
	"mapreduce.output.",
}

// ForOperator reports whether only whoever starts a server may change or read a setting. Any declared setting that
// takes free text is such a one unless it is listed, since text can name a file, a host or a program.
func ForOperator(name string, started Values) bool {
	main := strings.ToLower(MainName(name))
	startsIt := func(prefix string) bool { return strings.HasPrefix(main, prefix) }
	value, given := started[MainName(name)]
	if isRestricted(main, started) || given && IsSecret(name, value) || strings.Contains(main, "keytab") || strings.Contains(main, "scratchdir") {
		return true
	}
	s := Find(name)
	freeText := s != nil && s.Type == textType && s.Area != inert && !tunesJobs(s)
	return (freeText || slices.ContainsFunc(operatorPrefixes, startsIt)) && (s == nil || !slices.ContainsFunc(sessionPrefixes, startsIt))
}

// tunesJobs reports whether a setting is one that scripts carry for MapReduce or Tez. [ForRemoteJob] decides what becomes of it.
func tunesJobs(s *Setting) bool {
	return s.Area == cluster && (strings.HasPrefix(s.Name, "mapred") || strings.HasPrefix(s.Name, "hive.tez."))
}

// containerPrefixes start the names of the operator's settings that only say how a cluster runs a job.
var containerPrefixes = []string{"yarn.", "spark.executor.", "spark.driver.", "spark.yarn.", "spark.ui.", "spark.port.", "hive.server2.logging."}

// clusterPrefixes start those of others, most of which tune a cluster or its clients.
var clusterPrefixes = []string{
	"spark.", "hive.spark.", "dfs.", "hadoop.", "ipc.", "datanucleus.", "fs.", "hive.server2.", "hive.metastore.", "metastore.",
}

// placingWords mark those of them that choose a place, an identity or a protection. A user who sets one relies on it.
var placingWords = []string{
	"spark.master", "spark.home", "defaultfs", "fs.default.name", "nameservices", "namenode", "endpoint", "uris", "warehouse", "host", ".port", "catalog",
	"credential", ".key", "role", "auth", "kerberos", "keytab", "principal", "sasl", "ssl", "security", "protection", "encrypt", "acl", "umask", "doas", "proxy",
}

// Disregarded reports whether a remote session may set one of the operator's settings, to no effect.
func Disregarded(name, value string, started Values) bool {
	main := strings.ToLower(MainName(name))
	startsIt := func(prefix string) bool { return strings.HasPrefix(main, prefix) }
	tunes := slices.ContainsFunc(clusterPrefixes, startsIt) && !slices.ContainsFunc(placingWords, func(word string) bool { return strings.Contains(main, word) })
	return (tunes || slices.ContainsFunc(containerPrefixes, startsIt)) && !IsSecret(name, value) && !isRestricted(main, started)
}

// isRestricted reports whether the operator has listed a name, which is a main one in lower case.
func isRestricted(main string, started Values) bool {
	return slices.ContainsFunc(strings.Split(RestrictedList.Get(started), ","), func(prefix string) bool {
		prefix = strings.ToLower(MainName(strings.TrimSpace(prefix)))
		return prefix != "" && strings.HasPrefix(main, prefix)
	})
}
