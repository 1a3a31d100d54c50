/* Ping-pong and message rate on a stream's communicator, and from two threads of each rank. */
#include <pthread.h>

#include "transfers.h"

/* One thread's traffic: a ping-pong if its window is 1. */
struct talk {
    MPI_Comm comm;
    struct buffers buffer;
    size_t size;
    uint64_t stamp;
    long messages;
    int window;
};

static struct talk plan(MPI_Comm comm, struct buffers buffer, size_t size, long count, int window)
{
    long messages = round_up(count, window == 1 ? 2 : window);
    return (struct talk){comm, buffer, size, take_stamps(messages), messages, window};
}

static void run(struct talk it)
{
    if (it.window == 1)
        bounce(it.comm, it.buffer, it.size, it.stamp, it.messages, PLAIN);
    else
        send_windows(it.comm, it.buffer, it.size, it.stamp, it.messages, it.window);
}

#ifdef MPIX_STREAM_NULL
static double on_stream(size_t size, long count, int window)
{
    MPIX_Stream stream;
    MPI_Comm comm;
    MPIX_Stream_create(MPI_INFO_NULL, &stream);
    MPIX_Stream_comm_create(MPI_COMM_WORLD, stream, &comm);
    struct buffers buffer = buffers(size * window);
    run(plan(comm, buffer, size, settling(count), window));

    struct talk talk = plan(comm, buffer, size, count, window);
    double start = start_clock();
    run(talk);
    double seconds = stop_clock(start, talk.messages);

    MPI_Comm_free(&comm);
    MPIX_Stream_free(&stream);
    return seconds;
}

double stream_pingpong(size_t size, long count) { return on_stream(size, count, 1); }
double stream_rate(size_t size, long count) { return on_stream(size, count, RATE_WINDOW); }
#endif

/* The second thread lives as long as the process, as those of a pool do. It runs its talk between
 * two meetings with the first. */
static pthread_barrier_t meeting;
static struct talk second_talk;

static void *second_thread(void *unused)
{
    for (;;) {
        pthread_barrier_wait(&meeting);
        run(second_talk);
        pthread_barrier_wait(&meeting);
    }
    return unused;
}

static double on_two_threads(size_t size, long count, int window)
{
    static MPI_Comm comms[2];
    static int started;
    if (!started) {
        for (int i = 0; i < 2; i++)
            MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);
        pthread_t thread;
        if (pthread_barrier_init(&meeting, NULL, 2) ||
            pthread_create(&thread, NULL, second_thread, NULL))
            fail("cannot start a second thread");
        started = 1;
    }
    size_t share = size * window;
    struct buffers first = buffers(2 * share), second = {first.send + share, first.receive + share};
    struct talk talk = plan(comms[0], first, size, (count + 1) / 2, window);
    second_talk = plan(comms[1], second, size, talk.messages, window);

    double start = start_clock();
    pthread_barrier_wait(&meeting);
    run(talk);
    pthread_barrier_wait(&meeting);
    return stop_clock(start, 2 * talk.messages);
}

double threads_pingpong(size_t size, long count) { return on_two_threads(size, count, 1); }
double threads_rate(size_t size, long count) { return on_two_threads(size, count, RATE_WINDOW); }
