#!/usr/bin/env bash
# Installs the wheel and the archive that package.sh built, and uses each far from the checkout.
# With --crate, it does the same for the crate that `cargo package` builds.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
far=$(mktemp -d)
trap 'rm -rf "$far"' EXIT

try() (
    mkdir "$far/$1/work"
    cd "$far/$1/work"
    judge=$far/$1/bin/judge
    export JUDGE_CACHE_DIR=$far/$1/cache
    # On macOS, a package's programs run only when that is asked for.
    sandbox=auto
    [ "$(uname)" = Linux ] || sandbox=off
    "$judge" new sum
    "$judge" verify --strict -p sum --sandbox "$sandbox"
    "$judge" run -p sum --sandbox "$sandbox"
    status=0
    "$judge" run sum/submissions/wrong_answer/only_prefixes.py -p sum --sandbox "$sandbox" >/dev/null || status=$?
    [ "$status" = 1 ]
)

python3 -m venv "$far/wheel"
"$far/wheel/bin/pip" install --quiet --no-index target/dist/*.whl
try wheel
[ -z "$(find "$far/wheel" -ipath '*judge*' -path '*vscode*')" ]

mkdir "$far/archive"
tar -xzf target/dist/*.tar.gz -C "$far/archive" --strip-components 1
grep -q 'quick' "$far/archive/share/man/man1/judge-verify.1"
bash -c '. "$0" && complete -p judge' "$far/archive/share/bash-completion/completions/judge"
try archive

if [ "${1-}" = --crate ]; then
    cargo package --quiet --locked --allow-dirty --no-verify -p judge --target-dir "$far/built"
    tar -xzf "$far"/built/package/judge-*.crate -C "$far"
    cd "$far"
    [ ! -e "$(echo judge-*/)vscode" ]
    # Unoptimised, so that it reuses the dependencies that the tests have built.
    cargo install --quiet --locked --debug --path judge-*/ --root crate --target-dir "$checkout/target"
    try crate
fi
