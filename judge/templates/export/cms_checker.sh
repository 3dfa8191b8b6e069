#!/bin/sh
# A checker for CMS. The files of the real checker follow the end of this script.
# shellcheck disable=SC2317
input=$1 answer=$2 output=$3
here=$(mktemp -d "$PWD/checker.XXXXXX") || exit 1
export here
trap 'rm -rf "$here"' EXIT

# Takes a path, how far from the end of this file its content starts, and its length.
unpack() {
    mkdir -p "$(dirname "$here/$1")"
    # The copy is executable, where a sandbox may forbid `chmod`.
    cp "$0" "$here/$1"
    tail -c "$2" "$0" | head -c "$3" >"$here/$1"
}

# Takes the score that counts as 1, and the checker's own arguments. Contestants see the message, so it reveals nothing.
check() {
    worth=$1
    shift
    mkdir "$here/feedback"
    sh "$here/adapter.sh" "$input" "$answer" "$here/feedback" "worth=$worth" "$@" <"$output" >/dev/null 2>&1
    case $? in
    42) score=$(cat "$here/feedback/score.txt" 2>/dev/null || echo "$worth") ;;
    43) score=0 ;;
    *)
        cat "$here/feedback/judgemessage.txt" >&2
        exit 1
        ;;
    esac
    awk -v score="$score" -v worth="$worth" 'BEGIN {
        share = score / worth
        if (share > 0.999999) share = 1
        printf "%.9f\n", share
        message = share == 1 ? "success" : share == 0 ? "wrong" : "partial"
        print "translate:" message | "cat >&2"
    }'
}

