"""The second part may be too large."""

print(1, int(input()) - 1)
