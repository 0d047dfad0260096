package controlplane

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"

	"refit/internal/test/testenv"
)

const admin = "admin"

// KubeconfigOf returns the path of a kubeconfig for one of [Options.Users].
func (c *ControlPlane) KubeconfigOf(user string) string { return c.path(user + ".kubeconfig") }

// setUpAccess writes the server's keys and each user's kubeconfig, and returns the API server's flags for them.
func (c *ControlPlane) setUpAccess(tb testing.TB, users []string) []string {
	tb.Helper()
	certificate, key, err := cert.GenerateSelfSignedCertKey(loopback, nil, nil)
	if err != nil {
		tb.Fatal(err)
	}
	tokens := fmt.Sprintf("%s,%s,0,system:masters\n", c.logIn(tb, admin, certificate), admin)
	for i, user := range users {
		tokens += fmt.Sprintf("%s,%s,%d\n", c.logIn(tb, user, certificate), user, i+1)
	}

	c.Kubeconfig = c.KubeconfigOf(admin)
	config, err := clientcmd.BuildConfigFromFlags("", c.Kubeconfig)
	if err != nil {
		tb.Fatal(err)
	}
	config.Timeout = time.Minute
	if c.Client, err = rest.HTTPClientFor(config); err != nil {
		tb.Fatal(err)
	}

	keyFile := testenv.Write(tb, c.path("server.key"), string(key))
	return []string{
		"--tls-private-key-file=" + keyFile, "--tls-cert-file=" + testenv.Write(tb, c.path("server.crt"), string(certificate)),
		"--service-account-signing-key-file=" + keyFile, "--service-account-key-file=" + keyFile, "--service-account-issuer=" + c.URL,
		"--token-auth-file=" + testenv.Write(tb, c.path("users.csv"), tokens), "--anonymous-auth=false", "--authorization-mode=RBAC",
	}
}

// logIn writes a user's kubeconfig, and returns the token in it.
func (c *ControlPlane) logIn(tb testing.TB, user string, certificate []byte) string {
	tb.Helper()
	token := rand.Text()
	err := clientcmd.WriteToFile(api.Config{
		CurrentContext: "test",
		Contexts:       map[string]*api.Context{"test": {Cluster: "test", AuthInfo: user}},
		Clusters:       map[string]*api.Cluster{"test": {Server: c.URL, CertificateAuthorityData: certificate}},
		AuthInfos:      map[string]*api.AuthInfo{user: {Token: token}},
	}, c.KubeconfigOf(user))
	if err != nil {
		tb.Fatal(err)
	}
	return token
}

const (
	auditLog = "audit.log"
	// A request is logged as it arrives, so it is in the log by the time that its client has an answer.
	auditPolicy = `
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [ResponseStarted, ResponseComplete, Panic]
rules:
  - {level: None, users: [system:apiserver]}
  - {level: Metadata}
`
)

// Request is an entry of the audit log.
type Request struct {
	// Verb is as in RBAC: get, list, patch and so on.
	Verb string
	// URI has the query too, such as ?dryRun=All.
	URI string `json:"requestURI"`
}

// RequestsOf returns all that a user has asked of the API server. It needs [Options.Audit].
func (c *ControlPlane) RequestsOf(tb testing.TB, user string) []Request {
	tb.Helper()
	var requests []Request
	for line := range strings.Lines(string(testenv.Read(tb, c.path(auditLog)))) {
		var event struct {
			Request
			User struct{ Username string }
		}
		if !strings.HasSuffix(line, "\n") {
			break // the server is still writing this one
		}
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			tb.Fatal(err)
		}
		if event.User.Username == user {
			requests = append(requests, event.Request)
		}
	}
	return requests
}
