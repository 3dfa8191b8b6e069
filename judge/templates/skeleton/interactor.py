"""Plays the other side: `say` writes to the program, and `hear` reads. A failed `assert` rejects, with its message."""

import sys
from pathlib import Path


def say(*values: object) -> None:
    print(*values, flush=True)


def hear() -> list[str]:
    words = sys.stdin.readline().split()
    assert words, "the program has ended, or printed an empty line"
    return words


def play(hidden: list[str]) -> None:
    """Gets the words of the case's input, which the program does not see."""
    # Replace this game with the problem's: `? x` asks how the secret compares with x, and `! x` names it.
    n, secret = map(int, hidden)
    say(n)
    for _ in range(30):
        kind, word = hear()
        x = int(word)
        if kind == "!":
            assert x == secret, f"the secret is {secret}, not {x}"
            return
        assert kind == "?", f"a line starts with {kind}"
        say("<" if secret < x else ">" if secret > x else "=")
    raise AssertionError("too many questions")


try:
    play(Path(sys.argv[1]).read_text().split())
except (AssertionError, ValueError) as fault:
    sys.exit(str(fault) or "an assertion failed")
