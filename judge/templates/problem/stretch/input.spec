# What a legal input is. The judge validates, generates and shrinks inputs with it.
n
a[n]
where
    1 <= n <= max_n
    -max_a <= a <= max_a
# WITH_SUBTASKS
group positive
    a >= 1
