# Print the number of different words.
n
repeat n:
    s
where
    1 <= n <= 1000
    s is [a-z]{1,5000}
    sum(len(s)) <= 5e5
