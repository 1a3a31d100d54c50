/* Every collective in its three forms. Each rank writes what it sends before a call, and checks
 * what it receives after it. Reductions add doubles. */
#include "workloads.h"

#define ENUMERATOR(kind, name) kind,
enum collective { COLLECTIVES(ENUMERATOR) };
enum form { BLOCKING, NONBLOCKING, PERSISTENT };
enum { MOST_RANKS = 16 };

/* The arguments of the v and w calls. Their blocks lie in reverse order. */
struct places {
    int counts[MOST_RANKS], offsets[MOST_RANKS];
    MPI_Aint addresses[MOST_RANKS];
    MPI_Datatype types[MOST_RANKS];
};

struct setup {
    struct buffers buffer;
    size_t size;
    int blocks;
    struct places places;
    int neighbours[2];
    MPI_Comm comm;
};

INLINE int is_reduction(enum collective kind) { return kind >= REDUCE && kind <= EXSCAN; }
INLINE int is_neighbourly(enum collective kind) { return kind >= NEIGHBOR_ALLGATHER; }
INLINE int rotates(enum collective kind)
{
    return kind == BCAST || kind == REDUCE || (kind >= GATHER && kind <= SCATTERV);
}

INLINE unsigned char *block(enum collective kind, const struct setup *it, unsigned char *first,
                            int index)
{
    int reversed = kind == GATHERV || kind == SCATTERV || kind == ALLGATHERV || kind == ALLTOALLV ||
                   kind == ALLTOALLW || kind == NEIGHBOR_ALLGATHERV || kind >= NEIGHBOR_ALLTOALLV;
    return first + (reversed ? it->blocks - 1 - index : index) * it->size;
}

/* The stamp of what `source` sends in its block `index`. */
INLINE uint64_t edge(uint64_t stamp, int source, int index)
{
    return (stamp * MOST_RANKS + source) * MOST_RANKS + index;
}

/* On a ring of two, Intel MPI swaps the two blocks that go to the same neighbour. */
INLINE int direction(int side) { return ranks == 2 ? 0 : side; }

INLINE void write_data(enum collective kind, const struct setup *it, int root, uint64_t stamp)
{
    unsigned char *send = it->buffer.send;
    switch (kind) {
    case BARRIER: break;
    case BCAST: case BCAST_FIXED:
        if (rank == root)
            fill(send, it->size, edge(stamp, rank, 0));
        break;
    case GATHER: case GATHERV: case ALLGATHER: case ALLGATHERV:
    case NEIGHBOR_ALLGATHER: case NEIGHBOR_ALLGATHERV:
        fill(send, it->size, edge(stamp, rank, 0));
        break;
    case REDUCE: case REDUCE_FIXED: case ALLREDUCE: case SCAN: case EXSCAN:
        fill_terms(send, it->size / 8, (int64_t)stamp);
        break;
    case REDUCE_SCATTER: case REDUCE_SCATTER_BLOCK:
        fill_terms(send, it->size / 8 * ranks, (int64_t)stamp);
        break;
    default:
        if ((kind != SCATTER && kind != SCATTERV) || rank == root)
            for (int i = 0; i < it->blocks; i++)
                fill(block(kind, it, send, i), it->size,
                     edge(stamp, rank, is_neighbourly(kind) ? direction(i) : i));
    }
}

