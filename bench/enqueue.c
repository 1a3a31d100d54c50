/* What enqueueing a matched request costs its caller, in time and in allocations. */
#include <errno.h>
#include <unistd.h>

#include "queue.h"

/* This program replaces the C library's allocating calls with ones that count, for all threads. */
static _Atomic long allocations;
static _Atomic int counting;

void *__libc_malloc(size_t size), *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size), *__libc_memalign(size_t alignment, size_t size);

static void *counted(void *memory)
{
    if (counting)
        allocations++;
    return memory;
}

void *malloc(size_t size) { return counted(__libc_malloc(size)); }
void *calloc(size_t count, size_t size) { return counted(__libc_calloc(count, size)); }
void *realloc(void *old, size_t size) { return counted(__libc_realloc(old, size)); }

int posix_memalign(void **memory, size_t alignment, size_t size)
{
    return (*memory = counted(__libc_memalign(alignment, size))) ? 0 : ENOMEM;
}

/* Rank 0's sends, or rank 1's receives. */
struct window {
    size_t size;
    unsigned char *messages;
    MPIS_Queue queue;
    MPIS_Request requests[RATE_WINDOW];
};

static void open_window(struct window *it, unsigned char *messages, size_t size)
{
    *it = (struct window){.size = size, .messages = messages};
    MUST(MPIS_Queue_init(&it->queue, THREAD, NULL));
    for (int slot = 0; slot < RATE_WINDOW; slot++, messages += size) {
        if (rank == 0)
            MUST(MPIS_Send_init(messages, size, MPI_BYTE, 1, slot, MPI_COMM_WORLD, MPI_INFO_NULL,
                                &it->requests[slot]));
        else
            MUST(MPIS_Recv_init(messages, size, MPI_BYTE, 0, slot, MPI_COMM_WORLD, MPI_INFO_NULL,
                                &it->requests[slot]));
    }
    MPI_Status statuses[RATE_WINDOW];
    MUST(MPIS_Matchall(RATE_WINDOW, it->requests, statuses));
}

static void close_window(struct window *it)
{
    MPI_Barrier(MPI_COMM_WORLD);
    MUST(MPIS_Request_freeall(RATE_WINDOW, it->requests));
    MUST(MPIS_Queue_free(&it->queue));
}

/* Returns the seconds spent in the calls that enqueue. Each window finds the queue idle. */
static double transfer(struct window *it, long windows)
{
    double seconds = 0;
    uint64_t stamp = take_stamps(windows * RATE_WINDOW);
    for (long i = 0; i < windows; i++, stamp += RATE_WINDOW) {
        for (int slot = 0; rank == 0 && slot < RATE_WINDOW; slot++)
            fill(it->messages + slot * it->size, it->size, stamp + slot);
        double start = now();
        for (int slot = 0; slot < RATE_WINDOW; slot++)
            MUST(MPIS_Enqueue_start(it->queue, &it->requests[slot]));
        MUST(MPIS_Enqueue_waitall(it->queue));
        seconds += now() - start;
        MUST(MPIS_Queue_wait(it->queue));
        for (int slot = 0; rank == 1 && slot < RATE_WINDOW; slot++)
            check(it->messages + slot * it->size, it->size, stamp + slot);
    }
    return seconds;
}

double enqueue_cost(size_t size, long count)
{
    struct window it;
    long windows = round_up(count, RATE_WINDOW) / RATE_WINDOW;
    open_window(&it, buffers(size * RATE_WINDOW).send, size);
    transfer(&it, settling(windows));
    double seconds = transfer(&it, windows);
    close_window(&it);
    return seconds / (windows * RATE_WINDOW);
}

double enqueue_allocations(size_t size, long count)
{
    enum { WINDOWS = 10000 };
    (void)count;
    struct window it;
    unsigned char *messages = buffers(size * RATE_WINDOW).send;
    allocations = 0;
    counting = 1;
    open_window(&it, messages, size);
    if (!allocations)
        fail("making a queue seemed to allocate nothing, so the count misses the library");
    transfer(&it, settling(WINDOWS));
    /* The queue's thread allocates as it starts, which it cannot while this one keeps their CPU. */
    usleep(10000);
    allocations = 0;
    transfer(&it, WINDOWS);
    counting = 0;
    close_window(&it);
    return allocations;
}
