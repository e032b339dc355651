package s3

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/hivesh/hivesh/lang/settings"
)

// Config is what the settings say of one bucket. Equal configurations can share a [Client].
type Config struct {
	bucket                      string
	accessKey, secretKey, token string
	providers                   string // Hadoop's class names
	role                        role
	endpoint, region            string
	pathStyle, tls, conditional bool
	encryption, kmsKey          string
	timeout, retryPause         time.Duration
	retries                     int
	partSize                    int64
	grant                       Grant // in a cluster's task
}

// S3 takes no part under 5 MiB but the last. The upper bound leaves room for parts to grow.
const minPartSize, maxPartSize = 5 << 20, 512 << 20

// Configure reads the settings of a bucket.
func Configure(bucket string, values settings.Values) Config {
	text := func(key settings.Key[string]) string { return strings.TrimSpace(ofBucket(bucket, values, key)) }
	return Config{
		bucket:    bucket,
		accessKey: text(settings.S3AccessKey), secretKey: text(settings.S3SecretKey), token: text(settings.S3SessionToken),
		providers: text(settings.S3Credentials),
		role: role{
			arn: text(settings.S3Role), session: text(settings.S3RoleSession), duration: ofBucket(bucket, values, settings.S3RoleDuration),
			policy: text(settings.S3RolePolicy), externalID: text(settings.S3RoleExternalID),
			endpoint: text(settings.S3RoleEndpoint), region: text(settings.S3RoleRegion),
		},
		endpoint: text(settings.S3Endpoint), region: text(settings.S3Region),
		pathStyle: ofBucket(bucket, values, settings.S3PathStyle), tls: ofBucket(bucket, values, settings.S3TLS),
		conditional: ofBucket(bucket, values, settings.S3Conditional),
		encryption:  text(settings.S3Encryption), kmsKey: text(settings.S3KMSKey),
		timeout: ofBucket(bucket, values, settings.S3Timeout), retryPause: ofBucket(bucket, values, settings.S3RetryPause),
		retries:  ofBucket(bucket, values, settings.S3Retries),
		partSize: min(max(ofBucket(bucket, values, settings.S3PartSize), minPartSize), maxPartSize),
	}
}

// ofBucket prefers fs.s3a.bucket.NAME.x to fs.s3a.x.
func ofBucket[T any](bucket string, values settings.Values, key settings.Key[T]) T {
	for _, name := range append([]string{key.Name}, key.Aliases...) {
		if text, ok := values["fs.s3a.bucket."+bucket+strings.TrimPrefix(name, "fs.s3a")]; ok {
			return key.Get(settings.Values{key.Name: text})
		}
	}
	return key.Get(values)
}

// address lays the settings over the server and region that the environment and the profile name. There is no default server.
func (c Config) address(o *s3.Options) error {
	c.grant.route(o)
	endpoint := c.endpoint
	if endpoint == "" && o.BaseEndpoint != nil {
		endpoint = *o.BaseEndpoint
	}
	if endpoint == "" {
		if o.Region = cmp.Or(c.region, o.Region); o.Region == "" {
			return fmt.Errorf("no S3 server is named: set %s, or for Amazon's set %s or AWS_REGION",
				settings.S3Endpoint.Name, settings.S3Region.Name)
		}
		o.UsePathStyle, o.EndpointOptions.DisableHTTPS = c.pathStyle, !c.tls
		return nil
	}
	base, err := parseEndpoint(endpoint, c.tls)
	if err != nil {
		return err
	}
	host := base.Hostname()
	o.BaseEndpoint, o.Region = new(base.String()), cmp.Or(c.region, regionOf(host), o.Region, "us-east-1")
	// A bucket cannot be a subdomain of an address, and a certificate does not cover one with a dot.
	o.UsePathStyle = c.pathStyle || net.ParseIP(host) != nil || !strings.Contains(host, ".") || strings.Contains(c.bucket, ".")
	return nil
}

func parseEndpoint(endpoint string, tls bool) (*url.URL, error) {
	if !strings.Contains(endpoint, "://") {
		endpoint = map[bool]string{true: "https://", false: "http://"}[tls] + endpoint
	}
	base, err := url.Parse(strings.TrimSuffix(endpoint, "/"))
	if err != nil || base.Host == "" || (base.Scheme != "http" && base.Scheme != "https") {
		return nil, fmt.Errorf("%s is no HTTP endpoint", settings.Redact(endpoint))
	}
	return base, nil
}

// regionOf reads s3.eu-west-1.amazonaws.com, s3-eu-west-1.amazonaws.com and the like.
func regionOf(host string) string {
	service, _, amazon := strings.Cut(host, ".amazonaws.com")
	if !amazon {
		return ""
	}
	service = strings.TrimSuffix(service, ".vpce")
	if region := strings.TrimPrefix(service[strings.LastIndexByte(service, '.')+1:], "s3-"); strings.Count(region, "-") >= 2 {
		return region
	}
	return ""
}

// encryption is what a request that makes an object must carry.
type encryption struct {
	method types.ServerSideEncryption
	key    *string
}

func (c Config) encrypting() (encryption, error) {
	switch c.encryption {
	case "":
		return encryption{}, nil
	case "AES256":
		return encryption{method: types.ServerSideEncryptionAes256}, nil
	case "SSE-KMS":
		return encryption{types.ServerSideEncryptionAwsKms, optional(c.kmsKey)}, nil
	}
	return encryption{}, fmt.Errorf("%s can be AES256 or SSE-KMS, not %s", settings.S3Encryption.Name, c.encryption)
}

// optional leaves an empty text out of a request.
func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
