#include <stdio.h>
#include <string.h>

static int cost[101][101];

int main(void) {
    int n, m;
    scanf("%d %d", &n, &m);
    memset(cost, 0x3f, sizeof cost);
    for (int i = 0, u, v, toll; i < m; i++) {
        scanf("%d %d %d", &u, &v, &toll);
        cost[u][v] = cost[v][u] = toll;
    }
    for (int via = 1; via <= n; via++) {
        for (int u = 1; u <= n; u++) {
            for (int v = 1; v <= n; v++) {
                if (cost[u][via] + cost[via][v] < cost[u][v]) cost[u][v] = cost[u][via] + cost[via][v];
            }
        }
    }
    printf("%d\n", cost[1][n]);
}
