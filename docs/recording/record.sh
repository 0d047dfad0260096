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

# Only the frames that differ, with no dithering, keep the file small.
ffmpeg -loglevel error -y -framerate 8 -i frames/frame-text-%05d.png -fps_mode vfr -final_delay 350 \
	-vf 'mpdecimate,format=rgb24,pad=iw+24:ih+24:12:12:0x1e1e2e,split[a][b];[a]palettegen=max_colors=128:stats_mode=diff[p];[b][p]paletteuse=dither=none' \
	"$here/refit.gif"
