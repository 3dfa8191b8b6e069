"""Gets the path of the input, and talks to the program. Exits with 0 to accept, and with 1 to reject."""

import re
import sys
from pathlib import Path

MAX_GUESSES = int("{{max_guesses}}")

n, secret = map(int, Path(sys.argv[1]).read_text().split())
words = (word for line in sys.stdin.buffer for word in line.split())
print(n, flush=True)
for _ in range(MAX_GUESSES):
    word = next(words, b"")
    if not re.fullmatch(rb"[1-9][0-9]{0,17}", word) or int(word) > n:
        sys.exit(f"expected a guess from 1 to {n}")
    if int(word) == secret:
        print("correct", flush=True)
        sys.exit("there is output after the last guess" if next(words, b"") else 0)
    print("lower" if secret < int(word) else "higher", flush=True)
sys.exit(f"the secret is not found in {MAX_GUESSES} guesses")
