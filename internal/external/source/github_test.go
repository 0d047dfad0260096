package source

import (
	"fmt"
	"net/http"
	"testing"

	"refit/internal/test/testenv"
)

// privateGitHub plays GitHub with one private repository, and fails the test if the token goes anywhere but straight to the API.
func privateGitHub(t *testing.T) testenv.Transport {
	const api = "https://api.github.com/repos/acme/db"
	release := `{"assets": [{"id": 1, "name": "other.yaml"}, {"id": 2, "name": "db.yaml"}, {"id": 3, "name": "moved.yaml"}]}`
	return func(w http.ResponseWriter, r *http.Request) {
		address, token, accept := r.URL.String(), r.Header.Get("Authorization"), r.Header.Get("Accept")
		if token != "" && (r.URL.Scheme != "https" || r.URL.Host != "api.github.com" || r.URL.Path == "/redirected") {
			t.Errorf("the token went to %s", address)
		}
		switch {
		case r.URL.Host == "storage.example.com", r.URL.Path == "/redirected", r.URL.Path == "/acme/public/releases/download/v1.0.0/db.yaml":
			fmt.Fprint(w, "from: ", r.URL.Host)
		case r.URL.Path == "/to-the-api":
			redirectTo("https://api.github.com/redirected")(w, r)
		case token == "Bearer stale":
			w.WriteHeader(http.StatusUnauthorized)
		case token == "Bearer spent":
			w.Header().Set("X-RateLimit-Remaining", "0")
			w.WriteHeader(http.StatusForbidden)
		case token != "Bearer hunter2":
			http.NotFound(w, r)
		case address == api+"/releases/tags/db%2Fv1.0.0", address == api+"/releases/latest":
			fmt.Fprint(w, release)
		case address == api+"/releases/assets/2" && accept == assetType:
			redirectTo("https://storage.example.com/2")(w, r)
		case address == api+"/releases/assets/3":
			redirectTo("/redirected")(w, r)
		case address == api+"/contents/deploy/db.yaml?ref=v1.0.0" && accept == contentType:
			fmt.Fprint(w, "from: contents")
		default:
			http.NotFound(w, r)
		}
	}
}

func TestPrivateFilesOnGitHub(t *testing.T) {
	for location, want := range map[string]string{
		"https://github.com/acme/db/releases/download/db/v1.0.0/db.yaml":            "storage.example.com",
		"https://github.com/acme/db/releases/download/db%2Fv1.0.0/db.yaml":          "storage.example.com",
		"https://github.com/acme/db/releases/latest/download/db.yaml":               "storage.example.com",
		"https://github.com/acme/db/releases/latest/download/moved.yaml":            "api.github.com",
		"https://api.github.com/repos/acme/db/releases/assets/2":                    "storage.example.com",
		"https://github.com/acme/db/raw/v1.0.0/deploy/db.yaml":                      "contents",
		"https://raw.githubusercontent.com/acme/db/refs/tags/v1.0.0/deploy/db.yaml": "contents",
		"https://github.com/acme/public/releases/download/v1.0.0/db.yaml":           "github.com",
		"https://example.com/to-the-api":                                            "api.github.com",
	} {
		files, err := Reader{Transport: privateGitHub(t), GitHubToken: "hunter2"}.Read(t.Context(), []string{location})
		if err != nil || files[0].Text != "from: "+want || files[0].Name != location {
			t.Errorf("%s: got %v, %v, want it from %s", location, files, err, want)
		}
	}
}

func TestGitHubErrors(t *testing.T) {
	const file = "/acme/db/releases/latest/download/db.yaml"
	for _, c := range []struct{ token, location, want string }{
		{"", "https://github.com" + file, "needs a token in GH_TOKEN or GITHUB_TOKEN"},
		{"stale", "https://github.com" + file, "refused it with 401"},
		{"spent", "https://github.com" + file, "this is its rate limit"},
		{"hunter2", "https://github.com" + file + ".gone", "404 Not Found; check the version and the file name in the URL, and that the token"},
		{"hunter2", "https://github.com.example.com" + file, "a private file also needs credentials"},
		{"hunter2", "https://api.github.com.example.com" + file, "a private file also needs credentials"},
		{"hunter2", "http://api.github.com/repos/acme/db/releases/assets/2", "404"},
	} {
		_, err := Reader{Transport: privateGitHub(t), GitHubToken: c.token}.Read(t.Context(), []string{c.location})
		wantError(t, err, c.location, c.want)
	}
}

func TestTokenVariables(t *testing.T) {
	t.Setenv("GITHUB_TOKEN", "second\n")
	for first, want := range map[string]string{"first": "first", "": "second"} {
		if t.Setenv("GH_TOKEN", first); ForUser(nil, nil, false).GitHubToken != want {
			t.Errorf("with GH_TOKEN=%s the token is not %s", first, want)
		}
	}
}
