n
p[n]
where
    1 <= n <= 100
    1 <= p <= n
    permutation(p)
