package tags

import (
	"cmp"
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"refit/internal/external/source"
	"refit/internal/test/testenv"
)

func commitOf(name string) string { return fmt.Sprintf("%x", sha1.Sum([]byte(name))) }

func pktLine(text string) string { return fmt.Sprintf("%04x%s\n", len(text)+5, text) }

func advertise(names string) string {
	refs := pktLine("# service=git-upload-pack") + "0000" + pktLine(commitOf("HEAD")+" HEAD\x00symref=HEAD:refs/heads/main") +
		pktLine(commitOf("branch")+" refs/heads/refs/tags/v99.0.0")
	for name := range strings.FieldsSeq(names) {
		refs += pktLine(commitOf("annotation")+" refs/tags/"+name) + pktLine(commitOf(name)+" refs/tags/"+name+"^{}")
	}
	return refs + "0000"
}

// finderOf serves one repository's tags. Every file is there, unless statuses has a part of its URL.
func finderOf(repository, names string, statuses map[string]int) *Finder {
	return &Finder{Reader: source.Reader{Transport: testenv.Transport(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.String() == repository+"/info/refs?service=git-upload-pack" {
			fmt.Fprint(w, advertise(names))
		}
		for part, status := range statuses {
			if strings.Contains(r.URL.String(), part) {
				w.WriteHeader(status)
			}
		}
	})}}
}

const (
	repo   = "https://git.example.com/acme/db"
	assets = repo + "/releases/download/"
	gitHub = "https://github.com/acme/db"
	raw    = "https://raw.githubusercontent.com/acme/db/"
	bucket = "https://10.1.2.3:8443/"
)

