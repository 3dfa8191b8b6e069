# Raises the recursion limit, but not far enough.
import sys

sys.setrecursionlimit(50000)
n = int(input())
neighbours = [[] for _ in range(n + 1)]
for line in sys.stdin:
    u, v = map(int, line.split())
    neighbours[u].append(v)
    neighbours[v].append(u)


def total_depth(vertex: int, parent: int, depth: int) -> int:
    total = depth
    for child in neighbours[vertex]:
        if child != parent:
            total += total_depth(child, vertex, depth + 1)
    return total


print(total_depth(1, 0, 0))
