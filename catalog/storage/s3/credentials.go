package s3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/user"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/logging"

	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/settings"
)

// role is Hadoop's fs.s3a.assumed.role.
type role struct {
	arn, session, policy, externalID string
	duration                         time.Duration
	endpoint, region                 string
}

// loadProfile reads the environment and the user's AWS files. It asks no server for anything yet.
func loadProfile(options ...func(*config.LoadOptions) error) (aws.Config, error) {
	return config.LoadDefaultConfig(context.Background(), append(options, config.WithLogger(logging.Nop{}))...)
}

// provider gives the keys in the settings, or else those of Amazon's chain, and with them assumes the settings' role.
// It is nil for anonymous access.
func (c Config) provider(region string) (aws.CredentialsProvider, error) {
	if g := c.grant; g.AccessKey != "" { // they are the role's already
		return credentials.NewStaticCredentialsProvider(g.AccessKey, g.SecretKey, g.Token), nil
	}
	options := []func(*config.LoadOptions) error{config.WithRegion(region)}
	switch {
	case c.accessKey != "" && c.secretKey != "":
		options = append(options, config.WithCredentialsProvider(credentials.NewStaticCredentialsProvider(c.accessKey, c.secretKey, c.token)))
	case strings.Contains(c.providers, "AnonymousAWSCredentialsProvider"):
		return nil, nil
	case c.accessKey+c.secretKey != "":
		return nil, fmt.Errorf("%s and %s must both be set", settings.S3AccessKey.Name, settings.S3SecretKey.Name)
	}
	profile, err := loadProfile(options...)
	named := strings.Contains(c.providers, "AssumedRoleCredentialProvider")
	switch {
	case err != nil:
		return nil, err
	case named && c.role.arn == "":
		return nil, fmt.Errorf("%s asks for a role, and %s names none", settings.S3Credentials.Name, settings.S3Role.Name)
	case named || c.providers == "" && c.role.arn != "":
		return c.role.provider(profile)
	}
	return profile.Credentials, nil
}

func (r role) provider(profile aws.Config) (aws.CredentialsProvider, error) {
	var endpoint *string
	if r.endpoint != "" {
		base, err := parseEndpoint(r.endpoint, true)
		if err != nil {
			return nil, err
		}
		endpoint, r.region = new(base.String()), cmp.Or(r.region, regionOf(base.Hostname()))
	}
	if current, err := user.Current(); r.session == "" && err == nil {
		r.session = regexp.MustCompile(`[^\w+=,.@-]`).ReplaceAllString(current.Username, "-")
	}
	server := sts.NewFromConfig(profile, func(o *sts.Options) {
		o.BaseEndpoint, o.Region = cmp.Or(endpoint, o.BaseEndpoint), cmp.Or(r.region, o.Region)
	})
	return aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(server, r.arn, func(o *stscreds.AssumeRoleOptions) {
		o.RoleSessionName, o.Duration, o.Policy, o.ExternalID = r.session, r.duration, optional(r.policy), optional(r.externalID)
	})), nil
}

// keyring holds a client's provider, which renews the keys that expire. The others, such as those in a file, are
// looked for again once the server has refused them.
type keyring struct {
	find func() (aws.CredentialsProvider, error)

	mu       sync.Mutex
	provider aws.CredentialsProvider
	given    aws.Credentials // the latest
	since    time.Time       // when they were new
}

// keys has none for anonymous access. Its error wraps nothing, since a missing token must not pass for a missing table.
func (k *keyring) keys(ctx context.Context) (_ aws.Credentials, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.provider == nil {
		k.provider, err = k.find()
	}
	if k.provider != nil {
		before := k.given
		if k.given, err = k.provider.Retrieve(ctx); k.given != before {
			k.since = time.Now()
		}
	}
	if err == nil {
		return k.given, nil
	}
	if strings.Contains(err.Error(), "no EC2 IMDS role found") { // the end of the chain
		return aws.Credentials{}, fmt.Errorf("there are no credentials for S3: set %s and %s, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE (%s)",
			settings.S3AccessKey.Name, settings.S3SecretKey.Name, err.Error())
	}
	text := "cannot get credentials for S3: " + err.Error()
	if retry.IsErrorRetryables(retry.DefaultRetryables).IsErrorRetryable(err).Bool() {
		return aws.Credentials{}, storage.Outage(text)
	}
	return aws.Credentials{}, errors.New(text)
}

// fresh is keys for a process that cannot renew them. It asks for new ones once half of their time has gone, and reads
// those in a file again.
func (k *keyring) fresh(ctx context.Context) (aws.Credentials, error) {
	keys, err := k.keys(ctx)
	if err != nil || ofMachine(keys) {
		return keys, err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	halfSpent := keys.CanExpire && time.Until(keys.Expires) < time.Since(k.since)
	if !halfSpent && !strings.HasPrefix(keys.Source, "SharedConfigCredentials") {
		return keys, nil
	}
	// If there are no newer keys to be had, these still serve.
	if provider, err := k.find(); err == nil {
		if newer, err := provider.Retrieve(ctx); err == nil {
			k.provider, k.given, k.since, keys = provider, newer, time.Now(), newer
		}
	}
	return keys, nil
}

func (k *keyring) refused(keys aws.Credentials) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if keys == k.given {
		k.provider, k.given = nil, aws.Credentials{}
	}
}
