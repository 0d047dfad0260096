package cases

import "testing"

// The Flux recipe commits the user's objects beside the vendor's file, where a source that is a folder would read them back.
func TestASourceFolderThatHoldsAnExportIsExplained(t *testing.T) {
	const mine, advice = "{apiVersion: v1, kind: ConfigMap, metadata: {name: mine}}", "let source name the vendor's files"
	c := New(t, Files{"app/vendor.yaml": Workload{Name: "web"}.YAML(), "refit.yaml": "apiVersion: refit/v1\nkind: Overlay\nadd: [" + mine + "]\n"})
	c.Run("export", "--to", "flux", "app").WantStatus(0).WantStderr(advice)
	c.Write("app/added.yaml", mine)
	c.Run("export", "--to", "flux", "app").WantStatus(1).WantStderr("duplicate", advice)
	c.Run("export", "--to", "flux", "app/vendor.yaml").WantStatus(0).WantNowhere(advice)
}
