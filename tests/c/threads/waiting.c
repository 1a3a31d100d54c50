/* A wait advances every lane, and disturbs no more threads than it must. */
#include "threads.h"

#include <sys/resource.h>

enum { LARGE = 1 << 20 };
enum work { RECEIVE, RECEIVE_LATE, SEND, FLOOD, REDUCE, WORKS };
enum waiter { SAME_THREAD, SAME_THREAD_TESTING, EARLIER_SLEEPER, HEIR, PROGRESS_THREAD, WAITERS };

static MPI_Comm comm, elsewhere;

static void await_signal(int unused) {
    (void)unused;
    signal_from(1);
}

static void await_self(int unused) {
    MPI_Recv(NULL, 0, MPI_BYTE, 0, unused, elsewhere, MPI_STATUS_IGNORE);
}

/* Starts rank 0's side of something that rank 1 cannot finish unless this lane advances. */
static int start_work(enum work work, void *buffer, MPI_Request *requests) {
    if (work == REDUCE)
        MPI_Iallreduce(MPI_IN_PLACE, buffer, LARGE, MPI_BYTE, MPI_BOR, comm, requests);
    else if (work == SEND) MPI_Isend(buffer, LARGE / 2, MPI_SHORT, 1, 0, comm, requests);
    else if (work != FLOOD) MPI_Irecv(buffer, LARGE, MPI_BYTE, 1, 0, comm, requests);
    else
        EACH(i, LARGE / 256)
            MPI_Isend((char *)buffer + 256 * i, 256, MPI_BYTE, 1, 0, comm, &requests[i]);
    return work == FLOOD ? LARGE / 256 : 1;
}

