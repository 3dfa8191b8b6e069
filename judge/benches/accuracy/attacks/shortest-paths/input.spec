# Print the distance from vertex 1 to each vertex of a directed graph, or -1 if there is no path.
n m
repeat m:
    u v w
where
    2 <= n <= 2e5
    1 <= m <= 3e5
    1 <= u, v <= n
    1 <= w <= 1e9
    u != v
    distinct(u, v)
