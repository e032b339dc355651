package kerberos

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/keytab"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"

	"github.com/hivesh/hivesh/catalog/network"
	"github.com/hivesh/hivesh/lang/settings"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// cacheOf is a ticket cache in MIT's third format, with one ticket.
func cacheOf(user, service string, end time.Time) string {
	number := binary.BigEndian.AppendUint32
	name := func(text string) []byte {
		p := parsePrincipal(text)
		b := number(number(nil, 1), uint32(len(p.parts)))
		for _, part := range append([]string{p.realm}, p.parts...) {
			b = append(b, network.Framed([]byte(part))...)
		}
		return b
	}
	ticket := messages.Ticket{TktVNO: 5, Realm: "R", SName: parsePrincipal(service).name(), EncPart: types.EncryptedData{Cipher: []byte{0}}}
	times := number(number(make([]byte, 8), uint32(end.Unix())), 0)
	return string(slices.Concat([]byte{5, 3}, name(user), name(user), name(service), make([]byte, 8), times, make([]byte, 13),
		network.Framed(must(ticket.Marshal())), make([]byte, 4)))
}

func loginResult(values settings.Values) string {
	login, err := Configure(values).Login()
	if err != nil {
		return err.Error()
	}
	return "as " + login.Principal()
}

func TestTicketCacheSaysWhatItLacks(t *testing.T) {
	t.Setenv("KRB5_CLIENT_KTNAME", "")
	dir, later := t.TempDir(), time.Now().Add(time.Hour)
	valid := cacheOf("ann@R", "krbtgt/R@R", later)
	write(t, dir+"/primary", "valid\n")
	for name, want := range map[string]string{
		write(t, dir+"/valid", valid): "as ann@R",
		"FILE:" + dir + "/valid":      "as ann@R",
		"DIR:" + dir:                  "as ann@R",
		dir + "/absent":               "there is no Kerberos ticket: run kinit -c " + dir + "/absent",
		write(t, dir+"/empty", ""):    "there is no Kerberos ticket",
		"KEYRING:persistent:1000":     "is not a file: set KRB5CCNAME",
		write(t, dir+"/other", cacheOf("ann@R", "hdfs/node@R", later)):                "there is no Kerberos ticket for ann@R",
		write(t, dir+"/old", cacheOf("ann@R", "krbtgt/R@R", later.Add(-2*time.Hour))): "ticket of ann@R expired at",
	} {
		t.Setenv("KRB5CCNAME", name)
		if got := loginResult(nil); !strings.Contains(got, want) {
			t.Errorf("%s: %s", name, got)
		}
	}
	t.Setenv("KRB5CCNAME", dir+"/valid")
	if got := loginResult(settings.Values{"hivesh.kerberos.principal": "bob"}); !strings.Contains(got, "is for ann@R") {
		t.Errorf("another user's ticket: %s", got)
	}
	for size := range len(valid) {
		t.Setenv("KRB5CCNAME", write(t, dir+"/cut", valid[:size]))
		if got := loginResult(nil); !strings.Contains(got, "run kinit") {
			t.Errorf("the first %d bytes: %s", size, got)
		}
	}
}

func TestKeytabGivesThePrincipalThatIsNamed(t *testing.T) {
	keys, host := keytab.New(), strings.ToLower(must(os.Hostname()))
	for _, name := range []string{"ann", "hive/" + host} {
		if err := keys.AddEntry(name, "R", "hush", time.Now(), 1, etypeID.RC4_HMAC); err != nil {
			t.Fatal(err)
		}
	}
	content := string(must(keys.Marshal()))
	path := write(t, t.TempDir()+"/keytab", content)
	t.Setenv("KRB5_CLIENT_KTNAME", "FILE:"+path)
	for principal, want := range map[string]string{"": "as ann@R", "ann@R": "as ann@R", "ann@S": "no key for ann@S, only for ann@R, hive/"} {
		if got := loginResult(settings.Values{"hivesh.kerberos.principal": principal}); !strings.Contains(got, want) {
			t.Errorf("%s: %s", principal, got)
		}
	}
	write(t, path, content[:40])
	if got := loginResult(nil); got != path+" is not a keytab, or holds no keys" {
		t.Errorf("a keytab that is cut short: %q", got)
	}
}

func TestOnlyAServerUsesHiveServersKeytab(t *testing.T) {
	t.Setenv("KRB5_CLIENT_KTNAME", "")
	t.Setenv("KRB5CCNAME", "/tickets")
	values := settings.Values{"hadoop.security.authentication": "Kerberos", "hive.server2.authentication.kerberos.keytab": "/hive.keytab"}
	shell := Secret(values)
	if AsServer(values); shell != "/tickets" || Secret(values) != "/hive.keytab" {
		t.Errorf("a shell uses %s, and a server %s", shell, Secret(values))
	}
}

func TestRealmsAreReadAsMITDoes(t *testing.T) {
	dir, included := t.TempDir(), t.TempDir()
	write(t, included+"/site.conf", "[libdefaults]\ndefault_realm = A.TEST\n[realms]\nA.TEST = {\nkdc = one\n}\n[domain_realm]\n.Nodes.test = B.TEST\n")
	write(t, included+"/site.conf~", "[realms]\nA.TEST = {\nkdc = stale\n}\n")
	t.Setenv("KRB5_CONFIG", dir+"/absent"+string(filepath.ListSeparator)+write(t, dir+"/krb5.conf", "includedir "+included+`
		[libdefaults]
		  dns_canonicalize_hostname = fallback
		  default_realm = LATER.TEST
		  dns_lookup_kdc = false # no DNS
		[realms]
		  A.TEST = {
		    auth_to_local_names = {
		      kdc = root
		    }
		    ; kdc = old
		    kdc = tcp/two:750
		  }`))
	c := must(readRealms())
	got := fmt.Sprint(c.LibDefaults.DefaultRealm, c.Realms[0].KDC, c.ResolveRealm("n1.nodes.test"), c.LibDefaults.DNSLookupKDC)
	if got != "A.TEST[one:88 two:750]B.TESTfalse" {
		t.Errorf("got %s", got)
	}
	for path, want := range map[string]string{dir + "/absent": "to say where the KDC is", write(t, dir+"/loop", "include "+dir+"/loop"): "includes itself"} {
		t.Setenv("KRB5_CONFIG", path)
		if _, err := readRealms(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestJavaIsToldOfTheSameFiles(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("KRB5_CLIENT_KTNAME", "")
	t.Setenv("KRB5CCNAME", "DIR:"+dir)
	t.Setenv("KRB5_CONFIG", dir+"/absent:"+write(t, dir+"/krb5.conf", ""))
	values := settings.Values{"hadoop.security.authentication": "kerberos"}
	expect := func(values settings.Values, want string) {
		t.Helper()
		if got := strings.ReplaceAll(fmt.Sprint(ForJava(values)), dir, ""); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	expect(nil, "{[] []  } <nil>")
	expect(values, "run kinit")
	write(t, dir+"/tkt", cacheOf("ann@R", "krbtgt/R@R", time.Now().Add(time.Hour)))
	expect(values, "{[-Djava.security.krb5.conf=/krb5.conf] [KRB5CCNAME=/tkt]  ann@R}")
	keys := keytab.New()
	if err := keys.AddEntry("etl", "R", "password", time.Now(), 1, etypeID.AES128_CTS_HMAC_SHA1_96); err != nil {
		t.Fatal(err)
	}
	t.Setenv("KRB5_CLIENT_KTNAME", "FILE:"+write(t, dir+"/keytab", string(must(keys.Marshal()))))
	expect(values, "[] /keytab etl@R}")
}
