/* Jobs on several hosts, which tests/tests/hosts.rs and launchers.rs start. */
#include "check.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <unistd.h>

static int count_hosts(void) {
    MPI_Comm near;
    int place, hosts;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &near);
    MPI_Comm_rank(near, &place);
    MPI_Comm_free(&near);
    MPI_Allreduce(&(int){place == 0}, &hosts, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    return hosts;
}

static void shift(int distance, size_t bytes, uint64_t seed) {
    int to = (world_rank + distance) % world_size;
    int from = (world_rank + world_size - distance) % world_size;
    void *out = payload(bytes, seed * world_size + world_rank), *in = guarded(bytes);
    MPI_Sendrecv(out, bytes, MPI_BYTE, to, 0, in, bytes, MPI_BYTE, from, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    CHECK_PAYLOAD(in, bytes, seed * world_size + from);
    release(out);
    release(in);
}

static void check_collectives(void) {
    enum { COUNT = 50000, EACH = 100 };
    int *numbers = guarded(COUNT * sizeof *numbers);
    for (int i = 0; i < COUNT; i++) numbers[i] = i + world_rank;
    MPI_Allreduce(MPI_IN_PLACE, numbers, COUNT, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    for (int i = 0; i < COUNT; i++)
        CHECK_EQ(numbers[i], i * world_size + world_size * (world_size - 1) / 2);

    char *blocks = (char *)numbers;
    for (int to = 0; to < world_size; to++) fill(blocks + to * EACH, EACH, world_rank * 1000 + to);
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_BYTE, blocks, EACH, MPI_BYTE, MPI_COMM_WORLD);
    for (int from = 0; from < world_size; from++)
        CHECK_PAYLOAD(blocks + from * EACH, EACH, from * 1000 + world_rank);

    if (world_rank == world_size - 1) fill(numbers, COUNT * sizeof *numbers, 7);
    MPI_Bcast(numbers, COUNT, MPI_INT, world_size - 1, MPI_COMM_WORLD);
    CHECK_PAYLOAD(numbers, COUNT * sizeof *numbers, 7);
    release(numbers);
}

static void own_handler(int signal) { FAIL("signal %d came", signal); }

static void check_signals(const struct sigaction *before) {
    sigset_t blocked;
    pthread_sigmask(SIG_SETMASK, NULL, &blocked);
    for (int signal = 1; signal <= SIGSYS; signal++) {
        struct sigaction now;
        note("signal %d", signal);
        sigaction(signal, NULL, &now);
        CHECK(now.sa_handler == before[signal].sa_handler);
        CHECK(!sigismember(&blocked, signal));
    }
}

/* Arguments: the numbers of ranks and of hosts. */
CASE(checked_job, DRIVEN, OWN_INIT) {
    struct sigaction before[SIGSYS + 1];
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    signal(SIGSEGV, own_handler);
    signal(SIGINT, own_handler);
    for (int signal = 1; signal <= SIGSYS; signal++) sigaction(signal, NULL, &before[signal]);

    start_mpi(MPI_THREAD_SINGLE);
    CHECK_EQ(world_size, atoi(case_arguments[0]));
    CHECK_EQ(count_hosts(), atoi(case_arguments[1]));
    for (int distance = 0; distance < world_size; distance++)
        for (size_t bytes = 1; bytes < 2 << 20; bytes *= 33) shift(distance, bytes, bytes);
    check_collectives();
    check_signals(before);
    /* The child is a job of one. */
    char command[4200];
    snprintf(command, sizeof command, "/proc/%d/exe checked_job 1 1 >/dev/null", getpid());
    if (world_size > 1 && world_rank == world_size - 1) CHECK_EQ(system(command), 0);
    MPI_Finalize();
    check_signals(before);
}

/* It relies on the launcher's barrier, which must span the hosts. */
CASE(finalize_waits_for_all, DRIVEN, OWN_INIT) {
    start_mpi(MPI_THREAD_SINGLE);
    if (world_rank == world_size - 1) {
        sleep_ms(300);
        announce("late");
    }
    MPI_Finalize();
    CHECK_EQ(access("late", F_OK), 0);
}

CASE(last_rank_aborts, DRIVEN) {
    if (world_rank == world_size - 1) MPI_Abort(MPI_COMM_WORLD, 7);
    MPI_Recv(NULL, 0, MPI_BYTE, world_size - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* Argument: the number of this rank's program. */
CASE(knows_its_program, DRIVEN) {
    int *number, is_set;
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &number, &is_set);
    CHECK(is_set);
    CHECK_EQ(*number, atoi(case_arguments[0]));
}

/* Goes on until there is a file named "stop". */
CASE(exchanges_until_told, DRIVEN) {
    for (int round = 0, stop = 0; !stop; round++) {
        for (size_t bytes = 5; bytes < 1 << 20; bytes *= 50) shift(world_size / 2, bytes, round);
        if (round == 3) announce("rank-%d", world_rank);
        stop = access("stop", F_OK) == 0;
        MPI_Allreduce(MPI_IN_PLACE, &stop, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
        sleep_ms(1);
    }
}

/* No message is ever sent, so only a lifeline can tell of a loss. */
CASE(waits_in_silence, DRIVEN) {
    announce("rank-%d", world_rank);
    MPI_Recv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* The odd ranks exit while the even ones go on for longer than a loss takes to end a job. */
CASE(some_leave_early, DRIVEN, OWN_INIT) {
    MPI_Session session;
    MPI_Group all;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &all);
    MPI_Group_rank(all, &world_rank);
    MPI_Group_free(&all);
    sleep_ms(world_rank % 2 ? 300 : 4000);
    MPI_Session_finalize(&session);
}

static int launcher, relay;
static atomic_int requests, reply_bytes;

/* Copies in one direction between the rank and its launcher. */
static void *count_traffic(void *is_request) {
    char bytes[4096];
    for (ssize_t length; (length = read(is_request ? relay : launcher, bytes, sizeof bytes)) > 0;) {
        if (!is_request) reply_bytes += length;
        for (int i = 0; is_request && i < length; i++) requests += bytes[i] == '\n';
        CHECK_EQ(write(is_request ? launcher : relay, bytes, length), length);
    }
    return NULL;
}

/* Prints the ranks' means after a start and a halo exchange, under a launcher that speaks PMI-1. */
CASE(footprint, DRIVEN, OWN_INIT) {
    int own = atoi(getenv("PMI_FD")), pair[2];
    pthread_t thread;
    CHECK_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, pair), 0);
    launcher = dup(own), relay = pair[1];
    CHECK_EQ(dup2(pair[0], own), own);
    pthread_create(&thread, NULL, count_traffic, &relay);
    pthread_create(&thread, NULL, count_traffic, NULL);

    start_mpi(MPI_THREAD_SINGLE);
    shift(1, 1000, 0);
    shift(world_size / 2, 1000, 1);
    MPI_Barrier(MPI_COMM_WORLD);
    double costs[] = {requests, reply_bytes, memory_use("RssAnon") + memory_use("RssShmem")};
    MPI_Allreduce(MPI_IN_PLACE, costs, COUNT_OF(costs), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (world_rank == 0)
        printf("costs %.1f %.0f %.0f\n", costs[0] / world_size, costs[1] / world_size,
               costs[2] / world_size);
    MPI_Finalize();
}
