/* A rank as a process: start-up, children, signals, memory and CPUs. */
#include "check.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LARGE = 3 << 20 };

/* Passes a small and a large message around the ring, by a buffered send that may need a thread. */
static void pass_around(void) {
    int right = (world_rank + 1) % world_size, left = (world_rank + world_size - 1) % world_size, size;
    void *detached;
    MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
    for (size_t bytes = 3; bytes <= LARGE; bytes <<= 10) {
        void *out = payload(bytes, world_rank), *in = guarded(bytes);
        MPI_Bsend(out, bytes, MPI_BYTE, right, 0, MPI_COMM_WORLD);
        MPI_Recv(in, bytes, MPI_BYTE, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        CHECK_PAYLOAD(in, bytes, left);
        release(out);
        release(in);
    }
    MPI_Buffer_detach(&detached, &size);
}

/* The argument is the size that the job must have. */
CASE(ring, DRIVEN) {
    CHECK_EQ(world_size, atoi(case_arguments[0]));
    pass_around();
}

static void check_phase(bool initialized, bool finalized) {
    int flag;
    MPI_Initialized(&flag);
    CHECK_EQ(flag, initialized);
    MPI_Finalized(&flag);
    CHECK_EQ(flag, finalized);
}

CASE(phases_can_be_asked_for, RANKS(1, 3), OWN_INIT) {
    check_phase(false, false);
    start_mpi(MPI_THREAD_SINGLE);
    check_phase(true, false);
    double start = MPI_Wtime();
    sleep_ms(20);
    CHECK(MPI_Wtime() - start >= 0.019 && MPI_Wtick() > 0 && MPI_Wtick() <= 1e-3);
    MPI_Finalize();
    check_phase(true, true);
}

CASE(ranks_start_and_end_far_apart, RANKS(4), OWN_INIT) {
    /* Rank 0 comes late to MPI_Init, and rank 3 to its messages and to MPI_Finalize. */
    if (atoi(getenv("MPI_LOCALRANKID")) == 0) sleep_ms(200);
    start_mpi(MPI_THREAD_SINGLE);
    int word = world_rank;
    if (world_rank < 3) MPI_Send(&word, 1, MPI_INT, 3, 0, MPI_COMM_WORLD);
    for (int rank = 0; world_rank == 3 && rank < 3; rank++) {
        sleep_ms(50);
        MPI_Recv(&word, 1, MPI_INT, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        CHECK_EQ(word, rank);
    }
    MPI_Finalize();
}

CASE(small_after_init, RANKS(2, 32), FLINT_ONLY("it measures Flint's memory")) {
    /* Pages of the code are left out: they depend on the profile, and all ranks share them. */
    size_t resident = memory_use("RssAnon") + memory_use("RssShmem");
    if (resident > 2 << 20) FAIL("%zu bytes are resident", resident);
}

static void check_exits_well(pid_t child) {
    int status;
    CHECK_EQ(waitpid(child, &status, 0), child);
    CHECK(WIFEXITED(status) && WEXITSTATUS(status) == 0);
}

CASE(fork_leaves_the_rank_intact, RANKS(2)) {
    int peer = 1 - world_rank;
    pass_around();
    void *out = payload(LARGE, world_rank), *in = guarded(LARGE);
    MPI_Request requests[2];
    MPI_Irecv(in, LARGE, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(out, LARGE, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests[1]);
    pid_t child = fork();
    if (child == 0) {
        memset(out, 0, LARGE);
        memset(in, 0, LARGE);
        /* Not _exit: the library's exit handlers must not speak for the rank. */
        exit(0);
    }
    check_exits_well(child);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    CHECK_PAYLOAD(in, LARGE, peer);
    pass_around();
}

/* Runs a shell command in which $SELF is this program, and counts the ranks that pass. */
static void check_child_job(const char *command, int ranks) {
    char self[PATH_MAX] = "", line[64];
    CHECK(readlink("/proc/self/exe", self, sizeof self - 1) > 0);
    setenv("SELF", self, true);
    FILE *output = popen(command, "r");
    CHECK(output);
    int passed = 0;
    while (fgets(line, sizeof line, output)) passed += strcmp(line, "passed\n") == 0;
    CHECK_EQ(pclose(output), 0);
    CHECK_EQ(passed, ranks);
}

CASE(children_are_separate_programs, DRIVEN) {
    pass_around();
    CHECK_EQ(system("exit 7"), 7 << 8);
    check_child_job("\"$SELF\" ring 1", 1);
    pass_around();
    check_child_job("\"$MPIEXEC\" -n 3 \"$SELF\" ring 3", 3);
    /* The same size and so, for one child, the same variables as its parent. */
    check_child_job("\"$MPIEXEC\" -n 2 \"$SELF\" ring 2", 2);
    /* A child's abort is its own affair. */
    CHECK(system("\"$MPIEXEC\" -n 3 \"$SELF\" one_rank_ends abort >/dev/null 2>&1") != 0);
    pass_around();
}

CASE(children_inherit_no_descriptors, RANKS(2), FLINT_ONLY("MPICH leaves its own open"),
     ONE_HOST("libfabric opens its sockets without CLOEXEC")) {
    pass_around();
    CHECK_EQ(system("! ls -l /proc/self/fd/ | grep -E 'memfd|socket|anon_inode' >&2"), 0);
}

CASE(opens_no_network_socket, RANKS(3), FLINT_ONLY("MPICH opens some"),
     ONE_HOST("it is a promise about one host")) {
    pass_around();
    DIR *folder = opendir("/proc/self/fd");
    CHECK(folder);
    for (struct dirent *entry; (entry = readdir(folder));) {
        int domain;
        socklen_t length = sizeof domain;
        if (getsockopt(atoi(entry->d_name), SOL_SOCKET, SO_DOMAIN, &domain, &length) == 0) CHECK_EQ(domain, AF_UNIX);
    }
    closedir(folder);
}

static volatile sig_atomic_t caught[NSIG];

static void count_signal(int number) { caught[number]++; }

static void handle(int number) {
    /* Without SA_RESTART, so that the library's system calls are interrupted. */
    CHECK_EQ(sigaction(number, &(struct sigaction){.sa_handler = count_signal}, NULL), 0);
}

struct signal_state {
    void (*handlers[NSIG])(int);
    int blocked[NSIG];
};

static void read_signal_state(struct signal_state *state) {
    sigset_t mask;
    memset(state, 0, sizeof *state);
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0) state->handlers[number] = action.sa_handler;
        state->blocked[number] = sigismember(&mask, number);
    }
}

CASE(signal_handlers_stay, RANKS(2), OWN_INIT, FLINT_ONLY("MPICH's threads take blocked signals")) {
    struct signal_state before, after;
    handle(SIGSEGV);
    handle(SIGUSR1);
    read_signal_state(&before);
    /* Loading the library changed nothing either. */
    CHECK(before.handlers[SIGBUS] == SIG_DFL && before.handlers[SIGPIPE] == SIG_DFL);
    start_mpi(MPI_THREAD_MULTIPLE);
    pass_around();
    raise(SIGSEGV);
    CHECK_EQ(caught[SIGSEGV], 1);

    /* No thread of the library takes a signal that the application has blocked. */
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    kill(getpid(), SIGUSR1);
    sleep_ms(20);
    CHECK_EQ(caught[SIGUSR1], 0);
    pthread_sigmask(SIG_UNBLOCK, &blocked, NULL);
    CHECK_EQ(caught[SIGUSR1], 1);

    MPI_Finalize();
    read_signal_state(&after);
    CHECK(memcmp(&before, &after, sizeof before) == 0);
}

CASE(a_profilers_timer_breaks_nothing, RANKS(3), OWN_INIT) {
    handle(SIGALRM);
    CHECK_EQ(setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL), 0);
    if (atoi(getenv("MPI_LOCALRANKID")) == 0) sleep_ms(30);
    start_mpi(MPI_THREAD_SINGLE);
    for (int round = 0; round < 6; round++) {
        if (world_rank == round % world_size) sleep_ms(30);
        pass_around();
    }
    MPI_Finalize();
    CHECK_EQ(setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL), 0);
    CHECK(caught[SIGALRM] > 0);
}

CASE(init_leaves_the_cpu_set, RANKS(1, 2), OWN_INIT) {
    cpu_set_t before, after;
    CHECK_EQ(sched_getaffinity(0, sizeof before, &before), 0);
    start_mpi(MPI_THREAD_FUNNELED);
    pass_around();
    CHECK_EQ(sched_getaffinity(0, sizeof after, &after), 0);
    CHECK(CPU_EQUAL(&before, &after));
    MPI_Finalize();
}

/* Threads inside ranks, and other jobs, have every CPU to run on. The argument counts the CPUs. */
CASE(ranks_together_may_use_every_cpu, DRIVEN) {
    cpu_set_t cpus;
    CHECK_EQ(sched_getaffinity(0, sizeof cpus, &cpus), 0);
    CHECK(CPU_COUNT(&cpus) >= atoi(case_arguments[0]) / world_size);
    MPI_Allreduce(MPI_IN_PLACE, &cpus, sizeof cpus, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
    /* Equal shares may leave a remainder. */
    CHECK(CPU_COUNT(&cpus) > atoi(case_arguments[0]) - world_size);
}