func TestLatest(t *testing.T) {
	const plain = "v1.2.0 v1.9.0 v1.10.0 v1.10 v2.0.0-rc.1 stable v20260101"
	for _, c := range []struct{ from, repository, tags, current, want string }{
		{assets + "v1.2.0/db.yaml", repo, plain, "v1.2.0", assets + "v1.10.0/db.yaml"},
		{assets + "v1.10.0/db.yaml", repo, plain, "v1.10.0", assets + "v1.10.0/db.yaml"},
		{assets + "v1.3.0/db.yaml", repo, plain, "v1.3.0", assets + "v1.10.0/db.yaml"},
		{assets + "v1.2.0/db-1.2.0.yaml?raw=1", repo, plain, "v1.2.0", assets + "v1.10.0/db-1.10.0.yaml?raw=1"},
		{assets + "v1.2.0/db_v1.2.0-crds.yaml", repo, plain, "v1.2.0", assets + "v1.10.0/db_v1.10.0-crds.yaml"},
		{assets + "v1.2.0/db-11.2.0-1.2.0.1.yaml", repo, plain, "v1.2.0", assets + "v1.10.0/db-11.2.0-1.2.0.1.yaml"},
		{assets + "v1.9/db.yaml", repo, "v1.9 v1.11", "v1.9", assets + "v1.11/db.yaml"},
		{assets + "1.2.0/db-1.2.0.yaml", repo, "1.2.0 v1.3.0", "1.2.0", assets + "v1.3.0/db-1.3.0.yaml"},
		{assets + "2025.01.5/db.yaml", repo, "2025.01.5 2025.10.0", "2025.01.5", assets + "2025.10.0/db.yaml"},
		{assets + "v2.0.0-rc9/db.yaml", repo, "v2.0.0-rc9 v2.0.0-rc10", "v2.0.0-rc9", assets + "v2.0.0-rc10/db.yaml"},
		{assets + "v2.0.0-rc9/db.yaml", repo, "v2.0.0-rc9 v2.0.0-rc10 v2.0.0", "v2.0.0-rc9", assets + "v2.0.0/db.yaml"},
		{assets + "v1.0.0%2Bk3s9/db.yaml", repo, "v1.0.0+k3s9 v1.0.0+k3s10", "v1.0.0+k3s9", assets + "v1.0.0%2Bk3s10/db.yaml"},
		{assets + "db/v1.2.0/db.yaml", repo, "db/v1.2.0 db/v1.3.0 cli/v9.0.0", "db/v1.2.0", assets + "db/v1.3.0/db.yaml"},
		{assets + "db%2Fv1.2.0/db.yaml", repo, "db/v1.2.0 db/v1.3.0 v9.0.0", "db/v1.2.0", assets + "db%2Fv1.3.0/db.yaml"},
		{repo + "/releases/latest/download/db.yaml", repo, plain, "", assets + "v1.10.0/db.yaml"},
		{repo + "/raw/v1.2.0/deploy/db.yaml", repo, plain, "v1.2.0", repo + "/raw/v1.10.0/deploy/db.yaml"},
		{repo + "/raw/refs/tags/v1.2.0/db.yaml", repo, plain, "v1.2.0", repo + "/raw/refs/tags/v1.10.0/db.yaml"},
		{repo + "/raw/branch/main/db.yaml", repo, plain, "", repo + "/raw/tag/v1.10.0/db.yaml"},
		{repo + "/sub/-/raw/v1.2.0/db.yaml", repo + "/sub", plain, "v1.2.0", repo + "/sub/-/raw/v1.10.0/db.yaml"},
		{repo + "/-/releases/v1.2.0/downloads/db.yaml", repo, plain, "v1.2.0", repo + "/-/releases/v1.10.0/downloads/db.yaml"},
		{raw + "refs/tags/v1.2.0/db.yaml", gitHub, plain, "v1.2.0", raw + "refs/tags/v1.10.0/db.yaml"},
		{raw + "refs/heads/main/db.yaml", gitHub, plain, "", raw + "refs/tags/v1.10.0/db.yaml"},
		{raw + "stable/db.yaml", gitHub, plain, "", raw + "v1.10.0/db.yaml"},
		{raw + "controller-v1.2.0/db.yaml", gitHub, "controller-v1.2.0 controller-v1.3.0 helm-chart-4.3.0", "controller-v1.2.0", raw + "controller-v1.3.0/db.yaml"},
		{raw + "db/v1.2.0/raw/db.yaml", gitHub, "db/v1.2.0 db/v1.3.0 v1.2.0 v9.0.0", "db/v1.2.0", raw + "db/v1.3.0/raw/db.yaml"},
		{raw + "v1.9.0/db-k8s-1.9.yaml", gitHub, plain, "v1.9.0", raw + "v1.10.0/db-k8s-1.9.yaml"},
		{raw + "v1.9.0/config/v1.9/db.yaml", gitHub, plain, "v1.9.0", raw + "v1.10.0/config/v1.10/db.yaml"},
		{raw + "release-1.9/releases/db-1.9.0.yaml", gitHub, plain, "v1.9.0", raw + "release-1.10/releases/db-1.10.0.yaml"},
		{raw + "main/deploy/v1.9.0/db.yaml", gitHub, plain, "v1.9.0", raw + "main/deploy/v1.10.0/db.yaml"},
		{raw + commitOf("v1.9.0") + "/db-1.9.0.yaml", gitHub, plain, "v1.9.0", raw + commitOf("v1.10.0") + "/db-1.10.0.yaml"},
		{bucket + "db/1.2.0/1.2.0.yaml", "", plain + " v10.1.2", "v1.2.0", bucket + "db/10.1.2/10.1.2.yaml"},
		{bucket + "get?version=v2.0.0-rc.1", "", plain + " v2.0.0", "v2.0.0-rc.1", bucket + "get?version=v2.0.0"},
		{bucket + "db%2F1.2.0-crds.yaml", "", plain + " chart-1.2.0 chart-7.0.0", "v1.2.0", bucket + "db%2F1.10.0-crds.yaml"},
		{bucket + "chart-1.2.0.yaml", "", plain + " chart-1.2.0 chart-7.0.0", "chart-1.2.0", bucket + "chart-7.0.0.yaml"},
	} {
		given := ""
		if c.repository == "" {
			given = repo
		}
		versions, err := finderOf(cmp.Or(c.repository, given), c.tags, nil).Find(t.Context(), c.from, given)
		if err != nil {
			t.Errorf("%s: %v", c.from, err)
		} else if got, err := versions.Latest(t.Context()); err != nil || got.URL != c.want || versions.Current() != c.current {
			t.Errorf("%s: got %q and %s, %v; want %q and %s", c.from, versions.Current(), got.URL, err, c.current, c.want)
		}
	}
}

