# The rest calls those programs as their protocol says, and exits with 42 to accept and with 43 to reject.
# shellcheck shell=sh disable=SC2094,SC2154

absolute() { case $1 in /*) printf '%s' "$1" ;; *) printf '%s' "$PWD/$1" ;; esac; }
input=$(absolute "$1") answer=$(absolute "$2") feedback=$(absolute "${3%/}")
shift 3
# The first argument is the case's maximum score where each accepted case needs a score, and where it may have none.
worth=
case $1 in worth=*)
    worth=${1#worth=}
    shift
    ;;
esac
log=$feedback/judgemessage.txt output=$feedback/output.tmp printed=$feedback/printed.tmp
trap 'rm -f "$output" "$printed"' EXIT
# An interactor must still give its verdict when the submission has exited.
trap '' PIPE
points=

holds() { awk -v a="$1" -v b="${3-0}" "BEGIN { exit !(a + 0 $2 b + 0) }"; }

add_points() {
    printf '%s\n' "$1" | grep -Eqx '[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?' || exit 1
    holds "$1" '>' || exit 43
    if [ -z "$points" ] || holds "$1" '<' "$points"; then points=$1; fi
}

# The log and the message may have lines that look like testlib's result too. The lowest points count.
testlib_points() {
    awk '/^points / && !(found && previous ~ /[:,] *$/) {
            value = $2; sub(/^points_info=/, "", value)
            if (value ~ /^[0-9.]/ && (!found || value + 0 < lowest + 0)) { lowest = value; found = 1 }
        }
        { previous = $0 }
        END { if (found) print lowest }' "$log" | grep . ||
        sed -n 's/^.*points \(points_info=\)\{0,1\}\([0-9.][^ ]*\).*/\2/p' "$log" | tail -n 1
}

# Returns only if the program that ended with this status has accepted.
read_result() {
    if [ "$1" != 0 ] && [ "$protocol" != kattis ]; then
        if [ "$protocol" = oj ] && grep -q '^AssertionError' "$log"; then exit 43; fi
        case $protocol:$1 in
        testlib:[1248]) if grep -Eq '^(wrong answer|wrong output format|unexpected eof)' "$log"; then exit 43; fi ;;
        testlib:7) if grep -q '^partially correct (7)' "$log"; then exit 43; fi ;;
        esac
        # Most languages report a crash with a status that means a wrong answer.
        if grep -Eq '^(Traceback \(most recent call|Exception in thread )|panicked at ' "$log"; then exit 1; fi
    fi
    case $protocol:$1 in
    testlib:0) if grep -q '^partially correct (' "$log"; then exit 43; fi ;;
    testlib:7) add_points "$(testlib_points)" ;;
    cms:0) add_points "$(awk '{ print $1; exit }' "$printed")" ;;
    oj:0 | kattis:42) ;;
    testlib:[1248] | oj:? | oj:?? | oj:1[01]? | oj:12[0-5] | kattis:43) exit 43 ;;
    *) exit 1 ;;
    esac
}

# Some tools add arguments of their own, which only a program of the Kattis protocol expects.
if [ "$has_interactor" = true ]; then
    : >"$output"
    case $protocol in
    oj) (interactor "$input") 2>>"$log" ;;
    *) (interactor "$input" "$output" "$answer") 2>>"$log" ;;
    esac
    read_result $?
    exec >/dev/null
else
    cat >"$output"
fi

if [ "$has_checker" = true ]; then
    case $protocol in
    kattis) (checker "$input" "$answer" "$feedback/" "$@") <"$output" ;;
    cms) (checker "$input" "$answer" "$output") <"$output" >"$printed" 2>>"$log" ;;
    *) (checker "$input" "$output" "$answer") <"$output" >>"$log" 2>&1 ;;
    esac
    read_result $?
fi

# `full` is the number of points that stands for the whole score of a case. It is empty if points are a score.
if [ -f "$feedback/score_multiplier.txt" ]; then
    points=$(cat "$feedback/score_multiplier.txt") full=1
    rm "$feedback/score_multiplier.txt"
elif [ -f "$feedback/score.txt" ]; then
    points=$(cat "$feedback/score.txt") full=
fi
if [ -z "$points" ]; then
    # With no score file, a case gets its whole score.
    [ "$needs_score" = true ] || exit 42
    points=1 full=1
fi
if [ -n "$full" ] && holds "$points" '>' "$full"; then exit 1; fi
scaled() { awk -v a="$points" -v b="$full" -v c="$1" 'BEGIN { printf "%.9f\n", b == "" ? a : a / b * c }'; }

if [ "$needs_score" = true ]; then
    [ "$worth" != 0 ] || full=1
    scaled "$worth" >"$feedback/score.txt"
elif [ "$worth" = 0 ]; then
    rm -f "$feedback/score.txt"
elif [ "$gives_points" = true ]; then
    scaled 1 >"$feedback/score${full:+_multiplier}.txt"
elif [ -z "$full" ]; then
    echo "the checker gave points, and this problem has none" >>"$log"
    exit 1
elif holds "$points" '<' "$full"; then
    exit 43
fi
exit 42
