#include <stdio.h>

static int next[101], is_seen[101];

static long long gcd(long long a, long long b) { return b ? gcd(b, a % b) : a; }

int main(void) {
    int n;
    long long minutes = 1;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) scanf("%d", &next[i]);
    for (int start = 1; start <= n; start++) {
        int length = 0;
        for (int chair = start; !is_seen[chair]; chair = next[chair]) is_seen[chair] = 1, length++;
        if (length > 0) minutes *= length / gcd(minutes, length);
    }
    printf("%lld\n", minutes);
}
