package cluster

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/clientcmd/api"

	"refit/internal/text/textfmt"
)

const hintNotKubernetes = "check that the context's server is a Kubernetes API server"

// alternative is a [Config.Alternative].
type alternative string

// after returns a hint that ends with the alternative, if there is one.
func (a alternative) after(hint string) string {
	if a == "" {
		return hint
	}
	return hint + ", or " + string(a)
}

// StatusError is an answer other than 200 OK.
type StatusError struct {
	Code int
	// Verb and Resource are the permission that the request needs, such as list and pods.
	Verb, Resource string
	// Message is the server's own, and is safe to print.
	Message string

	cluster     string
	alternative alternative
}

// IsForbidden reports whether err says that the user lacks a permission.
func IsForbidden(err error) bool { return codeOf(err) == http.StatusForbidden }

// IsNotFound reports whether err says that there is no such object or kind.
func IsNotFound(err error) bool { return codeOf(err) == http.StatusNotFound }

func codeOf(err error) int {
	if status, ok := errors.AsType[*StatusError](err); ok {
		return status.Code
	}
	return 0
}

func (e *StatusError) Error() string {
	text := fmt.Sprintf("%s: the request to %s %s got %d %s", e.cluster, e.Verb, e.Resource, e.Code, http.StatusText(e.Code))
	if e.Message != "" {
		text += " (" + e.Message + ")"
	}
	return text + "; " + e.hint()
}

func (e *StatusError) hint() string {
	switch {
	case e.Code == http.StatusUnauthorized:
		return "the credentials are wrong or have expired: sign in again"
	case e.Code == http.StatusForbidden:
		return "ask for permission to " + e.Verb + " " + e.Resource
	case e.Code == http.StatusGone || e.Code == http.StatusTooManyRequests || e.Code >= http.StatusInternalServerError:
		return e.alternative.after("try again")
	}
	return hintNotKubernetes
}

func (c *Client) errorf(format string, args ...any) error {
	return errors.New(c.name + ": " + c.secrets.redact(fmt.Sprintf(format, args...)))
}

// explain describes a failed request with its fix.
func (c *Client) explain(err error, verb, resource string) error {
	if refusal, ok := errors.AsType[*apierrors.StatusError](err); ok {
		status := &StatusError{Code: int(refusal.ErrStatus.Code), Verb: verb, Resource: c.secrets.redact(resource), cluster: c.name, alternative: c.alternative}
		// What a server says of bad credentials may repeat them, and a proxy's answer is a whole page.
		if status.Code != http.StatusUnauthorized && !apierrors.IsUnexpectedServerError(err) {
			status.Message = c.secrets.redact(refusal.ErrStatus.Message)
		}
		return status
	}
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return c.errorf("%v; check the cluster's certificate-authority in the kubeconfig", untrusted.Err)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return c.errorf("timed out after %s; check the network and the server's address, or raise --request-timeout", c.timeout)
	}
	for failed := (*url.Error)(nil); errors.As(err, &failed); {
		err = failed.Err
	}
	problem, isPlugin := strings.CutPrefix(err.Error(), "getting credentials: ")
	if !isPlugin {
		return c.errorf("%s; %s", problem, c.alternative.after("check the network and the server's address"))
	}
	problem, _, _ = strings.Cut(problem, "\n")
	if strings.HasPrefix(problem, "decoding stdout") {
		problem = "its output is not an ExecCredential" // and client-go would quote it
	}
	return c.errorf("the credential plugin failed: %s; %s", problem, c.alternative.after("check that `kubectl get nodes` works"))
}

// secrets is the tokens and passwords of a kubeconfig.
type secrets []string

// minSecretLength keeps a dummy password such as "x" from blanking the letters of a message.
const minSecretLength = 4

func secretsOf(kubeconfig *api.Config) secrets {
	var found secrets
	for _, user := range kubeconfig.AuthInfos {
		for _, secret := range []string{user.Token, user.Password} {
			if len(secret) >= minSecretLength {
				found = append(found, secret)
			}
		}
	}
	return found
}

// redact makes text safe to print: without the secrets, the user part of any URL, or control characters.
func (s secrets) redact(text string) string {
	for _, secret := range s {
		text = strings.ReplaceAll(text, secret, "[hidden]")
	}
	return textfmt.Printable(regexp.MustCompile(`://[^\s"]*@`).ReplaceAllString(text, "://"))
}
