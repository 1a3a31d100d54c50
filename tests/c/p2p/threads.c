/* The four thread levels. */
#include "transfer.h"

#include <pthread.h>

enum { THREAD_COUNT = 4 };

static MPI_Comm comms[THREAD_COUNT];

struct task {
    void (*work)(int);
    int index;
};

static void *run_task(void *argument) {
    struct task *task = argument;
    task->work(task->index);
    return NULL;
}

/* Calls work(0) on this thread, and work(1) to work(count - 1) on new ones. */
static void in_parallel(int count, void (*work)(int)) {
    pthread_t threads[count];
    struct task tasks[count];
    for (int i = 1; i < count; i++) {
        tasks[i] = (struct task){work, i};
        CHECK_EQ(pthread_create(&threads[i], NULL, run_task, &tasks[i]), 0);
    }
    work(0);
    for (int i = 1; i < count; i++) pthread_join(threads[i], NULL);
}

static int scaled(int rounds) { return !on_flint ? rounds / 20 : long_run ? rounds * 30 : rounds; }

/* Mostly small, now and then of any protocol. */
static size_t size_of(int round) { return round % 50 ? (size_t)round % 70 : protocol_sizes[round / 50 % PROTOCOLS]; }

static void swap(MPI_Comm comm, int tag, int round) {
    int peer = world_size - 1 - world_rank;
    size_t bytes = size_of(round);
    note("tag %d, round %d", tag, round);
    struct message out = {payload(bytes, round + tag), bytes, MPI_BYTE, peer, tag, comm}, in = out;
    in.buffer = guarded(bytes);
    struct transfer send = begin_send(round % BUFFERED, round % 3 ? NONBLOCKING : PERSISTENT, out);
    struct transfer receive = begin_receive(round % RECEIVE_FORMS, in);
    finish(&receive);
    finish(&send);
    CHECK_STATUS(&receive.status, peer, tag, bytes);
    CHECK_PAYLOAD(in.buffer, bytes, round + tag);
    release(in.buffer);
    release(out.buffer);
}

static void check_level(int want, bool main_thread) {
    int level, is_main;
    MPI_Query_thread(&level);
    MPI_Is_thread_main(&is_main);
    CHECK_EQ(level, want);
    CHECK_EQ(is_main, main_thread);
}

CASE(thread_single, RANKS(2), THREADS(MPI_THREAD_SINGLE)) {
    check_level(MPI_THREAD_SINGLE, true);
    EACH(round, 600) swap(WORLD, 0, round);
}

static void funneled(int thread) {
    check_level(MPI_THREAD_FUNNELED, thread == 0);
    if (thread == 0) EACH(round, 600) swap(WORLD, 0, round);
}

CASE(thread_funneled, RANKS(2), THREADS(MPI_THREAD_FUNNELED)) { in_parallel(2, funneled); }

static void serialized(int thread) {
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    static int round;
    static struct transfer pending;
    static uint64_t word;
    EACH(i, 300) {
        pthread_mutex_lock(&turn);
        check_level(MPI_THREAD_SERIALIZED, thread == 0);
        /* A request that one thread starts, another may finish. */
        if (round % 2 == 0) {
            pending = begin_receive(NONBLOCKING, bytes_at(&word, 8, 1 - world_rank, 1));
        } else {
            send_payload(8, round, 1 - world_rank, 1);
            finish(&pending);
            CHECK_PAYLOAD(&word, 8, round);
        }
        swap(WORLD, 0, round++);
        pthread_mutex_unlock(&turn);
        sched_yield();
    }
}

CASE(thread_serialized, RANKS(2), THREADS(MPI_THREAD_SERIALIZED)) { in_parallel(THREAD_COUNT, serialized); }

static void swap_on_world(int thread) {
    check_level(MPI_THREAD_MULTIPLE, thread == 0);
    EACH(round, scaled(3000)) swap(WORLD, thread, round);
}

CASE(threads_share_a_communicator, RANKS(1, 2), THREADS(MPI_THREAD_MULTIPLE)) {
    in_parallel(THREAD_COUNT, swap_on_world);
}

static void swap_on_own_communicators(int thread) {
    EACH(round, scaled(3000)) {
        swap(comms[thread], 0, round);
        if (round % 100 != 0) continue;
        MPI_Comm fresh;
        int sum = thread;
        MPI_Comm_dup(comms[thread], &fresh);
        swap(fresh, thread, round);
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, fresh);
        CHECK_EQ(sum, thread * world_size);
        MPI_Comm_free(&fresh);
    }
}

