# Print the number of pairs of positions that hold equal values.
n
a[n]
where
    1 <= n <= 2e5
    1 <= a <= 1e9
