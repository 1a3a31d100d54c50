/* Collectives and channels as libfabric's deferred work, on its `sockets` provider. */
#include <dlfcn.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "queues.h"

#define NO_OFFLOAD "MPICH offloads nothing"

/* False if the case is to be skipped. */
static bool start_with(const char *collectives, const char *provider, const char *slots) {
    setenv("FLINT_COLLECTIVES", collectives, 1);
    setenv("FLINT_OFFLOAD_PROVIDER", provider, 1);
    setenv("FLINT_OFFLOAD_SLOTS", slots, 1);
    /* The provider's thread would spin, and the ranks outnumber the CPUs. */
    setenv("FI_SOCKETS_PE_WAITTIME", "0", 1);
    start_mpi(MPI_THREAD_SINGLE);
    const char *named = getenv("FLINT_FABRIC_LIBRARY");
    if (dlopen(named ? named : "libfabric.so.1", RTLD_LAZY)) return true;
    skip("libfabric");
    MPI_Finalize();
    return false;
}

enum { BARRIER, BCAST, GATHER, SCATTER, REDUCE, ALLREDUCE, KINDS };
enum { BLOCKING, NONBLOCKING, PERSISTENT, FORMS };

struct call {
    int kind, root, count, salt;
    bool in_place;
    long *in, *out;
    MPI_Request request;
};

static long item(const struct call *call, int rank, int index) {
    return 1000003L * call->salt + 1009 * rank + index;
}

static void load(struct call *call) {
    int count = call->count;
    bool is_root = world_rank == call->root;
    EACH(i, count * world_size) call->in[i] = item(call, world_rank, i), call->out[i] = -1;
    if (call->kind == BCAST ? is_root : call->in_place && call->kind != SCATTER)
        EACH(i, count) call->out[(call->kind == GATHER ? call->root * count : 0) + i] = call->in[i];
}

static struct call new_call(int kind, int root, int count, int salt) {
    struct call call = {.kind = kind, .root = root, .count = count, .salt = salt};
    call.in_place = salt % 2 && kind > BCAST && (kind == ALLREDUCE || world_rank == root);
    call.in = guarded(sizeof(long) * count * world_size);
    call.out = guarded(sizeof(long) * count * world_size);
    load(&call);
    return call;
}

