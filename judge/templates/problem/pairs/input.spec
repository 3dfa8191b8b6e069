# What a legal input is. The judge validates, generates and shrinks inputs with it.
n
a[n]
where
    1 <= n <= max_n
    1 <= a <= max_a
# WITH_SUBTASKS
group small
    n <= 2
