# Print the number of vertices of the convex hull.
n
repeat n:
    x y
where
    3 <= n <= 1000
    -1e9 <= x, y <= 1e9
    distinct(x, y)
    noncollinear(x, y)
