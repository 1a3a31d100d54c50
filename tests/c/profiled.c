/* Programs whose profiles and traces tests/tests/profiling.rs knows. */
#include <stream-triggering.h>

#include "check.h"

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
#define LEFT ((world_rank + world_size - 1) % world_size)
#define RIGHT ((world_rank + 1) % world_size)

enum { LATE_MS = 400 };

static int out[1000], in[4000];

/* On 4 ranks. */
CASE(known_traffic, DRIVEN) {
    MPI_Request requests[10];
    for (int i = 0; i < 10; i++)
        MPI_Irecv(&in[100 * i], 100, MPI_INT, MPI_ANY_SOURCE, i, WORLD, &requests[i]);
    for (int i = 10; i-- > 0;) MPI_Send(out, i + 1, MPI_INT, RIGHT, i, WORLD);
    MPI_Waitall(10, requests, MPI_STATUSES_IGNORE);
    MPI_Send(out, 100, MPI_INT, MPI_PROC_NULL, 0, WORLD);

    MPI_Bcast(out, 25, MPI_INT, 1, WORLD);
    for (int i = 0; i < 3; i++) MPI_Allreduce(MPI_IN_PLACE, in, 2, MPI_DOUBLE, MPI_MAX, WORLD);
    MPI_Gatherv(world_rank ? out : MPI_IN_PLACE, world_rank + 1, MPI_INT, in, (int[]){1, 2, 3, 4},
                (int[]){0, 10, 20, 30}, MPI_INT, 0, WORLD);

    MPI_Win win;
    MPI_Win_create(in, sizeof in, 1, MPI_INFO_NULL, WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Put(out, 6, MPI_INT, RIGHT, 0, 6, MPI_INT, win);
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
}

static void come_late(int rank, int round) {
    announce("waiting-%d-%d", round, world_rank);
    if (world_rank != rank) return;
    for (int other = 0; other < world_size; other++) await("waiting-%d-%d", round, other);
    sleep_ms(LATE_MS);
}

/* On 4 ranks. Rank 0 waits for rank 2's message, and then all for rank 3 in a reduction. */
CASE(late_ranks, DRIVEN) {
    MPI_Request requests[3];
    for (int i = 0; i < 3 && world_rank == 0; i++)
        MPI_Irecv(&in[i], 1, MPI_INT, i + 1, 0, WORLD, &requests[i]);
    come_late(2, 0);
    if (world_rank == 0) MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    else MPI_Send(out, 1, MPI_INT, 0, 0, WORLD);
    come_late(3, 1);
    MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, WORLD);
}

static void compute(void *unused) { (void)unused, sleep_ms(20); }

/* Each of 3 rounds has a message through a stream's queue, and one through an MPIS queue. */
CASE(queued_traffic, DRIVEN) {
    MPIX_Stream stream;
    MPI_Comm comm;
    MPIS_Queue queue;
    MPIS_Request ends[2];
    MPIX_Stream_create(MPI_INFO_NULL, &stream);
    MPIX_Stream_comm_create(WORLD, stream, &comm);
    MPIS_Queue_init(&queue, THREAD, NULL);
    MPIS_Recv_init(&in[100], 5, MPI_INT, LEFT, 9, WORLD, MPI_INFO_NULL, &ends[0]);
    MPIS_Send_init(out, 5, MPI_INT, RIGHT, 9, WORLD, MPI_INFO_NULL, &ends[1]);
    MPIS_Matchall(2, ends, MPI_STATUSES_IGNORE);
    for (int round = 0; round < 3; round++) {
        MPI_Request request;
        MPIX_Irecv_enqueue(in, 2, MPI_INT, LEFT, round, comm, &request);
        MPIX_Host_enqueue(stream, compute, NULL);
        MPIX_Send_enqueue(out, 2, MPI_INT, RIGHT, round, comm);
        MPIX_Wait_enqueue(&request, IGNORE);
        MPIS_Enqueue_startall(queue, 2, ends);
        MPIS_Enqueue_waitall(queue);
    }
    MPIX_Stream_synchronize(stream);
    MPIS_Queue_wait(queue);
    MPIS_Request_freeall(2, ends);
    MPIS_Queue_free(&queue);
    MPI_Comm_free(&comm);
    MPIX_Stream_free(&stream);
}

CASE(many_polls, DRIVEN) {
    for (int i = 0, flag; i < 5000; i++) MPI_Iprobe(LEFT, 0, WORLD, &flag, IGNORE);
}

CASE(session_alone, DRIVEN, OWN_INIT) {
    MPI_Session session;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Session_finalize(&session);
}