INLINE void check_data(enum collective kind, const struct setup *it, int root, uint64_t stamp)
{
    unsigned char *receive = it->buffer.receive;
    int items = it->size / 8;
    double first = (int64_t)stamp;
    switch (kind) {
    case BARRIER: break;
    case BCAST: case BCAST_FIXED:
        if (rank != root)
            check(it->buffer.send, it->size, edge(stamp, root, 0));
        break;
    case SCATTER: case SCATTERV: check(receive, it->size, edge(stamp, root, rank)); break;
    case GATHER: case GATHERV: case ALLGATHER: case ALLGATHERV:
        if (!rotates(kind) || rank == root)
            for (int i = 0; i < ranks; i++)
                check(block(kind, it, receive, i), it->size, edge(stamp, i, 0));
        break;
    case ALLTOALL: case ALLTOALLV: case ALLTOALLW:
        for (int i = 0; i < ranks; i++)
            check(block(kind, it, receive, i), it->size, edge(stamp, i, rank));
        break;
    case REDUCE: case REDUCE_FIXED: case ALLREDUCE:
        if (kind == ALLREDUCE || rank == root)
            check_sums(receive, items, first, ranks);
        break;
    case REDUCE_SCATTER: case REDUCE_SCATTER_BLOCK:
        check_sums(receive, items, first + rank * items, ranks);
        break;
    case SCAN: check_sums(receive, items, first, rank + 1); break;
    case EXSCAN:
        if (rank > 0)
            check_sums(receive, items, first, rank);
        break;
    default:
        for (int side = 0; side < 2; side++)
            check(block(kind, it, receive, side), it->size,
                  edge(stamp, it->neighbours[side],
                       kind >= NEIGHBOR_ALLTOALL ? direction(!side) : 0));
    }
}

