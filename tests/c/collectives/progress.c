/* What a rank does while it waits in a collective. */
#include <pthread.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "call.h"

/* Ranks on one host read one monotonic clock. */
static long long nanoseconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void check_barrier(enum form form, MPI_Comm comm, int late, bool must_wait) {
    MPI_Request request;
    if (form == PERSISTENT) MPI_Barrier_init(comm, MPI_INFO_NULL, &request);
    if (world_rank == late) sleep_ms(5);
    long long entered = nanoseconds(CLOCK_MONOTONIC);
    if (form != PERSISTENT) {
        RUN(form, Barrier, barrier, comm);
    } else {
        *only_request() = request;
        complete(form, MPI_SUCCESS);
    }
    long long left = nanoseconds(CLOCK_MONOTONIC);
    MPI_Bcast(&entered, 1, MPI_LONG_LONG, late, WORLD);
    CHECK(!must_wait || left >= entered);
}

CASE(barrier_holds_every_rank, RANKS(1, 2, 3, 5)) {
    int cut = world_size / 2;
    MPI_Comm inter = cut ? new_intercomm(cut) : MPI_COMM_NULL;
    for (int late = 0; late < world_size; late++) EACH_FORM(form) {
        check_barrier(form, WORLD, late, true);
        if (cut) check_barrier(form, inter, late, (world_rank < cut) != (late < cut));
    }
    if (cut) MPI_Comm_free(&inter);
}

/* The other ranks join rank 0 in the collective only after it has served them on `other`. */
static void serve_while_in(struct trial trial, MPI_Comm comm, MPI_Comm other) {
    enum { BYTES = 100000 };
    struct call *call = prepare(trial, comm);
    struct call *earlier = prepare((struct trial){ALLREDUCE, NONBLOCKING, .length = 20000}, other);
    char *message = world_rank == 1 ? payload(BYTES, 1) : guarded(BYTES);
    MPI_Request request = MPI_REQUEST_NULL;
    begin(earlier);
    if (world_rank == 0) MPI_Irecv(message, BYTES, MPI_BYTE, 1, 0, other, &request);
    if (world_rank == 1) MPI_Ssend(message, BYTES, MPI_BYTE, 0, 0, other);
    if (world_rank != 0) finish(earlier);
    begin(call);
    finish(call);
    if (world_rank == 0) finish(earlier);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (world_rank == 0) CHECK_PAYLOAD(message, BYTES, 1);
    release(message);
    discard(call);
    discard(earlier);
}

/* Rank 0 waits for a message that is sent only after the collective has ended. */
static void advance_while_receiving(struct trial trial, MPI_Comm comm, MPI_Comm other) {
    struct call *call = prepare(trial, comm);
    begin(call);
    if (world_rank == 0) MPI_Recv(NULL, 0, MPI_INT, 1, 0, other, MPI_STATUS_IGNORE);
    finish(call);
    if (world_rank == 1) MPI_Send(NULL, 0, MPI_INT, 0, 0, other);
    discard(call);
}

static void waits_advance_other_traffic(void) {
    MPI_Comm rings[5];
    for (int i = 0; i < COUNT_OF(rings); i++) rings[i] = new_ring();
    uint64_t state = 0;
    EACH_COLLECTIVE(it) EACH_FORM(form) {
        MPI_Comm other = rings[next_random(&state) % COUNT_OF(rings)];
        int length = next_random(&state) % 2 ? 1 : 9000;
        serve_while_in(random_trial(&state, it, form, length), rings[0], other);
        if (form != BLOCKING)
            advance_while_receiving(random_trial(&state, it, form, 9000), rings[0], other);
    }
    for (int i = 0; i < COUNT_OF(rings); i++) MPI_Comm_free(&rings[i]);
}

CASE(waits_advance_other_traffic, RANKS(2, 3)) { waits_advance_other_traffic(); }

