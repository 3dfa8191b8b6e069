# Union-find with compression but no ranks, so one search can recurse deeply.
import sys

n = int(input())
parent = list(range(n + 1))
towns = [1] * (n + 1)


def find(town: int) -> int:
    if parent[town] != town:
        parent[town] = find(parent[town])
    return parent[town]


answers = []
for line in sys.stdin:
    u, v = (find(int(word)) for word in line.split())
    answers.append(towns[u] * towns[v])
    parent[u] = v
    towns[v] += towns[u]
print("\n".join(map(str, answers)))
