/* Collectives on device buffers give what they give on the host's. */
#include "aware.h"

enum form { BLOCKING, NONBLOCKING, PERSISTENT, FORMS };
enum { CALLS = 17, MOST_RANKS = 4 };

#define IN_FORM(name, nonblocking, ...)                                                            \
    (form == BLOCKING      ? MPI_##name(__VA_ARGS__)                                               \
     : form == NONBLOCKING ? MPI_##nonblocking(__VA_ARGS__, &request)                              \
                           : MPI_##name##_init(__VA_ARGS__, MPI_INFO_NULL, &request))

static MPI_Comm line;
static MPI_Datatype spread; /* an int and a gap */
static MPI_Op ordered;

static void keep_order(void *left, void *right, int *count, MPI_Datatype *type) {
    int step = *type == spread ? 2 : 1;
    for (int i = 0; i < *count * step; i += step)
        ((unsigned *)right)[i] += 3 * ((unsigned *)left)[i];
}

/* `own` is the send buffer, or MPI_IN_PLACE where that is allowed. */
static MPI_Request call(int which, enum form form, bool in_place, char *in, char *out, int n,
                        MPI_Datatype t) {
    MPI_Request request = MPI_REQUEST_NULL;
    static int counts[MOST_RANKS], starts[MOST_RANKS], offsets[MOST_RANKS];
    static MPI_Datatype types[MOST_RANKS];
    for (int i = 0; i < world_size; i++) {
        counts[i] = n - 1, starts[i] = (world_size - 1 - i) * n;
        offsets[i] = starts[i] * 8, types[i] = t;
    }
    int root = world_size - 1, m = n - 1;
    void *own = in_place ? MPI_IN_PLACE : in, *rooted = world_rank == root ? own : in;
    MPI_Op op = t == spread ? ordered : MPI_SUM;
    switch (which) {
    case 0: IN_FORM(Bcast, Ibcast, out, n, t, root, WORLD); break;
    case 1: IN_FORM(Gather, Igather, rooted, n, t, out, n, t, root, WORLD); break;
    case 2: IN_FORM(Gatherv, Igatherv, rooted, m, t, out, counts, starts, t, root, WORLD); break;
    case 3: IN_FORM(Scatter, Iscatter, in, n, t, out, n, t, root, WORLD); break;
    case 4: IN_FORM(Scatterv, Iscatterv, in, counts, starts, t, out, m, t, root, WORLD); break;
    case 5: IN_FORM(Allgather, Iallgather, own, n, t, out, n, t, WORLD); break;
    case 6: IN_FORM(Allgatherv, Iallgatherv, own, m, t, out, counts, starts, t, WORLD); break;
    case 7: IN_FORM(Alltoall, Ialltoall, own, n, t, out, n, t, WORLD); break;
    case 8:
        IN_FORM(Alltoallv, Ialltoallv, own, counts, starts, t, out, counts, starts, t, WORLD);
        break;
    case 9:
        IN_FORM(Alltoallw, Ialltoallw, own, counts, offsets, types, out, counts, offsets, types,
                WORLD);
        break;
    case 10: IN_FORM(Reduce, Ireduce, rooted, out, n, t, op, root, WORLD); break;
    case 11: IN_FORM(Allreduce, Iallreduce, own, out, n, t, op, WORLD); break;
    case 12: IN_FORM(Reduce_scatter, Ireduce_scatter, own, out, counts, t, op, WORLD); break;
    case 13: IN_FORM(Scan, Iscan, own, out, n, t, op, WORLD); break;
    case 14: IN_FORM(Exscan, Iexscan, own, out, n, t, op, WORLD); break;
    case 15: IN_FORM(Neighbor_allgather, Ineighbor_allgather, in, n, t, out, n, t, line); break;
    default: IN_FORM(Neighbor_alltoall, Ineighbor_alltoall, in, n, t, out, n, t, line);
    }
    return request;
}

static void compare(int which, enum form form, bool in_place, int count, MPI_Datatype type) {
    size_t bytes = (size_t)MOST_RANKS * count * 8;
    char *in = guarded(bytes), *out = guarded(bytes);
    /* Rank 1 keeps one of its buffers on the host. */
    bool hosts_input = world_rank == 1 && which % 2, hosts_output = world_rank == 1 && !hosts_input;
    char *device_in = hosts_input ? guarded(bytes) : device_guarded(bytes);
    char *device_out = hosts_output ? guarded(bytes) : device_guarded(bytes);
    MPI_Request request = MPI_REQUEST_NULL;
    for (int round = 0; round < 1 + (form == PERSISTENT); round++) {
        if (form == PERSISTENT && round == 0)
            request = call(which, form, in_place, device_in, device_out, count, type);
        fill(in, bytes, 10 * round + world_rank), fill(out, bytes, 10 * round + 5 + world_rank);
        gpu_copy(device_in, in, bytes), gpu_copy(device_out, out, bytes);
        call(which, BLOCKING, in_place, in, out, count, type);
        if (form == PERSISTENT) MPI_Start(&request);
        else request = call(which, form, in_place, device_in, device_out, count, type);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        /* Beyond its own block, a reduce-scatter in place leaves anything. */
        bool is_partly_undefined = which == 12 && in_place;
        check_twins(device_out, out, is_partly_undefined ? (size_t)(count - 1) * 4 : bytes);
    }
    if (form == PERSISTENT) MPI_Request_free(&request);
    (hosts_input ? release : device_release)(device_in);
    (hosts_output ? release : device_release)(device_out);
    release(in), release(out);
}

CASE(aware_collectives, RANKS(1, 3), ALSO_WITH("FLINT_GPU_KERNELS=1")) {
    gpu_start(world_rank / 2);
    MPI_Cart_create(WORLD, 1, &world_size, &(int){0}, 0, &line);
    MPI_Type_create_resized(MPI_UNSIGNED, 0, 8, &spread);
    MPI_Type_commit(&spread);
    MPI_Op_create(keep_order, 0, &ordered);
    for (int which = 0; which < CALLS; which++)
        for (int turn = 0; turn < 2 * FORMS; turn++) {
            enum form form = turn % FORMS;
            bool in_place = turn / FORMS, has_gaps = (turn + which) % 4 == 0;
            int count = (turn + which) % 5 ? 7 : 9000;
            note("call %d in form %d, in place %d, gaps %d, count %d", which, form, in_place,
                 has_gaps, count);
            compare(which, form, in_place, count, has_gaps ? spread : MPI_UNSIGNED);
        }
    MPI_Op_free(&ordered), MPI_Type_free(&spread), MPI_Comm_free(&line);
}
