#include <stdio.h>

// How many more bottles each number of empty ones is worth.
static int extra[61];

int main(void) {
    int n, k;
    scanf("%d %d", &n, &k);
    for (int empty = k; empty <= 60; empty++) extra[empty] = 1 + extra[empty - k + 1];
    printf("%d\n", n + extra[n]);
}
