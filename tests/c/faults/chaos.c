/* A seeded mix of checked operations, among which ranks die or revoke at any moment.
 *
 * A call may fail, with one of the three classes. One that succeeds has the right data, and no call
 * touches a buffer after it has returned.
 */
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "faults.h"

enum { REPEATS = 6, MOST_RANKS = 8 };

static MPI_Comm comm;
static int rank, size, left, right;
/* The same on all ranks within a step. */
static uint64_t dice;
static char *out, *in;
enum { ROOM = 2 * HUGE };
/* What the agreements have found. */
static uint64_t history;

static int roll(int sides) { return next_random(&dice) % sides; }

static int any_size(int most) {
    int bound = (int[]){TINY, MEDIUM, LARGE, HUGE}[roll(4)];
    return 1 + roll(bound < most ? bound : most);
}

/* After a failure the others may be waiting for this rank, so it revokes. */
static bool works(int code) {
    int class = class_of(code);
    if (class == MPI_SUCCESS) return true;
    if (class != FAILED && class != PENDING && class != REVOKED) CHECK_EQ(class, MPI_SUCCESS);
    OK(MPIX_Comm_revoke(comm));
    return false;
}

static bool waited(MPI_Request *request) {
    int code = MPI_Wait(request, MPI_STATUS_IGNORE);
    bool has_worked = works(code);
    if (class_of(code) == PENDING) works(MPI_Wait(request, MPI_STATUS_IGNORE));
    return has_worked;
}

static bool all_agree(bool is_well) {
    int flag = is_well ? ~(2 << world_rank) : 0, class = class_of(MPIX_Comm_agree(comm, &flag));
    CHECK(class == MPI_SUCCESS || class == FAILED);
    history = history * 1000003 + (uint64_t)flag * 2 + (class == FAILED);
    return class == MPI_SUCCESS && flag & 1;
}

static bool ring(uint64_t seed) {
    int bytes = any_size(HUGE), source = roll(2) ? left : MPI_ANY_SOURCE, tag = roll(1 << 20), way = roll(3);
    MPI_Request receive, send = MPI_REQUEST_NULL;
    fill(out, bytes, seed + rank);
    OK(MPI_Irecv(in, bytes, MPI_BYTE, source, tag, comm, &receive));
    if (way == 0) OK(MPI_Isend(out, bytes, MPI_BYTE, right, tag, comm, &send));
    bool is_sent = way == 0 ? waited(&send)
                            : works((way == 1 ? MPI_Send : MPI_Ssend)(out, bytes, MPI_BYTE, right, tag, comm));
    memset(out, 0, bytes);
    if (!waited(&receive)) return false;
    CHECK_PAYLOAD(in, bytes, seed + left);
    return is_sent;
}

static bool probed(uint64_t seed) {
    int bytes = any_size(LARGE), root = roll(size), tag = roll(1 << 20);
    fill(out, bytes, seed + rank);
    if (rank != root) return works(MPI_Send(out, bytes, MPI_BYTE, root, tag, comm));
    for (int i = 1; i < size; i++) {
        MPI_Message message;
        MPI_Status status;
        if (!works(MPI_Mprobe(MPI_ANY_SOURCE, tag, comm, &message, &status))) return false;
        if (!works(MPI_Mrecv(in, bytes, MPI_BYTE, &message, MPI_STATUS_IGNORE))) return false;
        CHECK_PAYLOAD(in, bytes, seed + status.MPI_SOURCE);
    }
    return true;
}

/* Runs a request that is nonblocking, or else persistent. */
static bool finished(MPI_Request request, bool is_persistent) {
    if (is_persistent) OK(MPI_Start(&request));
    bool has_worked = waited(&request);
    if (is_persistent) OK(MPI_Request_free(&request));
    return has_worked;
}

