#include <stdio.h>

int main(void) {
    int n, divisors = 1;
    scanf("%d", &n);
    for (int prime = 2; prime * prime <= n; prime++) {
        int exponent = 0;
        for (; n % prime == 0; n /= prime) exponent++;
        divisors *= exponent + 1;
    }
    if (n > 1) divisors *= 2;
    printf("%d\n", (divisors + 1) / 2);
}
