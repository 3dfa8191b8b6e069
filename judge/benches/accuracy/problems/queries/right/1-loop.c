#include <stdio.h>

static int boxes[2001];

int main(void) {
    int n, queries;
    scanf("%d %d", &n, &queries);
    for (int i = 1; i <= n; i++) scanf("%d", &boxes[i]);
    for (int type, first, second; queries--;) {
        scanf("%d %d %d", &type, &first, &second);
        if (type == 1) {
            boxes[first] = second;
        } else {
            int total = 0;
            for (int i = first; i <= second; i++) total += boxes[i];
            printf("%d\n", total);
        }
    }
}
