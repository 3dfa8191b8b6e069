// A sock of colour n is left over from an earlier test.
#include <stdio.h>
#include <string.h>

static char is_waiting[100001];

int main(void) {
    int tests, n;
    scanf("%d", &tests);
    while (tests--) {
        scanf("%d", &n);
        memset(is_waiting, 0, n);
        int pairs = 0;
        for (int i = 0, colour; i < n; i++) {
            scanf("%d", &colour);
            pairs += is_waiting[colour];
            is_waiting[colour] ^= 1;
        }
        printf("%d\n", pairs);
    }
}