#define IN_ANY_FORM(blocking, nonblocking, ...)                                                    \
    (form == 0   ? works(blocking(__VA_ARGS__))                                                    \
     : form == 1 ? works(nonblocking(__VA_ARGS__, &request)) && finished(request, false)           \
                 : works(blocking##_init(__VA_ARGS__, MPI_INFO_NULL, &request)) &&                 \
                       finished(request, true))

static void add(void *from, void *to, int *count, MPI_Datatype *type) {
    (void)type;
    for (int i = 0; i < *count; i++) ((unsigned *)to)[i] += ((unsigned *)from)[i];
}

static bool reduction(uint64_t seed) {
    static MPI_Op own = MPI_OP_NULL;
    if (own == MPI_OP_NULL) OK(MPI_Op_create(add, true, &own));
    int count = any_size(HUGE) / 8 + 1, form = roll(3);
    unsigned *terms = (unsigned *)out, *sums = (unsigned *)in;
    MPI_Op op = roll(3) ? MPI_SUM : own;
    MPI_Request request;
    for (int i = 0; i < count; i++) terms[i] = (seed + i) * (rank + 1);
    if (!IN_ANY_FORM(MPI_Allreduce, MPI_Iallreduce, terms, sums, count, MPI_UNSIGNED, op, comm))
        return false;
    for (int i = 0; i < count; i++) CHECK_EQ(sums[i], (unsigned)((seed + i) * (size * (size + 1) / 2)));
    return true;
}

static bool broadcast(uint64_t seed) {
    int bytes = any_size(HUGE), root = roll(size), form = roll(3);
    MPI_Request request;
    if (rank == root) fill(in, bytes, seed);
    if (!IN_ANY_FORM(MPI_Bcast, MPI_Ibcast, in, bytes, MPI_BYTE, root, comm)) return false;
    CHECK_PAYLOAD(in, bytes, seed);
    return true;
}

static bool transpose(uint64_t seed) {
    int bytes = any_size(LARGE), form = roll(3);
    MPI_Request request;
    for (int to = 0; to < size; to++) fill(out + to * bytes, bytes, seed + rank * size + to);
    if (!IN_ANY_FORM(MPI_Alltoall, MPI_Ialltoall, out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, comm))
        return false;
    for (int from = 0; from < size; from++) CHECK_PAYLOAD(in + from * bytes, bytes, seed + from * size + rank);
    return true;
}

static bool partitions(uint64_t seed) {
    int bytes = any_size(HUGE / 4);
    MPI_Request ends[2];
    bool is_well = true;
    OK(MPI_Psend_init(out, 4, bytes, MPI_BYTE, right, 0, comm, MPI_INFO_NULL, &ends[0]));
    OK(MPI_Precv_init(in, 4, bytes, MPI_BYTE, left, 0, comm, MPI_INFO_NULL, &ends[1]));
    for (int start = 0; start < 3; start++) {
        fill(out, 4 * bytes, seed + start * size + rank);
        OK(MPI_Startall(2, ends));
        for (int part = 0; part < 4; part++) OK(MPI_Pready(3 - part, ends[0]));
        is_well &= waited(&ends[0]);
        if (waited(&ends[1])) CHECK_PAYLOAD(in, 4 * bytes, seed + start * size + left);
        else is_well = false;
    }
    for (int i = 0; i < 2; i++) OK(MPI_Request_free(&ends[i]));
    return is_well;
}

/* A constructor may fail on only some ranks, so all agree before they use what it has made. */
static bool child(uint64_t seed) {
    MPI_Comm made;
    bool splits = roll(2);
    bool has_it = works(splits ? MPI_Comm_split(comm, rank % 2, 0, &made) : MPI_Comm_dup(comm, &made));
    bool is_well = all_agree(has_it);
    if (is_well) {
        uint64_t sum;
        is_well = works(MPI_Allreduce(&seed, &sum, 1, MPI_UINT64_T, MPI_SUM, made));
        if (is_well) CHECK(sum == seed * size_of(made));
    }
    if (has_it) OK(MPI_Comm_free(&made));
    return is_well;
}

static bool accesses(MPI_Win win, int bytes, uint64_t seed) {
    fill(out, bytes, seed + rank);
    if (!works(MPI_Win_fence(0, win))) return false;
    bool is_put = works(MPI_Put(out, bytes, MPI_BYTE, right, 0, bytes, MPI_BYTE, win));
    if (!works(MPI_Win_fence(MPI_MODE_NOSUCCEED, win)) || !is_put) return false;
    CHECK_PAYLOAD(in, bytes, seed + left);

    if (!works(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win))) return false;
    bool is_got = works(MPI_Get(out, bytes, MPI_BYTE, 0, 0, bytes, MPI_BYTE, win));
    if (!works(MPI_Win_unlock(0, win)) || !is_got) return false;
    CHECK_PAYLOAD(out, bytes, seed + size - 1);
    return true;
}

static bool window(uint64_t seed) {
    int bytes = any_size(HUGE);
    MPI_Win win;
    bool has_it = works(MPI_Win_create(in, bytes, 1, MPI_INFO_NULL, comm, &win));
    if (has_it) MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    bool is_well = all_agree(has_it) && accesses(win, bytes, seed);
    if (has_it) OK(MPI_Win_free(&win));
    return is_well;
}

static bool file(uint64_t seed) {
    int bytes = any_size(LARGE);
    MPI_File handle;
    int mode = MPI_MODE_CREATE | MPI_MODE_RDWR;
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "romio_cb_write", roll(2) ? "enable" : "disable");
    MPI_Info_set(info, "romio_cb_read", roll(2) ? "enable" : "disable");
    bool has_it = works(MPI_File_open(comm, "data", mode, info, &handle));
    MPI_Info_free(&info);
    fill(out, bytes, seed + rank);
    bool is_well =
        all_agree(has_it) &&
        works(MPI_File_write_at_all(handle, rank * bytes, out, bytes, MPI_BYTE, MPI_STATUS_IGNORE)) &&
        works(MPI_File_read_at_all(handle, rank * bytes, in, bytes, MPI_BYTE, MPI_STATUS_IGNORE));
    if (is_well) CHECK_PAYLOAD(in, bytes, seed + rank);
    return has_it && works(MPI_File_close(&handle)) && is_well;
}

