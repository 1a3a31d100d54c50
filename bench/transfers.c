/* Ping-pong, windows of messages, and halo exchange. */
#include "workloads.h"

enum { TAG = 7, BANDWIDTH_WINDOW = 16 };
enum variant { PLAIN, SYNCHRONOUS, WILDCARD };

static inline double bounce(size_t size, long count, enum variant variant)
{
    struct buffers buffer = buffers(size);
    int peer = !rank;
    long transfers = count + count % 2;
    uint64_t stamp = take_stamps(transfers);
    double start = start_clock();
    for (long i = 0; i < transfers; i++, stamp++) {
        if (i % 2 == rank) {
            fill(buffer.send, size, stamp);
            if (variant == SYNCHRONOUS)
                MPI_Ssend(buffer.send, size, MPI_BYTE, peer, TAG, MPI_COMM_WORLD);
            else
                MPI_Send(buffer.send, size, MPI_BYTE, peer, TAG, MPI_COMM_WORLD);
            continue;
        }
        if (variant == WILDCARD) {
            MPI_Status status;
            MPI_Recv(buffer.receive, size, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD,
                     &status);
            if (status.MPI_SOURCE != peer || status.MPI_TAG != TAG)
                fail("a status names source %d and tag %d", status.MPI_SOURCE, status.MPI_TAG);
        } else {
            MPI_Recv(buffer.receive, size, MPI_BYTE, peer, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
        check(buffer.receive, size, stamp);
    }
    return stop_clock(start, transfers);
}

double pingpong(size_t size, long count) { return bounce(size, count, PLAIN); }
double ssend(size_t size, long count) { return bounce(size, count, SYNCHRONOUS); }
double wildcard(size_t size, long count) { return bounce(size, count, WILDCARD); }

/* Rank 0 sends `window` messages, each from its own buffer, and rank 1 acknowledges them. */
static double stream(size_t size, long count, int window)
{
    struct buffers buffer = buffers(size * window);
    MPI_Request requests[window];
    long windows = (count + window - 1) / window;
    uint64_t stamp = take_stamps(windows * window);
    double start = start_clock();
    for (long i = 0; i < windows; i++, stamp += window) {
        if (rank == 0) {
            for (int slot = 0; slot < window; slot++) {
                unsigned char *message = buffer.send + slot * size;
                fill(message, size, stamp + slot);
                MPI_Isend(message, size, MPI_BYTE, 1, TAG, MPI_COMM_WORLD, &requests[slot]);
            }
            wait_all(window, requests);
            MPI_Recv(buffer.receive, 0, MPI_BYTE, 1, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        } else {
            for (int slot = 0; slot < window; slot++)
                MPI_Irecv(buffer.receive + slot * size, size, MPI_BYTE, 0, TAG, MPI_COMM_WORLD,
                          &requests[slot]);
            wait_all(window, requests);
            for (int slot = 0; slot < window; slot++)
                check(buffer.receive + slot * size, size, stamp + slot);
            MPI_Send(buffer.send, 0, MPI_BYTE, 0, TAG, MPI_COMM_WORLD);
        }
    }
    return stop_clock(start, windows * window);
}

double rate(size_t size, long count) { return stream(size, count, RATE_WINDOW); }
double bandwidth(size_t size, long count) { return stream(size, count, BANDWIDTH_WINDOW); }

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
