/* The peers' queue: a worker thread takes items from a ring, and calls MPI_Startall, MPI_Waitall,
 * MPI_Send, MPI_Recv and host functions.
 *
 * It is made to be quick on the one CPU that the worker shares with its caller. Enqueueing takes
 * no lock and allocates nothing. Neither thread spins: each yields to the other, and sleeps if
 * that has not helped. */
#define _GNU_SOURCE
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "queue.h"

enum { CAPACITY = 4096, MOST_STARTED = 8, YIELDS = 16 };

struct item {
    enum { START, WAIT_ALL, HOST, SEND, RECEIVE, STOP } kind;
    int count, peer;
    void *data;
    host_function *function;
};

/* One thread raises it, and the other awaits it. */
struct counter {
    _Atomic uint32_t value, asleep;
};

struct queue {
    struct counter enqueued, done;
    pthread_t worker;
    struct item items[CAPACITY];
};

/* Each side stores its word and then loads the other's, so a sleeper is never missed. */
static void raise_to(struct counter *counter, uint32_t value)
{
    counter->value = value;
    if (counter->asleep && atomic_exchange(&counter->asleep, 0))
        syscall(SYS_futex, &counter->asleep, FUTEX_WAKE_PRIVATE, 1);
}

static uint32_t await_change(struct counter *counter, uint32_t old)
{
    for (int i = 0; i < YIELDS && counter->value == old; i++)
        sched_yield();
    while (counter->value == old) {
        counter->asleep = 1;
        if (counter->value == old)
            syscall(SYS_futex, &counter->asleep, FUTEX_WAIT_PRIVATE, 1, NULL);
    }
    return counter->value;
}

static void *work(void *argument)
{
    struct queue *queue = argument;
    MPI_Request started[MOST_STARTED];
    int pending = 0;
    for (uint32_t next = 0;; raise_to(&queue->done, next)) {
        for (uint32_t end = await_change(&queue->enqueued, next); next != end; next++) {
            const struct item *it = &queue->items[next % CAPACITY];
            switch (it->kind) {
            case START:
                if (pending + it->count > MOST_STARTED)
                    fail("more than %d requests are started at once", MOST_STARTED);
                MPI_Startall(it->count, it->data);
                for (int i = 0; i < it->count; i++)
                    started[pending++] = ((MPI_Request *)it->data)[i];
                break;
            case WAIT_ALL:
                if (pending == 1)
                    MPI_Wait(started, MPI_STATUS_IGNORE);
                else
                    wait_all(pending, started);
                pending = 0;
                break;
            case HOST: it->function(it->data); break;
            case SEND: MPI_Send(it->data, it->count, MPI_BYTE, it->peer, 0, MPI_COMM_WORLD); break;
            case RECEIVE:
                MPI_Recv(it->data, it->count, MPI_BYTE, it->peer, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
                break;
            case STOP: return NULL;
            }
        }
    }
}

static int enqueue(struct queue *queue, struct item item)
{
    uint32_t next = queue->enqueued.value;
    await_change(&queue->done, next - CAPACITY);
    queue->items[next % CAPACITY] = item;
    raise_to(&queue->enqueued, next + 1);
    return MPIS_SUCCESS;
}

int MPIS_Queue_init(MPIS_Queue *queue, enum queue_type type, void *unused)
{
    (void)type, (void)unused;
    *queue = memset(allocate(sizeof **queue), 0, sizeof **queue);
    return pthread_create(&(*queue)->worker, NULL, work, *queue);
}

int MPIS_Queue_wait(MPIS_Queue queue)
{
    for (uint32_t done = queue->done.value; done != queue->enqueued.value;)
        done = await_change(&queue->done, done);
    return MPIS_SUCCESS;
}

int MPIS_Queue_free(MPIS_Queue *queue)
{
    enqueue(*queue, (struct item){.kind = STOP});
    int error = pthread_join((*queue)->worker, NULL);
    free(*queue);
    return error;
}

/* The array must stay until the queue has passed this point. */
int MPIS_Enqueue_startall(MPIS_Queue queue, int count, MPIS_Request *requests)
{
    return enqueue(queue, (struct item){.kind = START, .count = count, .data = requests});
}

int MPIS_Enqueue_waitall(MPIS_Queue queue) { return enqueue(queue, (struct item){.kind = WAIT_ALL}); }

int MPIS_Enqueue_host(MPIS_Queue queue, host_function *function, void *argument)
{
    return enqueue(queue, (struct item){.kind = HOST, .data = argument, .function = function});
}

int MPIS_Request_freeall(int count, MPIS_Request *requests)
{
    for (int i = 0; i < count; i++)
        MPI_Request_free(&requests[i]);
    return MPIS_SUCCESS;
}

struct stream stream_open(void)
{
    struct stream it;
    MUST(MPIS_Queue_init(&it.queue, THREAD, NULL));
    return it;
}

void stream_close(struct stream it) { MUST(MPIS_Queue_free(&it.queue)); }
void stream_synchronize(struct stream it) { MPIS_Queue_wait(it.queue); }

void stream_send(struct stream it, void *message, int size, int peer)
{
    enqueue(it.queue, (struct item){.kind = SEND, .count = size, .peer = peer, .data = message});
}

void stream_receive(struct stream it, void *message, int size, int peer)
{
    enqueue(it.queue, (struct item){.kind = RECEIVE, .count = size, .peer = peer, .data = message});
}

void stream_host(struct stream it, host_function *function, void *argument)
{
    MPIS_Enqueue_host(it.queue, function, argument);
}
