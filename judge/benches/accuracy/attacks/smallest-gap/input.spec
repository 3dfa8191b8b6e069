# Print the smallest difference between two of the values.
n
a[n]
where
    2 <= n <= 3e5
    0 <= a <= 1e9
