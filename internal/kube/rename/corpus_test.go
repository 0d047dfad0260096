package rename

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/version"

	"refit/internal/test/testenv"
)

func fingerprints(tb testing.TB, manifest []byte) []Fingerprint {
	tb.Helper()
	var all []Fingerprint
	for _, w := range testenv.Workloads(tb, manifest) {
		all = append(all, Of(w))
	}
	return all
}

// labelled is a pair of real releases, with a model-labelled account of what became of what.
type labelled struct {
	name         string
	old, current []Fingerprint
	// rows holds OLD, NEW and WHY.
	rows [][]string
}

func labelledCases(t *testing.T) []labelled {
	var cases []labelled
	for _, truth := range testenv.SharedGlob(t, "renames/*/truth.tsv") {
		folder := filepath.Dir(truth)
		c := labelled{
			name:    filepath.Base(folder),
			old:     fingerprints(t, testenv.Read(t, filepath.Join(folder, "old.yaml"))),
			current: fingerprints(t, testenv.Read(t, filepath.Join(folder, "new.yaml"))),
		}
		for _, line := range strings.Split(strings.TrimSpace(string(testenv.Read(t, truth))), "\n")[1:] {
			c.rows = append(c.rows, strings.Split(line, "\t"))
		}
		cases = append(cases, c)
	}
	return cases
}

func (c labelled) project() string {
	project, _, _ := strings.Cut(c.name, "-")
	return project
}

func (c labelled) has(from, to string) bool {
	return slices.ContainsFunc(c.rows, func(row []string) bool { return row[0] == from && row[1] == to })
}

type tally struct {
	followed      int
	missed, wrong []string
}

func (s *tally) add(c labelled, p policy) {
	follows := map[string]string{}
	for _, rename := range p.match(c.old, c.current).Renames {
		follows[rename.From.String()] = rename.To.String()
	}
	for _, row := range c.rows {
		switch tag := row[2]; {
		case !strings.HasPrefix(tag, "rename") && !strings.HasPrefix(tag, "namespace") && !strings.HasPrefix(tag, "kind"):
		case follows[row[0]] == row[1]:
			s.followed++
			delete(follows, row[0])
		default:
			s.missed = append(s.missed, row[0])
		}
	}
	for from, to := range follows {
		if !c.has(from, "?") || !c.has("?", to) {
			s.wrong = append(s.wrong, from+" -> "+to)
		}
	}
}

func (s *tally) check(t *testing.T, percent int) {
	t.Helper()
	all := s.followed + len(s.missed)
	t.Logf("followed %d of %d; missed %q", s.followed, all, s.missed)
	if len(s.wrong) > 0 || 100*s.followed < percent*all {
		t.Errorf("want %d%% followed and none wrong; wrong: %q", percent, s.wrong)
	}
}

func TestLabelledRenames(t *testing.T) {
	var total tally
	for _, c := range labelledCases(t) {
		total.add(c, defaultPolicy)
	}
	total.check(t, 90)
}

// releases returns the versions of each project in the corpus, oldest first.
func releases(t *testing.T) map[string][][]Fingerprint {
	files := testenv.SharedGlob(t, "releases/*/*.yaml")
	versionOf := func(file string) *version.Version {
		if v, err := version.ParseGeneric(filepath.Base(file)); err == nil {
			return v
		}
		return version.MajorMinor(0, 0)
	}
	slices.SortStableFunc(files, func(a, b string) int {
		order, _ := versionOf(a).Compare(versionOf(b).String())
		return order
	})
	projects := map[string][][]Fingerprint{}
	for _, file := range files {
		// Most of the bytes are CRDs, which are slow to parse and hold no workload.
		documents := slices.DeleteFunc(strings.Split(string(testenv.Read(t, file)), "\n---\n"), func(document string) bool {
			return strings.Contains(document, "\nkind: CustomResourceDefinition\n") && !strings.Contains(document, "\n---")
		})
		project := filepath.Base(filepath.Dir(file))
		projects[project] = append(projects[project], fingerprints(t, []byte(strings.Join(documents, "\n---\n"))))
	}
	return projects
}

// TestLeavingOneProjectOut checks that the two thresholds do not depend on any one project.
// It cannot show that of the signals, which were chosen with every project in view.
func TestLeavingOneProjectOut(t *testing.T) {
	var grid []policy
	for _, minScore := range []float64{2, 1.75, 1.5, 1.25, 1} {
		for _, minMargin := range []float64{0.6, 0.45, 0.3, 0.15, 0.05} {
			grid = append(grid, policy{minScore: minScore, minMargin: minMargin})
		}
	}
	cases := labelledCases(t)
	results := make([][]tally, len(grid))
	for i, p := range grid {
		results[i] = make([]tally, len(cases))
		for j, c := range cases {
			results[i][j].add(c, p)
		}
	}
	var heldOut tally
	for _, c := range cases {
		best, mostFollowed := 0, 0 // of equals, the strictest wins
		for i := range grid {
			followed, wrong := 0, 0
			for j, result := range results[i] {
				if cases[j].project() != c.project() {
					followed, wrong = followed+result.followed, wrong+len(result.wrong)
				}
			}
			if wrong == 0 && followed > mostFollowed {
				best, mostFollowed = i, followed
			}
		}
		heldOut.add(c, grid[best])
	}
	heldOut.check(t, 85)
}