#define IN_FORM(blocking, nonblocking, ...)                                                        \
    OK(form == BLOCKING      ? MPI_##blocking(__VA_ARGS__)                                         \
       : form == NONBLOCKING ? MPI_##nonblocking(__VA_ARGS__, &call->request)                      \
                             : MPI_##blocking##_init(__VA_ARGS__, NO_INFO, &call->request))

static void issue(struct call *call, int form, MPI_Comm comm) {
    int n = call->count, root = call->root;
    void *in = call->in_place ? MPI_IN_PLACE : call->in, *out = call->out;
    call->request = MPI_REQUEST_NULL;
    if (call->kind == BARRIER)
        IN_FORM(Barrier, Ibarrier, comm);
    else if (call->kind == BCAST)
        IN_FORM(Bcast, Ibcast, out, n, MPI_LONG, root, comm);
    else if (call->kind == GATHER)
        IN_FORM(Gather, Igather, in, n, MPI_LONG, out, n, MPI_LONG, root, comm);
    else if (call->kind == SCATTER)
        IN_FORM(Scatter, Iscatter, call->in, n, MPI_LONG, call->in_place ? MPI_IN_PLACE : out, n,
                MPI_LONG, root, comm);
    else if (call->kind == REDUCE)
        IN_FORM(Reduce, Ireduce, in, out, n, MPI_LONG, MPI_SUM, root, comm);
    else
        IN_FORM(Allreduce, Iallreduce, in, out, n, MPI_LONG, MPI_SUM, comm);
    if (form == PERSISTENT) MPI_Start(&call->request);
}

static void finish(struct call *call) {
    int count = call->count, kind = call->kind;
    bool is_root = world_rank == call->root;
    note("kind %d, root %d, count %d, salt %d", kind, call->root, count, call->salt);
    MPI_Wait(&call->request, MPI_STATUS_IGNORE);
    EACH(i, count * world_size) {
        long want = -1;
        if (kind == GATHER && is_root)
            want = item(call, i / count, i % count);
        else if (i < count && kind == BCAST)
            want = item(call, call->root, i);
        else if (i < count && kind == SCATTER && !call->in_place)
            want = item(call, call->root, world_rank * count + i);
        else if (i < count && (kind == ALLREDUCE || (kind == REDUCE && is_root)))
            EACH(rank, world_size) want += item(call, rank, i) + (rank == 0);
        CHECK_EQ(call->out[i], want);
    }
}

static void close_call(struct call *call) {
    if (call->request != MPI_REQUEST_NULL) MPI_Request_free(&call->request);
    release(call->in);
    release(call->out);
}

/* The last count is too large, and falls back. */
static void every_call(void) {
    const int counts[] = {0, 1, 700, 4096, 4097};
    int salt = 0;
    EACH(kind, KINDS) EACH(size, COUNT_OF(counts)) {
        int form = ++salt % FORMS;
        struct call call = new_call(kind, salt % world_size, counts[size], salt);
        issue(&call, form, WORLD);
        finish(&call);
        if (form == PERSISTENT) {
            call.salt += 2;
            load(&call);
            MPI_Start(&call.request);
            finish(&call);
        }
        close_call(&call);
    }
}

CASE(offloaded_collectives_are_right, OWN_INIT, RANKS(2, 5), FLINT_ONLY(NO_OFFLOAD)) {
    if (!start_with("offload", "sockets", "60")) return;
    every_call();
    MPI_Finalize();
}

CASE(collectives_fall_back_where_one_rank_cannot_trigger, OWN_INIT, RANKS(3),
     FLINT_ONLY(NO_OFFLOAD)) {
    const char *rank = getenv("PMI_RANK") ? getenv("PMI_RANK") : getenv("PMIX_RANK");
    FILE *kept = tmpfile();
    int errors = dup(STDERR_FILENO);
    dup2(fileno(kept), STDERR_FILENO);
    if (!start_with("offload", rank && atoi(rank) == 1 ? "tcp" : "sockets", "60")) return;
    every_call();
    MPIS_Queue queue = MPIS_QUEUE_NULL;
    int code = MPIS_Queue_init(&queue, CXI, NULL);
    char warning[200] = "";
    dup2(errors, STDERR_FILENO);
    CHECK(pread(fileno(kept), warning, sizeof warning - 1, 0) >= 0);
    CHECK_EQ(strstr(warning, "not offloaded: rank 1 cannot trigger") != NULL, world_rank == 0);
    CHECK_EQ(code, MPIS_UNSUPPORTED_BEHAVIOR);
    MPI_Finalize();
}

/* Ranks start the calls of two communicators in opposite orders, with far too few slots for all. */
CASE(offloaded_collectives_share_few_slots, OWN_INIT, RANKS(3), FLINT_ONLY(NO_OFFLOAD)) {
    if (!start_with("offload", "sockets", "3")) return;
    MPI_Comm comms[2] = {WORLD};
    MPI_Comm_dup(WORLD, &comms[1]);
    struct call calls[2][2 * KINDS];
    EACH(turn, 2) EACH(i, 2 * KINDS) {
        int comm = (turn + world_rank) % 2;
        calls[comm][i] = new_call(i % KINDS, i % world_size, 600, 7 * comm + i);
        issue(&calls[comm][i], i < KINDS ? NONBLOCKING : PERSISTENT, comms[comm]);
    }
    EACH(comm, 2) EACH(i, 2 * KINDS) finish(&calls[comm][i]), close_call(&calls[comm][i]);
    MPI_Comm_free(&comms[1]);
    MPI_Finalize();
}

/* The two have the same place in their sequences, and the ranks reach them in opposite orders. */
CASE(offloaded_enqueued_and_direct_collectives_stay_apart, OWN_INIT, RANKS(2),
     FLINT_ONLY(NO_OFFLOAD)) {
    if (!start_with("offload", "sockets", "60")) return;
    struct lane lane = new_lane(WORLD);
    int one = 1, thousand = 1000, enqueued, direct;
    MPI_Request request;
    EACH(turn, 2) {
        if (turn == world_rank)
            OK(MPIX_Allreduce_enqueue(&one, &enqueued, 1, MPI_INT, MPI_SUM, lane.comm));
        else
            OK(MPI_Iallreduce(&thousand, &direct, 1, MPI_INT, MPI_SUM, lane.comm, &request));
        sleep_ms(100);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    OK(MPIX_Stream_synchronize(lane.stream));
    CHECK_EQ(enqueued, 2);
    CHECK_EQ(direct, 2000);
    free_lane(&lane);
    MPI_Finalize();
}

/* The rank that lies between the root and another in a call's tree, on 4 ranks. */
static int middle_rank(int kind) {
    return kind == BARRIER || kind == GATHER || kind == SCATTER ? 2 : 1;
}

static bool others_have_finished(int kind, int count) {
    char name[64];
    EACH(rank, world_size) {
        snprintf(name, sizeof name, "finished-%d-%d-%d", kind, count, rank);
        if (rank != world_rank && access(name, F_OK) != 0) return false;
    }
    return true;
}

/* The middle rank starts first, and makes no MPI call until the others have finished. */
static void pass_through_idle_rank(int kind, int count, bool must_pass) {
    struct call call = new_call(kind, 0, count, 0);
    bool is_idle = world_rank == middle_rank(kind);
    if (!is_idle) await("started-%d-%d", kind, count);
    issue(&call, NONBLOCKING, WORLD);
    if (is_idle) {
        announce("started-%d-%d", kind, count);
        for (int ms = 0; ms < (must_pass ? 20000 : 300) && !others_have_finished(kind, count); ms++)
            sleep_ms(1);
        note("kind %d, count %d", kind, count);
        CHECK_EQ(others_have_finished(kind, count), must_pass);
    }
    finish(&call);
    announce("finished-%d-%d-%d", kind, count, world_rank);
    close_call(&call);
}

static bool is_on_one_host(void) {
    MPI_Comm host;
    int size;
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, NO_INFO, &host);
    MPI_Comm_size(host, &size);
    MPI_Comm_free(&host);
    return size == world_size;
}

CASE(offloaded_collectives_pass_through_an_idle_rank, OWN_INIT, RANKS(4), FLINT_ONLY(NO_OFFLOAD)) {
    if (!start_with("portals,offload", "sockets", "60")) return;
    EACH(kind, KINDS) pass_through_idle_rank(kind, 1000, true);
    /* The same plan on the host does not. Between hosts, a thread may advance it. */
    if (is_on_one_host()) pass_through_idle_rank(ALLREDUCE, 4097, false);
    MPI_Finalize();
}

CASE(offloaded_sums_do_not_depend_on_who_is_late, OWN_INIT, RANKS(3), FLINT_ONLY(NO_OFFLOAD)) {
    if (!start_with("allreduce=offload", "sockets", "60")) return;
    /* Rank 0 is the parent of both. Only ((0 1) 2) gives 1. */
    const double operands[] = {1e30, -1e30, 1};
    EACH(late, world_size) {
        double sum;
        sleep_ms(world_rank == late ? 60 : 0);
        MPI_Allreduce(&operands[world_rank], &sum, 1, MPI_DOUBLE, MPI_SUM, WORLD);
        CHECK(sum == 1);
    }
    MPI_Finalize();
}

/* Exact in any order. Some pairs are offloaded, and the others fall back. */
CASE(offloaded_operations_agree_with_the_hosts, OWN_INIT, RANKS(3), FLINT_ONLY(NO_OFFLOAD)) {
    if (!start_with("offload", "sockets", "60")) return;
    enum { BYTES = 64 };
    const MPI_Op ops[] = {MPI_SUM, MPI_PROD, MPI_MIN,  MPI_MAX, MPI_LAND,
                          MPI_LOR, MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR};
    const MPI_Datatype types[] = {MPI_INT8_T, MPI_UINT8_T,  MPI_SHORT, MPI_UINT16_T,
                                  MPI_INT,    MPI_UNSIGNED, MPI_LONG,  MPI_UINT64_T};
    uint64_t data[3][BYTES / 8], got[BYTES / 8], want[BYTES / 8];
    EACH(op, COUNT_OF(ops)) EACH(type, COUNT_OF(types)) {
        int size;
        MPI_Type_size(types[type], &size);
        EACH(rank, 3) fill(data[rank], BYTES, 100 * op + 10 * type + rank), data[rank][rank] = 0;
        memcpy(want, data[2], BYTES);
        EACH(rank, 2) MPI_Reduce_local(data[rank], want, BYTES / size, types[type], ops[op]);
        MPI_Allreduce(data[world_rank], got, BYTES / size, types[type], ops[op], WORLD);
        note("operation %d, type %d", op, type);
        CHECK(memcmp(got, want, BYTES) == 0);
    }
    int pair[2] = {-world_rank, world_rank}, least[2];
    MPI_Allreduce(pair, least, 1, MPI_2INT, MPI_MINLOC, WORLD);
    CHECK(least[0] == -2 && least[1] == 2);

    /* One rank's type has gaps, which must stay as they are. */
    MPI_Datatype spaced;
    MPI_Type_vector(2, 1, 2, MPI_INT, &spaced);
    MPI_Type_commit(&spaced);
    int three[3] = {world_rank + 1, world_rank + 4, world_rank + 7};
    MPI_Bcast(three, world_rank == 1 ? 1 : 2, world_rank == 1 ? spaced : MPI_INT, 0, WORLD);
    CHECK(three[0] == 1 && three[1] == (world_rank == 1 ? 5 : 4));
    CHECK_EQ(three[2], world_rank == 1 ? 4 : world_rank + 7);
    MPI_Type_free(&spaced);
    MPI_Finalize();
}

CASE(cxi_queues_carry_rings, OWN_INIT, RANKS(1, 3), FLINT_ONLY(NO_OFFLOAD)) {
    if (!start_with("", "sockets", "4")) return;
    MPIS_Queue queue;
    OK(MPIS_Queue_init(&queue, CXI, NULL));
    const size_t sizes[] = {0, 8, 200 * KB};
    EACH(size, COUNT_OF(sizes)) EACH(is_ready, 2) {
        struct ring ring;
        match_ring(&ring, sizes[size], 2 * size + is_ready, is_ready);
        enqueue_rounds(queue, &ring, 3);
        OK(MPIS_Queue_wait(queue));
        close_ring(&ring, 3);
    }
    OK(MPIS_Queue_free(&queue));
    MPI_Finalize();
}

/* Rank 1 frees its end after one round: before rank 0's second start, or while that is under way. */
CASE(a_cxi_start_fails_if_the_peer_has_freed_its_request, OWN_INIT, RANKS(2),
     FLINT_ONLY(NO_OFFLOAD)) {
    if (!start_with("", "sockets", "2")) return;
    enum { RECEIVE, SEND };
    MPIS_Queue queue;
    OK(MPIS_Queue_init(&queue, CXI, NULL));
    EACH(is_ready, 2) EACH(end, 2) EACH(is_late, 2) {
        /* It needs nothing of its receiver. */
        if (is_ready && end == SEND) continue;
        struct ring ring;
        note("ready %d, end %d, late %d", is_ready, end, is_late);
        match_ring(&ring, 100, 0, is_ready);
        enqueue_rounds(queue, &ring, 1);
        OK(MPIS_Queue_wait(queue));
        if (world_rank == 1 && !is_late) OK(MPIS_Request_freeall(2, ring.requests));
        MPI_Barrier(WORLD);
        if (world_rank == 0) OK(MPIS_Enqueue_start(queue, &ring.requests[end]));
        OK(MPIS_Queue_wait(queue));
        MPI_Barrier(WORLD);
        if (world_rank == 0) CHECK(says(MPIS_Queue_fence(queue), "freed"));
        CHECK_BLANK(ring.in, 100);
        close_ring(&ring, 1);
    }

    /* What a ready send has sent outlives its request. */
    void *data = world_rank == 0 ? guarded(100) : payload(100, 1);
    MPIS_Request request =
        world_rank == 0 ? new_receive(data, 100, 1, 0) : new_send(data, 100, 0, 0, true);
    OK(MPIS_Match(&request, MPI_STATUS_IGNORE));
    EACH(turn, 2) {
        if (world_rank != turn) {
            OK(MPIS_Enqueue_start(queue, &request));
            OK(MPIS_Queue_fence(queue));
            OK(MPIS_Request_free(&request));
        }
        MPI_Barrier(WORLD);
    }
    CHECK_PAYLOAD(data, 100, 1);
    release(data);
    OK(MPIS_Queue_free(&queue));
    MPI_Finalize();
}

/* How many bytes the sockets of this process have received. */
static long long socket_bytes(void) {
    long long bytes = 0;
    EACH(file, 256) {
        struct tcp_info info = {0};
        socklen_t size = sizeof info;
        if (getsockopt(file, IPPROTO_TCP, TCP_INFO, &info, &size) == 0)
            bytes += info.tcpi_bytes_received;
    }
    return bytes;
}

CASE(a_cxi_send_fires_on_its_start_and_clear_to_send, OWN_INIT, RANKS(2), FLINT_ONLY(NO_OFFLOAD)) {
    if (!start_with("", "sockets", "60")) return;
    enum { BYTES = 50 * KB };
    MPIS_Queue queue;
    OK(MPIS_Queue_init(&queue, CXI, NULL));
    void *data = guarded(BYTES);
    MPIS_Request request =
        world_rank == 0 ? new_send(data, BYTES, 1, 0, false) : new_receive(data, BYTES, 0, 0);
    OK(MPIS_Match(&request, MPI_STATUS_IGNORE));
    /* In turn, the sender and the receiver start early. Nothing may move until the other has. */
    EACH(early, 2) {
        long long before = socket_bytes();
        MPI_Barrier(WORLD);
        if (world_rank == 0) fill(data, BYTES, early);
        if (world_rank != early) {
            await("started-%d", early);
            sleep_ms(100);
            CHECK(socket_bytes() - before < BYTES);
        }
        OK(MPIS_Enqueue_start(queue, &request));
        OK(MPIS_Queue_wait(queue));
        if (world_rank == early) announce("started-%d", early);
        OK(MPIS_Queue_fence(queue));
        CHECK_PAYLOAD(data, BYTES, early);
        CHECK(world_rank == 0 || socket_bytes() - before >= BYTES);
    }
    OK(MPIS_Request_free(&request));
    OK(MPIS_Queue_free(&queue));
    release(data);
    MPI_Finalize();
}
