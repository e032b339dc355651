package s3

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"os"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/credentials/endpointcreds"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/hivesh/hivesh/lang/settings"
)

// Grant is a bucket's server and keys as one process has found them, for another that lacks its variables and files.
type Grant struct {
	Region, Endpoint string // with no endpoint, the server is Amazon's
	FIPS, DualStack  bool
	Authorities      string // AWS_CA_BUNDLE's certificates

	AccessKey, SecretKey, Token string    // none if access is anonymous, or each machine has its own
	Expires                     time.Time // zero if that is not known
	KMSKey                      string
}

// Grant leaves out the keys of an instance or a container, which belong to this machine and not to its user.
func (c *Client) Grant(ctx context.Context) (Grant, error) {
	keys, err := c.keyring.fresh(ctx)
	if err != nil {
		return Grant{}, err
	}
	o := c.api.Options()
	grant := Grant{
		Region: o.Region, Endpoint: aws.ToString(o.BaseEndpoint), Authorities: c.authorities,
		FIPS:      o.EndpointOptions.UseFIPSEndpoint == aws.FIPSEndpointStateEnabled,
		DualStack: o.EndpointOptions.UseDualStackEndpoint == aws.DualStackEndpointStateEnabled,
		KMSKey:    aws.ToString(c.encryption.key),
	}
	if !ofMachine(keys) {
		grant.AccessKey, grant.SecretKey, grant.Token = keys.AccessKeyID, keys.SecretAccessKey, keys.SessionToken
		if keys.CanExpire {
			grant.Expires = keys.Expires
		}
	}
	return grant, nil
}

func ofMachine(keys aws.Credentials) bool {
	return keys.Source == ec2rolecreds.ProviderName || keys.Source == endpointcreds.ProviderName
}

// With lays a grant over the settings.
func (c Config) With(grant Grant) Config {
	c.grant, c.region, c.endpoint, c.kmsKey = grant, grant.Region, grant.Endpoint, grant.KMSKey
	return c
}

// profile is what the user's variables and files say of the server, and the certificates that they trust. A grant takes
// their place, so that a worker's own cannot send the keys elsewhere.
func (c Config) profile() (_ aws.Config, authorities string, err error) {
	if c.grant != (Grant{}) {
		return aws.Config{}, c.grant.Authorities, nil
	}
	profile, err := loadProfile(config.WithCredentialsProvider(aws.AnonymousCredentials{})) // the keyring signs
	var path string
	for _, source := range profile.ConfigSources {
		switch source := source.(type) {
		case config.EnvConfig:
			path = cmp.Or(path, source.CustomCABundle)
		case config.SharedConfig:
			path = cmp.Or(path, source.CustomCABundle)
		}
	}
	if err != nil || path == "" {
		return profile, "", err
	}
	bundle, err := os.ReadFile(path)
	return profile, string(bundle), err
}

func (g Grant) route(o *s3.Options) {
	if g.FIPS {
		o.EndpointOptions.UseFIPSEndpoint = aws.FIPSEndpointStateEnabled
	}
	if g.DualStack {
		o.EndpointOptions.UseDualStackEndpoint = aws.DualStackEndpointStateEnabled
	}
}

// lapse explains a refusal of granted keys that are past their time.
func (g Grant) lapse() string {
	if g.Expires.IsZero() || time.Now().Before(g.Expires) {
		return ""
	}
	return " (the temporary keys that this task was given ran out during its stage: ask for longer ones, as with " + settings.S3RoleDuration.Name + ")"
}

// trusting gives nil, which stands for the system's authorities, if there are no others.
func trusting(authorities string) *tls.Config {
	if authorities == "" {
		return nil
	}
	pool := x509.NewCertPool()
	pool.AppendCertsFromPEM([]byte(authorities)) // the SDK has refused a bundle that holds none
	return &tls.Config{RootCAs: pool}
}
