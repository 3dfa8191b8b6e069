"""Gets the paths of the input, the output and the answer. Exits with 0 to accept, and with 1 to reject."""

import re
import sys
from pathlib import Path

MAX_PART = int("{{max_part}}")

total = int(Path(sys.argv[1]).read_text())
words = Path(sys.argv[2]).read_bytes().split()
positive = re.compile(rb"[1-9][0-9]{0,17}")
if len(words) != 2 or not all(positive.fullmatch(word) for word in words):
    sys.exit("the output is not two positive integers")
parts = [int(word) for word in words]
if max(parts) > MAX_PART:
    sys.exit(f"{max(parts)} is more than {MAX_PART}")
if sum(parts) != total:
    sys.exit(f"the sum is {sum(parts)}, not {total}")
