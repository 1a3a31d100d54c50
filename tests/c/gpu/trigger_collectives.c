/* Collectives on a CUDA stream leave both buffers just as their blocking forms do on the host. */
#include "trigger.h"

enum { COUNT = 6, SIZE = 4 * 16 * COUNT, ROOT = 1, COLLECTIVES = 23 };
enum form { BLOCKING, ENQUEUED, MATCHED };

#define RUN(name, ...)                                                                             \
    (form == BLOCKING   ? MPI_##name(__VA_ARGS__)                                                  \
     : form == ENQUEUED ? MPIX_##name##_enqueue(__VA_ARGS__)                                       \
                        : MPIS_##name##_init(__VA_ARGS__, MPI_INFO_NULL, request))

static int run(int which, enum form form, bool in_place, void *in, void *out, MPI_Datatype gaps,
               MPI_Comm comm, MPIS_Request *request) {
    const MPI_Datatype u = MPI_UNSIGNED, types[] = {u, u, u};
    const int n = COUNT, even[] = {n, n, n}, uneven[] = {2, 0, n}, mine = uneven[world_rank];
    const int places[] = {4 * n, 2 * n, 1}, bytes[] = {16 * n, 8 * n, 4};
    const MPI_Aint wide[] = {16 * n, 4};
    bool root_in_place = in_place && world_rank == ROOT;
    void *all = in_place ? MPI_IN_PLACE : in, *rooted = root_in_place ? MPI_IN_PLACE : in;
    void *scattered = root_in_place ? MPI_IN_PLACE : out;
    switch (which) {
    case 0: return RUN(Barrier, comm);
    case 1: return RUN(Bcast, out, n, u, ROOT, comm);
    case 2: return RUN(Gather, rooted, n, u, out, 1, gaps, ROOT, comm);
    case 3: return RUN(Gatherv, rooted, mine, u, out, uneven, places, u, ROOT, comm);
    case 4: return RUN(Scatter, in, 1, gaps, scattered, n, u, ROOT, comm);
    case 5: return RUN(Scatterv, in, uneven, places, u, scattered, mine, u, ROOT, comm);
    case 6: return RUN(Allgather, all, n, u, out, n, u, comm);
    case 7: return RUN(Allgatherv, all, mine, u, out, uneven, places, u, comm);
    case 8: return RUN(Alltoall, all, 1, gaps, out, 1, gaps, comm);
    case 9: return RUN(Alltoallv, all, even, places, u, out, even, places, u, comm);
    case 10: return RUN(Alltoallw, all, even, bytes, types, out, even, bytes, types, comm);
    case 11: return RUN(Reduce, rooted, out, n, u, MPI_SUM, ROOT, comm);
    case 12: return RUN(Allreduce, all, out, n, u, MPI_SUM, comm);
    case 13: return RUN(Reduce_scatter, all, out, uneven, u, MPI_SUM, comm);
    case 14: return RUN(Reduce_scatter_block, all, out, n, u, MPI_MAX, comm);
    case 15: return RUN(Scan, all, out, n, u, MPI_SUM, comm);
    case 16: return RUN(Exscan, all, out, n, u, MPI_SUM, comm);
    case 17: return RUN(Neighbor_allgather, in, n, u, out, n, u, comm);
    case 18: return RUN(Neighbor_allgatherv, in, n, u, out, even, places, u, comm);
    case 19: return RUN(Neighbor_alltoall, in, n, u, out, 1, gaps, comm);
    case 20: return RUN(Neighbor_alltoallv, in, even, places, u, out, even, places, u, comm);
    case 21: return RUN(Neighbor_alltoallw, in, even, wide, types, out, even, wide, types, comm);
    default: return RUN(Bcast, out, 2, gaps, ROOT, comm);
    }
}

/* On the direct path, the proxy is stopped for the first turn of each request. */
static void check_all_collectives(bool is_direct) {
    gpu_start(0);
    MPI_Comm line;
    MPI_Cart_create(MPI_COMM_WORLD, 1, &world_size, (int[]){false}, false, &line);
    struct driven on = drive(gpu_stream(), line);
    MPIS_Queue cpu;
    OK(MPIS_Queue_init(&cpu, THREAD, NULL));
    MPI_Datatype gaps;
    MPI_Type_vector(COUNT / 2, 2, 3, MPI_UNSIGNED, &gaps);
    MPI_Type_commit(&gaps);
    /* The send buffer and the receive buffer. One rank may have them on the host. */
    unsigned char *both = alloc_of_kind(world_rank == 2 && !is_direct ? PINNED : DEVICE, 2 * SIZE);
    unsigned char *got = gpu_pinned(2 * SIZE), want[2 * SIZE];
    int seed = 10000 * world_rank;
    EACH(which, COLLECTIVES) EACH(in_place, which >= 2 && which <= 16 ? 2 : 1) {
        MPIS_Request request;
        OK(run(which, MATCHED, in_place, both, both + SIZE, gaps, line, &request));
        /* On one of its turns, the matched request visits the CPU's queue. */
        EACH(turn, 4) {
            note("collective %d, in place %d, turn %d", which, in_place, turn);
            if (is_direct && turn == 0) stop_proxy(&on);
            enqueue_fill(on.cuda, both, 2 * SIZE, ++seed);
            if (turn == 1) {
                OK(run(which, ENQUEUED, in_place, both, both + SIZE, gaps, on.comm, NULL));
            } else if (turn == 2) {
                CU(cuStreamSynchronize(on.cuda));
                OK(MPIS_Enqueue_start(cpu, &request));
                OK(MPIS_Queue_fence(cpu));
            } else {
                OK(MPIS_Enqueue_start(on.queue, &request));
                OK(MPIS_Enqueue_waitall(on.queue));
            }
            CU(cuMemcpyAsync(DEVICE_POINTER(got), DEVICE_POINTER(both), 2 * SIZE, on.cuda));
            EACH(at, 2 * SIZE) want[at] = pattern_byte(seed, at);
            OK(run(which, BLOCKING, in_place, want, want + SIZE, gaps, line, NULL));
            CU(cuStreamSynchronize(on.cuda));
            EACH(at, 2 * SIZE) CHECK_EQ(got[at], want[at]);
            if (is_direct && turn == 0) resume_proxy();
        }
        OK(MPIS_Request_free(&request));
    }
    OK(MPIS_Queue_wait(on.queue));
    OK(MPIX_Stream_synchronize(on.stream));
    OK(MPIS_Queue_free(&cpu));
    MPI_Type_free(&gaps);
    MPI_Comm_free(&line);
    stop_driving(&on);
}

CASE(trigger_collectives, RANKS(3), ALSO_WITH("FLINT_GPU_KERNELS=1", "FLINT_GPU_DIRECT=1")) {
    check_all_collectives(false);
}

CASE(trigger_direct_collectives, RANKS(3), ONE_HOST("far ranks need the proxy")) {
    setenv("FLINT_GPU_DIRECT", "1", 1);
    check_all_collectives(true);
}

/* Both neighbours are one rank. */
CASE(trigger_direct_short_rings, RANKS(1, 2), ONE_HOST("far ranks need the proxy")) {
    MPI_Comm ring;
    MPI_Cart_create(MPI_COMM_WORLD, 1, &world_size, (int[]){true}, false, &ring);
    struct driven on = drive_directly(ring);
    int got[4] = {10 * world_rank, 10 * world_rank + 1}, *ints = gpu_alloc(sizeof got);
    gpu_copy(ints, got, sizeof got);
    MPIS_Request request;
    OK(MPIS_Neighbor_alltoall_init(ints, 1, MPI_INT, ints + 2, 1, MPI_INT, ring, MPI_INFO_NULL,
                                   &request));
    stop_proxy(&on);
    OK(MPIS_Enqueue_start(on.queue, &request));
    OK(MPIS_Enqueue_waitall(on.queue));
    CU(cuStreamSynchronize(on.cuda));
    resume_proxy();
    gpu_copy(got, ints, sizeof got);
    CHECK(got[2] == 10 * LEFT + 1 && got[3] == 10 * RIGHT);
    /* Finalize must cope with a request that is not freed. */
    MPI_Comm_free(&ring);
    stop_driving(&on);
}
