# Dijkstra's algorithm, which scans a vertex again for each of its stale entries.
import sys
from heapq import heappop, heappush

n, m = map(int, input().split())
edges = [[] for _ in range(n + 1)]
for line in sys.stdin:
    u, v, w = map(int, line.split())
    edges[u].append((v, w))
best = [-1] * (n + 1)
best[1] = 0
heap = [(0, 1)]
while heap:
    distance, u = heappop(heap)
    for v, w in edges[u]:
        if best[v] < 0 or distance + w < best[v]:
            best[v] = distance + w
            heappush(heap, (best[v], v))
print("\n".join(map(str, best[1:])))