CASE(threads_have_a_communicator_each, RANKS(2), THREADS(MPI_THREAD_MULTIPLE)) {
    EACH(i, THREAD_COUNT) MPI_Comm_dup(WORLD, &comms[i]);
    in_parallel(THREAD_COUNT, swap_on_own_communicators);
    EACH(i, THREAD_COUNT) MPI_Comm_free(&comms[i]);
}

static _Atomic long long tag_sum;

static void compete(int thread) {
    int rounds = scaled(2000), last = -1;
    EACH(i, rounds) {
        if (world_rank == 0) {
            int tag = i * THREAD_COUNT + thread;
            void *buffer = payload(size_of(tag), tag);
            MPI_Bsend(buffer, size_of(tag), MPI_BYTE, 1, tag, WORLD);
            release(buffer);
            continue;
        }
        MPI_Message message;
        MPI_Status status;
        MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &message, &status);
        int tag = status.MPI_TAG;
        /* One sender's messages reach one receiver in order. */
        if (tag % THREAD_COUNT == 0) {
            CHECK(tag > last);
            last = tag;
        }
        void *buffer = guarded(size_of(tag));
        MPI_Mrecv(buffer, size_of(tag), MPI_BYTE, &message, MPI_STATUS_IGNORE);
        CHECK_PAYLOAD(buffer, size_of(tag), tag);
        release(buffer);
        tag_sum += tag;
    }
}

CASE(threads_compete_for_messages, RANKS(2), THREADS(MPI_THREAD_MULTIPLE)) {
    long long count = THREAD_COUNT * scaled(2000);
    MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
    in_parallel(THREAD_COUNT, compete);
    if (world_rank == 1) CHECK_EQ(tag_sum, count * (count - 1) / 2);
    check_no_message(WORLD);
}

/* Pauses that leave a waiter spinning, yielding or asleep. */
static const int PAUSES_MS[] = {0, 1, 5, 60};

static void wake_by_self_send(int thread) {
    EACH(size, PROTOCOLS) EACH(sleeper_sends, 2) {
        size_t bytes = protocol_sizes[size];
        note("%zu bytes", bytes);
        if (thread == 0) sleep_ms(PAUSES_MS[(size + sleeper_sends) % COUNT_OF(PAUSES_MS)]);
        if (thread == sleeper_sends) {
            void *buffer = payload(bytes, size);
            MPI_Ssend(buffer, bytes, MPI_BYTE, 0, sleeper_sends, WORLD);
            release(buffer);
        } else {
            if (size % 2) MPI_Probe(0, sleeper_sends, WORLD, MPI_STATUS_IGNORE);
            receive_payload(bytes, size, 0, sleeper_sends);
        }
    }
}

CASE(threads_wake_each_other_by_sending_to_self, RANKS(1), THREADS(MPI_THREAD_MULTIPLE)) {
    in_parallel(2, wake_by_self_send);
}

static MPI_Request doomed;
static int pause_ms;

static void wake_by_cancel(int thread) {
    MPI_Request request = doomed;
    MPI_Status status;
    if (thread == 0) {
        sleep_ms(pause_ms);
        MPI_Cancel(&request);
    } else {
        MPI_Wait(&request, &status);
        CHECK(was_cancelled(&status));
    }
}

CASE(threads_wake_each_other_by_cancelling, RANKS(2), THREADS(MPI_THREAD_MULTIPLE)) {
    /* MPICH cancels no send to a peer. */
    EACH(sends, on_flint ? 2 : 1) EACH(i, 2 * COUNT_OF(PAUSES_MS)) {
        pause_ms = PAUSES_MS[i / 2];
        if (sends) MPI_Issend(NULL, 0, MPI_BYTE, i % 2, 1, WORLD, &doomed);
        else MPI_Irecv(NULL, 0, MPI_BYTE, i % 2 ? MPI_ANY_SOURCE : 1 - world_rank, 0, WORLD, &doomed);
        in_parallel(2, wake_by_cancel);
    }
    check_no_message(WORLD);
}

static void sleep_until_called(int thread) {
    EACH(round, COUNT_OF(PAUSES_MS)) {
        MPI_Recv(NULL, 0, MPI_BYTE, 0, thread, comms[thread / 2], MPI_STATUS_IGNORE);
        MPI_Ssend(NULL, 0, MPI_BYTE, 0, thread, WORLD);
    }
}

