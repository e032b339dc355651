package kerberos

import (
	"cmp"
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jcmturner/gokrb5/v8/config"
)

// deepestInclude stops files that include each other.
const deepestInclude = 8

// realms is what krb5.conf says of realms and their KDCs. The library's own reader passes over included files, and
// fails on settings that it does not need, such as the dns_canonicalize_hostname = fallback of Red Hat's.
type realms struct {
	*config.Config
	seen map[string]bool // of the keys in libdefaults, whose first value counts
}

func readRealms() (*config.Config, error) {
	r := realms{config.New(), map[string]bool{}}
	r.LibDefaults.DNSLookupKDC = true // as in MIT's library and Java's
	files, err := realmFiles()
	if err != nil {
		return nil, err
	}
	for _, path := range files {
		if err := r.read(path, 0); err != nil {
			return nil, errorf("cannot read Kerberos's settings: %v", err)
		}
	}
	return r.Config, nil
}

// realmFiles lists those that exist, and fails if none does.
func realmFiles() ([]string, error) {
	paths := cmp.Or(os.Getenv("KRB5_CONFIG"), "/etc/krb5.conf")
	files := slices.DeleteFunc(filepath.SplitList(paths), func(path string) bool {
		_, err := os.Stat(path)
		return errors.Is(err, fs.ErrNotExist)
	})
	if len(files) == 0 {
		return nil, errorf("there is no %s to say where the KDC is: copy the cluster's, or name it in KRB5_CONFIG", paths)
	}
	return files, nil
}

func (r realms) read(path string, depth int) error {
	if depth > deepestInclude {
		return errors.New(path + " includes itself")
	}
	text, err := os.ReadFile(path)
	var place []string // the section, and the blocks that are open in it
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		directive, target, _ := strings.Cut(line, " ")
		key, value, _ := strings.Cut(line, "=")
		key, value = strings.Trim(key, " \t*"), strings.Trim(value, " \t\"*")
		switch {
		case line == "" || line[0] == '#' || line[0] == ';':
		case directive == "include":
			err = r.read(strings.TrimSpace(target), depth+1)
		case directive == "includedir":
			err = r.readFolder(strings.TrimSpace(target), depth+1)
		case line[0] == '[':
			place = []string{strings.Trim(line, "[]*")}
		case line[0] == '}':
			place = place[:max(len(place)-1, 0)]
		case value == "{":
			place = append(place, key)
		default:
			value, _, _ = strings.Cut(value, " ") // none that is used has a space, but a comment may follow
			r.set(place, key, value)
		}
		if err != nil {
			break
		}
	}
	return err
}

func (r realms) readFolder(dir string, depth int) error {
	entries, err := os.ReadDir(dir)
	included := regexp.MustCompile(`^([\w-]+|[^.].*\.conf)$`)
	for _, entry := range entries {
		if err == nil && !entry.IsDir() && included.MatchString(entry.Name()) {
			err = r.read(filepath.Join(dir, entry.Name()), depth)
		}
	}
	return err
}

func (r realms) set(place []string, key, value string) {
	switch {
	case len(place) == 2 && place[0] == "realms" && key == "kdc":
		r.addKDC(place[1], value)
	case len(place) != 1:
	case place[0] == "domain_realm":
		key = strings.ToLower(key)
		r.DomainRealm[key] = cmp.Or(r.DomainRealm[key], value)
	case place[0] == "libdefaults" && !r.seen[key]:
		r.seen[key] = true
		r.setDefault(key, value)
	}
}

func (r realms) setDefault(key, value string) {
	switch defaults := &r.LibDefaults; key {
	case "default_realm":
		defaults.DefaultRealm = value
	case "dns_lookup_kdc":
		defaults.DNSLookupKDC = slices.Contains([]string{"y", "yes", "true", "t", "1", "on"}, strings.ToLower(value))
	case "udp_preference_limit":
		defaults.UDPPreferenceLimit, _ = strconv.Atoi(value) // with 0, TCP is tried first
	}
}

func (r realms) addKDC(realm, address string) {
	address = strings.TrimPrefix(strings.TrimPrefix(address, "tcp/"), "udp/")
	if _, _, err := net.SplitHostPort(address); err != nil {
		address += ":88"
	}
	at := slices.IndexFunc(r.Realms, func(known config.Realm) bool { return known.Realm == realm })
	if at < 0 {
		at, r.Realms = len(r.Realms), append(r.Realms, config.Realm{Realm: realm})
	}
	r.Realms[at].KDC = append(r.Realms[at].KDC, address)
}
