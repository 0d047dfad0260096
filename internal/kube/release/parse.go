package release

import (
	"fmt"
	"slices"
	"strings"

	"refit/internal/finding"
	"refit/internal/kube"
	"refit/internal/parallel"
	"refit/internal/yaml/yamledit"
)

// Parse checks the syntax of every document, and finds the objects. The error is a
// [*finding.InputError].
func Parse(files ...File) (*Release, error) { return (&Release{}).parse(files) }

// parse fills a new release.
func (r *Release) parse(files []File) (*Release, error) {
	r.inputs = files
	perFile := make([][]*Document, len(files))
	for i := range files {
		chunks, err := yamledit.Split(files[i].Text)
		if err != nil {
			return nil, (&Document{File: &files[i], Chunk: yamledit.Chunk{Line: 1}}).inputError(err)
		}
		for _, chunk := range chunks {
			perFile[i] = append(perFile[i], &Document{Chunk: chunk, File: &files[i], release: r})
		}
	}
	var kept keptSize
	readings := parallel.Map(slices.Concat(perFile...), func(d *Document) reading { return d.read(&kept) })
	if kept.listValues.Load() > mostValuesInLists {
		return nil, &finding.InputError{
			Location: finding.Location{File: files[0].Name},
			Problem:  fmt.Sprintf("the Lists hold more than %d values", mostValuesInLists),
			Hint:     "write their items as separate documents",
		}
	}
	for i, documents := range perFile {
		if err := r.add(&files[i], documents, readings[:len(documents)], files); err != nil {
			return nil, err
		}
		readings = readings[len(documents):]
	}
	if len(r.objects) == 0 {
		return nil, r.noObjectError(files, perFile)
	}
	if kept.workloadBytes.Load() > mostKeptWorkloadBytes {
		r.forgetWorkloadParses()
	}
	r.namesakes = namesakesAmong(r.objects)
	return r, nil
}

func (r *Release) add(file *File, documents []*Document, readings []reading, all []File) error {
	var objects []*Object
	notices := slices.Clone(file.Notices)
	for i, document := range documents {
		if readings[i].err != nil {
			return readings[i].err
		}
		objects, notices = append(objects, document.Objects...), append(notices, readings[i].notices...)
	}
	if file.InFolder && !slices.ContainsFunc(objects, (*Object).IsForCluster) {
		r.notices = append(r.notices, leftOut(file, documents, objects, all))
		return nil
	}
	if fault := mistakenError(file, objects); fault != nil {
		return fault
	}
	notices = append(notices, kubectlNotices(documents, len(all) == 1)...)
	r.files, r.documents = append(r.files, file), append(r.documents, documents...)
	r.notices = append(r.notices, notices...)
	r.addObjects(objects)
	return nil
}

func (r *Release) addObjects(objects []*Object) {
	r.objects = append(r.objects, objects...)
	for _, object := range objects {
		for _, w := range object.Workloads {
			if w.Slot.IsComponent() {
				r.components = append(r.components, w)
			} else {
				r.workloads = append(r.workloads, w)
			}
		}
	}
}

func namesakesAmong(objects []*Object) kube.Namesakes {
	ids := make([]kube.ID, len(objects))
	for i, object := range objects {
		ids[i] = object.ID
	}
	return kube.NamesakesAmong(ids)
}

func (r *Release) noObjectError(files []File, perFile [][]*Document) error {
	var mistaken *finding.InputError
	for i, documents := range perFile {
		var objects []*Object
		for _, document := range documents {
			objects = append(objects, document.Objects...)
		}
		// An overlay beside a kustomization is likely to be its transformer.
		if fault := mistakenError(&files[i], objects); fault != nil && (mistaken == nil || isKustomizationFile(&files[i], objects)) {
			mistaken = fault
		}
	}
	if mistaken != nil {
		return mistaken
	}
	fault := &finding.InputError{Problem: "no Kubernetes object in here", Hint: "name the vendor's release manifest"}
	if len(files) > 0 {
		fault.Location.File = files[0].Name
	}
	if len(files) == 1 && strings.TrimSpace(files[0].Text) == "" {
		fault.Problem, fault.Hint = "the input is empty", "check the download, or the command before the pipe"
	}
	if r.vendor != nil {
		fault.Hint = "put your objects in it, or take it out of add"
	}
	if len(r.notices) > 0 && r.notices[0].Severity == finding.Warning {
		fault.Location, fault.Problem = r.notices[0].Location, fault.Problem+": each needs an apiVersion and a kind"
	}
	return fault
}
