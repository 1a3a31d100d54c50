/* Scattered data, as applications have it, and hand-written loops over it. Nothing here calls MPI.
 *
 * Everything is inlined with a constant kind and action, so each loop is the one that a programmer
 * would write for that layout alone. */
#ifndef LAYOUTS_H
#define LAYOUTS_H

#include "payload.h"

#define INLINE static inline __attribute__((always_inline))

/* X(action, kind, name) for every layout. */
#define LAYOUTS(X, action) \
    X(action, COLUMN, "column") X(action, FACE_X, "face-x") X(action, FACE_Y, "face-y") \
    X(action, FACE_Z, "face-z") X(action, STRUCT, "struct") X(action, FIELDS, "fields") \
    X(action, INDEXED, "indexed") X(action, RAGGED, "ragged")

#define KIND(action, kind, name) kind,
enum kind { LAYOUTS(KIND, ) };

/* A workload for each layout, from a function of (kind, size, count), and their table entries. */
#define DEFINE(action, kind, name) \
    double action##_##kind(size_t size, long count) { return action(kind, size, count); }
#define DECLARE(action, kind, name) double action##_##kind(size_t size, long count);
#define SEND_ENTRY(action, kind, name) {"send-" name, action##_##kind},
#define PACK_ENTRY(action, kind, name) {"pack-" name, action##_##kind},
#define TYPE_ENTRY(action, kind, name) {"type-" name, action##_##kind},
#define UNPACK_ENTRY(action, kind, name) {"unpack-" name, action##_##kind},

enum { MATRIX_WIDTH = 250 };

/* STRUCT is all of it, less the padding after `id` and `state`. */
struct particle {
    double position[3];
    int id;
    double velocity[3];
    char state;
};

/* FIELDS is `position`, `charge` and `id`. */
struct atom {
    double position[3], velocity[3], force[3], charge;
    int cell, id;
};

struct layout {
    /* Rows, items or blocks; or the edge of a cube that has one more layer of cells around it. */
    size_t n;
    size_t packed_bytes;
    /* The blocks of INDEXED and RAGGED, in doubles. */
    int *starts, *lengths;
    unsigned char *send, *receive, *packed;
};

/* It stays while the kind and the size do. */
const struct layout *layout_of(enum kind kind, size_t n);

enum action { FILL, CHECK, PACK, UNPACK, COPY };

struct cursor {
    enum action action;
    unsigned char *restrict send, *restrict receive, *restrict packed;
    uint64_t word, wrong;
};

INLINE void visit_word(struct cursor *at, size_t offset, size_t len)
{
    uint64_t found = at->word;
    if (at->action == FILL)
        memcpy(at->send + offset, &at->word, len);
    else
        memcpy(&found, at->receive + offset, len);
    at->wrong |= found ^ at->word;
    at->word += STRIDE;
}

/* `tail` is a constant below 8. */
INLINE void visit(struct cursor *at, size_t offset, size_t words, size_t tail)
{
    size_t len = 8 * words + tail;
    if (at->action == PACK)
        memcpy(at->packed, at->send + offset, len);
    else if (at->action == UNPACK)
        memcpy(at->receive + offset, at->packed, len);
    else if (at->action == COPY)
        memcpy(at->receive + offset, at->send + offset, len);
    else {
        for (size_t i = 0; i < words; i++)
            visit_word(at, offset + 8 * i, 8);
        if (tail)
            visit_word(at, offset + 8 * words, tail);
    }
    at->packed += len;
}

/* Data goes from `send` to `receive`, through `packed` or not. */
INLINE void walk(enum kind kind, const struct layout *layout, enum action action, uint64_t stamp)
{
    struct cursor at = {action, layout->send, layout->receive, layout->packed, stamp * SPREAD, 0};
    const int *starts = layout->starts, *lengths = layout->lengths;
    size_t n = layout->n, row = 8 * (n + 2), plane = row * (n + 2), corner = plane + row + 8;
    for (size_t i = 0; i < n; i++) {
        size_t particle = i * sizeof(struct particle), atom = i * sizeof(struct atom);
        switch (kind) {
        case COLUMN: visit(&at, 8 * MATRIX_WIDTH * i, 1, 0); break;
        case FACE_X:
            for (size_t j = 0; j < n; j++)
                visit(&at, corner + i * plane + j * row, 1, 0);
            break;
        case FACE_Y: visit(&at, corner + i * plane, n, 0); break;
        case FACE_Z: visit(&at, corner + i * row, n, 0); break;
        case STRUCT:
            visit(&at, particle + offsetof(struct particle, position), 3, 4);
            visit(&at, particle + offsetof(struct particle, velocity), 3, 1);
            break;
        case FIELDS:
            visit(&at, atom + offsetof(struct atom, position), 3, 0);
            visit(&at, atom + offsetof(struct atom, charge), 1, 0);
            visit(&at, atom + offsetof(struct atom, id), 0, 4);
            break;
        case INDEXED: visit(&at, 8 * (size_t)starts[i], 1, 0); break;
        case RAGGED: visit(&at, 8 * (size_t)starts[i], lengths[i], 0); break;
        }
    }
    /* Each walk happens in full, however little the compiler sees of its effect. */
    atomic_signal_fence(memory_order_seq_cst);
    if (at.wrong)
        fail("scattered data of %zu bytes arrived with wrong contents", layout->packed_bytes);
}

/* Packing alone is timed, so its data is written before the sample and checked after it. These two
 * do by hand the half of the way that the sample leaves out. */
INLINE uint64_t before_packing(enum kind kind, const struct layout *layout, enum action timed)
{
    uint64_t stamp = take_stamps(1);
    walk(kind, layout, FILL, stamp);
    if (timed == UNPACK)
        walk(kind, layout, PACK, 0);
    return stamp;
}

INLINE void after_packing(enum kind kind, const struct layout *layout, enum action timed,
                          uint64_t stamp)
{
    if (timed == PACK)
        walk(kind, layout, UNPACK, 0);
    walk(kind, layout, CHECK, stamp);
}

#endif
