package kerberos

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/jcmturner/gokrb5/v8/asn1tools"
	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/gssapi"
	"github.com/jcmturner/gokrb5/v8/iana/chksumtype"
	"github.com/jcmturner/gokrb5/v8/iana/flags"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/spnego"
	"github.com/jcmturner/gokrb5/v8/types"
)

// Mechanism is the name by which SASL knows Kerberos.
const Mechanism = "GSSAPI"

// Step sends the server one response of SASL's, and returns its next challenge. After the last, GSSAPI has none.
type Step func(response []byte, last bool) (challenge []byte, err error)

// Authenticate has the user and a service prove who they are to each other. The service's principal may have _HOST in
// place of the host. It returns the strongest layer that both accept.
func (l *Login) Authenticate(service, host string, step Step) (*Layer, error) {
	t, err := l.ticketFor(parsePrincipal(service), host)
	if err != nil {
		return nil, err
	}
	return l.present(t, step)
}

func (l *Login) present(t ticket, step Step) (*Layer, error) {
	proof, request, err := l.request(t)
	if err != nil {
		return nil, err
	}
	reply, err := step(request, false)
	if err != nil {
		return nil, err
	}
	layer, err := acceptReply(reply, t, proof)
	if err != nil {
		return nil, errorf("the server does not prove that it is %s: %v", t.SName.PrincipalNameString(), err)
	}
	offer, err := step(nil, false)
	if err != nil {
		return nil, err
	}
	choice, err := layer.choose(offer, l.accepted)
	if err == nil {
		_, err = step(choice, true)
	}
	return layer, err
}

// requestPrefix is Kerberos's object identifier in DER, and then the mark of a request.
const requestPrefix = "\x06\x09\x2a\x86\x48\x86\xf7\x12\x01\x02\x02" + "\x01\x00"

// request makes the first token. It carries a key for this connection alone, so that no other's messages fit it.
func (l *Login) request(t ticket) (proof types.Authenticator, token []byte, err error) {
	if !slices.Contains(aes, t.key.KeyType) {
		return proof, nil, errorf("the KDC gave a session key that is not one of AES for %s", t.SName.PrincipalNameString())
	}
	if proof, err = types.NewAuthenticator(l.user.realm, l.user.name()); err != nil {
		return proof, nil, err
	}
	if err := proof.GenerateSeqNumberAndSubKey(t.key.KeyType, len(t.key.KeyValue)); err != nil {
		return proof, nil, err
	}
	const wanted = gssapi.ContextFlagMutual | gssapi.ContextFlagSequence | gssapi.ContextFlagInteg | gssapi.ContextFlagConf
	noBindings := [20]byte{0: 16} // their length, and their hash
	proof.Cksum = types.Checksum{CksumType: chksumtype.GSSAPI, Checksum: binary.LittleEndian.AppendUint32(noBindings[:], wanted)}
	request, err := messages.NewAPReq(t.Ticket, t.key, proof)
	if err != nil {
		return proof, nil, err
	}
	types.SetFlag(&request.APOptions, flags.APOptionMutualRequired)
	token, err = request.Marshal()
	return proof, asn1tools.AddASNAppTag(append([]byte(requestPrefix), token...), 0), err
}

// acceptReply checks that the server could read the request.
func acceptReply(reply []byte, t ticket, proof types.Authenticator) (*Layer, error) {
	var token spnego.KRB5Token
	if err := token.Unmarshal(reply); err != nil {
		return nil, err
	}
	if token.IsKRBError() {
		return nil, token.KRBError
	}
	cipher, err := crypto.GetEtype(t.key.KeyType)
	if err != nil {
		return nil, err
	}
	plain, err := decrypt(cipher, t.key.KeyValue, token.APRep.EncPart.Cipher, keyusage.AP_REP_ENCPART)
	if err != nil {
		return nil, err
	}
	var part messages.EncAPRepPart
	if err := part.Unmarshal(plain); err != nil {
		return nil, err
	}
	if part.CTime.Unix() != proof.CTime.Unix() || part.Cusec != proof.Cusec {
		return nil, errors.New("it answers another request")
	}
	layer := &Layer{cipher: cipher, key: proof.SubKey.KeyValue, sent: uint64(proof.SeqNumber), received: uint64(uint32(part.SequenceNumber))}
	if own := part.Subkey; len(own.KeyValue) > 0 {
		layer.key, layer.keyFlag = own.KeyValue, acceptorsKey
		layer.cipher, err = crypto.GetEtype(own.KeyType)
	}
	return layer, err
}

// choose answers the server's offer, which is a byte of layers and three of the largest token that it takes.
func (l *Layer) choose(offer []byte, accepted Protection) ([]byte, error) {
	offer, err := l.unwrap(offer)
	if err != nil {
		return nil, err
	}
	if len(offer) != 4 {
		return nil, errDamaged
	}
	chosen, err := agree(Protection(offer[0]), accepted)
	if err != nil {
		return nil, err
	}
	answer := []byte{byte(chosen), 0, 0, 0}
	if chosen != Authentication {
		copy(answer[1:], "\xff\xff\xff")
	}
	token, err := l.wrap(answer)
	l.protection, l.largest = chosen, max(int(binary.BigEndian.Uint32(offer)<<8>>8)-wrapBytes, 1)
	return token, err
}
