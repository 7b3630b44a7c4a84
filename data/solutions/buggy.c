/* A solution to UVa 10189 with one bug, for `fieldsweep stress` to find. */
#include <stdio.h>

static char grid[102][103]; /* A border all round spares the bounds checks. */

int main(void) {
    int rows, cols;
    for (int field = 1; scanf("%d %d", &rows, &cols) == 2 && rows > 0; field++) {
        for (int r = 1; r <= rows; r++)
            if (scanf("%s", grid[r] + 1) != 1) return 1;
        printf("%sField #%d:\n", field > 1 ? "\n" : "", field);
        for (int r = 1; r <= rows; r++) {
            for (int c = 1; c <= cols; c++) {
                int mines = 0;
                for (int i = 0; i < 9; i++) mines += grid[r + i / 3 - 1][c + i % 3 - 1] == '*';
                putchar(grid[r][c] == '*' ? '*' : '0' + mines);
            }
            putchar('\n');
        }
    }
    return 0;
}
