package tags

import "testing"

func TestNumberIn(t *testing.T) {
	for location, want := range map[string]string{
		"https://example.com/acme/db/releases/download/controller-v1.13.0/db.yaml": "v1.13.0",
		"https://example.com/acme/db/releases/download/k8s-1.30-2.0.1/db.yaml":     "2.0.1",
		"https://example.com/get?ref=v1.2.0-rc.1":                                  "v1.2.0-rc.1",
		"https://10.1.2.3/db.yaml":                                                 "",
		"tools/1.2.3/releases/db.yaml":                                             "",
	} {
		if got := NumberIn(location); got != want {
			t.Errorf("%s shows %q, not %q", location, got, want)
		}
	}
}
