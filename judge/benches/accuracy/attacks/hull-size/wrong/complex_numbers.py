# Holds the points as complex numbers, so cross products are rounded.
def chain_edges(points: list[complex]) -> int:
    chain = []
    for point in points:
        while len(chain) > 1:
            if ((chain[-1] - chain[-2]).conjugate() * (point - chain[-2])).imag > 0:
                break
            chain.pop()
        chain.append(point)
    return len(chain) - 1


pairs = sorted(tuple(map(int, input().split())) for _ in range(int(input())))
points = [complex(x, y) for x, y in pairs]
print(chain_edges(points) + chain_edges(points[::-1]))
