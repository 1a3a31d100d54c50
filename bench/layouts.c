#include "layouts.h"

#include <stdlib.h>

/* From 1 to 8; the same series in every process. */
static int draw(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return 1 + (int)(*state >> 61);
}

/* Ascending blocks with irregular gaps. Returns the bytes that they span. */
static size_t scatter(struct layout *layout, int ragged)
{
    uint64_t state = 1;
    int end = 0;
    layout->packed_bytes = 0;
    for (size_t i = 0; i < layout->n; i++) {
        layout->starts[i] = end + draw(&state) - 1;
        layout->lengths[i] = ragged ? draw(&state) : 1;
        end = layout->starts[i] + layout->lengths[i];
        layout->packed_bytes += 8 * layout->lengths[i];
    }
    return 8 * (size_t)end;
}

const struct layout *layout_of(enum kind kind, size_t n)
{
    static struct layout held;
    static enum kind held_kind;
    if (kind == held_kind && n == held.n)
        return &held;
    void *old[] = {held.starts, held.lengths, held.send, held.receive, held.packed};
    for (size_t i = 0; i < sizeof old / sizeof *old; i++)
        free(old[i]);
    held_kind = kind;
    held.n = n;
    held.starts = allocate(n * sizeof(int));
    held.lengths = allocate(n * sizeof(int));
    size_t span;
    switch (kind) {
    case COLUMN: held.packed_bytes = 8 * n, span = 8 * n * MATRIX_WIDTH; break;
    case STRUCT: held.packed_bytes = 53 * n, span = n * sizeof(struct particle); break;
    case FIELDS: held.packed_bytes = 36 * n, span = n * sizeof(struct atom); break;
    case INDEXED:
    case RAGGED: span = scatter(&held, kind == RAGGED); break;
    default: held.packed_bytes = 8 * n * n, span = 8 * (n + 2) * (n + 2) * (n + 2);
    }
    held.send = allocate(span);
    held.receive = allocate(span);
    held.packed = allocate(held.packed_bytes);
    return &held;
}
