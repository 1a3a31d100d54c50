/* Windows of every kind, and epochs of every kind on them. */
#ifndef WINDOWS_H
#define WINDOWS_H

#include "check.h"

#define WORLD MPI_COMM_WORLD

/* On one host, memory from malloc is reached by message, and the rest directly. In a MIXED window
 * the even ranks have memory from MPI_Alloc_mem, and the odd ranks from malloc. */
enum kind { ALLOCATED, SHARED, CREATED, ALLOC_MEM, MIXED, DYNAMIC, DYNAMIC_ALLOC_MEM, KINDS };
enum sync { FENCE, PSCW, LOCK, LOCK_ALL, SYNCS };

#define EACH_KIND(kind) for (enum kind kind = 0; kind < KINDS; kind++)
#define EACH_SYNC(sync) for (enum sync sync = 0; sync < SYNCS; sync++)

struct window {
    MPI_Win win;
    enum kind kind;
    unsigned char *memory, *block;
    size_t bytes;
    MPI_Aint starts[8]; /* the displacement of each rank's first byte */
};

/* Collective. */
bool is_on_one_host(void);

/* `bytes` of BLANK on each rank, in units of a byte. Errors are returned only after
 * `return_errors`. */
struct window open_window(enum kind kind, size_t bytes);
void close_window(struct window *window);

/* Every rank calls these, around its accesses to `target(1)`. Before and after, it may use its
 * memory. */
void begin(const struct window *window, enum sync sync);
void end(const struct window *window, enum sync sync);

/* The rank that is `steps` further round the ring. */
static inline int target(int steps) { return (world_rank + world_size + steps) % world_size; }

#endif
