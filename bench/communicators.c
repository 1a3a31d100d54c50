/* Making and freeing communicators. */
#include "workloads.h"

/* A split keeps all ranks together and reverses their order, so it cannot pass for a duplicate. */
static double make_and_free(long count, int split)
{
    double start = start_clock();
    for (long i = 0; i < count; i++) {
        MPI_Comm made;
        int own;
        if (split)
            MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &made);
        else
            MPI_Comm_dup(MPI_COMM_WORLD, &made);
        MPI_Comm_rank(made, &own);
        if (own != (split ? ranks - 1 - rank : rank))
            fail("a new communicator calls this rank %d", own);
        MPI_Comm_free(&made);
    }
    return stop_clock(start, count);
}

double comm_dup(size_t size, long count) { return (void)size, make_and_free(count, 0); }
double comm_split(size_t size, long count) { return (void)size, make_and_free(count, 1); }
