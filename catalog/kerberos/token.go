package kerberos

import (
	"bytes"
	"crypto/hmac"
	"crypto/md5"
	"crypto/rand"
	"crypto/rc4"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Token is one of Hadoop's delegation tokens, by which a process with no ticket is the user who asked for it.
// Its fields are bytes.
type Token struct{ Identifier, Password string }

// qualities are the names that DIGEST-MD5 has for the layers.
var qualities = map[Protection]string{Authentication: "auth", Integrity: "auth-int", Privacy: "auth-conf"}

// Present runs SASL's DIGEST-MD5 mechanism (RFC 2831) on a server's challenge, in which both sides prove that they know
// the token's password. The service is "protocol/server". It returns the strongest layer that both accept.
func (c Config) Present(token Token, service string, challenge []byte, step Step) (*TokenLayer, error) {
	accepted, err := c.accepted()
	if err != nil {
		return nil, err
	}
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	return digest{user: encode(token.Identifier), password: encode(token.Password), service: service, nonce: rand.Text()}.run(accepted, challenge, step)
}

// digest is the client's side of one exchange.
type digest struct{ user, password, service, nonce string }

func (d digest) run(accepted Protection, challenge []byte, step Step) (*TokenLayer, error) {
	offer := directives(challenge)
	lists := func(directive, word string) bool {
		return slices.Contains(strings.Fields(strings.ReplaceAll(offer[directive], ",", " ")), word)
	}
	var offered Protection
	for layer, quality := range qualities {
		if lists("qop", quality) {
			offered |= layer
		}
	}
	chosen, err := agree(offered, accepted)
	if err != nil {
		return nil, err
	}
	secret := hash(hash(d.user, offer["realm"], d.password), offer["nonce"], d.nonce)
	proof := func(method string) string {
		request := []string{method, d.service}
		if chosen != Authentication {
			request = append(request, strings.Repeat("0", 32))
		}
		return fmt.Sprintf("%x", hash(fmt.Sprintf("%x:%s:00000001:%s:%s:%x", secret, offer["nonce"], d.nonce, qualities[chosen], hash(request...))))
	}
	response := fmt.Sprintf(`charset=utf-8,username=%q,realm=%q,nonce=%q,nc=00000001,cnonce=%q,digest-uri=%q,response=%s,qop=%s,maxbuf=%d`,
		d.user, offer["realm"], offer["nonce"], d.nonce, d.service, proof("AUTHENTICATE"), qualities[chosen], 1<<24-1)
	if chosen == Privacy {
		if !lists("cipher", "rc4") {
			return nil, errorf("the server encrypts a token's calls with %s, and hivesh has only rc4 for that", offer["cipher"])
		}
		response += ",cipher=rc4"
	}
	answer, err := step([]byte(response), true)
	if err != nil {
		return nil, err
	}
	if !hmac.Equal([]byte(directives(answer)["rspauth"]), []byte(proof(""))) {
		return nil, errorf("the server does not prove that it gave the delegation token")
	}
	largest, err := strconv.Atoi(offer["maxbuf"])
	if err != nil {
		largest = 1 << 16 // it is optional
	}
	return &TokenLayer{
		protection: chosen, largest: max(largest-sumBytes-trailerBytes, 1),
		out: newDirection(secret, "client-to-server", chosen), in: newDirection(secret, "server-to-client", chosen),
	}, nil
}

func hash(parts ...string) string {
	sum := md5.Sum([]byte(strings.Join(parts, ":")))
	return string(sum[:])
}

// directives reads a list of name=value and name="value". Hadoop's values hold no quotes.
func directives(text []byte) map[string]string {
	all := map[string]string{}
	for _, match := range regexp.MustCompile(`([\w-]+)=(?:"([^"]*)"|([^,]*))`).FindAllStringSubmatch(string(text), -1) {
		all[match[1]] = match[2] + match[3]
	}
	return all
}

// A message is followed by its checksum, and then in the clear by the mark 00 01 and its number.
const sumBytes, trailerBytes = 10, 6

// TokenLayer is a [Layer] for a connection that a [Token] has opened.
type TokenLayer struct {
	protection Protection
	largest    int
	out, in    direction
}

type direction struct {
	key    []byte
	cipher *rc4.Cipher // under privacy
	number uint32      // of the next message
}

func newDirection(secret, name string, protection Protection) direction {
	d := direction{key: []byte(hash(secret + "Digest session key to " + name + " signing key magic constant"))}
	if protection == Privacy {
		d.cipher, _ = rc4.NewCipher([]byte(hash(secret + "Digest H(A1) to " + name + " sealing key magic constant"))) // the size is valid
	}
	return d
}

// sign gives what follows the next message.
func (d *direction) sign(message []byte) []byte {
	number := binary.BigEndian.AppendUint32(nil, d.number)
	d.number++
	sum := hmac.New(md5.New, d.key)
	sum.Write(number)
	sum.Write(message)
	return slices.Concat(sum.Sum(nil)[:sumBytes], []byte{0, 1}, number)
}

// crypt encrypts or decrypts in place.
func (d *direction) crypt(token []byte) []byte {
	if body := token[:len(token)-trailerBytes]; d.cipher != nil {
		d.cipher.XORKeyStream(body, body)
	}
	return token
}

// Wraps reports whether the layer changes the messages.
func (l *TokenLayer) Wraps() bool { return l.protection > Authentication }

// Stream gives the plain bytes of the frames. Each write is sent at once.
func (l *TokenLayer) Stream(frames Frames) io.ReadWriter {
	return &stream{layer: l, largest: l.largest, frames: frames}
}

func (l *TokenLayer) wrap(message []byte) ([]byte, error) {
	return l.out.crypt(slices.Concat(message, l.out.sign(message))), nil
}

func (l *TokenLayer) unwrap(token []byte) ([]byte, error) {
	end := len(token) - sumBytes - trailerBytes
	if end < 0 {
		return nil, errDamaged
	}
	token = l.in.crypt(bytes.Clone(token))
	if !hmac.Equal(token[end:], l.in.sign(token[:end])) {
		return nil, errDamaged
	}
	return token[:end], nil
}
