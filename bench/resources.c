/* CPU time while waiting, and memory. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "workloads.h"

/* The share of a CPU that rank 1, with all its threads, takes while it waits for a message. */
double waiting_cpu_share(size_t seconds, long count)
{
    (void)count;
    double start = start_clock(), share = 0;
    if (rank == 0) {
        sleep(seconds);
        MPI_Send(NULL, 0, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    } else {
        clock_t before = clock();
        MPI_Recv(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        share = (double)(clock() - before) / CLOCKS_PER_SEC / (now() - start);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    return share;
}

/* `format` scans one line of the kernel's summary of this process's mappings. */
static double mapped_bytes(const char *format)
{
    FILE *summary = fopen("/proc/self/smaps_rollup", "r");
    char line[256];
    double kilobytes;
    while (summary && fgets(line, sizeof line, summary)) {
        if (sscanf(line, format, &kilobytes) == 1) {
            fclose(summary);
            return 1024 * kilobytes;
        }
    }
    fail("/proc/self/smaps_rollup has no line \"%s\"", format);
}

double resident_bytes(void) { return mapped_bytes("Rss: %lf"); }

/* Every rank sends `burst` messages to every other before it waits for any. */
static void exchange_with_all(size_t size, int burst)
{
    int messages = (ranks - 1) * burst;
    struct buffers buffer = buffers(messages * size);
    MPI_Request *requests = allocate(2 * messages * sizeof *requests);
    uint64_t stamp = take_stamps(ranks * messages);
    for (int i = 0; i < messages; i++) {
        int step = 1 + i / burst;
        MPI_Irecv(buffer.receive + i * size, size, MPI_BYTE, (rank + ranks - step) % ranks, 0,
                  MPI_COMM_WORLD, &requests[2 * i]);
        fill(buffer.send + i * size, size, stamp + rank * messages + i);
        MPI_Isend(buffer.send + i * size, size, MPI_BYTE, (rank + step) % ranks, 0, MPI_COMM_WORLD,
                  &requests[2 * i + 1]);
    }
    wait_all(2 * messages, requests);
    for (int i = 0; i < messages; i++) {
        int source = (rank + ranks - 1 - i / burst) % ranks;
        check(buffer.receive + i * size, size, stamp + source * messages + i);
    }
    free(requests);
}

/* The shared memory of the whole job, after each pair of ranks has exchanged hundreds of
 * messages of 4 to `largest` bytes. A page counts once, however many ranks map it. */
double shared_bytes(size_t largest, long count)
{
    (void)count;
    for (size_t size = 4; size <= largest; size *= 8) {
        size_t burst = largest / size;
        exchange_with_all(size, burst < 64 ? burst : 64);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    double own = mapped_bytes("Pss_Shmem: %lf"), total;
    MPI_Allreduce(&own, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return total;
}
