#include <stdio.h>

int main(void) {
    int n, rectangles = 0;
    scanf("%d", &n);
    for (int side = 1; side * side <= n; side++) rectangles += n % side == 0;
    printf("%d\n", rectangles);
}
