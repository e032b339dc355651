package scalar

import (
	"bytes"
	"strconv"

	"github.com/hivesh/hivesh/functions/bytesearch"
	"github.com/hivesh/hivesh/functions/javaregex"
)

// url is a URL as java.net.URL cuts it, which checks little and decodes nothing. An absent part is nil.
type url struct {
	protocol, authority, userInfo, host []byte
	rest                                []byte // the path, the query and the reference, which are never wrong
}

// cutAt is bytes.Cut, with a nil remainder if the separator is absent.
func cutAt(s []byte, separator byte) (before, after []byte) {
	if i := bytes.IndexByte(s, separator); i >= 0 {
		return s[:i], s[i+1:]
	}
	return s, nil
}

var protocols = [][]byte{[]byte("http"), []byte("https"), []byte("ftp"), []byte("file"), []byte("mailto"), []byte("jar")}

// cutProtocol takes a known protocol, in any case, and its colon.
func cutProtocol(text []byte) (protocol, rest []byte) {
	for _, protocol := range protocols {
		n := len(protocol)
		if len(text) > n && text[n] == ':' && (bytes.Equal(text[:n], protocol) || bytes.EqualFold(text[:n], protocol)) {
			return protocol, text[n+1:]
		}
	}
	return nil, nil
}

// URLReader takes parts from URLs, for one goroutine.
type URLReader struct {
	url
	authorityEnds, hostEnds, keyMarks bytesearch.Set
	keys                              *memo[*javaregex.Regexp]
}

// NewURLReader returns a reader with no URL open.
func NewURLReader() *URLReader {
	return &URLReader{
		authorityEnds: bytesearch.SetOf("/?#"), hostEnds: bytesearch.SetOf("/?#@:["), keyMarks: bytesearch.SetOf(`\.[]{}()*+?^$|&=`),
		keys: remember(func(key string) (*javaregex.Regexp, error) { return javaregex.Compile("(&|^)" + key + "=([^&]*)") }),
	}
}

// Open reads a text, and reports whether it is a URL.
func (r *URLReader) Open(text []byte) bool {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	for len(text) > 0 && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	protocol, rest := cutProtocol(text)
	r.protocol, r.authority, r.userInfo, r.host, r.rest = protocol, nil, nil, rest[:0], rest
	if len(rest) < 2 || string(rest[:2]) != "//" {
		return protocol != nil
	}
	rest = rest[2:]
	end := r.hostEnds.Find(rest)
	if end == len(rest) || r.authorityEnds.Has(rest[end]) {
		r.authority, r.host, r.rest = rest[:end], rest[:end], rest[end:]
		return true
	}
	end = r.authorityEnds.Find(rest)
	r.authority, r.rest = rest[:end], rest[end:]
	return r.cutAuthority()
}

func (u *url) cutAuthority() bool {
	address := u.authority
	switch bytes.Count(address, []byte{'@'}) {
	case 0:
	case 1:
		u.userInfo, address = cutAt(address, '@')
	default:
		return true
	}
	var port []byte
	if end := bytes.IndexByte(address, ']'); end > 0 && address[0] == '[' {
		u.host = address[:end+1]
		_, port = cutAt(address[end:], ':')
	} else {
		u.host, port = cutAt(address, ':')
	}
	if len(port) == 0 {
		return true
	}
	_, err := strconv.ParseUint(string(port), 10, 31)
	return err == nil
}

func (u *url) pathAndQuery() (path, query []byte) {
	file, _ := cutAt(u.rest, '#')
	return cutAt(file, '?')
}

// Part is a part of the open URL by its name in parse_url, such as HOST, or nil if there is none.
func (r *URLReader) Part(name []byte) (part []byte) {
	switch string(name) {
	case "HOST":
		part = r.host
	case "PATH":
		part, _ = r.pathAndQuery()
	case "QUERY":
		_, part = r.pathAndQuery()
	case "REF":
		_, part = cutAt(r.rest, '#')
	case "PROTOCOL":
		part = r.protocol
	case "FILE":
		part, _ = cutAt(r.rest, '#')
	case "AUTHORITY":
		part = r.authority
	case "USERINFO":
		part = r.userInfo
	}
	return part
}

// Parameter is the first value in the open URL's query whose key matches a regular expression, or nil.
func (r *URLReader) Parameter(key []byte) ([]byte, error) {
	_, query := r.pathAndQuery()
	if query == nil || r.keyMarks.Find(key) == len(key) {
		return plainParameter(query, key), nil
	}
	re, err := r.keys.get(key)
	if err != nil {
		return nil, err
	}
	match, err := re.First(query)
	if match != nil {
		if start, end, ok := match.Group(2); ok {
			return query[start:end], nil
		}
	}
	return nil, err
}

func plainParameter(query, key []byte) []byte {
	for query != nil {
		var pair []byte
		pair, query = cutAt(query, '&')
		if len(pair) > len(key) && pair[len(key)] == '=' && bytes.HasPrefix(pair, key) {
			return pair[len(key)+1:]
		}
	}
	return nil
}
