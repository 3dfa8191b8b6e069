#include <stdio.h>

int main(void) {
    long long squares = 0, longest = 0, stick;
    for (int i = 0; i < 3; i++) {
        scanf("%lld", &stick);
        squares += stick * stick;
        if (stick > longest) longest = stick;
    }
    puts(squares == 2 * longest * longest ? "YES" : "NO");
}
