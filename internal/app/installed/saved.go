package installed

import (
	"context"
	"slices"
	"strings"
	"sync"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/kube/crdschema"
	"refit/internal/kube/live"
	"refit/internal/kube/release"
	"refit/internal/text/textfmt"
	"refit/internal/yaml/tree"
)

// IsSaved reports whether a file is what kubectl get printed: each of its objects has the uid that a server gave it.
func IsSaved(file *release.Release) bool {
	return !slices.ContainsFunc(file.Objects(), func(o *release.Object) bool {
		return !strings.Contains(o.Document.Body, "uid") || o.Parse().Get("metadata", "uid").Text() == ""
	})
}

// Saved is the [Source] that kubectl get printed. It may show any part of a cluster, so an object that it lacks is unknown.
type Saved struct {
	file *release.Release
	// namesakes holds its objects by their identity without a namespace.
	namesakes   map[kube.ID][]*release.Object
	autoscalers []*tree.Value

	mutex                 sync.Mutex
	used                  map[*release.Object]bool
	missing, otherVersion []kube.ID
	hasManagers           bool
}

// NewSaved takes the vendor's autoscalers to be installed, since the file need not show them.
func NewSaved(file, vendor *release.Release) *Saved {
	s := &Saved{file: file, namesakes: map[kube.ID][]*release.Object{}, used: map[*release.Object]bool{}}
	for _, o := range file.Objects() {
		s.namesakes[anywhere(o.ID)] = append(s.namesakes[anywhere(o.ID)], o)
	}
	for _, o := range slices.Concat(file.Objects(), vendor.Objects()) {
		if o.ID.Kind == "HorizontalPodAutoscaler" || o.ID.Kind == "ScaledObject" {
			s.autoscalers = append(s.autoscalers, o.Parse())
		}
	}
	return s
}

func anywhere(id kube.ID) kube.ID {
	id.Namespace = ""
	return id
}

// Name is the file's.
func (s *Saved) Name() string { return s.file.Name() }

// Moves goes by the workloads that the file has in just one namespace.
func (s *Saved) Moves(vendor *release.Release) map[string]string {
	moves := map[string]string{}
	for _, w := range vendor.Workloads() {
		if namesakes := s.namesakes[anywhere(w.ID)]; len(namesakes) == 1 && w.ID.Namespace != "" && namesakes[0].ID.Namespace != w.ID.Namespace {
			moves[w.ID.Namespace] = namesakes[0].ID.Namespace
		}
	}
	for _, w := range vendor.Workloads() {
		if s.file.Find(w.ID) != nil {
			delete(moves, w.ID.Namespace)
		}
	}
	return moves
}

// Find implements [Source].
func (s *Saved) Find(_ context.Context, source *release.Object, wanted *tree.Value) (Found, error) {
	found := Found{ID: kube.IDOf(wanted), State: Unknown}
	object := s.file.Find(found.ID)
	// A cluster-wide object loses the namespace that it states, and any other that states none gets one.
	if namesakes := s.namesakes[anywhere(found.ID)]; len(namesakes) == 1 && (found.ID.Namespace == "" || namesakes[0].ID.Namespace == "") {
		object = namesakes[0]
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.used[object] = true
	switch {
	case object == nil:
		s.missing = append(s.missing, found.ID)
	case object.APIVersion != source.APIVersion && source.AsWorkload() == nil:
		s.otherVersion = append(s.otherVersion, found.ID)
	default:
		found.State, found.ID, found.Value = Present, object.ID, object.Parse()
		if found.Schema = source.Schema(); found.Schema == (crdschema.Schema{}) {
			found.Schema = object.Schema()
		}
		found.IsAutoscaled = slices.ContainsFunc(s.autoscalers, func(autoscaler *tree.Value) bool { return live.Scales(autoscaler, found.ID) })
		s.hasManagers = s.hasManagers || found.Value.Get("metadata", "managedFields") != nil
	}
	return found, nil
}

// Gaps implements [Source].
func (s *Saved) Gaps() (found []finding.Finding) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var others []kube.ID
	for _, o := range s.file.Objects() {
		if !s.used[o] && !isClustersOwn(o) {
			others = append(others, o.ID)
		}
	}
	for _, gap := range []struct {
		ids           []kube.ID
		problem, hint string
	}{
		{s.missing, "%s does not show %s, so the overlay leaves that as the vendor has it", "get those too, or use --cluster"},
		{s.otherVersion, "%s has %s in another apiVersion than the vendor's, so that is not compared", "get the vendor's version, or use --cluster"},
		{others, "%s also has %s, which the overlay leaves out, since the release has no such object", "list what is yours under add"},
	} {
		if items := namesOf(gap.ids); len(items) > 0 {
			f := finding.New(finding.PassedOver, kube.ID{}, gap.problem, s.Name(), textfmt.Join(items, "and", mostNamed))
			f.Items, f.Hint = items, gap.hint
			found = append(found, f)
		}
	}
	if !s.hasManagers {
		f := finding.New(finding.PassedOver, kube.ID{}, "%s has no managedFields, so it does not say who made an edit, and a controller's may pass for one", s.Name())
		found = append(found, f.WithHint("add --show-managed-fields to kubectl get"))
	}
	return found
}

// isClustersOwn reports whether Kubernetes or an operator made an object.
func isClustersOwn(o *release.Object) bool {
	return slices.Contains([]string{"Endpoints", "Event", "Lease"}, o.ID.Kind) || !o.Parse().Get("metadata", "ownerReferences").IsEmpty() ||
		slices.Contains([]string{"ConfigMap kube-root-ca.crt", "ServiceAccount default", "Service kubernetes"}, o.ID.Kind+" "+o.ID.Name)
}
