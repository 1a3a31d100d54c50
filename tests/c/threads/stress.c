/* Threads that mix every kind of traffic, in epochs, and check every byte.
 *
 * The same thread of each rank draws the same numbers, so the ranks agree on each step without
 * talking. A step passes data round the ring of ranks. Each message's seed comes from its step
 * and sender, so one that is lost, repeated or overtaken fails the next check.
 */
#include "threads.h"

/* The other cases of this program are also built for MPICH. */
#if __has_include(<stream-triggering.h>)

#include <stdatomic.h>
#include <stream-triggering.h>
#include <unistd.h>

#define LEFT ((world_rank + world_size - 1) % world_size)
#define RIGHT ((world_rank + 1) % world_size)
#define OK(call) CHECK_EQ(call, MPI_SUCCESS)

enum { MOST_THREADS = 8, STEPS = 150, STUCK_SECONDS = 50, BURST = 40, PARTITIONS = 8 };

struct worker {
    /* Its own: two ordinary ones, and one on a stream. */
    MPI_Comm comms[3];
    MPIS_Queue queue;
    /* Drawn alike on all ranks, and drawn apart. */
    uint64_t common, private;
    int tag;
};

struct step {
    struct worker *worker;
    MPI_Comm comm, own_comm;
    /* They are wildcards only on a communicator that no other thread uses. */
    int source, tag;
    size_t bytes;
    uint64_t seed;
    void *out, *in;
};

static struct worker workers[MOST_THREADS];
static MPI_Comm shared[3];
static uint64_t epoch_seed;
static atomic_long steps_done;

static int draw(uint64_t *state, int end) { return (next_random(state) >> 8) % end; }

static size_t draw_size(uint64_t *state) {
    static const int LIMITS[] = {8, 64, 64, 64, 256, 1024, 8192, 8192, 70000, 300000};
    int limit = draw(state, 60) == 0 ? 3 << 20 : LIMITS[draw(state, COUNT_OF(LIMITS))];
    return draw(state, limit / PARTITIONS + 1) * PARTITIONS;
}

/* Now and then a rank is so late that its peers yield, or sleep and let their lanes rest. */
static void dawdle(struct worker *worker) {
    int roll = draw(&worker->private, 400);
    if (roll < 12) usleep(roll == 0 ? 7000 : roll < 4 ? 900 : 60);
}

static void start_send(const struct step *step, MPI_Request *request) {
    (draw(&step->worker->private, 3) ? MPI_Isend : MPI_Issend)(
        step->out, step->bytes, MPI_BYTE, RIGHT, step->worker->tag, step->comm, request);
}

static void complete(struct worker *worker, int count, MPI_Request *requests) {
    int way = draw(&worker->private, 4), done = false, index = 0;
    dawdle(worker);
    if (way == 0) MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    if (way == 1)
        EACH(i, count) MPI_Wait(&requests[count - 1 - i], MPI_STATUS_IGNORE);
    while (way == 2 && index != MPI_UNDEFINED)
        MPI_Waitany(count, requests, &index, MPI_STATUS_IGNORE);
    while (way == 3 && !done) {
        MPI_Testall(count, requests, &done, MPI_STATUSES_IGNORE);
        sched_yield();
    }
}

