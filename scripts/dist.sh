#!/bin/sh
# Builds the release archives and their checksums in dist/. VERSION and PLATFORMS override the defaults.
set -eu
cd "$(dirname "$0")/.."

version=${VERSION:-$(git describe --tags --always --dirty 2>/dev/null || echo development)}
platforms=${PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64}
export CGO_ENABLED=0

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
rm -rf dist
mkdir dist "$work/completions"

go build -trimpath -o "$work/hivesh" ./cmd/hivesh
"$work/hivesh" completion bash >"$work/completions/hivesh.bash"
"$work/hivesh" completion zsh >"$work/completions/_hivesh"
"$work/hivesh" completion fish >"$work/completions/hivesh.fish"

for platform in $platforms; do
	os=${platform%/*} arch=${platform#*/}
	name=hivesh-$version-$os-$arch
	mkdir "$work/$name" "$work/$name/bin"
	GOOS=$os GOARCH=$arch go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$work/$name/hivesh" ./cmd/hivesh
	cp -R ./*.md docs "$work/completions" "$work/$name"
	ln -s ../hivesh "$work/$name/bin/hivesh"
	GOOS=$os GOARCH=$arch scripts/licenses "$work/$name/licenses"
	tar -C "$work" -czf "dist/$name.tar.gz" "$name"
	if [ "$platform" = "$(go env GOHOSTOS)/$(go env GOHOSTARCH)" ]; then
		scripts/try-archive "dist/$name.tar.gz"
	fi
	echo "dist/$name.tar.gz"
done

cd dist
if command -v sha256sum >/dev/null; then
	sha256sum -- *.tar.gz >SHA256SUMS
else
	shasum -a 256 -- *.tar.gz >SHA256SUMS
fi
