# The roads of a tree open in order. For each, print how many pairs of towns it connects for the first time.
n
repeat n - 1:
    u v
where
    2 <= n <= 1e5
    1 <= u, v <= n
    tree(n, u, v)