#define CALL(Name, name, ...) \
    (form == BLOCKING      ? MPI_##Name(__VA_ARGS__) \
     : form == NONBLOCKING ? MPI_I##name(__VA_ARGS__, request) \
                           : MPI_##Name##_init(__VA_ARGS__, MPI_INFO_NULL, request))

INLINE int call(enum collective kind, enum form form, const struct setup *it, int root,
                MPI_Request *request)
{
    void *send = it->buffer.send, *receive = it->buffer.receive;
    const struct places *at = &it->places;
    MPI_Comm comm = it->comm;
#define SAME(buffer) buffer, it->size, MPI_BYTE
#define VARIED(buffer) buffer, at->counts, at->offsets, MPI_BYTE
#define TYPED(buffer, places) buffer, at->counts, at->places, at->types
#define SUM(count) send, receive, count, MPI_DOUBLE, MPI_SUM
    switch (kind) {
    case BARRIER: return CALL(Barrier, barrier, comm);
    case BCAST: case BCAST_FIXED: return CALL(Bcast, bcast, SAME(send), root, comm);
    case GATHER: return CALL(Gather, gather, SAME(send), SAME(receive), root, comm);
    case GATHERV: return CALL(Gatherv, gatherv, SAME(send), VARIED(receive), root, comm);
    case SCATTER: return CALL(Scatter, scatter, SAME(send), SAME(receive), root, comm);
    case SCATTERV: return CALL(Scatterv, scatterv, VARIED(send), SAME(receive), root, comm);
    case ALLGATHER: return CALL(Allgather, allgather, SAME(send), SAME(receive), comm);
    case ALLGATHERV: return CALL(Allgatherv, allgatherv, SAME(send), VARIED(receive), comm);
    case ALLTOALL: return CALL(Alltoall, alltoall, SAME(send), SAME(receive), comm);
    case ALLTOALLV: return CALL(Alltoallv, alltoallv, VARIED(send), VARIED(receive), comm);
    case ALLTOALLW:
        return CALL(Alltoallw, alltoallw, TYPED(send, offsets), TYPED(receive, offsets), comm);
    case REDUCE: case REDUCE_FIXED: return CALL(Reduce, reduce, SUM(it->size / 8), root, comm);
    case ALLREDUCE: return CALL(Allreduce, allreduce, SUM(it->size / 8), comm);
    case REDUCE_SCATTER: return CALL(Reduce_scatter, reduce_scatter, SUM(at->counts), comm);
    case REDUCE_SCATTER_BLOCK:
        return CALL(Reduce_scatter_block, reduce_scatter_block, SUM(it->size / 8), comm);
    case SCAN: return CALL(Scan, scan, SUM(it->size / 8), comm);
    case EXSCAN: return CALL(Exscan, exscan, SUM(it->size / 8), comm);
    case NEIGHBOR_ALLGATHER:
        return CALL(Neighbor_allgather, neighbor_allgather, SAME(send), SAME(receive), comm);
    case NEIGHBOR_ALLGATHERV:
        return CALL(Neighbor_allgatherv, neighbor_allgatherv, SAME(send), VARIED(receive), comm);
    case NEIGHBOR_ALLTOALL:
        return CALL(Neighbor_alltoall, neighbor_alltoall, SAME(send), SAME(receive), comm);
    case NEIGHBOR_ALLTOALLV:
        return CALL(Neighbor_alltoallv, neighbor_alltoallv, VARIED(send), VARIED(receive), comm);
    default:
        return CALL(Neighbor_alltoallw, neighbor_alltoallw, TYPED(send, addresses),
                    TYPED(receive, addresses), comm);
    }
}

static MPI_Comm ring(void)
{
    static MPI_Comm made;
    static int exists;
    if (!exists)
        MPI_Cart_create(MPI_COMM_WORLD, 1, &ranks, (int[]){1}, 0, &made);
    exists = 1;
    return made;
}

static struct setup set_up(enum collective kind, size_t size)
{
    if (ranks > MOST_RANKS || (is_reduction(kind) && size % 8))
        fail("a collective of %zu bytes on %d ranks does not suit this program", size, ranks);
    struct setup it = {.size = size, .blocks = ranks, .comm = MPI_COMM_WORLD};
    if (is_neighbourly(kind)) {
        it.comm = ring();
        it.blocks = 2;
        MPI_Cart_shift(it.comm, 0, 1, &it.neighbours[0], &it.neighbours[1]);
    }
    int single = kind <= BCAST_FIXED ||
                 (is_reduction(kind) && kind != REDUCE_SCATTER && kind != REDUCE_SCATTER_BLOCK);
    it.buffer = buffers(single ? size : it.blocks * size);
    for (int i = 0; i < it.blocks; i++) {
        it.places.counts[i] = is_reduction(kind) ? size / 8 : size;
        it.places.addresses[i] = it.places.offsets[i] = (it.blocks - 1 - i) * size;
        it.places.types[i] = MPI_BYTE;
    }
    return it;
}

/* A persistent call has a request for each root. */
INLINE void repeat(enum collective kind, enum form form, const struct setup *it,
                   MPI_Request *requests, long count)
{
    uint64_t stamp = take_stamps(count);
    int root = rotates(kind) ? stamp % ranks : 0;
    for (long i = 0; i < count; i++, stamp++) {
        write_data(kind, it, root, stamp);
        if (form == PERSISTENT)
            MPI_Start(&requests[root]);
        else
            call(kind, form, it, root, &requests[root]);
        if (form != BLOCKING)
            MPI_Wait(&requests[root], MPI_STATUS_IGNORE);
        check_data(kind, it, root, stamp);
        if (rotates(kind) && ++root == ranks)
            root = 0;
    }
}

INLINE double timed(enum collective kind, enum form form, size_t size, long count)
{
#ifdef I_MPI_VERSION
    /* Intel MPI 2021.18 delivers wrong data in these, or crashes, so it leaves their rows. */
    if (form == PERSISTENT && (kind == GATHER || kind == SCATTER || kind == ALLGATHER))
        return 0;
#endif
    struct setup it = set_up(kind, size);
    MPI_Request requests[MOST_RANKS];
    int made = form != PERSISTENT ? 0 : rotates(kind) ? ranks : 1;
    for (int root = 0; root < made; root++)
        call(kind, form, &it, root, &requests[root]);
    /* A request's first start may touch new memory. */
    if (made)
        repeat(kind, form, &it, requests, made);
    double start = start_clock();
    repeat(kind, form, &it, requests, count);
    double seconds = stop_clock(start, count);
    for (int root = 0; root < made; root++)
        MPI_Request_free(&requests[root]);
    return seconds;
}

#define FORM(function, kind, form) \
    double function(size_t size, long count) { return timed(kind, form, size, count); }
#define DEFINE_FORMS(kind, name) \
    FORM(blocking_##kind, kind, BLOCKING) \
    FORM(nonblocking_##kind, kind, NONBLOCKING) \
    FORM(persistent_##kind, kind, PERSISTENT)
COLLECTIVES(DEFINE_FORMS)
