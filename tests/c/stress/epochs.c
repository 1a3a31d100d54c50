/* Draws the steps, and watches for hangs and growth. */
#include "stress.h"

#include <dirent.h>
#include <malloc.h>
#include <stdatomic.h>
#include <unistd.h>

enum { MOST_THREADS = 8, STEPS = 150, STUCK_SECONDS = 50 };

static struct worker workers[MOST_THREADS];
static MPI_Comm shared[3];
static uint64_t epoch_seed;
static bool has_threads;
static atomic_long steps_done;

static size_t draw_size(uint64_t *state) {
    static const int LIMITS[] = {8, 64, 64, 64, 256, 1024, 8192, 8192, 70000, 300000};
    int limit = draw(state, 60) == 0 ? 3 << 20 : LIMITS[draw(state, COUNT_OF(LIMITS))];
    return draw(state, limit / PARTITIONS + 1) * PARTITIONS;
}

void dawdle(struct worker *worker) {
    int roll = draw(&worker->private, 400);
    if (roll < 12) usleep(roll == 0 ? 7000 : roll < 4 ? 900 : 60);
}

void complete_all(struct worker *worker, int count, MPI_Request *requests) {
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

static void work(int index) {
    static way *const WAYS[] = {
        blocking,  blocking,        buffered,         burst,          across_lanes,
        cancelled, partitioned,     queued,           enqueued,       typed_and_persistent,
        reduction, any_collectives, any_collectives,  through_a_file, through_a_window,
        on_a_new_communicator};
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
    int threads = has_threads ? 1 + draw(&common, MOST_THREADS) : 1;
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
    if (has_threads && draw(&private, 2)) MPIX_Start_progress_thread(helped);
    has_threads ? in_parallel(threads, work) : work(0);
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

static size_t heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static size_t shared_bytes(void) { return memory_use("RssShmem"); }

static size_t descriptors(void) {
    size_t count = 0;
    DIR *folder = opendir("/proc/self/fd");
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}

/* Caches fill and pools breathe, so growth is a last quarter that stays above all of the first
 * three, by more than the slack. */
static struct gauge {
    const char *name;
    size_t (*read)(void);
    size_t slack, early_most, late_least;
} gauges[] = {{"heap bytes", heap_bytes, 2 << 20, 0, SIZE_MAX},
              {"shared bytes", shared_bytes, 16 << 20, 0, SIZE_MAX},
              {"descriptors", descriptors, 8, 0, SIZE_MAX}};

/* Before so many early epochs, caches are far from full. */
enum { WARM_EPOCHS = 100 };

static void read_gauges(bool is_late) {
    for (struct gauge *it = gauges; it < gauges + COUNT_OF(gauges); it++) {
        size_t value = it->read();
        if (!is_late && value > it->early_most) it->early_most = value;
        if (is_late && value < it->late_least) it->late_least = value;
    }
}

static void check_gauges(void) {
    for (struct gauge *it = gauges; it < gauges + COUNT_OF(gauges); it++)
        if (it->late_least > it->early_most + it->slack)
            FAIL("%s have grown from %zu to %zu", it->name, it->early_most, it->late_least);
}

/* The arguments are the seconds to run for, and the first epoch. */
static void run_epochs(void) {
    double seconds = case_arguments[0] ? atof(case_arguments[0]) : 1.5, start = MPI_Wtime();
    int early_epochs = 0;
    epoch_seed = case_arguments[0] && case_arguments[1] ? atoll(case_arguments[1]) : 1;
    pthread_detach(start_thread(watch, 0));
    MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
    for (double done = 0; done < 1; epoch_seed++) {
        run_epoch();
        done = (MPI_Wtime() - start) / seconds;
        MPI_Bcast(&done, 1, MPI_DOUBLE, 0, WORLD);
        read_gauges(done > 0.75);
        early_epochs += done <= 0.75;
    }
    if (early_epochs >= WARM_EPOCHS) check_gauges();
    if (case_arguments[0] && world_rank == 0)
        printf("%ld steps in %.0f s; heap %zu to %zu KB, shared %zu to %zu KB%s\n", (long)steps_done,
               MPI_Wtime() - start, gauges[0].early_most >> 10, gauges[0].late_least >> 10,
               gauges[1].early_most >> 10, gauges[1].late_least >> 10,
               early_epochs >= WARM_EPOCHS ? "" : ", too short to judge");
}

CASE(one_thread_under_stress, RANKS(1, 3), FLINT_ONLY("MPICH has no queues")) {
    run_epochs();
}

CASE(threads_under_stress, RANKS(2, 3), MULTIPLE, FLINT_ONLY("MPICH has no queues")) {
    has_threads = true;
    run_epochs();
}
