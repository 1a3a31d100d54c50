/* What the cases with threads share. */
#ifndef THREADS_H
#define THREADS_H

#include "check.h"

#include <pthread.h>

#define WORLD MPI_COMM_WORLD
#define MULTIPLE THREADS(MPI_THREAD_MULTIPLE)
#define EACH(variable, end) for (int variable = 0; variable < (end); variable++)

/* Calls work(index) on a new thread. */
pthread_t start_thread(void (*work)(int), int index);
void join(pthread_t thread);
/* Calls work(0) to work(count - 1) on new threads, and waits for them. */
void in_parallel(int count, void (*work)(int));

MPI_Comm duplicate(MPI_Comm comm);
/* A duplicate of MPI_COMM_WORLD on a new stream, which ends with it. */
MPI_Comm on_new_stream(void);

/* Orders two ranks with an empty message on MPI_COMM_WORLD. */
void signal_to(int peer);
void signal_from(int peer);

/* How often RUSAGE_SELF or RUSAGE_THREAD has gone to sleep. */
long sleeps_of(int who);

#endif
