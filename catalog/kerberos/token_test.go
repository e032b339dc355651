package kerberos

import (
	"fmt"
	"strings"
	"testing"
)

// The exchange is the first in section 4 of RFC 2831.
func TestDigestChecksBothSides(t *testing.T) {
	const challenge = `realm="elwood.innosoft.com",nonce="OA6MG9tEQGm2hh",qop="auth",algorithm=md5-sess,charset=utf-8`
	d := digest{user: "chris", password: "secret", service: "imap/elwood.innosoft.com", nonce: "OA6MHXh6VqTrRk"}
	for _, c := range []struct {
		accepted     Protection
		answer, want string
	}{
		{Authentication | Privacy, "rspauth=ea40f60335c427b5527b84dbabcdfffd", "<nil>"},
		{Authentication, "rspauth=0a40f60335c427b5527b84dbabcdfffd", "does not prove"},
		{Authentication, "", "does not prove"},
		{Privacy, "", "protects its calls with authentication"},
	} {
		_, err := d.run(c.accepted, []byte(challenge), func(response []byte, _ bool) ([]byte, error) {
			if directives(response)["response"] != "d388dad90d4bbd760a152321f2143af7" {
				t.Errorf("sent %s", response)
			}
			return []byte(c.answer), nil
		})
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%v: %v", c, err)
		}
	}
}

func TestTokenLayerTakesOnlyTheNextWholeMessage(t *testing.T) {
	for _, protection := range []Protection{Integrity, Privacy} {
		looped := func() *TokenLayer {
			return &TokenLayer{out: newDirection("secret", "way", protection), in: newDirection("secret", "way", protection)}
		}
		layer := looped()
		token := must(layer.wrap([]byte("call")))
		if got, err := layer.unwrap(token); string(got) != "call" || strings.Contains(string(token), "call") != (protection == Integrity) {
			t.Errorf("%s: %q gives %q, %v", protection, token, got, err)
		}
		if _, err := layer.unwrap(token); err == nil {
			t.Errorf("%s: a message is taken twice", protection)
		}
		for i := range token {
			changed := []byte(string(token))
			changed[i] ^= 1
			for _, damaged := range [][]byte{changed, token[:i]} {
				if _, err := looped().unwrap(damaged); err == nil {
					t.Errorf("%s: %q is taken", protection, damaged)
				}
			}
		}
	}
}
