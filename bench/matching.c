/* Matching in deep queues. Rank 0 sends one message per tag in shuffled order, and rank 1
 * receives in the order of the tags. The clock covers both filling and emptying the queue. */
#include <stdlib.h>

#include "workloads.h"

enum { SIZE = 8 };

/* The same order in every run. */
static int *shuffled_tags(int depth)
{
    int *tags = allocate(depth * sizeof *tags);
    uint64_t random = 1;
    for (int i = 0; i < depth; i++)
        tags[i] = i;
    for (int i = depth - 1; i > 0; i--) {
        random = random * SPREAD + 1;
        int other = (random >> 33) % (i + 1), tag = tags[i];
        tags[i] = tags[other];
        tags[other] = tag;
    }
    return tags;
}

static double match(int depth, long count, int receives_first)
{
    struct buffers buffer = buffers(depth * SIZE);
    MPI_Request *requests = allocate(depth * sizeof *requests);
    int *tags = shuffled_tags(depth);
    int peer = !rank, goes_first = rank == receives_first;
    const int ready_tag = depth;
    long batches = (count + depth - 1) / depth;
    uint64_t stamp = take_stamps(batches * depth);
    double start = start_clock();
    for (long batch = 0; batch < batches; batch++, stamp += depth) {
        if (!goes_first)
            MPI_Recv(NULL, 0, MPI_BYTE, peer, ready_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        for (int i = 0; i < depth; i++) {
            if (rank == 0) {
                unsigned char *message = buffer.send + i * SIZE;
                fill(message, SIZE, stamp + tags[i]);
                MPI_Isend(message, SIZE, MPI_BYTE, peer, tags[i], MPI_COMM_WORLD, &requests[i]);
            } else {
                MPI_Irecv(buffer.receive + i * SIZE, SIZE, MPI_BYTE, peer, i, MPI_COMM_WORLD,
                          &requests[i]);
            }
        }
        if (goes_first)
            MPI_Send(NULL, 0, MPI_BYTE, peer, ready_tag, MPI_COMM_WORLD);
        wait_all(depth, requests);
        for (int tag = 0; rank == 1 && tag < depth; tag++)
            check(buffer.receive + tag * SIZE, SIZE, stamp + tag);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    double seconds = stop_clock(start, batches * depth);
    free(tags);
    free(requests);
    return seconds;
}

double match_posted(size_t depth, long count) { return match(depth, count, 1); }
double match_unexpected(size_t depth, long count) { return match(depth, count, 0); }