// Of each two neighbouring releases of the corpus, the URL of one must lead to that of the other.
func TestRealAddresses(t *testing.T) {
	rows, checked := testenv.Table(t, testenv.Shared(t, "releases", "SOURCES.tsv")), 0
	tagOf := func(row []string) string { return strings.TrimSuffix(path.Base(row[0]), path.Ext(row[0])) }
	for i, old := range rows[:len(rows)-1] {
		next := rows[i+1]
		isMoved := old[3] != next[3] && !strings.Contains(old[3], strings.TrimPrefix(tagOf(old), "v"))
		if path.Dir(old[0]) != path.Dir(next[0]) || isMoved || parseTag(tagOf(old), "") == nil || parseTag(tagOf(next), "") == nil {
			continue
		}
		all := []*tag{parseTag(tagOf(next), next[2]), parseTag(tagOf(old), old[2])}
		for _, addressIn := range []func(row []string) string{
			func(row []string) string {
				return "https://raw.githubusercontent.com/" + path.Join(row[1], tagOf(row), row[3])
			},
			func(row []string) string {
				return "https://raw.githubusercontent.com/" + path.Join(row[1], row[2], row[3])
			},
			func(row []string) string {
				return "https://github.com/" + path.Join(row[1], "raw/refs/tags", tagOf(row), row[3])
			},
			func(row []string) string {
				return "https://github.com/" + path.Join(row[1], "releases/download", tagOf(row), path.Base(row[3]))
			},
		} {
			checked++
			a := addressOf(addressIn(old), all)
			if a.Repository != "https://github.com/"+old[1] || a.current != all[1] || a.at(all[0]) != addressIn(next) {
				t.Errorf("%s leads to %s, in %s", addressIn(old), a.at(all[0]), a.Repository)
			}
		}
	}
	if t.Logf("%d pairs of addresses", checked); checked == 0 {
		t.Error("no pair was checked")
	}
}

func TestChoose(t *testing.T) {
	const names = "db-v1.1.0 db-v1.2.0 db-v1.3.0 db-v1.3.1 db-v1.3.2 db-v1.30.0 db-v2.0.0 db-v2.1.0-rc.1 chart-1.3.0 chart-4.0.0"
	finder := finderOf(repo, names, map[string]int{"v2.0.0": 404, "v1.3.2": 403})
	for wanted, want := range map[string]string{
		"latest":      "db-v1.30.0 [db-v2.0.0]",
		"1":           "db-v1.30.0 []",
		"v1.3":        "db-v1.3.1 [db-v1.3.2]",
		"1.3.0":       "db-v1.3.0 []",
		"db-v1.1.0":   "db-v1.1.0 []",
		"v2.1.0-rc.1": "db-v2.1.0-rc.1 []",
		"chart-4.0.0": "chart-4.0.0 []",
		"2.0.0":       "the vendor has no such file in db-v2.0.0",
		"4.0.0":       "no tag is version 4.0.0; choose latest, db-v2.0.0, db-v1.30.0",
	} {
		choice, err := finder.Choose(t.Context(), assets+"db-v1.2.0/db.yaml", "", wanted)
		if got := fmt.Sprint(choice.Tag, " ", choice.PassedOver); got != want && !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%s: got %s, %v, want %s", wanted, got, err, want)
		}
	}
}

func TestAWholeVersionNeedsNoTags(t *testing.T) {
	offline := &Finder{Reader: source.Reader{Offline: true}}
	for from, want := range map[string]string{assets + "db-v1.2.0/db.yaml": assets + "db-v1.3.0/db.yaml", bucket + "db-1.2.0.yaml": bucket + "db-1.3.0.yaml"} {
		if got, err := offline.Choose(t.Context(), from, "", "v1.3.0"); err != nil || got.URL != want {
			t.Errorf("got %v, %v, want %s", got, err, want)
		}
	}
}

