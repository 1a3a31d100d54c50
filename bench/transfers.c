/* Ping-pong, windows of messages, and halo exchange. */
#include "transfers.h"

enum { BANDWIDTH_WINDOW = 16 };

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

/* The ranks form a ring. Face `side` goes to the neighbour on that side, with `side` as its tag,
 * and so arrives from the neighbour on the other side. */
static double exchange(size_t size, long count, int persistent)
{
    struct buffers buffer = buffers(2 * size);
    unsigned char *face[2] = {buffer.send, buffer.send + size};
    unsigned char *ghost[2] = {buffer.receive, buffer.receive + size};
    int neighbour[2] = {(rank + ranks - 1) % ranks, (rank + 1) % ranks};
    MPI_Request requests[4], *receives = requests, *sends = requests + 2;
    for (int side = 0; persistent && side < 2; side++) {
        MPI_Recv_init(ghost[side], size, MPI_BYTE, neighbour[!side], side, MPI_COMM_WORLD,
                      &receives[side]);
        MPI_Send_init(face[side], size, MPI_BYTE, neighbour[side], side, MPI_COMM_WORLD,
                      &sends[side]);
    }

    uint64_t stamp = take_stamps(count * 2 * ranks);
    double start = start_clock();
    for (long i = 0; i < count; i++, stamp += 2 * ranks) {
        for (int side = 0; side < 2; side++)
            fill(face[side], size, stamp + 2 * rank + side);
        if (persistent) {
            MPI_Startall(4, requests);
        } else {
            for (int side = 0; side < 2; side++)
                MPI_Irecv(ghost[side], size, MPI_BYTE, neighbour[!side], side, MPI_COMM_WORLD,
                          &receives[side]);
            for (int side = 0; side < 2; side++)
                MPI_Isend(face[side], size, MPI_BYTE, neighbour[side], side, MPI_COMM_WORLD,
                          &sends[side]);
        }
        wait_all(4, requests);
        for (int side = 0; side < 2; side++)
            check(ghost[side], size, stamp + 2 * neighbour[!side] + side);
    }
    double seconds = stop_clock(start, count);

    for (int i = 0; persistent && i < 4; i++)
        MPI_Request_free(&requests[i]);
    return seconds;
}

double halo(size_t size, long count) { return exchange(size, count, 0); }
double persistent_halo(size_t size, long count) { return exchange(size, count, 1); }
