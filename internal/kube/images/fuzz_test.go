package images_test

import (
	"strings"
	"testing"

	"refit/internal/kube/images"
	"refit/internal/yaml/tree"
)

// FuzzMirroring holds that looking changes nothing, and that an image is mirrored at most once.
func FuzzMirroring(f *testing.F) {
	f.Add("IMAGES", "a=quay.io/a:1,b=org/b:2")
	f.Add("CONFIG", `{"image": {"registry": "quay.io", "repository": "a/b", "tag": "1"}}`)
	f.Add("CONFIG", "---\nimage: &a quay.io/a:1\nother: *a\n--- # next\nargs: [--x-image, 'a:1']\n")
	f.Add("RUN", "exec tool --helper-image=example.com:5000/a:1 # org/b:2")
	f.Add("HUB", "docker.io/a")
	f.Add("IMAGE_PREFIX", "quay.io/a/")
	f.Add("IMAGE_REGISTRY", "docker://quay.io")
	mirrors := images.Mirrors{Own: tree.NewStringMap("quay.io/a", "m.example.com/q", images.AnyPrefix, "m.example.com")}
	everywhere := func(images.Found) bool { return true }
	f.Fuzz(func(t *testing.T, name, value string) {
		object := withVariable(name, value)
		if images.Rewrite(object, func(f images.Found) string { return f.Reference }) != object {
			t.Fatal("looking changed the object")
		}
		once, _ := mirrors.Apply(object, object, everywhere)
		if twice, _ := mirrors.Apply(once, once, everywhere); !tree.Equal(once, twice) {
			t.Fatalf("%s became %s", once, twice)
		}
	})
}

func BenchmarkIn(b *testing.B) {
	object := withVariable("CONFIG", strings.Repeat("listen 0.0.0.0:8080; proxy_pass http://example.com/a/b;\n", 1000))
	for b.Loop() {
		images.In(object)
	}
}
