#include "threads.h"

#include <sys/resource.h>

enum { SIGNAL = 30000 };

struct task {
    void (*work)(int);
    int index;
};

static void *run_task(void *argument) {
    struct task task = *(struct task *)argument;
    free(argument);
    task.work(task.index);
    return NULL;
}

pthread_t start_thread(void (*work)(int), int index) {
    pthread_t thread;
    struct task *task = malloc(sizeof *task);
    *task = (struct task){work, index};
    CHECK_EQ(pthread_create(&thread, NULL, run_task, task), 0);
    return thread;
}

void join(pthread_t thread) { CHECK_EQ(pthread_join(thread, NULL), 0); }

void in_parallel(int count, void (*work)(int)) {
    pthread_t threads[count];
    EACH(i, count) threads[i] = start_thread(work, i);
    EACH(i, count) join(threads[i]);
}

MPI_Comm duplicate(MPI_Comm comm) {
    MPI_Comm_dup(comm, &comm);
    return comm;
}

MPI_Comm on_new_stream(void) {
    MPIX_Stream stream;
    MPI_Comm comm;
    MPIX_Stream_create(MPI_INFO_NULL, &stream);
    MPIX_Stream_comm_create(WORLD, stream, &comm);
    MPIX_Stream_free(&stream);
    return comm;
}

void signal_to(int peer) { MPI_Send(NULL, 0, MPI_BYTE, peer, SIGNAL, WORLD); }

void signal_from(int peer) { MPI_Recv(NULL, 0, MPI_BYTE, peer, SIGNAL, WORLD, MPI_STATUS_IGNORE); }

long sleeps_of(int who) {
    struct rusage usage;
    CHECK_EQ(getrusage(who, &usage), 0);
    return usage.ru_nvcsw;
}
