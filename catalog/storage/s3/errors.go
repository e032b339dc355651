package s3

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/hivesh/hivesh/catalog/network"
	"github.com/hivesh/hivesh/catalog/storage"
	"github.com/hivesh/hivesh/lang/settings"
)

var errNotS3 = errors.New("the answer is not that of an S3 server")

// serverError is a server's refusal of a request.
type serverError struct {
	status        int
	code, message string // the code is empty if the status is all there is
}

func (e *serverError) Error() string {
	name := e.code
	if name == "" {
		name = http.StatusText(e.status)
	}
	return strings.TrimSuffix(fmt.Sprintf("S3 answers %s: %s", name, e.message), ": ")
}

// Is leaves out a missing bucket, which would otherwise pass for an empty table.
func (e *serverError) Is(target error) bool {
	return (target == fs.ErrNotExist && e.status == http.StatusNotFound && (e.code == "" || e.code == "NoSuchKey")) ||
		(target == fs.ErrPermission && e.status == http.StatusForbidden) ||
		(target == storage.ErrArchived && e.code == "InvalidObjectState") ||
		(target == storage.ErrOutage && transient(e))
}

// refusesKeys includes the bare status that is all the answer to a HEAD with an expired token.
func (e *serverError) refusesKeys() bool {
	return slices.Contains([]string{"ExpiredToken", "InvalidToken", "TokenRefreshRequired", "InvalidAccessKeyId", "SignatureDoesNotMatch"}, e.code) ||
		e.status == http.StatusBadRequest && e.code == ""
}

// explain turns an error of the SDK into a [serverError], a broken connection, or its plain cause.
func (c *Client) explain(err error) error {
	if unsent, ok := errors.AsType[*smithyhttp.RequestSendError](err); ok {
		_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
		if _, plain := errors.AsType[tls.RecordHeaderError](err); untrusted || plain || network.Broken(err) {
			return unsent.Err
		}
		return &net.OpError{Op: "send", Err: unsent.Err} // such as a connection that was closed while idle
	}
	answer, ok := errors.AsType[interface {
		error
		HTTPResponse() *smithyhttp.Response
	}](err)
	if !ok || network.Broken(err) && answer.HTTPResponse().StatusCode < http.StatusMultipleChoices {
		return err
	}
	response := answer.HTTPResponse()
	if response.StatusCode < http.StatusMultipleChoices {
		return fmt.Errorf("%w: %s", errNotS3, errors.Unwrap(answer).Error())
	}
	failure := &serverError{status: response.StatusCode}
	// For an answer with no body, the SDK makes a code of the status.
	if told, ok := errors.AsType[smithy.APIError](err); ok && told.ErrorCode() != "UnknownError" &&
		told.ErrorCode() != strings.ReplaceAll(http.StatusText(failure.status), " ", "") {
		failure.code, failure.message = told.ErrorCode(), told.ErrorMessage()
	}
	if region := response.Header.Get("X-Amz-Bucket-Region"); region != "" && region != c.api.Options().Region {
		failure.message += fmt.Sprintf(" (the bucket is in %s: set %s)", region, settings.S3Region.Name)
	}
	return failure
}

func hasStatus(err error, statuses ...int) bool {
	failure, ok := errors.AsType[*serverError](err)
	return ok && slices.Contains(statuses, failure.status)
}

func throttled(err error) bool {
	return hasStatus(err, http.StatusServiceUnavailable, http.StatusTooManyRequests)
}

func transient(err error) bool {
	failure, ok := errors.AsType[*serverError](err)
	if !ok {
		return network.Broken(err)
	}
	return (failure.status >= http.StatusInternalServerError && failure.status != http.StatusNotImplemented) ||
		throttled(err) || failure.code == "RequestTimeout" || failure.code == "ConditionalRequestConflict"
}

func pathError(op, path string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: path, Err: err}
}
