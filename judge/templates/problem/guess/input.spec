# What a legal input is. Only the interactor reads it.
n secret
where
    1 <= n <= max_n
    1 <= secret <= n
# WITH_SUBTASKS
group small
    n <= 20
