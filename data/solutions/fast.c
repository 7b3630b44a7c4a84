/* A fast solver for UVa 10189, for a POSIX system. It reads its input in blocks, so its memory does
 * not grow with the input. Threads share the fields of each block, and their answers are written
 * in order. It trusts its input to be valid and canonical. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLOCK_SIZE (1 << 20)
#define THREADS 2
#define MAX_SIDE 100
#define MAX_GRID_SIZE (MAX_SIDE * (MAX_SIDE + 1))
#define MIN_FIELD_SIZE 6
#define MAX_LABEL_SIZE 32
/* With less input than this, starting a thread costs more than it saves. */
#define MIN_SHARED_SIZE (1 << 16)

typedef struct {
    const char *header;
    const char *cells;
    int rows, cols;
} Field;

/* The fields that one thread answers. */
typedef struct {
    const Field *first, *end;
    unsigned long first_number;
    char *answer;
    size_t answer_size;
} Share;

static char block[BLOCK_SIZE];
static Field fields[BLOCK_SIZE / MIN_FIELD_SIZE];
static unsigned long fields_answered;

/* Reads a number and the byte after it. Returns NULL if the block ends first. */
static const char *read_number(const char *at, const char *end, int *number) {
    *number = 0;
    while (at < end && *at >= '0') *number = *number * 10 + (*at++ - '0');
    if (at == end) return NULL;
    return at + 1;
}

/* Lists the fields that lie whole in the block, and returns the first byte after them. */
static const char *list_fields(const char *end, size_t *count, int *is_finished) {
    const char *at = block;
    for (*count = 0;; ++*count) {
        Field field = {.header = at};
        const char *second = read_number(at, end, &field.rows);
        if (!second) return at;
        field.cells = read_number(second, end, &field.cols);
        if (!field.cells) return at;
        if (field.rows == 0) {
            *is_finished = 1;
            return at;
        }

        long size = field.rows * (field.cols + 1);
        if (end - field.cells < size) return at;
        fields[*count] = field;
        at = field.cells + size;
    }
}

static char *write_label(char *out, unsigned long number) {
    if (number > 1) *out++ = '\n';
    memcpy(out, "Field #", 7);
    out += 7;

    char digits[20];
    int length = 0;
    for (; number > 0; number /= 10) digits[length++] = '0' + number % 10;
    while (length > 0) *out++ = digits[--length];
    memcpy(out, ":\n", 2);
    return out + 2;
}

/* The line feed after each row keeps the rows apart, so a field is one flat loop. It runs in steps
 * of 16 cells, which the compiler turns into vector instructions. */
static char *write_hints(char *out, const Field *field) {
    enum { STEP = 16, MARGIN = MAX_SIDE + 2 + STEP };
    char padded[MARGIN + MAX_GRID_SIZE + MARGIN];
    char hints[MAX_GRID_SIZE + STEP];
    long stride = field->cols + 1;
    long size = field->rows * stride;

    char *grid = padded + MARGIN;
    memset(grid - stride - 1, 0, stride + 1);
    memcpy(grid, field->cells, size);
    memset(grid + size, 0, stride + 1 + STEP);

    for (long start = 0; start < size; start += STEP) {
        for (int i = 0; i < STEP; i++) {
            const char *cell = grid + start + i;
            const char *above = cell - stride;
            const char *below = cell + stride;
            char digit = '0' + (above[-1] == '*') + (above[0] == '*') + (above[1] == '*') +
                         (cell[-1] == '*') + (cell[1] == '*') +
                         (below[-1] == '*') + (below[0] == '*') + (below[1] == '*');
            hints[start + i] = *cell == '.' ? digit : *cell;
        }
    }
    memcpy(out, hints, size);
    return out + size;
}

static void *answer_share(void *argument) {
    Share *share = argument;
    char *out = share->answer;
    unsigned long number = share->first_number;
    for (const Field *field = share->first; field < share->end; field++) {
        out = write_label(out, number++);
        out = write_hints(out, field);
    }
    share->answer_size = out - share->answer;
    return NULL;
}

/* Gives each thread the fields that start in its part of the block's `size` bytes. */
static void divide(Share *shares, int threads, size_t count, size_t size) {
    static char answers[THREADS][BLOCK_SIZE + BLOCK_SIZE / MIN_FIELD_SIZE * MAX_LABEL_SIZE];
    const Field *next = fields;
    for (int t = 0; t < threads; t++) {
        const char *part_end = block + size * (t + 1) / threads;
        shares[t].first = next;
        shares[t].first_number = fields_answered + (next - fields) + 1;
        while (next < fields + count && next->header < part_end) next++;
        shares[t].end = next;
        shares[t].answer = answers[t];
    }
}

static void answer_fields(size_t count, size_t size) {
    int threads = size < MIN_SHARED_SIZE ? 1 : THREADS;
    Share shares[THREADS];
    pthread_t ids[THREADS];
    divide(shares, threads, count, size);

    for (int t = 1; t < threads; t++)
        if (pthread_create(&ids[t], NULL, answer_share, &shares[t]) != 0) exit(1);
    answer_share(&shares[0]);
    for (int t = 0; t < threads; t++) {
        if (t > 0) pthread_join(ids[t], NULL);
        fwrite(shares[t].answer, 1, shares[t].answer_size, stdout);
    }
    fields_answered += count;
}

int main(void) {
    size_t kept = 0;
    int is_finished = 0;
    while (!is_finished) {
        size_t added = fread(block + kept, 1, BLOCK_SIZE - kept, stdin);
        if (added == 0) break;
        size_t size = kept + added;

        size_t count;
        const char *rest = list_fields(block + size, &count, &is_finished);
        answer_fields(count, size);

        /* The field that the block cuts moves to its start, and the next read completes it. */
        kept = block + size - rest;
        memmove(block, rest, kept);
    }
    return fflush(stdout) != 0 || ferror(stdout) || ferror(stdin);
}
