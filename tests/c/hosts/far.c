/* What is particular to ranks that share no memory. Each rank here pretends to be a host. */
#include <linux/tcp.h>
#include <netinet/in.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "check.h"

#define NETWORK "it is about Flint's network"
#define WORLD MPI_COMM_WORLD
enum { KB = 1024, MB = KB * KB };

/* Call this before MPI starts. It returns false if the case is skipped. */
static bool pretend_hosts(void) {
    if (system("/sbin/ldconfig -p | grep -q libfabric.so.1")) {
        skip("libfabric");
        return false;
    }
    return setenv("FLINT_PRETEND_HOSTS", "1", true) == 0;
}

/* Also starts MPI, and connects the two ranks. */
static bool start_apart(void) {
    if (!pretend_hosts()) return false;
    start_mpi(MPI_THREAD_SINGLE);
    MPI_Barrier(WORLD);
    return true;
}

/* How many TCP segments with data this process has sent. */
static long segments_sent(void) {
    long segments = 0;
    for (int file = 0; file < 1024; file++) {
        struct tcp_info info;
        socklen_t length = sizeof info;
        if (getsockopt(file, IPPROTO_TCP, TCP_INFO, &info, &length) == 0) segments += info.tcpi_data_segs_out;
    }
    return segments;
}

/* Rank 0 starts sends and leaves MPI until rank 1 has received them all. */
static void send_and_stay_away(int round, int count, size_t bytes) {
    char *data = payload(count * bytes, round), *got = guarded(count * bytes);
    MPI_Request *requests = guarded(count * sizeof *requests);
    note("%d messages of %zu bytes", count, bytes);
    if (world_rank == 0) {
        for (int i = 0; i < count; i++) MPI_Isend(data + i * bytes, bytes, MPI_BYTE, 1, 0, WORLD, &requests[i]);
        announce("sent-%d", round);
        await("received-%d", round);
        MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    } else {
        await("sent-%d", round);
        for (int i = 0; i < count; i++) MPI_Recv(got + i * bytes, bytes, MPI_BYTE, 0, 0, WORLD, MPI_STATUS_IGNORE);
        CHECK_PAYLOAD(got, count * bytes, round);
        announce("received-%d", round);
    }
    release(requests);
    release(got);
    release(data);
}

CASE(no_send_waits_for_the_next_call, RANKS(2), OWN_INIT, FLINT_ONLY(NETWORK)) {
    if (!start_apart()) return;
    /* Held for company, then after a habit of bursts, beyond the link's window, and as offers. */
    const int counts[] = {2, 40, 1, 3, 9000, 30, 2}, sizes[] = {8, 12, 8, 3000, 1000, 200 * KB, 5 * MB};
    for (int round = 0; round < COUNT_OF(counts); round++) send_and_stay_away(round, counts[round], sizes[round]);
    MPI_Finalize();
}

CASE(small_sends_share_frames, RANKS(2), OWN_INIT, FLINT_ONLY(NETWORK)) {
    enum { ROUNDS = 50, WINDOW = 40 };
    if (!start_apart()) return;
    long before = segments_sent();
    for (int round = 0; round < ROUNDS; round++) {
        int words[WINDOW];
        MPI_Request requests[WINDOW];
        for (int i = 0; i < WINDOW; i++) {
            words[i] = world_rank ? -1 : round * WINDOW + i;
            if (world_rank == 0) MPI_Isend(&words[i], 1, MPI_INT, 1, 0, WORLD, &requests[i]);
            else MPI_Irecv(&words[i], 1, MPI_INT, 0, 0, WORLD, &requests[i]);
        }
        MPI_Waitall(WINDOW, requests, MPI_STATUSES_IGNORE);
        for (int i = 0; i < WINDOW; i++) CHECK_EQ(words[i], round * WINDOW + i);
        MPI_Barrier(WORLD);
    }
    long segments = segments_sent() - before;
    if (segments < ROUNDS || segments > ROUNDS * WINDOW / 5) FAIL("%ld segments", segments);
    MPI_Finalize();
}

