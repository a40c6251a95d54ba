#!/usr/bin/env bash
# Build the image and solve a board in it: with Docker where an engine runs, and otherwise with buildah.
set -euo pipefail
cd "$(dirname "$0")/.."
image=${IMAGE:-gridroute}
check=$(cat tools/check_image.py)

with_docker() {
  docker build --tag "$image" ${BASE:+--build-arg "BASE=$BASE"} .
  docker run --rm --read-only --tmpfs /tmp --entrypoint python3 "$image" -c "$check"
}

# This needs root, buildah and debootstrap, and no registry: the base is a minimal Debian from apt's mirror.
with_buildah() {
  scratch=$(mktemp -d)
  trap 'rm -rf --one-file-system "$scratch"' EXIT
  chmod 755 "$scratch"
  local buildah=(buildah --root "$scratch/storage" --runroot "$scratch/run" --storage-driver vfs)
  local certificates=/etc/ssl/certs/ca-certificates.crt mirror container
  # shellcheck disable=SC2016  # apt expands it
  mirror=${MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
  : "${mirror:?apt knows no Debian mirror: run apt-get update, or set MIRROR}"

  debootstrap --variant=minbase --include=python3,python3-venv,ca-certificates \
    bookworm "$scratch/rootfs" "$mirror" > /dev/null
  container=$("${buildah[@]}" from scratch)
  "${buildah[@]}" add --quiet "$container" "$scratch/rootfs" /
  "${buildah[@]}" config --env PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$container"
  "${buildah[@]}" commit --quiet --rm "$container" localhost/gridroute-base

  "${buildah[@]}" bud --isolation chroot --pull-never --format docker --tag "$image" \
    --build-arg BASE=localhost/gridroute-base --volume "$certificates:$certificates:ro" .
  container=$("${buildah[@]}" from --pull-never "$image")
  "${buildah[@]}" run --isolation chroot "$container" -- python3 -c "$check"
}

if docker info > /dev/null 2>&1; then with_docker; else with_buildah; fi
