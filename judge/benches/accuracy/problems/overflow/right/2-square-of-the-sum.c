#include <stdio.h>

int main(void) {
    int n;
    long long sum = 0, squares = 0;
    scanf("%d", &n);
    for (int i = 0, members; i < n; i++) {
        scanf("%d", &members);
        sum += members;
        squares += members * members;
    }
    printf("%lld\n", (sum * sum - squares) / 2);
}
