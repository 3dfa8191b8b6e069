#include <stdio.h>

static int from[1000], to[1000], toll[1000], cost[101];

int main(void) {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < m; i++) scanf("%d %d %d", &from[i], &to[i], &toll[i]);
    for (int town = 2; town <= n; town++) cost[town] = 1000000000;
    for (int round = 0; round < n; round++) {
        for (int i = 0; i < m; i++) {
            if (cost[from[i]] + toll[i] < cost[to[i]]) cost[to[i]] = cost[from[i]] + toll[i];
            if (cost[to[i]] + toll[i] < cost[from[i]]) cost[from[i]] = cost[to[i]] + toll[i];
        }
    }
    printf("%d\n", cost[n]);
}
