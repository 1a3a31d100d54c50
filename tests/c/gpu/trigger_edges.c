/* What must leave a device buffer alone, and streams that differ from thread to thread. */
#include "trigger.h"

#include <pthread.h>

enum { SIZE = 96 };

static void check_pattern(const char *buffer, uint64_t seed, int first) {
    unsigned char got[SIZE];
    gpu_copy(got, buffer, SIZE);
    EACH(at, SIZE) CHECK_EQ(got[at], pattern_byte(seed, first + at));
}

/* A kernel sets the boundary's halo while the other halo travels. */
CASE(trigger_leaves_the_boundary_alone, RANKS(2),
     ALSO_WITH("FLINT_GPU_KERNELS=1", "FLINT_GPU_DIRECT=1")) {
    enum { MESSAGES, EVEN, LISTED, NONBLOCKING, FORMS };
    gpu_start(0);
    MPI_Comm line;
    MPI_Cart_create(MPI_COMM_WORLD, 1, &world_size, (int[]){false}, false, &line);
    struct driven on = drive(gpu_stream(), line);
    char *in = device_guarded(2 * SIZE), *out = device_guarded(2 * SIZE);
    const int peer = 1 - world_rank, counts[] = {SIZE, SIZE}, places[] = {0, SIZE};
    char *boundary = in + world_rank * SIZE, *halo = in + peer * SIZE;
    EACH(form, FORMS) {
        note("form %d", form);
        MPI_Request requests[3];
        MPIS_Request matched;
        enqueue_fill(on.cuda, out, 2 * SIZE, 10 * form + world_rank);
        if (form == MESSAGES) {
            OK(MPIX_Irecv_enqueue(boundary, SIZE, MPI_BYTE, MPI_PROC_NULL, 0, on.comm, requests));
            OK(MPIX_Irecv_enqueue(halo, SIZE, MPI_BYTE, peer, 0, on.comm, requests + 1));
            OK(MPIX_Isend_enqueue(out + peer * SIZE, SIZE, MPI_BYTE, peer, 0, on.comm, requests + 2));
        } else if (form == NONBLOCKING) {
            CU(cuStreamSynchronize(on.cuda));
            /* Rank 0 has its boundary set before the exchange can end. */
            if (world_rank == 1) MPI_Barrier(MPI_COMM_WORLD);
            OK(MPI_Ineighbor_alltoall(out, SIZE, MPI_BYTE, in, SIZE, MPI_BYTE, line, requests));
        } else {
            OK(form == EVEN ? MPIS_Neighbor_alltoall_init(out, SIZE, MPI_BYTE, in, SIZE, MPI_BYTE,
                                                          line, MPI_INFO_NULL, &matched)
                            : MPIS_Neighbor_alltoallv_init(out, counts, places, MPI_BYTE, in, counts,
                                                           places, MPI_BYTE, line, MPI_INFO_NULL,
                                                           &matched));
            OK(MPIS_Enqueue_start(on.queue, &matched));
        }
        enqueue_fill(on.cuda, boundary, SIZE, 100 + form);
        if (form == MESSAGES) {
            OK(MPIX_Waitall_enqueue(3, requests, MPI_STATUSES_IGNORE));
        } else if (form == NONBLOCKING) {
            CU(cuStreamSynchronize(on.cuda));
            if (world_rank == 0) MPI_Barrier(MPI_COMM_WORLD);
            OK(MPI_Wait(requests, MPI_STATUS_IGNORE));
        } else {
            OK(MPIS_Queue_fence(on.queue));
            OK(MPIS_Request_free(&matched));
        }
        OK(MPIX_Stream_synchronize(on.stream));
        check_pattern(halo, 10 * form + peer, world_rank * SIZE);
        check_pattern(boundary, 100 + form, 0);
    }
    device_release(in), device_release(out);
    MPI_Comm_free(&line);
    stop_driving(&on);
}

static void *enqueue_a_barrier(void *on) {
    OK(MPIX_Barrier_enqueue(((struct driven *)on)->comm));
    OK(MPIX_Stream_synchronize(((struct driven *)on)->stream));
    return NULL;
}

/* The first thread that uses the queue has it, though another has made it. */
CASE(trigger_per_thread_stream, RANKS(1), OWN_INIT) {
    start_mpi(MPI_THREAD_MULTIPLE);
    gpu_start(0);
    struct driven on = drive(CU_STREAM_PER_THREAD, MPI_COMM_WORLD);
    pthread_t thread;
    CHECK_EQ(pthread_create(&thread, NULL, enqueue_a_barrier, &on), 0);
    CHECK_EQ(pthread_join(thread, NULL), 0);
    FAILS(MPIX_Barrier_enqueue(on.comm), "another thread's");
    FAILS(MPIX_Stream_synchronize(on.stream), "another thread's");
    stop_driving(&on);
    MPI_Finalize();
}

/* Both ranks wait in MPI, for longer than the proof of a deadlock takes. */
CASE(a_slow_kernel_is_no_deadlock, DRIVEN) {
    gpu_start(0);
    struct driven on = drive(gpu_stream(), MPI_COMM_WORLD);
    char *data = device_guarded(SIZE);
    if (world_rank == 0) {
        gpu_delay(on.cuda, 4000000);
        enqueue_fill(on.cuda, data, SIZE, 3);
        OK(MPIX_Send_enqueue(data, SIZE, MPI_BYTE, 1, 0, on.comm));
    } else {
        OK(MPIX_Recv_enqueue(data, SIZE, MPI_BYTE, 0, 0, on.comm, MPI_STATUS_IGNORE));
        OK(MPIX_Stream_synchronize(on.stream));
        check_pattern(data, 3, 0);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    stop_driving(&on);
}
