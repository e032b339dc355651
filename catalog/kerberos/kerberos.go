// Package kerberos proves who the user is to a Hadoop name node or a Hive metastore, and protects what follows.
//
// For each connection, [Config.Login] reads the ticket cache or the keytab anew. So nothing needs renewing: a process
// lives as long as its keytab is valid or its cache is kept fresh, and a connection outlasts the ticket that opened it.
// [Login.Authenticate] then runs SASL's GSSAPI mechanism (RFC 4752) over the messages of the caller's protocol, and gives
// a [Layer] that signs or encrypts the rest (RFC 4121). A cluster's task has no ticket, and [Config.Present] does
// the same with a delegation token.
//
// The library gokrb5 talks to the KDC and has the ciphers. It lacks mutual authentication and encrypted messages.
package kerberos

import (
	"cmp"
	"fmt"
	"math/bits"
	"os"
	"strings"

	"github.com/hivesh/hivesh/lang/settings"
)

// Error is a failure to log in or to be let in, which another attempt would not mend.
type Error string

func (e Error) Error() string { return string(e) }

func errorf(format string, args ...any) error { return Error(fmt.Sprintf(format, args...)) }

// Config is what the settings say of the user's side. It is comparable.
type Config struct{ keytab, principal, protection string }

// Configure reads the settings.
func Configure(values settings.Values) Config {
	keytab := cmp.Or(strings.TrimSpace(settings.Keytab.Get(values)), os.Getenv("KRB5_CLIENT_KTNAME"))
	return Config{
		keytab: strings.TrimPrefix(keytab, "FILE:"), principal: strings.TrimSpace(settings.Principal.Get(values)),
		protection: settings.RPCProtection.Get(values),
	}
}

// ForHadoop reports whether the settings ask for Kerberos on HDFS.
func ForHadoop(values settings.Values) bool {
	return strings.EqualFold(strings.TrimSpace(settings.HadoopAuthentication.Get(values)), "kerberos")
}

func inUse(values settings.Values) bool {
	return ForHadoop(values) || settings.MetastoreSASL.Get(values)
}

// User is [Config.User] if the settings ask for Kerberos, and else empty.
func User(values settings.Values) string {
	if !inUse(values) {
		return ""
	}
	return Configure(values).User()
}

// User is the first part of the user's principal, or empty if nobody can log in. It asks no KDC.
func (c Config) User() string {
	login, err := c.Login()
	if err != nil {
		return ""
	}
	return login.user.parts[0]
}

// Secret is the file that lets its reader be the user, if the settings ask for Kerberos.
func Secret(values settings.Values) string {
	if !inUse(values) {
		return ""
	}
	cache, _ := cachePath() // a cache that is no file cannot be read
	return cmp.Or(Configure(values).keytab, cache)
}

// AsServer has a server log in with HiveServer2's keytab, unless it has another. A shell does not: the site files that
// name that keytab are on every user's machine.
func AsServer(values settings.Values) {
	if keytab := settings.ServerKeytab.Get(values); keytab != "" && Configure(values).keytab == "" {
		values[settings.Keytab.Name], values[settings.Principal.Name] = keytab, settings.ServerPrincipal.Get(values)
	}
}

// Protection is a set of SASL's security layers, as the bits of RFC 4752.
type Protection byte

// The layers, from the weakest.
const (
	Authentication Protection = 1 << iota
	Integrity
	Privacy
)

var protectionNames = []string{"authentication", "integrity", "privacy"}

// ParseProtection reads a setting that lists layers by Hadoop's names.
func ParseProtection(setting, list string) (set Protection, err error) {
next:
	for word := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		for bit, name := range protectionNames {
			if strings.EqualFold(word, name) {
				set |= 1 << bit
				continue next
			}
		}
		return 0, errorf("%s lists authentication, integrity or privacy, not '%s'", setting, word)
	}
	return set, nil
}

func (c Config) accepted() (Protection, error) {
	set, err := ParseProtection(settings.RPCProtection.Name, c.protection)
	return cmp.Or(set, Authentication), err
}

// agree picks the strongest layer that a server offers and the user accepts.
func agree(offered, accepted Protection) (Protection, error) {
	common := offered & accepted
	if common == 0 {
		return 0, errorf("the server protects its calls with %s, and %s is %s", offered, settings.RPCProtection.Name, accepted)
	}
	return 1 << (bits.Len8(byte(common)) - 1), nil
}

// Weakest is the set's weakest layer.
func (p Protection) Weakest() Protection { return p & -p }

func (p Protection) String() string {
	var names []string
	for bit, name := range protectionNames {
		if p&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}
