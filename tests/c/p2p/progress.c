/* What must finish although a rank is busy elsewhere, and what waiting costs. */
#include "transfer.h"

#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#define NEEDS_SENDER "on MPICH, the sender has to call MPI again"

/* Rank 0 stays out of MPI from its last send until rank 1 has everything. */
static void leave_mpi_until_received(int round) {
    announce("sent-%d", round);
    await("received-%d", round);
}

static void receive_from_absent_sender(int round, int count, size_t bytes) {
    note("round %d, %d messages of %zu bytes", round, count, bytes);
    await("sent-%d", round);
    EACH(i, count) receive_payload(bytes, i, 0, 0);
    announce("received-%d", round);
}

CASE(absent_sender_of_bsends, RANKS(2), FLINT_ONLY(NEEDS_SENDER)) {
    const struct {
        int count;
        size_t bytes;
    } rounds[] = {{1, 8}, {1, 300001}, {1, 20 * MB + 1}, {100000, 8}, {500, 40001}};
    attach_buffer(32 * MB);
    EACH(round, COUNT_OF(rounds)) {
        size_t bytes = rounds[round].bytes;
        if (world_rank == 1) {
            receive_from_absent_sender(round, rounds[round].count, bytes);
            continue;
        }
        EACH(i, rounds[round].count) {
            void *buffer = payload(bytes, i);
            struct transfer send = begin_send(BUFFERED, (round + i) % FORMS, bytes_at(buffer, bytes, 1, 0));
            finish(&send);
            release(buffer);
        }
        leave_mpi_until_received(round);
        MPI_Buffer_flush();
    }
    detach_buffer();
}

CASE(absent_sender_of_freed_isends, RANKS(2), FLINT_ONLY(NEEDS_SENDER)) {
    EACH(round, PROTOCOLS + 1) {
        size_t bytes = round < PROTOCOLS ? protocol_sizes[round] : 20 * MB + 1;
        int count = bytes < KB ? 20000 : bytes < MB ? 40 : 2;
        if (world_rank == 1) {
            receive_from_absent_sender(round, count, bytes);
            continue;
        }
        char *buffer = guarded(count * bytes);
        EACH(i, count) {
            fill(buffer + i * bytes, bytes, i);
            struct message m = bytes_at(buffer + i * bytes, bytes, 1, 0);
            struct transfer send = begin_send(round % BUFFERED, i % 2 ? NONBLOCKING : PERSISTENT, m);
            MPI_Request_free(&send.request);
        }
        leave_mpi_until_received(round);
        release(buffer);
    }
}

/* Whether the kernel lets these two ranks read each other's memory. */
static bool may_copy_across(void) {
    struct {
        pid_t pid;
        void *address;
    } peer = {getpid(), &world_size};
    int word, allowed;
    MPI_Sendrecv_replace(&peer, sizeof peer, MPI_BYTE, 1 - world_rank, 0, 1 - world_rank, 0, WORLD, MPI_STATUS_IGNORE);
    struct iovec here = {&word, sizeof word}, there = {peer.address, sizeof word};
    allowed = process_vm_readv(peer.pid, &here, 1, &there, 1, 0) > 0;
    MPI_Allreduce(MPI_IN_PLACE, &allowed, 1, MPI_INT, MPI_LAND, WORLD);
    return allowed;
}

/* This sender still owes an MPI_Wait, so only a copy by the receiver can finish before it. */
CASE(absent_sender_of_a_large_isend, RANKS(2)) {
    if (!may_copy_across()) {
        skip("process_vm_readv");
        return;
    }
    const size_t sizes[] = {256 * KB + 1, MB, MB + 1, 20 * MB + 1};
    EACH(round, 2 * COUNT_OF(sizes)) {
        size_t bytes = sizes[round / 2];
        if (world_rank == 1) {
            receive_from_absent_sender(round, 1, bytes);
            continue;
        }
        struct message m = bytes_at(payload(bytes, 0), bytes, 1, 0);
        struct transfer send = begin_send(STANDARD, round % 2 ? NONBLOCKING : PERSISTENT, m);
        leave_mpi_until_received(round);
        finish(&send);
        release(m.buffer);
    }
}

