// Cycles of lengths 4 and 6 give 24.
#include <stdio.h>

static int next[101];

int main(void) {
    int n;
    long long minutes = 1;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) scanf("%d", &next[i]);
    for (int child = 1; child <= n; child++) {
        int period = 1;
        for (int chair = next[child]; chair != child; chair = next[chair]) period++;
        if (minutes % period != 0) minutes *= period;
    }
    printf("%lld\n", minutes);
}
