/* What the GPU benchmark's parts share. Rank 0 prints one `NAME<tab>VALUE` line for each result. */
#ifndef BENCHMARK_H
#define BENCHMARK_H

#include "client.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A lone rank is its own peer. */
extern int rank, peer;
extern CUstream stream;

__attribute__((format(printf, 1, 2), noreturn)) void fail(const char *format, ...);
__attribute__((format(printf, 1, 2))) void report(const char *format, ...);

/* Collective. The median time of one iteration on the slower rank, in seconds. `run` does that
 * many iterations and waits for them. */
double time_of(void (*run)(long iterations));

/* Collective. The peer's allocation, until `close_peers_memory`. */
void *open_peers_memory(void *own);
void close_peers_memory(void *theirs);

void time_exchange(const char *loop, size_t bytes);
void time_handoff(const char *way);
void time_kernels(size_t bytes);
void probe_driver(void);

#endif
