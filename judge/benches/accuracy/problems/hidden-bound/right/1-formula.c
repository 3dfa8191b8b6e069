#include <stdio.h>

int main(void) {
    int n, k;
    scanf("%d %d", &n, &k);
    printf("%d\n", n + (n - 1) / (k - 1));
}