static void blocking(const struct step *step) {
    MPI_Request send;
    MPI_Status status;
    MPI_Message message;
    int way = draw(&step->worker->private, 3);
    start_send(step, &send);
    dawdle(step->worker);
    if (way == 0) MPI_Probe(step->source, step->tag, step->comm, MPI_STATUS_IGNORE);
    if (way == 1) {
        MPI_Mprobe(step->source, step->tag, step->comm, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(step->in, step->bytes, MPI_BYTE, &message, &status);
    } else {
        MPI_Recv(step->in, step->bytes, MPI_BYTE, step->source, step->tag, step->comm, &status);
    }
    CHECK_STATUS(&status, LEFT, step->worker->tag, step->bytes);
    MPI_Wait(&send, MPI_STATUS_IGNORE);
}

static void buffered(const struct step *step) {
    MPI_Bsend(step->out, step->bytes, MPI_BYTE, RIGHT, step->worker->tag, step->comm);
    memset(step->out, 0, step->bytes);
    dawdle(step->worker);
    MPI_Recv(step->in, step->bytes, MPI_BYTE, step->source, step->tag, step->comm,
             MPI_STATUS_IGNORE);
}

/* In pieces, whose order nothing but matching keeps. */
static void burst(const struct step *step) {
    MPI_Request requests[2 * BURST];
    EACH(i, BURST) {
        struct step piece = *step;
        size_t start = step->bytes * i / BURST;
        piece.bytes = step->bytes * (i + 1) / BURST - start;
        piece.out = (char *)step->out + start;
        start_send(&piece, &requests[2 * i]);
        MPI_Irecv((char *)step->in + start, piece.bytes, MPI_BYTE, step->source, step->tag,
                  step->comm, &requests[2 * i + 1]);
    }
    complete(step->worker, 2 * BURST, requests);
}

/* The receive can advance only while its thread waits on another communicator. */
static void across_lanes(const struct step *step) {
    MPI_Request requests[2];
    MPI_Irecv(step->in, step->bytes, MPI_BYTE, step->source, step->tag, step->comm, &requests[0]);
    dawdle(step->worker);
    if (world_rank == 0)
        MPI_Ssend(step->out, step->bytes, MPI_BYTE, RIGHT, step->worker->tag, step->comm);
    MPI_Ibarrier(step->own_comm, &requests[1]);
    if (world_rank != 0) {
        MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
        start_send(step, &requests[1]);
    }
    complete(step->worker, 2, requests);
}

/* Rotates the payloads, as a reduction in which one rank gives each block. */
static void reduction(const struct step *step) {
    size_t bytes = step->bytes, total = bytes * world_size;
    char *all = memset(guarded(total), 0, total);
    MPI_Request request = MPI_REQUEST_NULL;
    memcpy(all + bytes * world_rank, step->out, bytes);
    if (step->seed >> 20 & 1)
        MPI_Allreduce(MPI_IN_PLACE, all, total, MPI_BYTE, MPI_BXOR, step->own_comm);
    else MPI_Iallreduce(MPI_IN_PLACE, all, total, MPI_BYTE, MPI_BXOR, step->own_comm, &request);
    complete(step->worker, 1, &request);
    memcpy(step->in, all + bytes * LEFT, bytes);
    release(all);
}

static void on_a_new_communicator(const struct step *step) {
    struct step fresh = *step;
    MPIX_Stream stream = MPIX_STREAM_NULL;
    if (draw(&step->worker->private, 2)) MPIX_Stream_create(MPI_INFO_NULL, &stream);
    MPIX_Stream_comm_create(step->own_comm, stream, &fresh.comm);
    blocking(&fresh);
    MPI_Comm_free(&fresh.comm);
    if (stream != MPIX_STREAM_NULL) MPIX_Stream_free(&stream);
}

static void partitioned(const struct step *step) {
    MPI_Request requests[2];
    int first = draw(&step->worker->private, PARTITIONS), tag = step->worker->tag;
    MPI_Precv_init(step->in, 2, step->bytes / 2, MPI_BYTE, LEFT, tag, step->comm, MPI_INFO_NULL,
                   &requests[0]);
    MPI_Psend_init(step->out, PARTITIONS, step->bytes / PARTITIONS, MPI_BYTE, RIGHT, tag,
                   step->comm, MPI_INFO_NULL, &requests[1]);
    EACH(round, 2) {
        memset(step->in, BLANK, step->bytes);
        MPI_Startall(2, requests);
        dawdle(step->worker);
        EACH(i, PARTITIONS) MPI_Pready((first + 3 * i) % PARTITIONS, requests[1]);
        complete(step->worker, 2, requests);
        CHECK_PAYLOAD(step->in, step->bytes, step->seed + LEFT);
    }
    EACH(i, 2) MPI_Request_free(&requests[i]);
}

static void check_and_blank(void *argument) {
    const struct step *step = argument;
    CHECK_PAYLOAD(step->in, step->bytes, step->seed + LEFT);
    memset(step->in, BLANK, step->bytes);
}

static void queued(const struct step *step) {
    MPIS_Queue queue = step->worker->queue;
    MPIS_Request requests[2];
    int tag = step->worker->tag;
    OK(MPIS_Recv_init(step->in, step->bytes, MPI_BYTE, LEFT, tag, step->comm, MPI_INFO_NULL,
                      &requests[0]));
    OK(MPIS_Send_init(step->out, step->bytes, MPI_BYTE, RIGHT, tag, step->comm, MPI_INFO_NULL,
                      &requests[1]));
    OK(MPIS_Matchall(2, requests, MPI_STATUSES_IGNORE));
    EACH(round, 3) {
        if (round > 0) OK(MPIS_Enqueue_host(queue, check_and_blank, (void *)step));
        OK(MPIS_Enqueue_startall(queue, 2, requests));
        OK(MPIS_Enqueue_waitall(queue));
        dawdle(step->worker);
    }
    OK(MPIS_Queue_wait(queue));
    OK(MPIS_Request_freeall(2, requests));
}

static void enqueued(const struct step *step) {
    MPI_Comm comm = step->worker->comms[2];
    MPI_Request requests[2];
    MPIX_Irecv_enqueue(step->in, step->bytes, MPI_BYTE, LEFT, step->worker->tag, comm,
                       &requests[0]);
    MPIX_Isend_enqueue(step->out, step->bytes, MPI_BYTE, RIGHT, step->worker->tag, comm,
                       &requests[1]);
    complete(step->worker, 2, requests);
}

static void work(int index) {
    static void (*const WAYS[])(const struct step *) = {
        blocking,    blocking,     blocking,  buffered,
        burst,       across_lanes, reduction, on_a_new_communicator,
        partitioned, queued,       enqueued};
    struct worker *worker = &workers[index];
    EACH(number, STEPS) {
        int way = draw(&worker->common, COUNT_OF(WAYS)), place = draw(&worker->common, 6);
        bool is_own = place < 3;
        struct step step = {.worker = worker,
                            .comm = is_own ? worker->comms[place] : shared[place - 3]};
        step.own_comm = worker->comms[draw(&worker->common, 3)];
        step.bytes = draw_size(&worker->common);
        step.seed = next_random(&worker->common);
        step.source = draw(&worker->private, 2) ? MPI_ANY_SOURCE : LEFT;
        step.tag = is_own && draw(&worker->private, 2) ? MPI_ANY_TAG : worker->tag;
        note("epoch %llu, thread %d, step %d: way %d, place %d, %zu bytes",
             (unsigned long long)epoch_seed, index, number, way, place, step.bytes);
        step.out = payload(step.bytes, step.seed + world_rank);
        step.in = guarded(step.bytes);
        WAYS[way](&step);
        CHECK_PAYLOAD(step.in, step.bytes, step.seed + LEFT);
        release(step.out);
        release(step.in);
        steps_done++;
    }
}

static void close_when_empty(MPI_Comm *comm) {
    int found;
    MPI_Barrier(*comm);
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, *comm, &found, MPI_STATUS_IGNORE);
    CHECK(!found);
    MPI_Comm_free(comm);
}

