/* A ping-pong of partitioned transfers. The sender marks each partition as soon as it is written. */
#include "workloads.h"

enum { FEW = 4, MANY = 1024 };
/* When the receiver checks a partition: once MPI_Wait has returned, or MPI_Parrived says so. */
enum reading { AFTER_WAIT, ON_ARRIVAL };

struct pair {
    size_t size;
    int partitions;
    struct buffers buffer;
    MPI_Request send, receive;
};

INLINE void send_partitions(struct pair *it, uint64_t stamp)
{
    MPI_Start(&it->send);
    for (int i = 0; i < it->partitions; i++) {
        fill(it->buffer.send + i * it->size, it->size, stamp + i);
        MPI_Pready(i, it->send);
    }
    MPI_Wait(&it->send, MPI_STATUS_IGNORE);
}

INLINE void receive_partitions(enum reading reading, struct pair *it, uint64_t stamp)
{
    if (reading == AFTER_WAIT)
        MPI_Wait(&it->receive, MPI_STATUS_IGNORE);
    for (int i = 0; i < it->partitions; i++) {
        for (int arrived = reading == AFTER_WAIT; !arrived;)
            MPI_Parrived(it->receive, i, &arrived);
        check(it->buffer.receive + i * it->size, it->size, stamp + i);
    }
    if (reading == ON_ARRIVAL)
        MPI_Wait(&it->receive, MPI_STATUS_IGNORE);
}

/* Rank 0 starts its receive before its send, and rank 1 as soon as its send is complete. */
INLINE void round_trips(enum reading reading, struct pair *it, long trips)
{
    uint64_t stamp = take_stamps(2 * trips * it->partitions);
    for (long i = 0; i < trips; i++) {
        MPI_Start(&it->receive);
        for (int sender = 0; sender < 2; sender++, stamp += it->partitions) {
            if (rank == sender)
                send_partitions(it, stamp);
            else
                receive_partitions(reading, it, stamp);
        }
    }
}

INLINE double timed(enum reading reading, int partitions, size_t size, long count)
{
    struct pair it = {.size = size, .partitions = partitions, .buffer = buffers(partitions * size)};
    MPI_Psend_init(it.buffer.send, partitions, size, MPI_BYTE, !rank, 0, MPI_COMM_WORLD,
                   MPI_INFO_NULL, &it.send);
    MPI_Precv_init(it.buffer.receive, partitions, size, MPI_BYTE, !rank, 0, MPI_COMM_WORLD,
                   MPI_INFO_NULL, &it.receive);
    long trips = (count + 1) / 2;
    round_trips(reading, &it, settling(trips));

    double start = start_clock();
    round_trips(reading, &it, trips);
    double seconds = stop_clock(start, 2 * trips);

    MPI_Request_free(&it.send);
    MPI_Request_free(&it.receive);
    return seconds;
}

#define WORKLOAD(name, reading, partitions) \
    double name(size_t size, long count) { return timed(reading, partitions, size, count); }
WORKLOAD(partitioned_few, AFTER_WAIT, FEW)
WORKLOAD(partitioned_many, AFTER_WAIT, MANY)
WORKLOAD(partitioned_few_arrived, ON_ARRIVAL, FEW)
WORKLOAD(partitioned_many_arrived, ON_ARRIVAL, MANY)
