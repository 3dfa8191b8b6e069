n
repeat n - 1:
    u v
where
    2 <= n <= 1e5
    1 <= u, v <= n
    tree(n, u, v)
