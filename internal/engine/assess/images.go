package assess

import (
	"slices"

	"refit/internal/config/setting"
	"refit/internal/finding"
	"refit/internal/text/textfmt"
)

// checkUnmirroredImages points out images in a ConfigMap or custom resource, where imageMirrors does not reach.
func checkUnmirroredImages(c *Context, o *Object) []finding.Finding {
	if !o.Source.MayNameImages() {
		return nil
	}
	for _, rule := range c.mirrors {
		mirrors := rule.Values.Get("imageMirrors")
		left := slices.DeleteFunc(setting.LooseImages(o.Unmoved), func(image string) bool { return !setting.IsMirroredBy(image, mirrors) })
		if len(left) > 0 {
			f := finding.New(finding.PassedOver, o.ID, "this names %s, which mirrors do not reach outside a workload", textfmt.Join(left, "and", 3))
			return one(f.WithHint("use an objects patch").At("imageMirrors", rule.Origin.Key("imageMirrors")))
		}
	}
	return nil
}