CASE(waits_advance_other_lanes, RANKS(2, 3), THREADS(MPI_THREAD_MULTIPLE)) {
    waits_advance_other_traffic();
}

static long sleeps(void) {
    struct rusage usage;
    CHECK_EQ(getrusage(RUSAGE_THREAD, &usage), 0);
    return usage.ru_nvcsw;
}

CASE(a_late_rank_lets_the_others_sleep, RANKS(2, 5), FLINT_ONLY("MPICH spins")) {
    enum { LATE_MS = 100, FEW_SLEEPS = 20 };
    const struct trial trials[] = {
        {BARRIER, BLOCKING, .length = 0},     {ALLREDUCE, NONBLOCKING, .length = 1},
        {ALLREDUCE, PERSISTENT, .length = 1}, {BCAST, BLOCKING, .length = 200000, .root = 2},
        {ALLTOALLV, PERSISTENT, .length = 1},
    };
    for (int i = 0; i < COUNT_OF(trials); i++) {
        struct call *call = prepare(trials[i], WORLD);
        MPI_Barrier(WORLD);
        long long cpu = nanoseconds(CLOCK_PROCESS_CPUTIME_ID);
        long slept = sleeps();
        if (world_rank == 0) sleep_ms(LATE_MS);
        begin(call);
        finish(call);
        CHECK(nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - cpu < LATE_MS * 1000000LL / 3);
        CHECK(sleeps() - slept < FEW_SLEEPS + trials[i].length / 1000);
        discard(call);
    }
}

/* Whether most of several tries end well before the half second after which a sleeper looks again
   by itself. */
static void check_is_woken(void (*attempt)(int)) {
    enum { TRIES = 5, SOON_MS = 400 };
    int late = 0;
    for (int i = 0; i < TRIES; i++) {
        MPI_Barrier(WORLD);
        long long start = nanoseconds(CLOCK_MONOTONIC);
        attempt(i);
        late += nanoseconds(CLOCK_MONOTONIC) - start > SOON_MS * 1000000LL;
    }
    CHECK(late <= TRIES / 2);
}

/* The root runs out of slots. Rank 2 releases them just after rank 1, and rank 3 much later. */
static void broadcast_to_stragglers(int attempt) {
    const int delays_us[] = {0, 20000, 20300 + 100 * attempt, 40000};
    usleep(delays_us[world_rank]);
    for (int i = 0; i < 17; i++) run_trial((struct trial){BCAST, BLOCKING, .length = 1}, WORLD);
}

CASE(the_last_reader_wakes_the_writer, RANKS(4), FLINT_ONLY("MPICH spins")) {
    check_is_woken(broadcast_to_stragglers);
}

static void *receive_signal(void *nothing) {
    MPI_Recv(nothing, 0, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
    return NULL;
}

/* On rank 0, only a thread that fell asleep before the start advances the collective. */
static void reduce_beside_a_sleeper(enum form form) {
    struct call *call = prepare((struct trial){ALLREDUCE, form, .length = 200000}, WORLD);
    pthread_t sleeper;
    if (world_rank == 0) CHECK_EQ(pthread_create(&sleeper, NULL, receive_signal, NULL), 0);
    sleep_ms(20 + 10 * world_rank);
    begin(call);
    if (world_rank == 0) CHECK_EQ(pthread_join(sleeper, NULL), 0);
    finish(call);
    if (world_rank == 1) MPI_Send(NULL, 0, MPI_INT, 0, 0, WORLD);
    discard(call);
}

static void call_beside_a_sleeper(int attempt __attribute__((unused))) {
    reduce_beside_a_sleeper(NONBLOCKING);
    reduce_beside_a_sleeper(PERSISTENT);
}

CASE(a_start_wakes_other_threads, RANKS(2), THREADS(MPI_THREAD_MULTIPLE),
     FLINT_ONLY("MPICH spins")) {
    check_is_woken(call_beside_a_sleeper);
}
