#include <stdio.h>
#include <stdlib.h>

static int colours[100000];

static int compare(const void *left, const void *right) { return *(const int *)left - *(const int *)right; }

int main(void) {
    int tests, n;
    scanf("%d", &tests);
    while (tests--) {
        scanf("%d", &n);
        for (int i = 0; i < n; i++) scanf("%d", &colours[i]);
        qsort(colours, n, sizeof *colours, compare);
        int pairs = 0;
        for (int i = 1; i < n; i++) {
            if (colours[i] == colours[i - 1]) pairs++, i++;
        }
        printf("%d\n", pairs);
    }
}
