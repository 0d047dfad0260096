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

// refusal is an answer other than 200 OK.
type refusal struct {
	resource string
	code     int
	message  string
}

func (r *refusal) Error() string {
	text := fmt.Sprintf("listing %s got %d %s", r.resource, r.code, http.StatusText(r.code))
	// What a server says of bad credentials may repeat them.
	if r.message != "" && r.code != http.StatusUnauthorized {
		text += " (" + r.message + ")"
	}
	return text
}

// isAboutResource reports whether the server might still list other resources.
func (r *refusal) isAboutResource() bool {
	return r.code == http.StatusForbidden || r.code == http.StatusNotFound
}

func (r *refusal) hint() string {
	switch {
	case r.code == http.StatusUnauthorized:
		return "the credentials are wrong or have expired: sign in again"
	case r.code == http.StatusForbidden:
		return "ask for permission to list " + r.resource + ", or " + hintByFile
	case r.code == http.StatusGone || r.code == http.StatusTooManyRequests || r.code >= http.StatusInternalServerError:
		return "try again, or " + hintByFile
	}
	return "check that the context's server is a Kubernetes API server"
}

// explain words a failed read with its fix.
func explain(err error) string {
	var refused *refusal
	var untrusted *tls.CertificateVerificationError
	var failed *url.Error
	switch {
	case errors.As(err, &refused):
		return refused.Error() + "; " + refused.hint()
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
		problem = "its output is no ExecCredential" // and client-go would quote it
	}
	return "the credential plugin failed: " + problem + "; check that `kubectl get nodes` works, or " + hintByFile
}

// secrets is the tokens and passwords of a kubeconfig.
type secrets []string

// shortestSecret keeps a dummy password such as "x" from blanking the letters of a message.
const shortestSecret = 4

func secretsOf(kubeconfig *api.Config) secrets {
	var found secrets
	for _, user := range kubeconfig.AuthInfos {
		for _, secret := range []string{user.Token, user.Password} {
			if len(secret) >= shortestSecret {
				found = append(found, secret)
			}
		}
	}
	return found
}

// hide makes text safe to print: without the secrets, the user part of any URL, or control characters.
func (s secrets) hide(text string) string {
	for _, secret := range s {
		text = strings.ReplaceAll(text, secret, "[hidden]")
	}
	return textfmt.Printable(regexp.MustCompile(`://[^\s"]*@`).ReplaceAllString(text, "://"))
}
