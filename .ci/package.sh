#!/usr/bin/env bash
# Builds a wheel and an archive for this machine's system and processor, in target/dist.
set -euo pipefail
cd "$(dirname "$0")/.."
dist=$PWD/target/dist tools=$PWD/target/package-tools

python3 -m venv "$tools"
export PATH=$tools/bin:$PATH
pip install --quiet 'maturin==1.17.1'
options=()
if [ "$(uname)" = Linux ]; then
    # Zig links against glibc 2.17, and maturin fails if the binary needs a later one.
    pip install --quiet 'ziglang==0.17.1'
    options=(--zig --compatibility manylinux2014)
fi
rm -rf "$dist"
maturin build --manifest-path judge/Cargo.toml --release --out "$dist" ${options[@]+"${options[@]}"}

pip install --quiet --force-reinstall "$dist"/*.whl
name=$(judge --version | tr ' ' -)-$(uname -m)-$(uname | sed 's/Linux/linux/; s/Darwin/macos/')
mkdir -p "$dist/$name"/{bin,share/{bash-completion/completions,zsh/site-functions,fish/vendor_completions.d,doc/judge}}
cp -R README.md CHANGELOG.md LICENSE docs "$dist/$name/share/doc/judge"
cd "$dist/$name"
cp "$tools/bin/judge" bin
judge completions bash >share/bash-completion/completions/judge
judge completions zsh >share/zsh/site-functions/_judge
judge completions fish >share/fish/vendor_completions.d/judge.fish
judge man share/man/man1 >/dev/null
cd ..
tar -czf "$name.tar.gz" "$name"
rm -r "$name"
ls "$dist"/*
