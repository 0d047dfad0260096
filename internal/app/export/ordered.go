package export

import (
	"cmp"
	"slices"

	"refit/internal/engine"
	"refit/internal/kube"
	"refit/internal/kube/release"
)

// InApplyOrder is [engine.Result.Pieces] with the documents in the order of a split export's stages.
// A List gives its items, and a document that holds no object stays behind the one before it.
func InApplyOrder(result *engine.Result) []string {
	type piece struct {
		stage kube.Stage
		text  string
	}
	var pieces []piece
	var stage kube.Stage
	for _, d := range result.Release.Documents() {
		if len(d.Objects) > 0 && len(d.Objects[0].Path) > 0 {
			for _, o := range objectsIn(result, d) {
				stage = stageOf(o.value)
				pieces = append(pieces, piece{stage, o.text})
			}
			continue
		}
		if len(d.Objects) > 0 {
			stage = d.Objects[0].Stage()
		}
		pieces = append(pieces, piece{stage, result.Text(d)})
	}
	byStage := func(a, b piece) int { return cmp.Compare(a.stage, b.stage) }
	if slices.IsSortedFunc(pieces, byStage) {
		return result.Pieces()
	}
	slices.SortStableFunc(pieces, byStage)
	texts := make([]string, len(pieces))
	for i, p := range pieces {
		texts[i] = p.text
	}
	return release.SetApart(texts)
}
