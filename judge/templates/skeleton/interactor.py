"""Plays the other side: `say` writes to the program, and `hear` reads. A failed `assert` rejects, with its message."""

import re
import sys
import traceback
from pathlib import Path


def say(*values: object) -> None:
    print(*values, flush=True)


def hear(count: int) -> list[str]:
    words = sys.stdin.buffer.readline().decode(errors="replace").split()
    assert len(words) == count, f"expected a line of {count} words"
    return words


def number(word: str) -> int:
    """For what the program has printed, where `int` would crash on a mistake."""
    assert re.fullmatch(r"-?[0-9]{1,100}", word), f"{word} is not an integer"
    return int(word)


def play(hidden: list[str]) -> None:
    """Gets the words of the case's input, which the program does not see."""
    # Replace this game with the problem's: `? x` asks how the secret compares with x, and `! x` names it.
    n, secret = map(int, hidden)
    say(n)
    for _ in range(30):
        kind, word = hear(2)
        x = number(word)
        if kind == "!":
            assert x == secret, f"the secret is {secret}, not {x}"
            return
        assert kind == "?", f"a line starts with {kind}"
        say("<" if secret < x else ">" if secret > x else "=")
    raise AssertionError("too many questions")


try:
    play(Path(sys.argv[1]).read_text().split())
except AssertionError as fault:
    sys.exit(str(fault) or traceback.extract_tb(fault.__traceback__)[-1].line)
