// The minimum cost of judging: start ./echo on data/secret/N.in and wait for it, in two processes.
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int cases = argc > 1 ? atoi(argv[1]) : 0, status = 0, failed = 0;
    pid_t other = fork(), child;
    for (int number = other ? 0 : 1; number < cases; number += 2) {
        char input[64], *args[] = {"./echo", NULL}, *env[] = {NULL};
        snprintf(input, sizeof input, "data/secret/%06d.in", number);
        posix_spawn_file_actions_t streams;
        posix_spawn_file_actions_init(&streams);
        posix_spawn_file_actions_addopen(&streams, 0, input, O_RDONLY, 0);
        posix_spawn_file_actions_addopen(&streams, 1, "/dev/null", O_WRONLY, 0);
        failed |= posix_spawn(&child, args[0], &streams, NULL, args, env) || waitpid(child, &status, 0) < 0 || status;
        posix_spawn_file_actions_destroy(&streams);
    }
    return failed || (other && (waitpid(other, &status, 0) < 0 || status));
}
