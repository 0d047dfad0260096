package cluster

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"k8s.io/client-go/tools/clientcmd/api"

	"refit/internal/text/textfmt"
)

const (
	hintByFile      = "give a node list with --nodes"
	hintUnreachable = "check the network and the server's address, or " + hintByFile
)

// statusError is an answer other than 200 OK.
type statusError struct {
	resource string
	code     int
	message  string
}

func (e *statusError) Error() string {
	text := fmt.Sprintf("listing %s got %d %s", e.resource, e.code, http.StatusText(e.code))
	// What a server says of bad credentials may repeat them.
	if e.message != "" && e.code != http.StatusUnauthorized {
		text += " (" + e.message + ")"
	}
	return text
}

// isAboutResource reports whether the server might still list other resources.
func (e *statusError) isAboutResource() bool {
	return e.code == http.StatusForbidden || e.code == http.StatusNotFound
}

func (e *statusError) hint() string {
	switch {
	case e.code == http.StatusUnauthorized:
		return "the credentials are wrong or have expired: sign in again"
	case e.code == http.StatusForbidden:
		return "ask for permission to list " + e.resource + ", or " + hintByFile
	case e.code == http.StatusGone || e.code == http.StatusTooManyRequests || e.code >= http.StatusInternalServerError:
		return "try again, or " + hintByFile
	}
	return "check that the context's server is a Kubernetes API server"
}

// explain describes a failed read with its fix.
func explain(err error) string {
	var status *statusError
	var untrusted *tls.CertificateVerificationError
	var failed *url.Error
	switch {
	case errors.As(err, &status):
		return status.Error() + "; " + status.hint()
	case errors.As(err, &untrusted):
		return untrusted.Err.Error() + "; check the cluster's certificate-authority in the kubeconfig"
	case !errors.As(err, &failed):
		return err.Error()
	}
	problem, isPlugin := strings.CutPrefix(failed.Err.Error(), "getting credentials: ")
	if !isPlugin {
		return problem + "; " + hintUnreachable
	}
	problem, _, _ = strings.Cut(problem, "\n")
	if strings.HasPrefix(problem, "decoding stdout") {
		problem = "its output is not an ExecCredential" // and client-go would quote it
	}
	return "the credential plugin failed: " + problem + "; check that `kubectl get nodes` works, or " + hintByFile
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
