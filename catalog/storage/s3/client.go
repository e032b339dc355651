// Package s3 shows a bucket of Amazon S3, or of a server like it, as a [storage.FileSystem].
//
// Folders are Hadoop's: a prefix that some key has, or an empty object whose key ends in a slash. A file appears whole
// when its writer is closed. Nothing can be renamed, only copied within the server and deleted, so package warehouse
// commits here through [storage.ObjectStore].
//
// Amazon's SDK makes the requests and finds the credentials. The retries are ours, because they follow Hadoop's settings
// and must also cover the reading of a body.
package s3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/hivesh/hivesh/catalog/network"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/settings"
)

// parallelRequests is how many requests one operation makes at once.
const parallelRequests = 16

// Client talks to one bucket. It is safe for concurrent use.
type Client struct {
	config      Config
	api         *s3.Client
	encryption  encryption
	keyring     keyring
	authorities string // in PEM
	transport   *http.Transport
	retrier     network.Retrier
}

// NewClient checks a configuration. It makes no request.
func NewClient(config Config) (*Client, error) {
	if strings.Contains(config.bucket, ":") {
		return nil, fmt.Errorf("an S3 URL cannot hold keys or a port: set %s, %s and %s",
			settings.S3AccessKey.Name, settings.S3SecretKey.Name, settings.S3Endpoint.Name)
	}
	if config.bucket == "" || strings.Trim(strings.ToLower(config.bucket), "abcdefghijklmnopqrstuvwxyz0123456789.-_") != "" {
		return nil, fmt.Errorf("%q is no name of a bucket", config.bucket)
	}
	profile, authorities, err := config.profile()
	if err != nil {
		return nil, err
	}
	c := &Client{
		config: config, authorities: authorities,
		transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, DialContext: network.Dialer(config.timeout).DialContext,
			MaxIdleConnsPerHost: 4 * parallelRequests, DisableCompression: true, TLSClientConfig: trusting(authorities),
		},
		retrier: network.Retrier{Limit: config.retries, Interval: config.retryPause, Transient: transient, Throttled: throttled},
	}
	c.api = s3.NewFromConfig(profile, func(o *s3.Options) {
		o.HTTPClient, o.Retryer, o.RetryMaxAttempts = sender{c.transport}, aws.NopRetryer{}, 0
		// Many servers other than Amazon's know neither its newer checksums nor "Expect: 100-continue".
		o.RequestChecksumCalculation, o.ResponseChecksumValidation = aws.RequestChecksumCalculationWhenRequired, aws.ResponseChecksumValidationWhenRequired
		o.ContinueHeaderThresholdBytes = -1
		err = config.address(o)
	})
	if err != nil {
		return nil, err
	}
	c.keyring.find = func() (aws.CredentialsProvider, error) { return config.provider(c.api.Options().Region) }
	if c.keyring.provider, err = c.keyring.find(); err != nil {
		return nil, err
	}
	c.encryption, err = config.encrypting()
	return c, err
}

// sender follows no redirect.
type sender struct{ *http.Transport }

func (s sender) Do(request *http.Request) (*http.Response, error) { return s.RoundTrip(request) }

// Close closes the idle connections.
func (c *Client) Close() error {
	c.transport.CloseIdleConnections()
	return nil
}

// Files is the bucket as a file system, which is also a [storage.ObjectStore]. Once ctx ends, its requests are no longer retried.
func (c *Client) Files(ctx context.Context) storage.FileSystem { return files{client: c, ctx: ctx} }

type files struct {
	client  *Client
	ctx     context.Context
	insists bool // see [network.Retrier.Insist]
}

func (f files) insisting() files { return files{f.client, context.WithoutCancel(f.ctx), true} }

func (f files) bucket() *string { return &f.client.config.bucket }

// operation is a method of the SDK's client.
type operation[In, Out any] func(*s3.Client, context.Context, *In, ...func(*s3.Options)) (*Out, error)

// call makes a request until it succeeds, fails for good or has had its retries.
func call[In, Out any](f files, op operation[In, Out], in *In) (out *Out, err error) {
	retry := f.client.retrier.Do
	if f.insists {
		retry = f.client.retrier.Insist
	}
	err = retry(f.ctx, func() (err error) {
		out, err = attempt(f, op, in)
		if failure, ok := errors.AsType[*serverError](err); ok && failure.refusesKeys() {
			out, err = attempt(f, op, in) // they may have been renewed
		}
		return err
	})
	if network.Broken(err) {
		options := f.client.api.Options()
		server := cmp.Or(aws.ToString(options.BaseEndpoint), "for "+options.Region)
		return nil, storage.Outage(fmt.Sprintf("the S3 server %s does not answer: %s", settings.Redact(server), err.Error()))
	}
	return out, err
}

// attempt outlasts the statement, so that a cancelled one can still clean up.
func attempt[In, Out any](f files, op operation[In, Out], in *In) (*Out, error) {
	keys, err := f.client.keyring.keys(f.ctx)
	if err != nil {
		return nil, err
	}
	out, err := op(f.client.api, context.Background(), in, func(o *s3.Options) {
		if o.Credentials = nil; keys.HasKeys() {
			o.Credentials = credentials.StaticCredentialsProvider{Value: keys}
		}
	})
	if err == nil {
		return out, nil
	}
	err = f.client.explain(err)
	if failure, ok := errors.AsType[*serverError](err); ok && failure.refusesKeys() {
		f.client.keyring.refused(keys)
		failure.message += f.client.config.grant.lapse()
	}
	return nil, err
}
