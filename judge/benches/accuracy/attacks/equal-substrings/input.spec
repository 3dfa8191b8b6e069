# For each query, print whether the k letters from position a equal the k letters from position b.
n q
s
repeat q:
    k a b
where
    1 <= n <= 1e5
    1 <= q <= 5e4
    s is [a-z]{n}
    1 <= k <= n
    1 <= a, b <= n - k + 1