func TestLabelledSplitsAndMergesAreNamed(t *testing.T) {
	for _, c := range labelledCases(t) {
		for _, gone := range Match(c.old, c.current).Unmatched {
			for _, row := range c.rows {
				tag, _, _ := strings.Cut(row[2], ":")
				if row[0] != gone.From.String() || tag != Split && tag != Merge {
					continue
				}
				isListed := slices.ContainsFunc(gone.Candidates, func(c Candidate) bool { return c.ID.String() == row[1] })
				if gone.Reason != tag || !isListed {
					t.Errorf("%s: want a %s with %s, got %v", c.name, tag, row[1], gone)
				}
			}
		}
	}
}

func TestRealReleases(t *testing.T) {
	projects := releases(t)
	t.Run("successive", func(t *testing.T) { testSuccessiveReleases(t, projects) })
	t.Run("unrelated", func(t *testing.T) { testUnrelatedProjects(t, projects) })
	t.Run("prefixed", func(t *testing.T) { testPrefixedReleases(t, projects) })
	t.Run("siblings", func(t *testing.T) { testSwappedSiblings(t, projects) })
}

func testSuccessiveReleases(t *testing.T, projects map[string][][]Fingerprint) {
	var renaming []string
	for project, versions := range projects {
		for i := 1; i < len(versions); i++ {
			if len(Match(versions[i-1], versions[i]).Renames) > 0 {
				renaming = append(renaming, project)
			}
		}
	}
	want := []string{"contour", "dashboard", "flannel", "jaeger", "listener-operator", "otel-demo"}
	if got := sortedSet(renaming); !slices.Equal(got, want) {
		t.Errorf("found renames in %q, want %q", got, want)
	}
}

func testUnrelatedProjects(t *testing.T, projects map[string][][]Fingerprint) {
	pairs := 0
	for a, olds := range projects {
		for b, currents := range projects {
			if strings.HasPrefix(a, b) || strings.HasPrefix(b, a) {
				continue
			}
			for _, old := range [][]Fingerprint{olds[0], olds[len(olds)-1]} {
				for _, current := range [][]Fingerprint{currents[0], currents[len(currents)-1]} {
					pairs++
					if renames := Match(old, current).Renames; len(renames) > 0 {
						t.Errorf("from %s to %s: %v", a, b, renames)
					}
				}
			}
		}
	}
	t.Logf("%d pairs", pairs)
}

// testPrefixedReleases hides every identity in the next release, as a new Helm release name would.
func testPrefixedReleases(t *testing.T, projects map[string][][]Fingerprint) {
	var total tally
	for _, versions := range projects {
		for i := 1; i < len(versions); i++ {
			c := labelled{old: versions[i-1], current: slices.Clone(versions[i])}
			if result := Match(c.old, c.current); len(result.Renames) > 0 {
				continue
			}
			for j, f := range c.current {
				c.current[j].ID.Name = "prod-" + f.ID.Name
				if slices.ContainsFunc(c.old, func(old Fingerprint) bool { return old.ID == f.ID }) {
					c.rows = append(c.rows, []string{f.ID.String(), c.current[j].ID.String(), "rename"})
				}
			}
			total.add(c, defaultPolicy)
		}
	}
	total.check(t, 90)
}

// testSwappedSiblings plays "one went, one came" with any two workloads of a release. Those that are
// mistaken for each other run one image with nearly one setup, and differ in values, which the lock never holds.
func testSwappedSiblings(t *testing.T, projects map[string][][]Fingerprint) {
	pairs := 0
	var mistaken []string
	for _, versions := range projects {
		release := versions[len(versions)-1]
		for i := range release {
			for j := range i {
				pairs++
				old, current := slices.Delete(slices.Clone(release), j, j+1), slices.Delete(slices.Clone(release), i, i+1)
				if len(Match(old, current).Renames) > 0 {
					mistaken = append(mistaken, release[i].ID.Name+" -> "+release[j].ID.Name)
				}
			}
		}
	}
	t.Logf("mistook %d of %d pairs: %q", len(mistaken), pairs, mistaken)
	if 100*len(mistaken) > pairs {
		t.Error("want at most 1% mistaken")
	}
}
