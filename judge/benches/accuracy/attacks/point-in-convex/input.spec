# For each query, print whether the point is inside the polygon, on its boundary or outside.
n
repeat n:
    x y
q
repeat q:
    px py
where
    3 <= n <= 5e4
    1 <= q <= 5e4
    -1e9 <= x, y, px, py <= 1e9
    convex(x, y)
