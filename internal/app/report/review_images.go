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

// bump is one change of an image, with all that share it.
type bump struct {
	old, now kube.Image
	users    []kube.ID
}

func (b *bump) step() review.Step { return review.StepBetween(b.old.Tag, b.now.Tag) }

func (b *bump) change() string {
	from := imageVersion(b.old)
	if b.old.FullRepository() != b.now.FullRepository() {
		from = b.old.Repository + ":" + from
	}
	return from + " → " + imageVersion(b.now) + map[review.Step]string{review.UpMajor: " (major)", review.Down: " (older)"}[b.step()]
}

func (r Report) bumps() (all []*bump) {
	index := map[[2]string]*bump{}
	for _, change := range r.Review.Images {
		key := [2]string{change.Old, change.New}
		old, now := kube.ParseImage(change.Old), kube.ParseImage(change.New)
		if old.FullRepository() == now.FullRepository() && imageVersion(old) == imageVersion(now) && old.Digest == now.Digest {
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
	t := table{title: "The vendor's images", columns: []string{"image", "change", "in"}, count: len(bumps), staysOpen: true}
	families := map[family][]*bump{}
	for _, b := range bumps {
		families[b.family()] = append(families[b.family()], b)
	}
	for _, b := range bumps {
		f := b.family()
		switch members := families[f]; {
		case len(bumps) <= fewRows || len(members) < 3:
			t.rows = append(t.rows, []string{b.now.Repository, b.change(), usersText(b.users)})
		case members[0] == b:
			users := slices.Concat(each(members, func(b *bump) []kube.ID { return b.users })...)
			t.rows = append(t.rows, []string{fmt.Sprintf("%s (%d images)", f.images, len(members)), f.change, usersText(users)})
		}
	}
	images, users := r.newImages()
	t.count += len(images)
	for _, reference := range images {
		image := kube.ParseImage(reference)
		t.rows = append(t.rows, []string{image.Repository, "new: " + imageVersion(image), usersText(users[reference])})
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

// family is images that change alike.
type family struct{ images, change string }

// family returns the image and the change with * for what tells a vendor's images apart: the last
// part of the name, or what follows the version in the tag.
func (b *bump) family() family {
	old, now := kube.Image{Repository: b.old.Repository, Tag: b.old.Tag}, kube.Image{Repository: b.now.Repository, Tag: b.now.Tag}
	oldVersion, oldRest, _ := strings.Cut(old.Tag, "-")
	newVersion, newRest, _ := strings.Cut(now.Tag, "-")
	switch {
	case old == now:
		return family{path.Dir(now.Repository) + "/*", "new digests"}
	case oldRest != "" && newRest != "" && oldVersion != newVersion && old.Repository == now.Repository:
		old.Tag, now.Tag = oldVersion+"-any", newVersion+"-any"
		return family{now.Repository, strings.ReplaceAll((&bump{old: old, now: now}).change(), "-any", "-*")}
	case shortName(old) == shortName(now):
		old.Repository, now.Repository = path.Dir(old.Repository)+"/*", path.Dir(now.Repository)+"/*"
	}
	return family{now.Repository, (&bump{old: old, now: now}).change()}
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

func imageVersion(image kube.Image) string {
	if image.Digest == "" {
		return cmp.Or(image.Tag, "latest")
	}
	return image.Tag + "@" + image.Digest[:min(len(image.Digest), len("sha256:")+8)]
}
