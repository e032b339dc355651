package s3

import (
	"encoding/pem"
	"errors"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/catalog/storage/s3/s3test"
	"github.com/hivesh/hivesh/lang/settings"
)

func (a *amazon) client(config Config) *Client {
	a.Helper()
	client, err := NewClient(config)
	if err != nil {
		a.Fatal(err)
	}
	return client
}

func (a *amazon) expectGrant(shell *Client, key string) Grant {
	a.Helper()
	grant, err := shell.Grant(a.Context())
	if err != nil || grant.AccessKey != key {
		a.Errorf("got the key %q, %v, want %q", grant.AccessKey, err, key)
	}
	return grant
}

func TestGrantTakesThePlaceOfTheWorkersVariables(t *testing.T) {
	a := newAmazon(t)
	server := httptest.NewTLSServer(a)
	defer server.Close()
	a.write("ca.pem", "# ours\n"+string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	for name, value := range map[string]string{
		"CA_BUNDLE": a.dir + "/ca.pem", "ENDPOINT_URL_S3": server.URL, "REGION": "eu-west-3", "ACCESS_KEY_ID": "variable", "SECRET_ACCESS_KEY": "s",
	} {
		t.Setenv("AWS_"+name, value)
	}
	grant := a.expectGrant(a.client(Configure("b", nil)), "variable")
	s3test.Isolate(t)
	t.Setenv("AWS_PROFILE", "absent")
	t.Setenv("AWS_ENDPOINT_URL_S3", a.url)
	task := a.client(Configure("b", nil).With(grant))
	a.expectOf(task.Files(t.Context()), "key variable")
	if o := task.api.Options(); o.Region != "eu-west-3" || *o.BaseEndpoint != server.URL {
		t.Errorf("the task asks %s in %s", *o.BaseEndpoint, o.Region)
	}
	grant.Endpoint = ""
	if endpoint := a.client(Configure("b", nil).With(grant)).api.Options().BaseEndpoint; endpoint != nil {
		t.Errorf("keys for Amazon would go to %s", *endpoint)
	}
}

func TestMachinesKeepTheirOwnKeys(t *testing.T) {
	a := newAmazon(t)
	t.Setenv("AWS_EC2_METADATA_DISABLED", "false")
	grant := a.expectGrant(a.client(Configure("b", nil)), "")
	t.Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", a.url+"/container")
	a.expectGrant(a.client(Configure("b", nil)), "")
	a.expectOf(a.client(Configure("b", nil).With(grant)).Files(t.Context()), "key container")
}

func TestGrantsAreFresh(t *testing.T) {
	a := newAmazon(t)
	values := settings.Values{"fs.s3a.assumed.role.arn": "reader"}
	shell := a.client(Configure("b", withKeys(values)))
	a.expectGrant(shell, "AssumeRole1")
	a.expectGrant(shell, "AssumeRole1")
	shell.keyring.since = time.Now().Add(-2 * a.lifetime)
	a.expectGrant(shell, "AssumeRole2")
	grant := a.expectGrant(shell, "AssumeRole2")
	a.expectOf(a.client(Configure("b", values).With(grant)).Files(t.Context()), "key AssumeRole2")
	a.expired, grant.Expires = grant.AccessKey, time.Now()
	a.expectOf(a.client(Configure("b", values).With(grant)).Files(t.Context()), "ran out during its stage")

	a.write("credentials", "[default]\naws_access_key_id = old\naws_secret_access_key = s\n")
	shell = a.client(Configure("b", nil))
	a.expectGrant(shell, "old")
	a.write("credentials", "[default]\naws_access_key_id = new\naws_secret_access_key = s\n")
	a.expectGrant(shell, "new")
}

func TestSourceOfKeysThatIsDownIsAnOutage(t *testing.T) {
	a := newAmazon(t)
	t.Setenv("AWS_MAX_ATTEMPTS", "1")
	for status, want := range map[int]bool{503: true, 403: false} {
		sts := httptest.NewServer(answer(status, "<ErrorResponse><Error><Code>Other</Code></Error></ErrorResponse>"))
		values := withKeys(settings.Values{"fs.s3a.assumed.role.arn": "reader", "fs.s3a.assumed.role.sts.endpoint": sts.URL})
		if _, err := a.client(Configure("b", values)).Grant(t.Context()); err == nil || errors.Is(err, storage.ErrOutage) != want {
			t.Errorf("%d: %v", status, err)
		}
		sts.Close()
	}
}
