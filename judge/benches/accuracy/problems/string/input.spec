s
p
where
    s, p is [a-z]{1,1000}
