# What a legal input is. The judge validates, generates and shrinks inputs with it.
n
where
    2 <= n <= max_n
# WITH_SUBTASKS
group small
    n <= 1000
