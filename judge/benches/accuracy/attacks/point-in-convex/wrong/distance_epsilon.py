# Takes a point that is very close to an edge to be on it.
from math import dist

EPS = 1e-7
Point = tuple[int, ...]


def read_points() -> list[Point]:
    return [tuple(map(int, input().split())) for _ in range(int(input()))]


def cross(a: Point, b: Point, c: Point) -> int:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


polygon = read_points()
for point in read_points():
    low, high = 1, len(polygon) - 1
    while high - low > 1:
        middle = (low + high) // 2
        if cross(polygon[0], polygon[middle], point) >= 0:
            low = middle
        else:
            high = middle
    edges = [(polygon[i], polygon[i + 1]) for i in (-1, 0, low)]
    least = min(cross(a, b, point) / dist(a, b) for a, b in edges)
    print("inside" if least > EPS else "outside" if least < -EPS else "boundary")
