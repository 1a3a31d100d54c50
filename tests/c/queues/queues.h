/* What the cases of queues share. MPICH has no MPIS calls and enqueues only on a GPU. */
#ifndef QUEUES_H
#define QUEUES_H

#include <stdatomic.h>
#include <stream-triggering.h>

#include "check.h"

#define WORLD MPI_COMM_WORLD
#define NO_INFO MPI_INFO_NULL
#define NO_QUEUES "MPICH has no queues on the CPU"
enum { KB = 1024, MB = 1024 * KB };

#define EACH(variable, end) for (int variable = 0; variable < (end); variable++)
#define LEFT ((world_rank + world_size - 1) % world_size)
#define RIGHT ((world_rank + 1) % world_size)

/* Fails with the code's message unless the call succeeds. */
#define OK(call) check_success(__FILE__, __LINE__, call)
void check_success(const char *file, int line, int code);
/* Whether the code's message holds this text. */
bool says(int code, const char *text);

MPIS_Queue new_queue(void);
/* Requests for bytes on MPI_COMM_WORLD, not matched yet. */
MPIS_Request new_send(const void *buffer, size_t bytes, int peer, int tag, bool ready);
MPIS_Request new_receive(void *buffer, size_t bytes, int peer, int tag);

/* Data that goes one step round the ring of all ranks, and differs in each round. */
struct ring {
    size_t bytes;
    int tag, produced, consumed;
    void *out, *in;
    MPIS_Request requests[2]; /* the receive and the send */
};
/* Makes the buffers. */
void open_ring(struct ring *ring, size_t bytes, int tag);
/* Also makes and matches the requests. */
void match_ring(struct ring *ring, size_t bytes, int tag, bool ready);
/* Host functions: write the next round's data, and check and blank what came. */
void produce(void *ring), consume(void *ring);
/* Enqueues whole rounds of a matched ring. */
void enqueue_rounds(MPIS_Queue queue, struct ring *ring, int rounds);
/* Checks the number of rounds, and frees everything. */
void close_ring(struct ring *ring, int rounds);

/* Host functions on an `atomic_int`: wait until it is 1, and add one. */
void hold(void *gate), increment(void *counter);
/* Waits outside MPI until the counter has this value. */
void await_count(atomic_int *counter, int value);

/* A stream, and a duplicate of a communicator on it. */
struct lane {
    MPIX_Stream stream;
    MPI_Comm comm;
};
struct lane new_lane(MPI_Comm parent);
void free_lane(struct lane *lane);

#endif
