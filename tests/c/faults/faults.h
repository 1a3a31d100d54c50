/* What the cases on fault tolerance share. */
#ifndef FAULTS_H
#define FAULTS_H

#include "check.h"

#define FAILED MPIX_ERR_PROC_FAILED
#define PENDING MPIX_ERR_PROC_FAILED_PENDING
#define REVOKED MPIX_ERR_REVOKED
#define OK(call) CHECK_CLASS(call, MPI_SUCCESS)

/* Sizes that travel inline, in one chunk, in several, and by rendezvous. */
enum { TINY = 8, MEDIUM = 3000, LARGE = 100000, HUGE = 1500000 };

static inline int rank_in(MPI_Comm comm) {
    int rank;
    OK(MPI_Comm_rank(comm, &rank));
    return rank;
}

static inline int size_of(MPI_Comm comm) {
    int size;
    OK(MPI_Comm_size(comm, &size));
    return size;
}

/* Checks that all members can still talk, and that there are so many. */
static inline void check_works(MPI_Comm comm, int size) {
    int rank = rank_in(comm), sum, left;
    CHECK_EQ(size_of(comm), size);
    OK(MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, comm));
    CHECK_EQ(sum, size * (size - 1) / 2);
    OK(MPI_Sendrecv(&rank, 1, MPI_INT, (rank + 1) % size, 0, &left, 1, MPI_INT, MPI_ANY_SOURCE, 0,
                    comm, MPI_STATUS_IGNORE));
    CHECK_EQ(left, (rank + size - 1) % size);
}

static inline void shrink_and_check(MPI_Comm comm, int size) {
    MPI_Comm shrunk;
    OK(MPIX_Comm_shrink(comm, &shrunk));
    check_works(shrunk, size);
    OK(MPI_Comm_free(&shrunk));
}

#endif
