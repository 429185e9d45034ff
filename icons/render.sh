#!/usr/bin/env bash
# Renders every icon from its SVG source. Needs rsvg-convert, ImageMagick and npx.
set -euo pipefail
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

npx --yes @tauri-apps/cli@2 icon app.svg --output "$scratch"
cp "$scratch"/{32x32.png,64x64.png,128x128.png,128x128@2x.png,icon.png,icon.ico,icon.icns} .

# macOS reads only the alpha of a template image, so what is white becomes a hole.
echo '.ink { fill: #000 } .line { stroke: #000 }' > "$scratch/template.css"
for source in tray/*.svg; do
  rsvg-convert --width 64 "$source" --output "${source%.svg}.png"
  rsvg-convert --width 36 --background-color white --stylesheet "$scratch/template.css" "$source" |
    convert - -alpha off -negate -background black -alpha shape -strip "PNG32:${source%.svg}-template.png"
done
