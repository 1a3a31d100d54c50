/* Ping-pong and halo exchange through a queue or a stream. Host functions on it write and check the
 * data. In an iteration each rank sends each of its faces once; a ping-pong has one face. */
#include "queue.h"

enum pattern { PINGPONG, HALO, STREAM_PINGPONG };
/* The iterations from one wait of the caller to the next. */
enum { EACH = 1, BATCH = 256 };
/* Sets of buffers that take turns. With two, a rank has checked a set before it sends what lets its
 * peer write that set again, so sends may be ready sends. */
enum { SINGLE = 1, DOUBLE = 2 };

struct traffic {
    size_t size;
    int faces, sets;
    struct buffers buffer;
    uint64_t first_stamp;
    /* Iterations so far. The last two belong to the host functions. */
    long enqueued, written, checked;
    MPIS_Queue queue;
    /* Of each set, the receives and then the sends. */
    MPIS_Request requests[DOUBLE][4];
    struct stream stream;
};

static inline int set_of(const struct traffic *it, long iteration)
{
    return iteration & (it->sets - 1);
}

static inline size_t offset(const struct traffic *it, long iteration, int face)
{
    return (set_of(it, iteration) * it->faces + face) * it->size;
}

static inline uint64_t stamp(const struct traffic *it, long iteration, int sender, int face)
{
    return it->first_stamp + 4 * iteration + 2 * sender + face;
}

static void write_faces(void *argument)
{
    struct traffic *it = argument;
    long i = it->written++;
    for (int face = 0; face < it->faces; face++)
        fill(it->buffer.send + offset(it, i, face), it->size, stamp(it, i, rank, face));
}

static void check_faces(void *argument)
{
    struct traffic *it = argument;
    long i = it->checked++;
    for (int face = 0; face < it->faces; face++)
        check(it->buffer.receive + offset(it, i, face), it->size, stamp(it, i, !rank, face));
}

static void open_queue(struct traffic *it)
{
    MUST(MPIS_Queue_init(&it->queue, THREAD, NULL));
    for (int set = 0; set < it->sets; set++) {
        MPIS_Request *receives = it->requests[set], *sends = receives + it->faces;
        for (int face = 0; face < it->faces; face++) {
            size_t at = offset(it, set, face);
            int tag = 2 * set + face;
            MUST(MPIS_Recv_init(it->buffer.receive + at, it->size, MPI_BYTE, !rank, tag,
                                MPI_COMM_WORLD, MPI_INFO_NULL, &receives[face]));
            if (it->sets == DOUBLE)
                MUST(MPIS_Rsend_init(it->buffer.send + at, it->size, MPI_BYTE, !rank, tag,
                                     MPI_COMM_WORLD, MPI_INFO_NULL, &sends[face]));
            else
                MUST(MPIS_Send_init(it->buffer.send + at, it->size, MPI_BYTE, !rank, tag,
                                    MPI_COMM_WORLD, MPI_INFO_NULL, &sends[face]));
        }
        MPI_Status statuses[4];
        MUST(MPIS_Matchall(2 * it->faces, it->requests[set], statuses));
    }
}

static void close_queue(struct traffic *it)
{
    for (int set = 0; set < it->sets; set++)
        MUST(MPIS_Request_freeall(2 * it->faces, it->requests[set]));
    MUST(MPIS_Queue_free(&it->queue));
}

INLINE void enqueue_transfers(struct traffic *it, int count, MPIS_Request *requests)
{
    MUST(MPIS_Enqueue_startall(it->queue, count, requests));
    MUST(MPIS_Enqueue_waitall(it->queue));
}

INLINE void enqueue_iteration(enum pattern pattern, struct traffic *it)
{
    MPIS_Request *requests = it->requests[set_of(it, it->enqueued++)];
    if (pattern == STREAM_PINGPONG) {
        for (int sender = 0; sender < 2; sender++) {
            if (rank == sender) {
                stream_host(it->stream, write_faces, it);
                stream_send(it->stream, it->buffer.send, it->size, !rank);
            } else {
                stream_receive(it->stream, it->buffer.receive, it->size, !rank);
                stream_host(it->stream, check_faces, it);
            }
        }
    } else if (pattern == HALO || rank == 0) {
        MUST(MPIS_Enqueue_host(it->queue, write_faces, it));
        enqueue_transfers(it, 2 * it->faces, requests);
        MUST(MPIS_Enqueue_host(it->queue, check_faces, it));
    } else {
        enqueue_transfers(it, 1, &requests[0]);
        MUST(MPIS_Enqueue_host(it->queue, check_faces, it));
        MUST(MPIS_Enqueue_host(it->queue, write_faces, it));
        enqueue_transfers(it, 1, &requests[1]);
    }
}

INLINE void iterate(enum pattern pattern, struct traffic *it, long iterations, long per_wait)
{
    for (long left = iterations; left > 0; left -= per_wait) {
        for (long i = 0; i < per_wait && i < left; i++)
            enqueue_iteration(pattern, it);
        if (pattern == STREAM_PINGPONG)
            stream_synchronize(it->stream);
        else
            MUST(MPIS_Queue_wait(it->queue));
        if (it->checked != it->enqueued)
            fail("a wait returned after %ld of %ld iterations", it->checked, it->enqueued);
    }
}

INLINE double timed(enum pattern pattern, int sets, long per_wait, size_t size, long count)
{
    struct traffic it = {.size = size, .faces = pattern == HALO ? 2 : 1, .sets = sets};
    int operations = pattern == HALO ? 1 : 2;
    long iterations = round_up(count, operations) / operations;
    it.buffer = buffers(sets * it.faces * size);
    it.first_stamp = take_stamps(4 * (settling(iterations) + iterations));
    if (pattern == STREAM_PINGPONG)
        it.stream = stream_open();
    else
        open_queue(&it);
    iterate(pattern, &it, settling(iterations), per_wait);

    double start = start_clock();
    iterate(pattern, &it, iterations, per_wait);
    double seconds = stop_clock(start, iterations * operations);

    if (pattern == STREAM_PINGPONG)
        stream_close(it.stream);
    else
        close_queue(&it);
    return seconds;
}

#define WORKLOAD(name, pattern, sets, per_wait) \
    double name(size_t size, long count) { return timed(pattern, sets, per_wait, size, count); }
WORKLOAD(queue_pingpong, PINGPONG, SINGLE, BATCH)
WORKLOAD(queue_pingpong_each, PINGPONG, SINGLE, EACH)
WORKLOAD(queue_pingpong_ready, PINGPONG, DOUBLE, BATCH)
WORKLOAD(queue_halo, HALO, SINGLE, BATCH)
WORKLOAD(queue_halo_each, HALO, SINGLE, EACH)
WORKLOAD(queue_halo_ready, HALO, DOUBLE, BATCH)
WORKLOAD(queue_stream, STREAM_PINGPONG, SINGLE, BATCH)
WORKLOAD(queue_stream_each, STREAM_PINGPONG, SINGLE, EACH)
