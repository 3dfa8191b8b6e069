# Print the number of different values.
n
a[n]
where
    1 <= n <= 2e5
    1 <= a <= 1e18
