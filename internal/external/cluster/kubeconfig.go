package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"refit/internal/text/suggest"
	"refit/internal/text/textfmt"
)

// Connect prepares a client for the context that config names. Unlike kubectl it has
// no fallback to localhost or to a pod's own cluster, which the user did not name.
func Connect(config Config) (*Client, error) {
	kubeconfig, files, err := config.load()
	if err != nil {
		return nil, err
	}
	c := &Client{
		Context: cmp.Or(config.Context, kubeconfig.CurrentContext),
		timeout: cmp.Or(config.Timeout, DefaultTimeout), secrets: secretsOf(kubeconfig), alternative: alternative(config.Alternative),
	}
	if err := cmp.Or(checkContext(kubeconfig, c.Context), c.configure(kubeconfig)); err != nil {
		return nil, errors.New(c.secrets.redact(fmt.Sprintf("kubeconfig %s: %v", files, err)))
	}
	return c, nil
}

// Files returns the paths where the kubeconfig is looked for.
func (c Config) Files() []string {
	if c.Kubeconfig != "" {
		return []string{c.Kubeconfig}
	}
	return clientcmd.NewDefaultClientConfigLoadingRules().Precedence
}

// load merges the kubeconfig files as kubectl does, and also returns their names.
func (c Config) load() (*api.Config, string, error) {
	// These rules lack the default ones' migration, which writes to the home folder.
	rules := clientcmd.ClientConfigLoadingRules{Precedence: c.Files()}
	var found []string
	for _, file := range rules.Precedence {
		data, err := os.ReadFile(file)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, "", fmt.Errorf("cannot read the kubeconfig: %w", err)
		}
		if _, err := clientcmd.Load(data); err != nil {
			// The parser's own words can quote the file, credentials and all.
			line := regexp.MustCompile(` line \d+`).FindString(err.Error())
			return nil, "", fmt.Errorf("%s%s: not a valid kubeconfig; see what `kubectl config view` makes of it", textfmt.Printable(file), line)
		}
		found = append(found, file)
	}
	if len(found) == 0 {
		return nil, "", fmt.Errorf("no kubeconfig at %s; %s",
			textfmt.Printable(strings.Join(rules.Precedence, " or ")), alternative(c.Alternative).after("name one with --kubeconfig"))
	}
	kubeconfig, err := rules.Load()
	return kubeconfig, strings.Join(found, ", "), err
}

func checkContext(kubeconfig *api.Config, name string) error {
	names := slices.Sorted(maps.Keys(kubeconfig.Contexts))
	context := kubeconfig.Contexts[name]
	switch {
	case len(names) == 0:
		return errors.New("it has no contexts; name another file with --kubeconfig")
	case name == "":
		return fmt.Errorf("it has no current context; give --context %s", textfmt.Join(names, "or", 8))
	case context == nil:
		return fmt.Errorf("it has no context %q; %s", name, suggest.Hint(name, names))
	case kubeconfig.Clusters[context.Cluster] == nil || kubeconfig.Clusters[context.Cluster].Server == "":
		return fmt.Errorf("context %q has no cluster with a server; repair it, or pick another with --context", name)
	}
	return nil
}

func (c *Client) configure(kubeconfig *api.Config) error {
	config, err := clientcmd.NewNonInteractiveClientConfig(*kubeconfig, c.Context, &clientcmd.ConfigOverrides{}, nil).ClientConfig()
	if err != nil {
		return err
	}
	c.Namespace = cmp.Or(kubeconfig.Contexts[c.Context].Namespace, metav1.NamespaceDefault)
	if config.AuthProvider != nil {
		return fmt.Errorf("context %q signs in through the auth-provider %q, which refit does not support; %s",
			c.Context, config.AuthProvider.Name, c.alternative.after("use an exec plugin"))
	}
	if config.ExecProvider != nil {
		config.ExecProvider.StdinUnavailable = true
		config.ExecProvider.StdinUnavailableMessage = "refit never prompts"
	}
	scheme := runtime.NewScheme()
	metav1.AddToGroupVersion(scheme, schema.GroupVersion{Version: "v1"})
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	config.UserAgent, config.QPS, config.WarningHandler = "refit", -1, rest.NoWarnings{}
	// This wrapper lies inside the credential plugin's, so the clock starts after a login.
	config.Wrap(func(inner http.RoundTripper) http.RoundTripper {
		return timedTransport{&http.Client{Transport: inner, Timeout: c.timeout, CheckRedirect: refuseRedirect}}
	})
	transport, err := rest.TransportFor(config)
	if err != nil {
		return err
	}
	c.name = c.secrets.redact(fmt.Sprintf("context %q (%s)", c.Context, config.Host))
	c.rest, err = rest.UnversionedRESTClientForConfigAndClient(config, &http.Client{Transport: transport, CheckRedirect: refuseRedirect})
	return err
}

// refuseRedirect keeps the credentials, which go with every request, from being carried elsewhere.
func refuseRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

type timedTransport struct{ client *http.Client }

func (t timedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	return t.client.Do(request)
}

// Contexts returns the names of the kubeconfig's contexts, sorted, and that of its current one.
func Contexts(config Config) (names []string, current string, err error) {
	kubeconfig, _, err := config.load()
	if err != nil {
		return nil, "", err
	}
	return slices.Sorted(maps.Keys(kubeconfig.Contexts)), kubeconfig.CurrentContext, nil
}
