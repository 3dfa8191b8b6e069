#!/usr/bin/env bash
# Installs the crate that `cargo package` builds, and uses it far from the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
far=$(mktemp -d)
trap 'rm -rf "$far"' EXIT

cargo package --quiet --locked --allow-dirty --no-verify -p judge --target-dir "$far/built"
tar -xzf "$far"/built/package/judge-*.crate -C "$far"
cd "$far"
# Unoptimised, so that it reuses the dependencies that the tests have built.
cargo install --quiet --locked --debug --path judge-*/ --root installed --target-dir "$checkout/target"

export PATH=$far/installed/bin:$PATH JUDGE_CACHE_DIR=$far/cache
judge new sum
judge verify --strict -p sum
judge run -p sum
