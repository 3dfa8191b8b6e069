# Print the number of different points.
n
repeat n:
    x y
where
    1 <= n <= 2e5
    0 <= x, y <= 1e9
