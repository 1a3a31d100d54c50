/* Communicators that several cases use. */
#include "call.h"

MPI_Comm new_ring(void) {
    MPI_Comm ring;
    MPI_Cart_create(WORLD, 1, &world_size, (int[]){true}, false, &ring);
    return ring;
}

MPI_Comm new_intercomm(int cut) {
    MPI_Comm half, inter;
    bool upper = world_rank >= cut;
    /* The upper group is reversed, so that its ranks are not in the world's order. */
    MPI_Comm_split(WORLD, upper, upper ? -world_rank : world_rank, &half);
    MPI_Intercomm_create(half, 0, WORLD, upper ? 0 : world_size - 1, 0, &inter);
    MPI_Comm_free(&half);
    return inter;
}
