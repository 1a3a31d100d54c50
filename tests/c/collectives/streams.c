/* Every collective in every form on communicators with streams. */
#include "call.h"

/* In words: in a cell, a small chunk, a large one, and several. */
static const int LENGTHS[] = {1, 13, 1030, 20000};

/* Flint's later streams have narrow rings, and no chunks of their own. */
enum { STREAMS = 40, NONE = -1 };

static void sweep(MPI_Comm comm, uint64_t *state) {
    EACH_COLLECTIVE(it)
        for (int i = 0; i < COUNT_OF(LENGTHS) && offers(comm, it); i++)
            EACH_FORM(form) run_trial(random_trial(state, it, form, LENGTHS[i]), comm);
    MPI_Comm_free(&comm);
}

CASE(on_streams, RANKS(2, 5), FLINT_ONLY("MPICH has too few streams")) {
    MPIX_Stream streams[STREAMS];
    MPI_Comm ring = new_ring(), inter = new_intercomm(world_size / 2), comm;
    uint64_t state = world_size;
    for (int i = 0; i < STREAMS; i++) MPIX_Stream_create(MPI_INFO_NULL, &streams[i]);
    int mixed = (int[]){STREAMS - 1, NONE, 0, STREAMS - 2, 1}[world_rank];
    int choices[] = {0, STREAMS - 1, mixed};
    for (int i = 0; i < COUNT_OF(choices); i++) {
        MPIX_Stream stream = choices[i] == NONE ? MPIX_STREAM_NULL : streams[choices[i]];
        MPIX_Stream_comm_create(ring, stream, &comm);
        sweep(comm, &state);
    }
    MPIX_Stream_comm_create_multiplex(inter, 2, streams + 9 * world_rank, &comm);
    sweep(comm, &state);
    for (int i = 0; i < STREAMS; i++) MPIX_Stream_free(&streams[i]);
    MPI_Comm_free(&ring);
    MPI_Comm_free(&inter);
}
