// Steps in only three directions.
#include <stdio.h>

static char grid[52][53];

static int fill(int row, int column) {
    if (grid[row][column] != '.' && grid[row][column] != 'S') return 0;
    grid[row][column] = '#';
    return 1 + fill(row, column - 1) + fill(row, column + 1) + fill(row + 1, column);
}

int main(void) {
    int height, width, reached = 0;
    scanf("%d %d", &height, &width);
    for (int row = 1; row <= height; row++) scanf("%50s", grid[row] + 1);
    for (int row = 1; row <= height; row++) {
        for (int column = 1; column <= width; column++) {
            if (grid[row][column] == 'S') reached = fill(row, column);
        }
    }
    printf("%d\n", reached);
}
