/* The loops of ping-pong and of windows, on any communicator of two ranks. Their messages have
 * consecutive stamps. */
#ifndef TRANSFERS_H
#define TRANSFERS_H

#include "workloads.h"

enum { TAG = 7 };
enum variant { PLAIN, SYNCHRONOUS, WILDCARD };

INLINE void bounce(MPI_Comm comm, struct buffers buffer, size_t size, uint64_t stamp,
                   long transfers, enum variant variant)
{
    int peer = !rank;
    for (long i = 0; i < transfers; i++, stamp++) {
        if (i % 2 == rank) {
            fill(buffer.send, size, stamp);
            if (variant == SYNCHRONOUS)
                MPI_Ssend(buffer.send, size, MPI_BYTE, peer, TAG, comm);
            else
                MPI_Send(buffer.send, size, MPI_BYTE, peer, TAG, comm);
            continue;
        }
        if (variant == WILDCARD) {
            MPI_Status status;
            MPI_Recv(buffer.receive, size, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &status);
            if (status.MPI_SOURCE != peer || status.MPI_TAG != TAG)
                fail("a status names source %d and tag %d", status.MPI_SOURCE, status.MPI_TAG);
        } else {
            MPI_Recv(buffer.receive, size, MPI_BYTE, peer, TAG, comm, MPI_STATUS_IGNORE);
        }
        check(buffer.receive, size, stamp);
    }
}

/* Rank 0 sends `window` messages, each from its own buffer, and rank 1 acknowledges them. */
INLINE void send_windows(MPI_Comm comm, struct buffers buffer, size_t size, uint64_t stamp,
                         long messages, int window)
{
    MPI_Request requests[window];
    for (long i = 0; i < messages; i += window, stamp += window) {
        if (rank == 0) {
            for (int slot = 0; slot < window; slot++) {
                unsigned char *message = buffer.send + slot * size;
                fill(message, size, stamp + slot);
                MPI_Isend(message, size, MPI_BYTE, 1, TAG, comm, &requests[slot]);
            }
            wait_all(window, requests);
            MPI_Recv(buffer.receive, 0, MPI_BYTE, 1, TAG, comm, MPI_STATUS_IGNORE);
        } else {
            for (int slot = 0; slot < window; slot++)
                MPI_Irecv(buffer.receive + slot * size, size, MPI_BYTE, 0, TAG, comm,
                          &requests[slot]);
            wait_all(window, requests);
            for (int slot = 0; slot < window; slot++)
                check(buffer.receive + slot * size, size, stamp + slot);
            MPI_Send(buffer.send, 0, MPI_BYTE, 0, TAG, comm);
        }
    }
}

#endif
