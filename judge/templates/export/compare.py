#!/usr/bin/env python3
"""Compares an output with the answer, by a rule that this judge does not have built in."""

from __future__ import annotations

import decimal
import json
import math
import re
import sys
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

SETTINGS = json.loads("{}")
RULE = SETTINGS["rule"]
NUMBER = re.compile(rb"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
# A longer token is never a number.
MAX_DIGITS = 4095


def parts(text: bytes) -> Iterator[bytes]:
    """The tokens, and the whitespace that matters."""
    if RULE["mode"] == "Tokens":
        return iter(text.split())
    if RULE["mode"] == "Lines":
        text = b"\n".join(line.rstrip() for line in text.rstrip().split(b"\n"))
    elif RULE["mode"] == "WhiteDiff":
        text = b"\n".join(
            b" ".join(line.split()) for line in text.rstrip().split(b"\n")
        )
    return (part.group() for part in re.finditer(rb"\s+|\S+", text))


def is_number(token: bytes) -> bool:
    return (
        len(token) <= MAX_DIGITS
        and NUMBER.fullmatch(token) is not None
        and math.isfinite(float(token))
    )


def is_within_tolerance(expected: bytes, got: bytes) -> bool:
    """Decimal arithmetic keeps rounding from deciding a difference that equals the tolerance."""
    if not (is_number(expected) and is_number(got)):
        return False
    wanted = decimal.Decimal(expected.decode())
    distance = abs(wanted - decimal.Decimal(got.decode()))
    tolerances = [
        (RULE["abs_tolerance"], decimal.Decimal(1)),
        (RULE["rel_tolerance"], abs(wanted)),
    ]
    return any(
        distance <= decimal.Decimal(repr(tolerance)) * scale
        for tolerance, scale in tolerances
        if tolerance is not None
    )


def matches(answer: bytes, output: bytes) -> bool:
    if RULE["ignore_case"]:
        answer, output = answer.lower(), output.lower()
    pairs = zip_longest(parts(answer), parts(output), fillvalue=b"")
    return all(
        expected == got or is_within_tolerance(expected, got) for expected, got in pairs
    )


def main() -> None:
    decimal.setcontext(decimal.Context(prec=3 * MAX_DIGITS, traps=[]))
    answer = Path(sys.argv[2]).read_bytes()
    if SETTINGS["protocol"] == "kattis":
        sys.exit(42 if matches(answer, sys.stdin.buffer.read()) else 43)
    is_right = matches(answer, Path(sys.argv[3]).read_bytes())
    print(1.0 if is_right else 0.0)
    print("translate:success" if is_right else "translate:wrong", file=sys.stderr)


if __name__ == "__main__":
    main()
