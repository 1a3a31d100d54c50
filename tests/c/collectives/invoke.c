/* From a call to its MPI function. */
#include "call.h"

/* Each takes `twin`, which is empty or `_c`. */
#define EVEN(twin, buffer, side) buffer, side->counts##twin[0], side->row.type
#define VARIED(twin, buffer, side) buffer, side->counts##twin, side->places##twin, side->row.type
#define TYPED(twin, buffer, side) buffer, side->counts##twin, side->places##twin, side->types
#define ADDRESSED(twin, buffer, side) buffer, side->counts##twin, side->places_c, side->types
#define VECTOR(twin) out->counts##twin[0]
#define SHARE(twin) call->shares##twin[0]
#define SHARES(twin) call->shares##twin

#define STANDARD(...) ISSUE(call->trial.form, &call->request, __VA_ARGS__)
#ifdef FLINT_VERSION
#define IN_FORM(twin, Name, name, ...)                                                             \
    (call->trial.form < FORMS       ? STANDARD(twin, Name, name, __VA_ARGS__)                      \
     : call->trial.form == ENQUEUED ? MPIX_##Name##_enqueue##twin(__VA_ARGS__)                     \
                            : MPIS_##Name##_init##twin(__VA_ARGS__, MPI_INFO_NULL, &call->matched))
#else
#define IN_FORM STANDARD
#endif

#define CALL(twin, Name, name, ...) IN_FORM(twin, Name, name, __VA_ARGS__, call->comm)
#define EITHER(HOW, ...) (call->trial.large_count ? HOW(_c, __VA_ARGS__) : HOW(, __VA_ARGS__))
#define SHARED(twin, Name, name) CALL(twin, Name, name, EVEN(twin, only, used), call->root)
#define MOVE(twin, Name, name, SEND, RECEIVE)                                                      \
    CALL(twin, Name, name, SEND(twin, from, out), RECEIVE(twin, to, in))
#define MOVE_AT_ROOT(twin, Name, name, SEND, RECEIVE)                                              \
    CALL(twin, Name, name, SEND(twin, from, out), RECEIVE(twin, to, in), call->root)
#define COMBINE(twin, Name, name, COUNT)                                                           \
    CALL(twin, Name, name, from, to, COUNT(twin), out->row.type, call->op)
#define COMBINE_AT_ROOT(twin, Name, name)                                                          \
    CALL(twin, Name, name, from, to, VECTOR(twin), out->row.type, call->op, call->root)

int invoke(struct call *call) {
    enum collective collective = call->trial.collective;
    const struct side *out = &call->send, *in = &call->receive, *used = call->is_root ? out : in;
    void *from = out->row.address, *to = in->row.address, *only = used->row.address;
    if (has(collective, ROOTED) && !out->blocks) from = NULL;
    if (has(collective, ROOTED) && !in->blocks) to = NULL;
    if (call->trial.in_place) {
        if (has(collective, REDUCES)) to = from;
        *(collective == SCATTER || collective == SCATTERV ? &to : &from) = MPI_IN_PLACE;
    }
    switch (collective) {
    case BARRIER: return IN_FORM(, Barrier, barrier, call->comm);
    case BCAST: return EITHER(SHARED, Bcast, bcast);
    case GATHER: return EITHER(MOVE_AT_ROOT, Gather, gather, EVEN, EVEN);
    case GATHERV: return EITHER(MOVE_AT_ROOT, Gatherv, gatherv, EVEN, VARIED);
    case SCATTER: return EITHER(MOVE_AT_ROOT, Scatter, scatter, EVEN, EVEN);
    case SCATTERV: return EITHER(MOVE_AT_ROOT, Scatterv, scatterv, VARIED, EVEN);
    case ALLGATHER: return EITHER(MOVE, Allgather, allgather, EVEN, EVEN);
    case ALLGATHERV: return EITHER(MOVE, Allgatherv, allgatherv, EVEN, VARIED);
    case ALLTOALL: return EITHER(MOVE, Alltoall, alltoall, EVEN, EVEN);
    case ALLTOALLV: return EITHER(MOVE, Alltoallv, alltoallv, VARIED, VARIED);
    case ALLTOALLW: return EITHER(MOVE, Alltoallw, alltoallw, TYPED, TYPED);
    case REDUCE: return EITHER(COMBINE_AT_ROOT, Reduce, reduce);
    case ALLREDUCE: return EITHER(COMBINE, Allreduce, allreduce, VECTOR);
    case REDUCE_SCATTER: return EITHER(COMBINE, Reduce_scatter, reduce_scatter, SHARES);
    case REDUCE_SCATTER_BLOCK:
        return EITHER(COMBINE, Reduce_scatter_block, reduce_scatter_block, SHARE);
    case SCAN: return EITHER(COMBINE, Scan, scan, VECTOR);
    case EXSCAN: return EITHER(COMBINE, Exscan, exscan, VECTOR);
    case NEIGHBOR_ALLGATHER:
        return EITHER(MOVE, Neighbor_allgather, neighbor_allgather, EVEN, EVEN);
    case NEIGHBOR_ALLGATHERV:
        return EITHER(MOVE, Neighbor_allgatherv, neighbor_allgatherv, EVEN, VARIED);
    case NEIGHBOR_ALLTOALL: return EITHER(MOVE, Neighbor_alltoall, neighbor_alltoall, EVEN, EVEN);
    case NEIGHBOR_ALLTOALLV:
        return EITHER(MOVE, Neighbor_alltoallv, neighbor_alltoallv, VARIED, VARIED);
    default: return EITHER(MOVE, Neighbor_alltoallw, neighbor_alltoallw, ADDRESSED, ADDRESSED);
    }
}
