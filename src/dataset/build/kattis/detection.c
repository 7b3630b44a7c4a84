#include <stdio.h>
#include <stdlib.h>

static long rows, cols;
static char *grid;

static int is_jammed(long row, long col) {
    int detectors = 0;
    for (long i = row ? row - 1 : 0; i <= row + 1 && i < rows; i++)
        for (long j = col ? col - 1 : 0; j <= col + 1 && j < cols; j++)
            detectors += grid[i * cols + j] == '5';
    return detectors > 1;
}

static int working_around(long r, long c) {
    int working = 0;
    for (long y = r - 1; y <= r + 1; y++)
        for (long x = c - 1; x <= c + 1; x++)
            if ((y != r || x != c) && y >= 0 && y < rows && x >= 0 && x < cols)
                working += grid[y * cols + x] == '5' && !is_jammed(y, x);
    return working;
}

int main(void) {
    long detected = 0, undetected = 0;
    if (scanf("%ld %ld", &rows, &cols) != 2) return 1;
    grid = malloc(rows * cols);
    for (long i = 0; i < rows * cols; i++)
        if (scanf(" %c", grid + i) != 1) return 1;
    for (long i = 0; i < rows * cols; i++) {
        if (grid[i] != '1') continue;
        int seen = working_around(i / cols, i % cols);
        detected += seen > 0;
        undetected += seen == 0;
    }
    printf("%ld %ld\n", detected, undetected);
    return 0;
}
