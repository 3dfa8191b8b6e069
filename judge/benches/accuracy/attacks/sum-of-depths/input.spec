# Print the sum of the distances from vertex 1 to the vertices of a tree.
n
repeat n - 1:
    u v
where
    1 <= n <= 1e5
    1 <= u, v <= n
    tree(n, u, v)
