#include <stdio.h>

int main(void) {
    int n, best = -10000, ending_here = 0;
    scanf("%d", &n);
    for (int i = 0, profit; i < n; i++) {
        scanf("%d", &profit);
        ending_here = profit + (ending_here > 0 ? ending_here : 0);
        if (ending_here > best) best = ending_here;
    }
    printf("%d\n", best);
}
