package ui

import (
	"os"
	"testing"
)

func TestTheFilePickerFollowsWhatIsDeleted(t *testing.T) {
	remove := func(path string) {
		if err := os.RemoveAll(path); err != nil {
			t.Fatal(err)
		}
	}
	d := inFolder(t, map[string]string{"vendor/first.yaml": shop, "vendor/second.yaml": shop, "web.yaml": web}).keys("enter j").sees("▸ second.yaml")
	remove("vendor/second.yaml")
	d.sees("▸ first.yaml").lacks("second.yaml")
	remove("vendor")
	d.sees("▸ web.yaml").keys("enter").sees("web.yaml → refit.yaml")
}

func TestAnOverlayIsNotNamedAfterAQuery(t *testing.T) {
	d := inFolder(t, map[string]string{"refit.yaml": overlayHeader + "source: shop.yaml\n", "shop.yaml": shop})
	if got := d.overlayFor("https://example.com/db.yaml?ref=release/v1.2"); got != "db.refit.yaml" {
		t.Errorf("the overlay is %s", got)
	}
}
