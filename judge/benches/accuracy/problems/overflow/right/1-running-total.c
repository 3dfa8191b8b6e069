#include <stdio.h>

int main(void) {
    int n;
    long long people = 0;
    long long gifts = 0;
    scanf("%d", &n);
    for (int i = 0, members; i < n; i++) {
        scanf("%d", &members);
        gifts += people * members;
        people += members;
    }
    printf("%lld\n", gifts);
}
