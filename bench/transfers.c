/* Ping-pong, windows of messages, and halo exchange. */
#include "transfers.h"

enum { HALO_FIELDS = 5 };

static inline double timed_bounces(size_t size, long count, enum variant variant)
{
    struct buffers buffer = buffers(size);
    long transfers = round_up(count, 2);
    uint64_t stamp = take_stamps(transfers);
    double start = start_clock();
    bounce(MPI_COMM_WORLD, buffer, size, stamp, transfers, variant);
    return stop_clock(start, transfers);
}

double pingpong(size_t size, long count) { return timed_bounces(size, count, PLAIN); }
double ssend(size_t size, long count) { return timed_bounces(size, count, SYNCHRONOUS); }
double wildcard(size_t size, long count) { return timed_bounces(size, count, WILDCARD); }

static double timed_windows(size_t size, long count, int window)
{
    struct buffers buffer = buffers(size * window);
    long messages = round_up(count, window);
    uint64_t stamp = take_stamps(messages);
    double start = start_clock();
    send_windows(MPI_COMM_WORLD, buffer, size, stamp, messages, window);
    return stop_clock(start, messages);
}

double rate(size_t size, long count) { return timed_windows(size, count, RATE_WINDOW); }
double bandwidth(size_t size, long count) { return timed_windows(size, count, BANDWIDTH_WINDOW); }

/* The ranks form a ring. A face has `fields` messages. Message i goes to the neighbour on side i % 2,
 * with i as its tag, and so arrives from the neighbour on the other side. */
INLINE double exchange(size_t size, long count, int fields, int persistent)
{
    int messages = 2 * fields;
    struct buffers buffer = buffers(messages * size);
    int neighbour[2] = {(rank + ranks - 1) % ranks, (rank + 1) % ranks};
    MPI_Request requests[4 * HALO_FIELDS], *receives = requests, *sends = requests + messages;
    for (int i = 0; persistent && i < messages; i++) {
        MPI_Recv_init(buffer.receive + i * size, size, MPI_BYTE, neighbour[!(i % 2)], i,
                      MPI_COMM_WORLD, &receives[i]);
        MPI_Send_init(buffer.send + i * size, size, MPI_BYTE, neighbour[i % 2], i, MPI_COMM_WORLD,
                      &sends[i]);
    }

    uint64_t stamp = take_stamps(count * messages * ranks);
    double start = start_clock();
    for (long done = 0; done < count; done++, stamp += messages * ranks) {
        for (int i = 0; i < messages; i++)
            fill(buffer.send + i * size, size, stamp + messages * rank + i);
        if (persistent) {
            MPI_Startall(2 * messages, requests);
        } else {
            for (int i = 0; i < messages; i++)
                MPI_Irecv(buffer.receive + i * size, size, MPI_BYTE, neighbour[!(i % 2)], i,
                          MPI_COMM_WORLD, &receives[i]);
            for (int i = 0; i < messages; i++)
                MPI_Isend(buffer.send + i * size, size, MPI_BYTE, neighbour[i % 2], i,
                          MPI_COMM_WORLD, &sends[i]);
        }
        wait_all(2 * messages, requests);
        for (int i = 0; i < messages; i++)
            check(buffer.receive + i * size, size, stamp + messages * neighbour[!(i % 2)] + i);
    }
    double seconds = stop_clock(start, count);

    for (int i = 0; persistent && i < 2 * messages; i++)
        MPI_Request_free(&requests[i]);
    return seconds;
}

double halo(size_t size, long count) { return exchange(size, count, 1, 0); }
double halo_of_fields(size_t size, long count) { return exchange(size, count, HALO_FIELDS, 0); }
double persistent_halo(size_t size, long count) { return exchange(size, count, 1, 1); }