CASE(threads_asleep_each_get_their_message, RANKS(2), THREADS(MPI_THREAD_MULTIPLE)) {
    enum { SLEEPERS = 2 * THREAD_COUNT };
    EACH(i, THREAD_COUNT) MPI_Comm_dup(WORLD, &comms[i]);
    if (world_rank == 1) in_parallel(SLEEPERS, sleep_until_called);
    /* One at a time, so that a wake-up that goes to the wrong thread is never made good. */
    else EACH(round, COUNT_OF(PAUSES_MS)) EACH(i, SLEEPERS) {
        int thread = (3 * i + round) % SLEEPERS;
        sleep_ms(PAUSES_MS[round]);
        MPI_Send(NULL, 0, MPI_BYTE, 1, thread, comms[thread / 2]);
        MPI_Recv(NULL, 0, MPI_BYTE, 1, thread, WORLD, MPI_STATUS_IGNORE);
    }
    EACH(i, THREAD_COUNT) MPI_Comm_free(&comms[i]);
}

static struct transfer orphan;
static void *orphan_buffer;

static void post_and_exit(int thread) {
    struct message m = {orphan_buffer, 2 * MB, MPI_BYTE, 1 - world_rank, 0, comms[0]};
    if (thread == 0) return;
    orphan = world_rank == 0 ? begin_send(SYNCHRONOUS, NONBLOCKING, m) : begin_receive(NONBLOCKING, m);
}

CASE(threads_leave_requests_behind, RANKS(2), THREADS(MPI_THREAD_MULTIPLE)) {
    MPI_Comm_dup(WORLD, &comms[0]);
    EACH(round, 40) {
        orphan_buffer = world_rank == 0 ? payload(2 * MB, round) : guarded(2 * MB);
        in_parallel(2, post_and_exit);
        /* The rank that is in the barrier has to move the transfer of its dead thread. */
        if (world_rank == round % 2) finish(&orphan);
        MPI_Barrier(WORLD);
        finish(&orphan);
        CHECK_PAYLOAD(orphan_buffer, 2 * MB, round);
        release(orphan_buffer);
    }
    MPI_Comm_free(&comms[0]);
}

static MPI_Comm left_comm;
static MPI_Request left_request;

static void *post_and_leave(void *unused) {
    /* Enough calls to make the lane this thread's. */
    EACH(i, 5000) MPI_Send(NULL, 0, MPI_BYTE, MPI_PROC_NULL, 0, left_comm);
    MPI_Irecv(NULL, 0, MPI_BYTE, 0, 0, left_comm, &left_request);
    return unused;
}

CASE(probing_two_communicators_in_turn_advances_a_third, RANKS(2), THREADS(MPI_THREAD_MULTIPLE)) {
    MPI_Comm comms[2] = {WORLD};
    MPI_Comm_dup(WORLD, &comms[1]);
    MPI_Comm_dup(WORLD, &left_comm);
    uint64_t random = 1;
    EACH(round, 64) {
        if (world_rank == 0) {
            await("posted-%d", round);
            MPI_Ssend(NULL, 0, MPI_BYTE, 1, 0, left_comm);
            MPI_Send(NULL, 0, MPI_BYTE, 1, 0, comms[1]);
            continue;
        }
        int found = false;
        pthread_t thread;
        CHECK_EQ(pthread_create(&thread, NULL, post_and_leave, NULL), 0);
        pthread_join(thread, NULL);
        /* Varies how often each communicator has been polled before the loop. */
        EACH(c, 2) if (next_random(&random) % 2) MPI_Iprobe(MPI_PROC_NULL, 0, comms[c], &found, MPI_STATUS_IGNORE);
        announce("posted-%d", round);
        double start = MPI_Wtime();
        do {
            if (MPI_Wtime() - start > 10) FAIL("round %d: the synchronous send is stuck", round);
            EACH(c, 2) MPI_Iprobe(0, 0, comms[c], &found, MPI_STATUS_IGNORE);
        } while (!found);
        MPI_Recv(NULL, 0, MPI_BYTE, 0, 0, comms[1], MPI_STATUS_IGNORE);
        MPI_Wait(&left_request, MPI_STATUS_IGNORE);
    }
    MPI_Comm_free(&comms[1]);
    MPI_Comm_free(&left_comm);
}