/* Rank 1 signals when its side is over, and says how long that took. */
static double be_the_peer(enum work work, int round) {
    void *buffer = work <= RECEIVE_LATE ? payload(LARGE, round) : memset(guarded(LARGE), 0, LARGE);
    MPI_Request request = MPI_REQUEST_NULL;
    if (work == RECEIVE_LATE) MPI_Issend(buffer, LARGE, MPI_BYTE, 0, 0, comm, &request);
    sleep_ms(3);
    signal_to(0);
    await("started-%d", round);
    double start = MPI_Wtime();
    if (work == RECEIVE) MPI_Issend(buffer, LARGE, MPI_BYTE, 0, 0, comm, &request);
    if (work == SEND) MPI_Irecv(buffer, LARGE / 2, MPI_SHORT, 0, 0, comm, &request);
    if (work == REDUCE)
        MPI_Iallreduce(MPI_IN_PLACE, buffer, LARGE, MPI_BYTE, MPI_BOR, comm, &request);
    if (work == FLOOD)
        EACH(i, LARGE / 256)
            MPI_Recv((char *)buffer + 256 * i, 256, MPI_BYTE, 0, 0, comm, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    double seconds = MPI_Wtime() - start;
    signal_to(0);
    CHECK_PAYLOAD(buffer, LARGE, round);
    release(buffer);
    return seconds;
}

static void leave_work_behind(enum work work, enum waiter waiter, int round) {
    static MPI_Request requests[LARGE / 256];
    void *buffer = work <= RECEIVE_LATE ? guarded(LARGE) : payload(LARGE, round);
    pthread_t sleeper = 0, forerunner = 0;
    int found = false;
    /* The lane comes to rest during this wait. */
    signal_from(1);
    if (waiter == HEIR) {
        forerunner = start_thread(await_self, 0);
        sleep_ms(8);
    }
    if (waiter == EARLIER_SLEEPER || waiter == HEIR) sleeper = start_thread(await_signal, 0);
    if (waiter == PROGRESS_THREAD) MPIX_Start_progress_thread(MPIX_STREAM_NULL);
    if (waiter >= EARLIER_SLEEPER) sleep_ms(12);
    if (waiter == HEIR) {
        MPI_Send(NULL, 0, MPI_BYTE, 0, 0, elsewhere);
        join(forerunner);
    }
    int count = start_work(work, buffer, requests);
    announce("started-%d", round);
    while (waiter == SAME_THREAD_TESTING && !found)
        MPI_Iprobe(1, MPI_ANY_TAG, WORLD, &found, MPI_STATUS_IGNORE);
    if (waiter == PROGRESS_THREAD) {
        await("over-%d", round);
        MPIX_Stop_progress_thread(MPIX_STREAM_NULL);
    }
    if (sleeper) join(sleeper);
    else signal_from(1);
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    CHECK_PAYLOAD(buffer, LARGE, round);
    release(buffer);
}

/* If a bell failed to ring, the lane would still move, but only at a sweep, seconds apart. */
CASE(work_on_a_lane_at_rest_is_noticed_at_once, RANKS(2), MULTIPLE,
     FLINT_ONLY("MPICH has few streams")) {
    comm = on_new_stream();
    elsewhere = on_new_stream();
    int round = 0;
    EACH(work, WORKS)
        EACH(waiter, WAITERS) {
            int slow = 0;
            note("work %d, waiter %d", work, waiter);
            EACH(repeat, 3) {
                round++;
                if (world_rank == 0) leave_work_behind(work, waiter, round);
                else {
                    slow += be_the_peer(work, round) > 0.3;
                    announce("over-%d", round);
                }
                MPI_Barrier(WORLD);
            }
            CHECK(slow <= 1);
        }
    MPI_Comm_free(&comm);
    MPI_Comm_free(&elsewhere);
}

static void sleep_through_traffic(int unused) {
    double start = MPI_Wtime();
    MPI_Recv(NULL, 0, MPI_BYTE, 1 - world_rank, unused, elsewhere, MPI_STATUS_IGNORE);
    /* It naps, to see whether the other thread is still there. */
    CHECK(sleeps_of(RUSAGE_THREAD) < 100 + 1500 * (MPI_Wtime() - start));
}

CASE(a_sleeper_is_not_woken_by_another_lane, RANKS(2), MULTIPLE, FLINT_ONLY("MPICH spins")) {
    comm = duplicate(WORLD);
    elsewhere = duplicate(WORLD);
    pthread_t sleeper = start_thread(sleep_through_traffic, 0);
    sleep_ms(20);
    EACH(round, 20000) {
        int got, peer = 1 - world_rank;
        MPI_Sendrecv(&round, 1, MPI_INT, peer, 0, &got, 1, MPI_INT, peer, 0, comm,
                     MPI_STATUS_IGNORE);
        CHECK_EQ(got, round);
        if (round % 4 == 0) sched_yield();
    }
    MPI_Send(NULL, 0, MPI_BYTE, 1 - world_rank, 0, elsewhere);
    join(sleeper);
    MPI_Comm_free(&comm);
    MPI_Comm_free(&elsewhere);
}

enum { STREAMS = 1000, SLEEPERS = 300 };
static MPI_Comm streams[STREAMS];

static void echo(int stream) {
    int value;
    MPI_Recv(&value, 1, MPI_INT, 0, 0, streams[stream], MPI_STATUS_IGNORE);
    MPI_Ssend(&value, 1, MPI_INT, 0, 0, streams[stream]);
}

static void call(int stream) {
    int value = stream;
    MPI_Ssend(&value, 1, MPI_INT, 1, 0, streams[stream]);
    MPI_Recv(&value, 1, MPI_INT, 1, 0, streams[stream], MPI_STATUS_IGNORE);
    CHECK_EQ(value, stream);
}

CASE(hundreds_of_sleepers_wake_a_few_at_a_time, RANKS(2), MULTIPLE,
     FLINT_ONLY("MPICH has few streams")) {
    EACH(i, SLEEPERS) streams[i] = on_new_stream();
    if (world_rank == 1) {
        in_parallel(SLEEPERS, echo);
        CHECK(sleeps_of(RUSAGE_SELF) < SLEEPERS * SLEEPERS / 6);
    } else {
        sleep_ms(200);
        EACH(i, SLEEPERS) call(i * 7 % SLEEPERS);
    }
    EACH(i, SLEEPERS) MPI_Comm_free(&streams[i]);
}

static MPI_Request posted[STREAMS];
static int values[STREAMS];

static void post_on_some(int first) {
    for (int i = first; i < STREAMS; i += 4)
        MPI_Irecv(&values[i], 1, MPI_INT, 0, 0, streams[i], &posted[i]);
}

CASE(one_wait_serves_a_thousand_streams_of_dead_threads, RANKS(2), MULTIPLE,
     FLINT_ONLY("MPICH has few streams")) {
    EACH(i, STREAMS) streams[i] = on_new_stream();
    if (world_rank == 1) in_parallel(4, post_on_some);
    MPI_Barrier(WORLD);
    if (world_rank == 0) {
        EACH(i, STREAMS) MPI_Ssend(&i, 1, MPI_INT, 1, 0, streams[i]);
        signal_to(1);
    } else {
        signal_from(0);
        EACH(i, STREAMS) CHECK(MPIX_Request_is_complete(posted[i]) && values[i] == i);
        MPI_Waitall(STREAMS, posted, MPI_STATUSES_IGNORE);
    }
    EACH(i, STREAMS) MPI_Comm_free(&streams[i]);
}
