package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"refit/internal/kube"
	"refit/internal/kube/review"
	"refit/internal/text/textfmt"
)

// fewRows is how many rows of one sort a reader takes in at a glance. More than that share rows.
const fewRows = 6

func (r Report) turnoverTable() table {
	t := table{title: "Added, renamed and removed", columns: []string{"change", "what"}}
	added, removed := r.Review.Added, r.Review.Removed
	if r.Upgrade != nil {
		added, removed = r.Upgrade.Added, r.Upgrade.Removed
	}
	t.count = len(added) + len(r.Renames) + len(removed)
	for _, what := range r.byKind(added) {
		t.rows = append(t.rows, []string{"added", what})
	}
	for _, renamed := range r.Renames {
		from := renamed.From.Short()
		if renamed.From.Container != "" {
			from = "#" + renamed.From.Container
		}
		t.rows = append(t.rows, []string{"renamed", fmt.Sprintf("%s, was %s", r.Namesakes.Name(renamed.To), from)})
	}
	for _, what := range r.byKind(removed) {
		t.rows = append(t.rows, []string{"removed", what})
	}
	return t
}

func (r Report) restartsTable() table {
	t := table{title: "Restarts", columns: []string{"workload"}, count: len(r.Review.Restarts)}
	for _, what := range r.byKind(r.Review.Restarts) {
		t.rows = append(t.rows, []string{what})
	}
	return t
}

// byKind returns a row for each identity or, if they are many, for each kind.
func (r Report) byKind(ids []kube.ID) (rows []string) {
	if len(ids) <= fewRows {
		return each(ids, r.Namesakes.Name)
	}
	var kinds []string
	ofKind := map[string][]kube.ID{}
	for _, id := range ids {
		kind := id.FullKind()
		if id.Container != "" {
			kind = "container"
		}
		if ofKind[kind] == nil {
			kinds = append(kinds, kind)
		}
		ofKind[kind] = append(ofKind[kind], id)
	}
	for _, kind := range kinds {
		if some := ofKind[kind]; len(some) == 1 {
			rows = append(rows, r.Namesakes.Name(some[0]))
		} else {
			rows = append(rows, fmt.Sprintf("%d × %s: %s", len(some), kind, textfmt.Join(each(some, namesOf), "and", 3)))
		}
	}
	return rows
}

// namesOf leaves out the kind and the namespace.
func namesOf(id kube.ID) string {
	id.Kind = ""
	return id.Short()
}

// bump is one change of an image, with all that share it.
type bump struct {
	old, now kube.Image
	users    []kube.ID
}

func (b *bump) step() review.Step { return review.StepBetween(b.old.Tag, b.now.Tag) }

func (b *bump) change() string {
	from := version(b.old)
	if b.old.FullRepository() != b.now.FullRepository() {
		from = b.old.Repository + ":" + from
	}
	return from + " → " + version(b.now) + map[review.Step]string{review.UpMajor: " (major)", review.Down: " (older)"}[b.step()]
}

func (r Report) bumps() (all []*bump) {
	index := map[[2]string]*bump{}
	for _, change := range r.Review.Images {
		key := [2]string{change.Old, change.New}
		old, now := kube.ParseImage(change.Old), kube.ParseImage(change.New)
		if old.FullRepository() == now.FullRepository() && version(old) == version(now) && old.Digest == now.Digest {
			continue // another spelling of the same image
		}
		if index[key] == nil {
			index[key] = &bump{old: old, now: now}
			all = append(all, index[key])
		}
		index[key].users = append(index[key].users, change.Target)
	}
	return all
}

// imagesTable has one row for each change, however many containers share it, and one for many images of a folder that change alike.
func (r Report) imagesTable() table {
	bumps := r.bumps()
	t := table{title: "The vendor's images", columns: []string{"image", "change", "in"}, count: len(bumps), isNews: true}
	families := map[[2]string][]*bump{}
	for _, b := range bumps {
		families[b.family()] = append(families[b.family()], b)
	}
	for _, b := range bumps {
		switch family := b.family(); {
		case len(bumps) <= fewRows || len(families[family]) < 3:
			t.rows = append(t.rows, []string{b.now.Repository, b.change(), usersText(b.users)})
		case families[family][0] == b:
			users := slices.Concat(each(families[family], func(b *bump) []kube.ID { return b.users })...)
			t.rows = append(t.rows, []string{fmt.Sprintf("%s (%d images)", family[0], len(families[family])), family[1], usersText(users)})
		}
	}
	images, users := r.newImages()
	t.count += len(images)
	for _, reference := range images {
		image := kube.ParseImage(reference)
		t.rows = append(t.rows, []string{image.Repository, "new: " + version(image), usersText(users[reference])})
	}
	return t
}

func (r Report) newImages() (images []string, users map[string][]kube.ID) {
	users = map[string][]kube.ID{}
	for _, added := range r.Review.NewImages {
		if users[added.New] == nil {
			images = append(images, added.New)
		}
		users[added.New] = append(users[added.New], added.Target)
	}
	return images, users
}

// family returns the image and the change with * for what tells a vendor's images apart: the last
// part of the name, or what follows the version in the tag.
func (b *bump) family() [2]string {
	old, now := kube.Image{Repository: b.old.Repository, Tag: b.old.Tag}, kube.Image{Repository: b.now.Repository, Tag: b.now.Tag}
	oldVersion, oldRest, _ := strings.Cut(old.Tag, "-")
	newVersion, newRest, _ := strings.Cut(now.Tag, "-")
	switch {
	case old == now:
		return [2]string{path.Dir(now.Repository) + "/*", "new digests"}
	case oldRest != "" && newRest != "" && oldVersion != newVersion && old.Repository == now.Repository:
		old.Tag, now.Tag = oldVersion+"-any", newVersion+"-any"
		return [2]string{now.Repository, strings.ReplaceAll((&bump{old: old, now: now}).change(), "-any", "-*")}
	case shortName(old) == shortName(now):
		old.Repository, now.Repository = path.Dir(old.Repository)+"/*", path.Dir(now.Repository)+"/*"
	}
	return [2]string{now.Repository, (&bump{old: old, now: now}).change()}
}

func usersText(users []kube.ID) string {
	switch {
	case len(users) == 1:
		return cmp.Or(users[0].Container, users[0].Kind+" "+users[0].Name)
	case slices.ContainsFunc(users, func(id kube.ID) bool { return id.Container == "" }):
		return textfmt.Count(len(users), "place")
	}
	return textfmt.Count(len(users), "container")
}

func shortName(image kube.Image) string { return path.Base(image.Repository) }

func version(image kube.Image) string {
	if image.Digest == "" {
		return cmp.Or(image.Tag, "latest")
	}
	return image.Tag + "@" + image.Digest[:min(len(image.Digest), len("sha256:")+8)]
}

func (r Report) changedTable() table {
	t := table{title: "Changed in ways that refit does not judge", columns: []string{"object"}, count: len(r.Review.Changed)}
	for _, what := range r.byKind(r.Review.Changed) {
		t.rows = append(t.rows, []string{what})
	}
	return t
}
