package kerberos

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jcmturner/gokrb5/v8/credentials"
	"github.com/jcmturner/gokrb5/v8/iana/nametype"
	"github.com/jcmturner/gokrb5/v8/keytab"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"

	"github.com/hivesh/hivesh/lang/settings"
)

// principal is a name such as hive/node1@EXAMPLE.COM.
type principal struct {
	parts []string
	realm string // empty if it was not given
}

func parsePrincipal(text string) principal {
	name, realm, _ := strings.Cut(text, "@")
	return principal{strings.Split(name, "/"), realm}
}

// grantor is the service that gives a realm's tickets.
func grantor(realm string) principal { return principal{parts: []string{"krbtgt", realm}} }

func (p principal) String() string {
	return strings.TrimSuffix(strings.Join(p.parts, "/")+"@"+p.realm, "@")
}

func (p principal) name() types.PrincipalName {
	return types.PrincipalName{NameType: nametype.KRB_NT_PRINCIPAL, NameString: p.parts}
}

// ticket is one with its session key.
type ticket struct {
	messages.Ticket
	key types.EncryptionKey
}

// Login is a user with the means to get tickets.
type Login struct {
	user     principal
	accepted Protection
	keytab   *keytab.Keytab // or else
	cached   ticket         // for the grantor of the user's realm
}

// Principal is the user's full name.
func (l *Login) Principal() string { return l.user.String() }

// Login reads the keytab, or else the ticket cache. It asks no KDC.
func (c Config) Login() (*Login, error) {
	accepted, err := c.accepted()
	if err != nil {
		return nil, err
	}
	l := &Login{accepted: accepted}
	if c.keytab != "" {
		err = l.readKeytab(c.keytab, c.principal)
	} else {
		err = l.readCache(c.principal)
	}
	return l, err
}

// answersTo reports whether a user is the one whom the settings name, if they name any. _HOST is this machine.
func (p principal) answersTo(wanted string) bool {
	host, _ := os.Hostname() // with none, no name that has _HOST matches
	for candidate := range parsePrincipal(wanted).on(host) {
		if wanted == "" || slices.Equal(candidate.parts, p.parts) && cmp.Or(candidate.realm, p.realm) == p.realm {
			return true
		}
	}
	return false
}

func (l *Login) readKeytab(path, wanted string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return errorf("cannot read the keytab: %v", err)
	}
	l.keytab = keytab.New()
	if !parses(l.keytab.Unmarshal, data) || len(l.keytab.Entries) == 0 {
		return errorf("%s is not a keytab, or holds no keys", path)
	}
	var others []string
	for _, entry := range l.keytab.Entries {
		l.user = principal{entry.Principal.Components, entry.Principal.Realm}
		if len(l.user.parts) > 0 && l.user.answersTo(wanted) {
			return nil
		}
		others = append(others, l.user.String())
	}
	slices.Sort(others)
	return errorf("the keytab %s has no key for %s, only for %s", path, wanted, strings.Join(slices.Compact(others), ", "))
}

// parses keeps the library's errors to itself, since they quote the keys. The library panics on a cache that is cut short.
func parses(unmarshal func([]byte) error, data []byte) (ok bool) {
	defer func() { ok = recover() == nil && ok }()
	return unmarshal(slices.Clip(data)) == nil
}

// cachePath finds the ticket cache where Hadoop does, and in a collection of MIT's.
func cachePath() (string, error) {
	name := cmp.Or(os.Getenv("KRB5CCNAME"), "/tmp/krb5cc_"+strconv.Itoa(os.Getuid()))
	kind, path, typed := strings.Cut(name, ":")
	switch {
	case !typed || name[0] == '/':
		return name, nil
	case kind == "FILE" || kind == "DIR" && strings.HasPrefix(path, ":"):
		return strings.TrimPrefix(path, ":"), nil
	case kind == "DIR":
		primary, _ := os.ReadFile(filepath.Join(path, "primary")) // with none, the name is the default one
		return filepath.Join(path, cmp.Or(strings.TrimSpace(string(primary)), "tkt")), nil
	}
	return "", errorf("the Kerberos ticket cache %s is not a file: set KRB5CCNAME to a path, and run kinit again", name)
}

func (l *Login) readCache(wanted string) error {
	path, err := cachePath()
	if err != nil {
		return err
	}
	advice := "run kinit -c " + path + ", or name a keytab in " + settings.Keytab.Name
	data, err := os.ReadFile(path)
	var cache credentials.CCache
	switch {
	case errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0:
		return errorf("there is no Kerberos ticket: %s", advice)
	case err != nil:
		return errorf("cannot read the Kerberos ticket: %v", err)
	case !parses(cache.Unmarshal, data) || len(cache.DefaultPrincipal.PrincipalName.NameString) == 0:
		return errorf("the Kerberos ticket cache is damaged: %s", advice)
	}
	l.user = principal{cache.DefaultPrincipal.PrincipalName.NameString, cache.DefaultPrincipal.Realm}
	entry, found := cache.GetEntry(grantor(l.user.realm).name())
	switch {
	case !found || !parses(l.cached.Unmarshal, entry.Ticket):
		return errorf("there is no Kerberos ticket for %s: %s", l.user, advice)
	case !l.user.answersTo(wanted):
		return errorf("the Kerberos ticket is for %s, and %s is %s: %s", l.user, settings.Principal.Name, wanted, advice)
	case time.Now().After(entry.EndTime):
		return errorf("the Kerberos ticket of %s expired at %s: %s", l.user, entry.EndTime.Format(time.DateTime), advice)
	}
	l.cached.key = entry.Key
	return nil
}