static void run_epoch(void) {
    uint64_t common = epoch_seed, private = epoch_seed * 31 + world_rank + 1;
    int threads = 1 + draw(&common, MOST_THREADS);
    EACH(i, 3) shared[i] = i < 2 ? duplicate(WORLD) : on_new_stream();
    EACH(index, threads) {
        struct worker *worker = &workers[index];
        *worker = (struct worker){
            .common = next_random(&common), .private = next_random(&private), .tag = index};
        EACH(i, 3) worker->comms[i] = i < 2 ? duplicate(WORLD) : on_new_stream();
        OK(MPIS_Queue_init(&worker->queue, THREAD, NULL));
    }
    MPIX_Stream helped = MPIX_STREAM_NULL;
    if (draw(&private, 2)) MPIX_Comm_get_stream(shared[2], 0, &helped);
    if (draw(&private, 2)) MPIX_Start_progress_thread(helped);
    in_parallel(threads, work);
    MPIX_Stop_progress_thread(helped);
    EACH(index, threads) {
        OK(MPIS_Queue_free(&workers[index].queue));
        EACH(i, 3) close_when_empty(&workers[index].comms[i]);
    }
    EACH(i, 3) close_when_empty(&shared[i]);
}

/* Ends a run of any length soon after it hangs. */
static void watch(int unused) {
    for (long seen = unused, still = 0;; sleep_ms(1000)) {
        still = seen == steps_done ? still + 1 : 0;
        seen = steps_done;
        if (still == STUCK_SECONDS) FAIL("epoch %llu is stuck", (unsigned long long)epoch_seed);
    }
}

/* Arguments: the seconds to run for, and the first epoch. */
CASE(threads_under_stress, RANKS(2, 3), MULTIPLE, FLINT_ONLY("MPICH has no queues")) {
    double seconds = case_arguments[0] ? atof(case_arguments[0]) : 1.5, start = MPI_Wtime();
    epoch_seed = case_arguments[0] && case_arguments[1] ? atoll(case_arguments[1]) : 1;
    pthread_detach(start_thread(watch, 0));
    MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
    for (int goes_on = true; goes_on; epoch_seed++) {
        run_epoch();
        goes_on = MPI_Wtime() - start < seconds;
        MPI_Bcast(&goes_on, 1, MPI_INT, 0, WORLD);
    }
    if (case_arguments[0] && world_rank == 0)
        printf("%ld steps in %.0f s\n", (long)steps_done, MPI_Wtime() - start);
}

#endif
