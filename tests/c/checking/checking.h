/* Programs for `mpiexec --check`, which tests/tests/checking.rs runs. tests/src/scenario.rs says
 * how a case states its diagnosis. The line "check: VALUE" gives another value of FLINT_CHECK.
 */
#ifndef CHECKING_H
#define CHECKING_H

#include <pthread.h>
#include <stream-triggering.h>

#include "check.h"

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
#define OTHER (1 - world_rank)
#define ON(rank) if (world_rank == (rank))

/* Room for any of the messages. */
extern double out[1 << 16], in[1 << 16];

/* Committed types: `count` ints with gaps of one, and an int with a double or a float behind it. */
MPI_Datatype every_other_int(int count);
MPI_Datatype int_and(MPI_Datatype second);
/* A window of 16 ints on each rank, in which a displacement counts ints. */
MPI_Win new_window(void);
/* The group of these ranks of the world. */
MPI_Group group_of(int count, const int *ranks);
MPI_Comm new_stream_comm(MPIX_Stream stream);
void run_beside(void *(*other)(void *), void (*own)(void));

#endif
