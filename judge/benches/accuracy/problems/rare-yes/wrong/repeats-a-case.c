// Never tries the second stick as the hypotenuse.
#include <stdio.h>

static int is_right(int leg, int other_leg, int hypotenuse) {
    return leg * leg + other_leg * other_leg == hypotenuse * hypotenuse;
}

int main(void) {
    int a, b, c;
    scanf("%d %d %d", &a, &b, &c);
    puts(is_right(a, b, c) || is_right(b, c, a) || is_right(c, b, a) ? "YES" : "NO");
}
