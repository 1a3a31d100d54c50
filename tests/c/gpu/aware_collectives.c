/* Collectives on device buffers give what they give on the host's. */
#include "aware.h"

enum form { BLOCKING, NONBLOCKING, PERSISTENT, FORMS };
enum { CALLS = 17, MOST_RANKS = 4 };

#define IN_FORM(name, nonblocking, ...)                                                            \
    (form == BLOCKING      ? MPI_##name(__VA_ARGS__)                                               \
     : form == NONBLOCKING ? MPI_##nonblocking(__VA_ARGS__, &request)                              \
                           : MPI_##name##_init(__VA_ARGS__, MPI_INFO_NULL, &request))

static MPI_Comm comm, line;
static int root;
static bool has_two_devices;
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
    int m = n - 1;
    void *own = in_place ? MPI_IN_PLACE : in, *rooted = world_rank == root ? own : in;
    MPI_Op op = t == spread ? ordered : MPI_SUM;
    switch (which) {
    case 0: IN_FORM(Bcast, Ibcast, out, n, t, root, comm); break;
    case 1: IN_FORM(Gather, Igather, rooted, n, t, out, n, t, root, comm); break;
    case 2: IN_FORM(Gatherv, Igatherv, rooted, m, t, out, counts, starts, t, root, comm); break;
    case 3: IN_FORM(Scatter, Iscatter, in, n, t, out, n, t, root, comm); break;
    case 4: IN_FORM(Scatterv, Iscatterv, in, counts, starts, t, out, m, t, root, comm); break;
    case 5: IN_FORM(Allgather, Iallgather, own, n, t, out, n, t, comm); break;
    case 6: IN_FORM(Allgatherv, Iallgatherv, own, m, t, out, counts, starts, t, comm); break;
    case 7: IN_FORM(Alltoall, Ialltoall, own, n, t, out, n, t, comm); break;
    case 8:
        IN_FORM(Alltoallv, Ialltoallv, own, counts, starts, t, out, counts, starts, t, comm);
        break;
    case 9:
        IN_FORM(Alltoallw, Ialltoallw, own, counts, offsets, types, out, counts, offsets, types,
                comm);
        break;
    case 10: IN_FORM(Reduce, Ireduce, rooted, out, n, t, op, root, comm); break;
    case 11: IN_FORM(Allreduce, Iallreduce, own, out, n, t, op, comm); break;
    case 12: IN_FORM(Reduce_scatter, Ireduce_scatter, own, out, counts, t, op, comm); break;
    case 13: IN_FORM(Scan, Iscan, own, out, n, t, op, comm); break;
    case 14: IN_FORM(Exscan, Iexscan, own, out, n, t, op, comm); break;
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
    if (has_two_devices) gpu_start(which % 2);
    char *device_in = hosts_input ? guarded(bytes) : device_guarded(bytes);
    if (has_two_devices) gpu_start(1 - which % 2);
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

/* Tries `calls` calls in `turns` forms each, starting from a different one for each call. */
static void compare_all(int calls, int turns, bool may_be_in_place) {
    MPI_Cart_create(WORLD, 1, &world_size, &(int){0}, 0, &line);
    MPI_Type_create_resized(MPI_UNSIGNED, 0, 8, &spread);
    MPI_Type_commit(&spread);
    MPI_Op_create(keep_order, 0, &ordered);
    for (int which = 0; which < calls; which++)
        for (int turn = which; turn < which + turns; turn++) {
            enum form form = turn % FORMS;
            bool in_place = may_be_in_place && turn / FORMS % 2, has_gaps = (turn + which) % 4 == 0;
            int count = (turn + which) % 5 > 1 ? 7 : 9000;
            note("call %d in form %d, in place %d, gaps %d, count %d", which, form, in_place,
                 has_gaps, count);
            compare(which, form, in_place, count, has_gaps ? spread : MPI_UNSIGNED);
        }
    MPI_Op_free(&ordered), MPI_Type_free(&spread), MPI_Comm_free(&line);
}

CASE(aware_collectives, RANKS(1, 3), ALSO_WITH("FLINT_GPU_KERNELS=1")) {
    gpu_start(world_rank / 2);
    comm = WORLD, root = world_size - 1;
    compare_all(CALLS, 2 * FORMS, true);
}

/* Each rank's input and output lie on different devices. */
CASE(aware_collectives_on_two_devices, RANKS(2), ALSO_WITH("FLINT_GPU_KERNELS=1"),
     STANDIN_ONLY("it needs two devices")) {
    gpu_start(0);
    comm = WORLD, root = 0, has_two_devices = true;
    compare_all(CALLS, FORMS, true);
}

/* The root's group has a rank that takes no part in rooted calls. */
CASE(aware_collectives_between_groups, RANKS(4), ALSO_WITH("FLINT_GPU_KERNELS=1")) {
    gpu_start(0);
    MPI_Comm half;
    bool is_low = world_rank < 2;
    MPI_Comm_split(WORLD, is_low, 0, &half);
    MPI_Intercomm_create(half, 0, WORLD, is_low ? 2 : 0, 0, &comm);
    root = is_low ? 1 : world_rank == 3 ? MPI_ROOT : MPI_PROC_NULL;
    compare_all(13, FORMS, false); /* the others need an intracommunicator */
    MPI_Comm_free(&comm), MPI_Comm_free(&half);
}

/* Rank 1 has host buffers. Sums of such numbers show the order of the operands. */
CASE(aware_collectives_reduce_to_the_cpu_s_bits, RANKS(3), ALSO_WITH("FLINT_GPU_KERNELS=1")) {
    const struct {
        MPI_Datatype type;
        MPI_Op op;
        int size, count, skip;
        bool has_kernel;
    } cases[] = {{MPI_DOUBLE, MPI_SUM, 8, 70001, 0, true},
                 {MPI_FLOAT, MPI_MAX, 4, 5001, 1, true}, /* misaligned */
                 {MPI_C_FLOAT_COMPLEX, MPI_PROD, 8, 3001, 4, true},
                 {MPI_2INT, MPI_MAXLOC, 8, 3001, 0, false},
                 {MPI_DOUBLE, MPI_SUM, 8, 100, 0, false}};
    gpu_start(0);
    for (int turn = 0; turn < FORMS * COUNT_OF(cases); turn++) {
        note("case %d in form %d", turn / FORMS, turn % FORMS);
        __typeof__(cases[0]) it = cases[turn / FORMS];
        enum form form = turn % FORMS;
        size_t bytes = (size_t)it.size * it.count;
        unsigned char *in = operands(bytes, it.size, turn + 99 * world_rank), *want = guarded(bytes);
        char *sides[2];
        for (int i = 0; i < 2; i++)
            sides[i] = world_rank == 1 ? guarded(bytes + 8) : device_guarded(bytes + 8);
        char *out = sides[1] + it.skip;
        void *own = turn % 2 ? MPI_IN_PLACE : sides[0] + it.skip;
        gpu_copy(turn % 2 ? out : own, in, bytes);
        MPI_Allreduce(in, want, it.count, it.type, it.op, WORLD);

        long long launches = on_standin ? standin_count("cuLaunchKernel") : 0;
        MPI_Request request = MPI_REQUEST_NULL;
        IN_FORM(Allreduce, Iallreduce, own, out, it.count, it.type, it.op, WORLD);
        if (form == PERSISTENT) MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        if (form == PERSISTENT) MPI_Request_free(&request);
        if (on_standin) {
            launches = standin_count("cuLaunchKernel") - launches;
            MPI_Allreduce(MPI_IN_PLACE, &launches, 1, MPI_LONG_LONG, MPI_SUM, WORLD);
            CHECK_EQ(launches > 0, it.has_kernel && getenv("FLINT_GPU_KERNELS"));
        }
        check_twins(out, want, bytes);
        for (int i = 0; i < 2; i++) (world_rank == 1 ? release : device_release)(sides[i]);
        release(in), release(want);
    }
}
