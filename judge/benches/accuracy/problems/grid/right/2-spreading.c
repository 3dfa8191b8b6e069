#include <stdio.h>

static char grid[52][53];

static int touches_start(int row, int column) {
    return grid[row - 1][column] == 'S' || grid[row + 1][column] == 'S' || grid[row][column - 1] == 'S' ||
           grid[row][column + 1] == 'S';
}

int main(void) {
    int height, width, reached = 1;
    scanf("%d %d", &height, &width);
    for (int row = 1; row <= height; row++) scanf("%50s", grid[row] + 1);
    for (int before = 0; before != reached;) {
        before = reached;
        for (int row = 1; row <= height; row++) {
            for (int column = 1; column <= width; column++) {
                if (grid[row][column] == '.' && touches_start(row, column)) grid[row][column] = 'S', reached++;
            }
        }
    }
    printf("%d\n", reached);
}
