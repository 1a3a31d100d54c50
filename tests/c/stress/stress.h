/* Threads that mix every kind of operation, in epochs, and check every byte.
 *
 * The same thread of each rank draws the same numbers, so the ranks agree on each step without
 * talking. A step passes data round the ring of ranks. Each payload's seed comes from its step
 * and sender, so one that is lost, repeated or overtaken fails the next check.
 */
#ifndef STRESS_H
#define STRESS_H

#include "../threads/threads.h"

#include <stream-triggering.h>

#define LEFT ((world_rank + world_size - 1) % world_size)
#define RIGHT ((world_rank + 1) % world_size)
#define OK(call) CHECK_EQ(call, MPI_SUCCESS)

/* Every payload is a multiple of this. */
enum { PARTITIONS = 8 };

struct worker {
    /* Its own: two ordinary ones, and one on a stream. */
    MPI_Comm comms[3];
    MPIS_Queue queue;
    /* Drawn alike on all ranks, and drawn apart. */
    uint64_t common, private;
    int tag;
};

struct step {
    struct worker *worker;
    MPI_Comm comm, own_comm;
    /* They are wildcards only on a communicator that no other thread uses. */
    int source, tag;
    size_t bytes;
    uint64_t seed;
    void *out, *in;
};

static inline int draw(uint64_t *state, int end) { return (next_random(state) >> 8) % end; }

/* Now and then a rank is so late that its peers yield, or sleep and let their lanes rest. */
void dawdle(struct worker *worker);
/* In any of the ways that MPI has. */
void complete_all(struct worker *worker, int count, MPI_Request *requests);

/* Moves each rank's `out` to the `in` of the next. */
typedef void way(const struct step *step);
way blocking, buffered, burst, across_lanes, on_a_new_communicator, typed_and_persistent, cancelled;
way partitioned, queued, enqueued, reduction, any_collectives, through_a_window, through_a_file;

#endif
