#include <stdio.h>
#include <stdlib.h>

static long rows, cols;
static char *grid;

static int mines_around(long r, long c) {
    int mines = 0;
    for (long y = r - 1; y <= r + 1; y++)
        for (long x = c - 1; x <= c + 1; x++)
            if ((y != r || x != c) && y >= 0 && y < rows && x >= 0 && x < cols)
                mines += grid[y * cols + x] == '*';
    return mines;
}

int main(void) {
    for (long field = 1; scanf("%ld %ld", &rows, &cols) == 2 && rows > 0; field++) {
        grid = malloc(rows * cols + 1);
        for (long r = 0; r < rows; r++)
            if (scanf("%s", grid + r * cols) != 1) return 1;
        printf("%sField #%ld:\n", field > 1 ? "\n" : "", field);
        for (long r = 0; r < rows; r++) {
            for (long c = 0; c < cols; c++)
                putchar(grid[r * cols + c] == '*' ? '*' : '0' + mines_around(r, c));
            putchar('\n');
        }
        free(grid);
    }
    return 0;
}
