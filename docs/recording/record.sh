#!/bin/sh
# Makes refit.gif again, from the real binary. Needs Go, Chromium, and vhs with ttyd and ffmpeg (conda-forge's vhs brings both).
# As root, set VHS_NO_SANDBOX=true.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

(cd "$here/../.." && go build -o "$scratch/bin/" ./cmd/refit)
cd "$scratch"
cp "$here/../../testdata/nodes.yaml" .
sh "$here/release.sh" 1 > lantern-v1.4.0.yaml
sh "$here/release.sh" 2 > lantern-v1.5.0.yaml
PATH="$scratch/bin:$PATH" XDG_STATE_HOME="$scratch" NO_COLOR='' vhs --quiet "$here/refit.tape"

# Only the frames that differ, in few colours, keep the file small.
ffmpeg -loglevel error -y -i raw.gif -fps_mode vfr -final_delay 350 \
	-vf 'mpdecimate,split[a][b];[a]palettegen=max_colors=48[p];[b][p]paletteuse=dither=none' "$here/refit.gif"
