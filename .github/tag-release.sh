#!/usr/bin/env bash
# Tags a commit, off main, whose action.yml names the image by digest, so that users pull and do not build.
# Usage: tag-release.sh 1.2.3 ghcr.io/OWNER/NAME@sha256:DIGEST
set -euo pipefail
version=$1 image=$2

fail() { echo "$1" >&2; exit 1; }
[[ $version =~ ^[0-9]+\.[0-9]+\.[0-9]+$ ]] || fail "The version must look like 1.2.3."
[[ $image =~ ^[a-z0-9./_-]+@sha256:[0-9a-f]{64}$ ]] || fail "The image must be named by its digest."
[[ -z $(git ls-remote --tags origin "refs/tags/v$version") ]] || fail "v$version is already released."
grep -qx '  image: Dockerfile' action.yml || fail "action.yml does not build the Dockerfile."

git checkout --quiet --detach
pinned=$(sed "s|^  image: Dockerfile$|  image: docker://$image|" action.yml)
printf '%s\n' "$pinned" > action.yml
git commit --quiet --message "Release v$version" action.yml
git push --quiet --atomic origin "HEAD:refs/tags/v$version" "+HEAD:refs/tags/v${version%%.*}"