func TestErrors(t *testing.T) {
	var many strings.Builder
	for i := range MaxPassedOver + 1 {
		fmt.Fprintf(&many, "v2.0.%d ", i)
	}
	answering := func(handler testenv.Transport) *Finder { return &Finder{Reader: source.Reader{Transport: handler}} }
	text := func(body string) *Finder {
		return answering(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
	}
	const from = assets + "v1.2.0/db.yaml"
	for _, c := range []struct {
		finder         *Finder
		location, want string
	}{
		{text("<html>Sign in</html>"), from, "not a whole list of git refs"},
		{text(""), from, "not a whole list of git refs"},
		{text(strings.TrimSuffix(advertise("v1.3.0"), "0000")), from, "not a whole list of git refs"},
		{answering(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", fmt.Sprint(MaxListSize+1))
		}), from, "larger than the limit of 32 MiB; name the version"},
		{answering(http.NotFound), strings.Replace(from, "//", "//me:hunter2@", 1), "tags of " + repo + ": the server answered 404 Not Found; set tags"},
		{answering(http.NotFound), raw + "v1.2.0/db.yaml", "needs a token in GH_TOKEN"},
		{&Finder{Reader: source.Reader{Offline: true}}, from, "leave out --offline"},
		{finderOf(repo, "stable", nil), from, "no tag of the repository is a version"},
		{finderOf(repo, "a-1.0.0 b-2.0.0", nil), from, "no tag like v1.2.0, only such as b-2.0.0 and a-1.0.0"},
		{finderOf(repo, "a-1.0.0 b-2.0.0", nil), repo + "/raw/main/db.yaml", "name a whole tag"},
		{finderOf(repo, "v1.3.0", map[string]int{"/db.yaml": 403}), from, "valid credentials"},
		{finderOf(repo, "v1.3.0", map[string]int{"/db.yaml": 404}), from, "v1.2.0/db.yaml: the server answered 404"},
		{finderOf(repo, many.String(), map[string]int{"v2.": 404}), from, "past the limit of 50 tags without the file"},
		{text(""), bucket + "db-1.2.0.yaml", "set tags in the overlay"},
	} {
		if _, err := c.finder.Choose(t.Context(), c.location, "", Latest); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %q", c.location, err, c.want)
		}
	}
}

func TestPlainListOfRefs(t *testing.T) {
	found, err := parseRefs([]byte(commitOf("a") + "\trefs/heads/main\n" + commitOf("b") + "\trefs/tags/v1.0.0\n"))
	if err != nil || len(found) != 1 || found["v1.0.0"] != commitOf("b") {
		t.Errorf("got %v, %v", found, err)
	}
}

func TestPrivateTagsComeFromTheAPI(t *testing.T) {
	for count, want := range map[int]string{pageSize + 1: "v1.100.0", MaxPrivateTags: "v1.4999.0", MaxPrivateTags + 1: "more than the limit of 5000 tags"} {
		finder := &Finder{Reader: source.Reader{GitHubToken: "hunter2", Transport: testenv.Transport(func(w http.ResponseWriter, r *http.Request) {
			if isAPI := r.URL.Host == "api.github.com"; isAPI != (r.Header.Get("Authorization") != "") {
				t.Errorf("%s got the header %q", r.URL, r.Header.Get("Authorization"))
			}
			var page int
			if _, err := fmt.Sscanf(r.URL.String(), "https://api.github.com/repos/acme/db/tags?per_page=100&page=%d", &page); err != nil {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			var entries []string
			for i := (page - 1) * pageSize; i < min(page*pageSize, count); i++ {
				entries = append(entries, fmt.Sprintf(`{"name": "v1.%d.0"}`, i))
			}
			fmt.Fprintf(w, "[%s]", strings.Join(entries, ","))
		})}}
		versions, err := finder.Find(t.Context(), raw+"v1.0.0/db.yaml", "")
		got := fmt.Sprint(err)
		if err == nil {
			got = versions.all[0].name
		}
		if !strings.Contains(got, want) {
			t.Errorf("of %d tags: got %s, want %s", count, got, want)
		}
	}
}

func TestNewer(t *testing.T) {
	const names = "v1.0.0 v1.1.0 v1.2.0 v1.2 v1.10.0 v2.0.0-rc.1"
	versions, err := finderOf(repo, names, nil).Find(t.Context(), assets+"v1.1.0/db.yaml", "")
	if err != nil {
		t.Fatal(err)
	}
	want := []Version{{"v1.10.0", assets + "v1.10.0/db.yaml"}, {"v1.2.0", assets + "v1.2.0/db.yaml"}}
	if got, err := versions.Newer(); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := finderOf(repo, names, nil).Choose(cancelled, assets+"v1.1.0/db.yaml", "", "v1.2.0"); !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled: got %v", err)
	}
}

func TestIsFixed(t *testing.T) {
	for location, want := range map[string]bool{
		assets + "v1.2/db.yaml":                    true,
		raw + commitOf("a") + "/db.yaml":           true,
		bucket + "db-1.2.0.yaml":                   true,
		bucket + "db.yaml":                         false,
		bucket + "10.0.0.1/db.yaml":                false,
		raw + "release-1.2/db.yaml":                false,
		assets + "nightly/db.yaml":                 false,
		repo + "/releases/latest/download/db.yaml": false,
	} {
		if IsFixed(location) != want {
			t.Errorf("IsFixed(%s) = %t", location, !want)
		}
	}
}
