// The second change to a shelf starts from its first value.
#include <stdio.h>

static int n, boxes[2001], tree[2001];

static void add(int shelf, int change) {
    for (; shelf <= n; shelf += shelf & -shelf) tree[shelf] += change;
}

static int prefix(int shelf) { return shelf ? tree[shelf] + prefix(shelf & (shelf - 1)) : 0; }

int main(void) {
    int queries;
    scanf("%d %d", &n, &queries);
    for (int i = 1; i <= n; i++) {
        scanf("%d", &boxes[i]);
        add(i, boxes[i]);
    }
    for (int type, first, second; queries--;) {
        scanf("%d %d %d", &type, &first, &second);
        if (type == 1) {
            add(first, second - boxes[first]);
        } else {
            printf("%d\n", prefix(second) - prefix(first - 1));
        }
    }
}
