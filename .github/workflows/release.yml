# Releases the version in pyproject.toml.
name: Release
on: workflow_dispatch
permissions: {}
concurrency: release

jobs:
  image:
    name: Build, smoke-test and push (${{ matrix.arch }})
    if: github.ref_name == github.event.repository.default_branch
    strategy:
      matrix:
        include:
          - { arch: amd64, runner: ubuntu-24.04 }
          - { arch: arm64, runner: ubuntu-24.04-arm }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    permissions:
      contents: read
      packages: write # to push the image
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: docker build --tag candidate --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" .
      - run: make test
        env:
          TRIAGE_TEST_IMAGE: candidate
      - name: Push the image that passed
        env:
          ARCH: ${{ matrix.arch }}
          TOKEN: ${{ github.token }}
        run: |
          image="ghcr.io/${GITHUB_REPOSITORY,,}:$GITHUB_SHA-$ARCH"
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
          docker tag candidate "$image"
          docker push "$image"

  tag:
    name: Pin the image and tag
    needs: image
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write # to push the tags
      packages: write # to join the two images
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Join the images, and tag a commit that names the result
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          image="ghcr.io/${GITHUB_REPOSITORY,,}"
          version=$(sed -n 's/^version = "\(.*\)"$/\1/p' pyproject.toml)
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          docker buildx imagetools create --tag "$image:$GITHUB_SHA" "$image:$GITHUB_SHA"-{amd64,arm64}
          digest=$(docker buildx imagetools inspect "$image:$GITHUB_SHA" --format '{{json .Manifest}}' | jq -r .digest)
          docker logout ghcr.io
          docker pull --quiet "$image@$digest" || { echo "::error::Make the package public, then run this again."; exit 1; }
          gh auth setup-git
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          .github/tag-release.sh "$version" "$image@$digest"