/* The first `REPEATED` have no agreement of their own. */
static bool (*const STEPS[])(uint64_t) = {ring,       probed, reduction, broadcast, transpose,
                                          partitions, child,  window,    file};
enum { REPEATED = 6 };

static void shrink(MPI_Comm from) {
    OK(MPIX_Comm_shrink(from, &comm));
    rank = rank_in(comm), size = size_of(comm);
    left = (rank + size - 1) % size, right = (rank + 1) % size;
}

/* Runs one step, and says whether it has worked for all. If not, the survivors go on. */
static bool step(int kind, uint64_t seed, bool revokes) {
    note("step %d with seed %llu on %d ranks", kind, (unsigned long long)seed, size);
    dice = seed;
    int revoker = revokes ? roll(size) : -1, moment = roll(REPEATS);
    bool is_well = true;
    for (int i = 0; is_well && i < (kind < REPEATED ? REPEATS : 1); i++) {
        if (rank == revoker && i == moment) OK(MPIX_Comm_revoke(comm));
        is_well = STEPS[kind](next_random(&dice) >> 8);
    }
    if (!is_well) memset(out, 0, ROOM), memset(in, BLANK, ROOM);
    if (all_agree(is_well && !revokes)) return true;

    MPI_Comm broken = comm;
    int earlier = size;
    shrink(broken);
    OK(MPI_Comm_free(&broken));
    CHECK(revokes || size < earlier);
    if (!is_well) CHECK_BLANK(in, ROOM);
    return false;
}

static void begin(void) {
    CHECK(world_size <= MOST_RANKS);
    return_errors();
    out = guarded(ROOM), in = guarded(ROOM);
    shrink(MPI_COMM_WORLD);
}

static void end(uint64_t *seeds) {
    for (int kind = 0; kind < COUNT_OF(STEPS); kind++) CHECK(step(kind, next_random(seeds), false));
    uint64_t histories[MOST_RANKS];
    OK(MPI_Allgather(&history, 1, MPI_UINT64_T, histories, 1, MPI_UINT64_T, comm));
    for (int other = 0; other < size; other++) CHECK(histories[other] == history);
    OK(MPI_Comm_free(&comm));
    release(out), release(in);
}

/* The kernel delivers it, so it comes between any two instructions. */
static void kill_after(long microseconds) {
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    struct itimerspec time = {.it_value = {0, 1000 * microseconds + 1}};
    timer_t timer;
    CHECK_EQ(timer_create(CLOCK_MONOTONIC, &event, &timer), 0);
    CHECK_EQ(timer_settime(timer, 0, &time, NULL), 0);
}

/* The arguments are a seed, and the ranks that die. */
CASE(killed_at_random, DRIVEN) {
    uint64_t seeds = strtoull(case_arguments[0], NULL, 10);
    int survivors = world_size;
    long moment = next_random(&seeds) % 30000;
    begin();
    /* Deaths come close together, so that later ones fall into the recovery. */
    for (char **victim = case_arguments + 1; *victim; victim++, survivors--) {
        if (atoi(*victim) == world_rank) kill_after(moment);
        moment += next_random(&seeds) % 3000;
    }
    while (size > survivors) {
        int kind = next_random(&seeds) % COUNT_OF(STEPS);
        step(kind, next_random(&seeds), false);
    }
    end(&seeds);
}

/* Two leaders die among agreements, and the third around MPI_Finalize. The argument is a seed. */
CASE(leaders_die_in_agreements, DRIVEN) {
    uint64_t seeds = strtoull(case_arguments[0], NULL, 10), histories[MOST_RANKS];
    begin();
    for (int victim = 0, moment = 0; victim < 2; victim++) {
        moment += next_random(&seeds) % 3000;
        if (world_rank == victim) kill_after(moment);
    }
    for (int deaths = 0; deaths < 2;) {
        MPI_Comm shrunk;
        all_agree(true);
        OK(MPIX_Comm_shrink(comm, &shrunk));
        deaths = world_size - size_of(shrunk);
        history = history * 31 + deaths;
        OK(MPI_Comm_free(&shrunk));
    }
    shrink(comm);
    OK(MPI_Allgather(&history, 1, MPI_UINT64_T, histories, 1, MPI_UINT64_T, comm));
    for (int other = 0; other < size; other++) CHECK(histories[other] == history);
    all_agree(true);
    if (rank == 0) kill_after(next_random(&seeds) % 1000), MPI_Finalize(), pause();
}

CASE(revoked_at_random, RANKS(2, 5), FLINT_ONLY("MPICH cannot revoke")) {
    uint64_t seeds = 1;
    begin();
    for (int round = 0; round < (long_run ? 3000 : 60); round++)
        step(round % REPEATED, next_random(&seeds), true);
    end(&seeds);
}
