#include <stdio.h>

int main(void) {
    int n;
    long long prefix = 0, lowest = 0, best = 0;
    scanf("%d", &n);
    for (int i = 0, profit; i < n; i++) {
        scanf("%d", &profit);
        prefix += profit;
        if (i == 0 || prefix - lowest > best) best = prefix - lowest;
        if (prefix < lowest) lowest = prefix;
    }
    printf("%lld\n", best);
}
