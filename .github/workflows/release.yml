# A tag such as v0.1.0 builds the wheels and archives, tries each on its own system, and attaches them and the
# VS Code extension to a draft release.
name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: .ci/package.sh
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: ls target/dist/judge-"${GITHUB_REF_NAME#v}"-*.tar.gz
      - run: .ci/install-check.sh
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/dist/*
          if-no-files-found: error

  extension:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    defaults:
      run:
        working-directory: judge/vscode
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci --ignore-scripts && npm run package
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: ls judge-"${GITHUB_REF_NAME#v}".vsix
      - uses: actions/upload-artifact@v4
        with:
          name: extension
          path: judge/vscode/*.vsix
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [package, extension]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum -- *.whl *.tar.gz *.vsix >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes -- *.whl *.tar.gz *.vsix SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