CASE(absent_sender_of_a_freed_vector, RANKS(2), FLINT_ONLY(NEEDS_SENDER)) {
    enum { WORDS = MB };
    if (world_rank == 1) {
        receive_from_absent_sender(0, 1, 8 * WORDS);
        return;
    }
    uint64_t *packed = payload(8 * WORDS, 0), *spread = guarded(16 * WORDS);
    EACH(i, WORDS) spread[2 * i] = packed[i];
    MPI_Datatype type;
    MPI_Request request;
    MPI_Type_vector(WORDS, 8, 16, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    MPI_Isend(spread, 1, type, 1, 0, WORLD, &request);
    MPI_Request_free(&request);
MPI_Type_free(&type);
leave_mpi_until_received(0);
    release(packed);
    release(spread);
}

CASE(absent_sender_of_blocking_sends, RANKS(2)) {
    EACH(round, PROTOCOLS) {
        size_t bytes = protocol_sizes[round];
        int count = bytes < KB ? 20000 : 10;
        note("%zu bytes", bytes);
        if (world_rank == 0) {
            EACH(i, count) send_payload(bytes, i, 1, 0);
            leave_mpi_until_received(round);
        } else {
            /* The sender meets full queues first. */
            sleep_ms(20);
            EACH(i, count) receive_payload(bytes, i, 0, 0);
            announce("received-%d", round);
        }
    }
}

CASE(absent_receiver_releases_synchronous_sends, RANKS(2), FLINT_ONLY("on MPICH, the receiver has to call MPI again")) {
    enum { COUNT = 50000 };
    static MPI_Request requests[COUNT];
    if (world_rank == 0) {
        EACH(i, COUNT) MPI_Issend(NULL, 0, MPI_BYTE, 1, 0, WORLD, &requests[i]);
        signal_to(1);
        /* The acknowledgements pile up while this rank is away. */
        await("received");
        MPI_Waitall(COUNT, requests, MPI_STATUSES_IGNORE);
        announce("released");
    } else {
        signal_from(0);
        EACH(i, COUNT) receive_payload(0, 0, 0, 0);
        announce("received");
        await("released");
    }
}

enum distraction { BARRIER, RECEIVE, TEST_LOOP, PROBE_LOOP, DISTRACTIONS };

/* Rank 1 stays on `comm` until rank 0 comes. */
static void meet(enum distraction how, MPI_Comm comm) {
    MPI_Request request;
    int done = false;
    if (how == BARRIER) {
        MPI_Barrier(comm);
    } else if (world_rank == 0) {
        MPI_Send(NULL, 0, MPI_BYTE, 1, 0, comm);
    } else {
        while (how == PROBE_LOOP && !done) MPI_Iprobe(0, 0, comm, &done, MPI_STATUS_IGNORE);
        MPI_Irecv(NULL, 0, MPI_BYTE, 0, 0, comm, &request);
        while (how == TEST_LOOP && !done) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

static void progress_across_communicators(void) {
    enum { COMMS = 11 };
    MPI_Comm comms[COMMS] = {WORLD};
    for (int c = 1; c < COMMS; c++) MPI_Comm_dup(WORLD, &comms[c]);
    EACH(a, COMMS) EACH(b, COMMS) EACH(how, DISTRACTIONS) {
        if (a == b) continue;
        size_t bytes = protocol_sizes[(a + 5 * b + how) % PROTOCOLS];
        note("%zu bytes on %d, distraction %d on %d", bytes, a, how, b);
        struct message m = {payload(bytes, world_rank), bytes, MPI_BYTE, 1 - world_rank, 0, comms[a]};
        struct transfer transfer = world_rank == 0 ? begin_send(SYNCHRONOUS, BLOCKING, m)
                                                   : begin_receive(a % 2 ? NONBLOCKING : PERSISTENT, m);
        meet(how, comms[b]);
        finish(&transfer);
        CHECK_PAYLOAD(m.buffer, bytes, 0);
        release(m.buffer);
    }
    for (int c = 1; c < COMMS; c++) MPI_Comm_free(&comms[c]);
}

CASE(progress_across_communicators, RANKS(2)) { progress_across_communicators(); }

CASE(progress_across_communicators_with_threads, RANKS(2), THREADS(MPI_THREAD_MULTIPLE)) {
    progress_across_communicators();
}

enum wait { IN_RECV, IN_PROBE, IN_WAITANY, IN_SSEND, IN_LARGE_SEND, IN_FULL_QUEUE, IN_BARRIER, WAITS };

/* Rank 1 waits in some call for rank 0, which comes after a pause. */
static void wait_for_late_peer(enum wait how, long microseconds) {
    note("wait %d for %ld us", how, microseconds);
    if (world_rank == 0) nanosleep(&(struct timespec){microseconds / 1000000, microseconds % 1000000 * 1000}, NULL);
    if (how == IN_BARRIER) {
        MPI_Barrier(WORLD);
    } else if (how == IN_LARGE_SEND || how == IN_FULL_QUEUE) {
        size_t bytes = how == IN_LARGE_SEND ? 2 * MB : 2000;
        EACH(i, 2 * MB / (int)bytes) (world_rank == 1 ? send_payload : receive_payload)(bytes, i, 1 - world_rank, 0);
    } else if (how == IN_SSEND) {
        if (world_rank == 1) MPI_Ssend(NULL, 0, MPI_BYTE, 0, 0, WORLD);
        else receive_payload(0, 0, 1, 0);
    } else if (world_rank == 0) {
        send_payload(0, 0, 1, 0);
    } else if (how == IN_WAITANY) {
        MPI_Request request;
        int index;
        MPI_Irecv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, 0, WORLD, &request);
        MPI_Waitany(1, &request, &index, MPI_STATUS_IGNORE);
    } else {
        if (how == IN_PROBE) MPI_Probe(0, 0, WORLD, MPI_STATUS_IGNORE);
        receive_payload(0, 0, 0, 0);
    }
    /* Nothing else may come to wake a rank that missed its wake-up. */
    if (world_rank == 1) signal_to(0);
    else signal_from(1);
}

CASE(no_wake_up_is_lost_at_any_pause, RANKS(2)) {
    /* Some pauses end just as the waiter turns from spinning to yielding, or to sleeping. */
    EACH(repeat, long_run ? 20 : 1)
        for (long pause = 1; pause < 30000; pause += 1 + (on_flint ? pause / 8 : 4 * pause))
            EACH(how, WAITS) wait_for_late_peer(how, pause);
}

static double cpu_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

CASE(waiting_for_seconds_takes_under_one_percent_cpu, RANKS(6), FLINT_ONLY("MPICH spins")) {
    enum { SECONDS = 3 };
    void *buffer = payload(2 * MB, 0);
    MPI_Barrier(WORLD);
    double before = cpu_seconds();
    if (world_rank == 0) {
        /* Its own unmatched send must not keep a thread of the library busy either. */
        MPI_Request request;
        MPI_Isend(buffer, 2 * MB, MPI_BYTE, 5, 1, WORLD, &request);
        sleep_ms(1000 * SECONDS);
        for (int rank = 1; rank <= 2; rank++) signal_to(rank);
        MPI_Recv(NULL, 0, MPI_BYTE, 3, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Request_free(&request);
    }
    if (world_rank == 2) MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
    if (world_rank == 1 || world_rank == 2) signal_from(0);
    if (world_rank == 3) MPI_Ssend(NULL, 0, MPI_BYTE, 0, 0, WORLD);
    MPI_Barrier(WORLD);
    double used = cpu_seconds() - before;
    if (used > 0.01 * SECONDS) FAIL("waiting for %d s took %.3f s of CPU", SECONDS, used);
    if (world_rank == 5) receive_payload(2 * MB, 0, 0, 1);
    MPI_Barrier(WORLD);
    release(buffer);
}

CASE(a_probe_that_finds_a_message_still_makes_progress, RANKS(2), FLINT_ONLY("MPICH then makes none")) {
    if (world_rank == 0) {
        MPI_Send(NULL, 0, MPI_BYTE, 1, 1, WORLD);
        await("probed");
        MPI_Ssend(NULL, 0, MPI_BYTE, 1, 0, WORLD);
        announce("matched");
        return;
    }
    MPI_Request request;
    MPI_Irecv(NULL, 0, MPI_BYTE, 0, 0, WORLD, &request);
    MPI_Probe(0, 1, WORLD, MPI_STATUS_IGNORE);
    announce("probed");
    for (int found; access("matched", F_OK) != 0;) MPI_Iprobe(0, 1, WORLD, &found, MPI_STATUS_IGNORE);
    MPI_Recv(NULL, 0, MPI_BYTE, 0, 1, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}
