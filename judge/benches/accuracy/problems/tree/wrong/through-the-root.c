// Considers only the walks that visit lawn 1.
#include <stdio.h>

// The exclusive or of a leaf's neighbours is its only neighbour.
static int degree[100001], neighbours[100001], height[100001];

int main(void) {
    int n, longest = 0;
    scanf("%d", &n);
    for (int i = 1, u, v; i < n; i++) {
        scanf("%d %d", &u, &v);
        degree[u]++, degree[v]++;
        neighbours[u] ^= v, neighbours[v] ^= u;
    }
    for (int start = 2; start <= n; start++) {
        for (int leaf = start; leaf != 1 && degree[leaf] == 1; leaf = neighbours[leaf]) {
            int parent = neighbours[leaf], branch = height[leaf] + 1;
            if (parent == 1 && height[parent] + branch > longest) longest = height[parent] + branch;
            if (branch > height[parent]) height[parent] = branch;
            degree[leaf]--, degree[parent]--;
            neighbours[parent] ^= leaf;
        }
    }
    printf("%d\n", longest);
}
