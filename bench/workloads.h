/* The MPI workloads. `xtask/src/bench/rows.rs` says which rows run them, and at which sizes. */
#ifndef WORKLOADS_H
#define WORKLOADS_H

#include <mpi.h>

#include "collectives.h"
#include "layouts.h"
#include "windows.h"

/* main.c serves the table of workloads.c, or that of concurrent.c. */
extern const struct workload workloads[];
extern double resident_after_init;

/* transfers.c: seconds per message, or per exchange for the halos. */
double pingpong(size_t size, long count);
double ssend(size_t size, long count);
double wildcard(size_t size, long count);
double rate(size_t size, long count);
double bandwidth(size_t size, long count);
double halo(size_t size, long count);
double halo_of_fields(size_t size, long count);
double persistent_halo(size_t size, long count);

/* matching.c: seconds per message, with `depth` of them outstanding. */
double match_posted(size_t depth, long count);
double match_unexpected(size_t depth, long count);

/* datatypes.c: seconds per message, per call, and per type made, committed and freed. */
LAYOUTS(DECLARE, bounce_layout)
LAYOUTS(DECLARE, pack_layout)
LAYOUTS(DECLARE, unpack_layout)
LAYOUTS(DECLARE, make_type)

/* communicators.c: seconds per communicator made and freed. */
double comm_dup(size_t size, long count);
double comm_split(size_t size, long count);
double spawn(size_t size, long count);
/* Says whether this job has parents. */
int greet_parents(void);

/* resources.c */
double waiting_cpu_share(size_t seconds, long count);
double resident_bytes(void);
double shared_bytes(size_t largest, long count);

/* threads.c: seconds per message. */
double stream_pingpong(size_t size, long count);
double stream_rate(size_t size, long count);
double threads_pingpong(size_t size, long count);
double threads_rate(size_t size, long count);

/* queues.c: seconds per message, or per exchange for the halos. */
double queue_pingpong(size_t size, long count);
double queue_pingpong_each(size_t size, long count);
double queue_pingpong_ready(size_t size, long count);
double queue_halo(size_t size, long count);
double queue_halo_each(size_t size, long count);
double queue_halo_ready(size_t size, long count);
double queue_stream(size_t size, long count);
double queue_stream_each(size_t size, long count);

/* enqueue.c, for Flint alone: seconds per enqueued start, and a number of allocations. */
double enqueue_cost(size_t size, long count);
double enqueue_allocations(size_t size, long count);

/* partitioned.c: seconds per transfer of all partitions, which have `size` bytes each. */
double partitioned_few(size_t size, long count);
double partitioned_many(size_t size, long count);
double partitioned_few_arrived(size_t size, long count);
double partitioned_many_arrived(size_t size, long count);

static inline long round_up(long count, long unit) { return (count + unit - 1) / unit * unit; }

/* The untimed operations before `count` timed ones on new objects, which may touch new memory. */
static inline long settling(long count) { return count / 8 + 2; }

static inline double start_clock(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    return now();
}

/* The barrier keeps each rank in MPI until no other needs it to make progress. */
static inline double stop_clock(double start, long operations)
{
    double elapsed = now() - start;
    MPI_Barrier(MPI_COMM_WORLD);
    return elapsed / operations;
}

/* GCC takes MPICH's MPI_STATUSES_IGNORE, the address 1, for an array that is too short. */
static inline void wait_all(int count, MPI_Request *requests)
{
    MPI_Status *volatile ignore = MPI_STATUSES_IGNORE;
    MPI_Waitall(count, requests, ignore);
}

#endif