CASE(a_large_message_moves_while_both_ranks_compute, RANKS(2), OWN_INIT, FLINT_ONLY(NETWORK)) {
    enum { BYTES = 9 * MB + 1 };
    if (!start_apart()) return;
    char *data = payload(BYTES, 1), *got = guarded(BYTES);
    MPI_Request request;
    if (world_rank == 0) {
        await("posted");
        MPI_Isend(data, BYTES, MPI_BYTE, 1, 0, WORLD, &request);
        await("arrived");
    } else {
        MPI_Irecv(got, BYTES, MPI_BYTE, 0, 0, WORLD, &request);
        announce("posted");
        while (memcmp(got, data, BYTES)) sleep_ms(5);
        announce("arrived");
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    release(got);
    release(data);
    MPI_Finalize();
}

CASE(a_partition_leaves_when_a_late_receive_starts, RANKS(2), OWN_INIT, FLINT_ONLY(NETWORK)) {
    enum { BYTES = 2 * MB };
    if (!start_apart()) return;
    char *data = world_rank == 0 ? payload(BYTES, 1) : guarded(BYTES), *sent = payload(BYTES, 1);
    MPI_Request request;
    if (world_rank == 0) MPI_Psend_init(data, 1, BYTES, MPI_BYTE, 1, 0, WORLD, MPI_INFO_NULL, &request);
    else MPI_Precv_init(data, 1, BYTES, MPI_BYTE, 0, 0, WORLD, MPI_INFO_NULL, &request);
    for (int round = 0; round < 3; round++) {
        if (world_rank == 0) {
            MPI_Start(&request);
            MPI_Pready(0, request);
            announce("ready-%d", round);
            await("arrived-%d", round);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
        } else {
            memset(data, 0, BYTES);
            await("ready-%d", round);
            MPI_Start(&request);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
            CHECK(memcmp(data, sent, BYTES) == 0);
            announce("arrived-%d", round);
        }
    }
    MPI_Request_free(&request);
    release(sent);
    release(data);
    MPI_Finalize();
}

CASE(a_message_that_cannot_be_read_moves_while_both_ranks_compute, RANKS(2), OWN_INIT, FLINT_ONLY(NETWORK)) {
    enum { PAIRS = 3 * MB / sizeof(long) };
    if (!start_apart()) return;
    volatile long *data = guarded(2 * PAIRS * sizeof *data);
    for (long i = 0; i < 2 * PAIRS; i++) data[i] = world_rank ? -1 : i;
    MPI_Datatype evens;
    MPI_Type_vector(PAIRS, 1, 2, MPI_LONG, &evens);
    MPI_Type_commit(&evens);
    MPI_Request request;
    if (world_rank == 0) {
        MPI_Isend((void *)data, 1, evens, 1, 0, WORLD, &request);
        await("arrived");
    } else {
        MPI_Probe(0, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Irecv((void *)data, 1, evens, 0, 0, WORLD, &request);
        while (data[2 * PAIRS - 2] < 0) sleep_ms(5);
        announce("arrived");
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (long i = 0; i < 2 * PAIRS; i++) CHECK_EQ(data[i], world_rank && i % 2 ? -1 : i);
    MPI_Type_free(&evens);
    release((void *)data);
    MPI_Finalize();
}

static long wakeups(void) {
    struct rusage usage;
    CHECK_EQ(getrusage(RUSAGE_SELF, &usage), 0);
    return usage.ru_nvcsw;
}

CASE(a_rank_that_waits_for_a_far_one_sleeps, RANKS(2), OWN_INIT, FLINT_ONLY(NETWORK)) {
    if (!start_apart()) return;
    long before = wakeups();
    if (world_rank == 0) sleep_ms(1500);
    MPI_Barrier(WORLD);
    long count = wakeups() - before;
    if (count < 1 || count > 300) FAIL("it woke %ld times", count);
    MPI_Finalize();
}

CASE(a_session_that_ends_alone_loses_nothing, RANKS(2), OWN_INIT, FLINT_ONLY(NETWORK)) {
    enum { COUNT = 200, BYTES = 4 * KB };
    if (!pretend_hosts()) return;
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "far", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Comm_rank(comm, &world_rank);
    char *data = guarded(BYTES);
    if (world_rank == 1) {
        await("left");
        sleep_ms(100);
    }
    for (int i = 0; i < COUNT; i++) {
        if (world_rank == 0) {
            fill(data, BYTES, i);
            MPI_Send(data, BYTES, MPI_BYTE, 1, 0, comm);
        } else {
            MPI_Recv(data, BYTES, MPI_BYTE, 0, 0, comm, MPI_STATUS_IGNORE);
            CHECK_PAYLOAD(data, BYTES, i);
        }
    }
    release(data);
    MPI_Comm_free(&comm);
    MPI_Group_free(&group);
    MPI_Session_finalize(&session);
    if (world_rank == 0) announce("left");
}

/* The last rank ends its session, or has a whole one, when the others have exited. */
static void outlast_the_world(bool opens_early) {
    if (!start_apart()) return;
    MPI_Session session;
    int pid = getpid();
    MPI_Bcast(&pid, 1, MPI_INT, 0, WORLD);
    if (world_rank == 1 && opens_early) MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Finalize();
    if (world_rank == 0) return;
    /* A launcher need not reap it soon. */
    for (int naps = 0; naps < 500 && kill(pid, 0) == 0; naps++) sleep_ms(5);
    if (!opens_early) MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Session_finalize(&session);
}

CASE(a_session_outlasts_the_other_ranks, RANKS(2), OWN_INIT, FLINT_ONLY(NETWORK)) { outlast_the_world(true); }

CASE(a_session_begins_after_the_other_ranks_have_exited, RANKS(2), OWN_INIT, FLINT_ONLY(NETWORK)) { outlast_the_world(false); }

CASE(sessions_come_and_go_before_the_world, RANKS(3), OWN_INIT, FLINT_ONLY(NETWORK)) {
    if (!pretend_hosts()) return;
    for (int round = 0; round < 4; round++) {
        MPI_Session session;
        MPI_Group group;
        MPI_Comm comm;
        MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
        MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
        MPI_Comm_create_from_group(group, "again", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
        MPI_Comm_rank(comm, &world_rank);
        int word = world_rank == 1 ? round : -1;
        if (world_rank == 1) MPI_Send(&word, 1, MPI_INT, 2, 0, comm);
        if (world_rank == 2) MPI_Recv(&word, 1, MPI_INT, 1, 0, comm, MPI_STATUS_IGNORE);
        CHECK_EQ(word, world_rank ? round : -1);
        MPI_Comm_free(&comm);
        MPI_Group_free(&group);
        MPI_Session_finalize(&session);
    }
    start_mpi(MPI_THREAD_SINGLE);
    MPI_Barrier(WORLD);
    MPI_Finalize();
}
