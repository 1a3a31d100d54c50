/* Constructors that run at the same time. */
#include "members.h"

#include <pthread.h>

enum { THREAD_COUNT = 4 };

static MPI_Comm parents[THREAD_COUNT];

/* Fails if the members of `comm` are not all the same thread of their ranks. */
static void check_same_thread(MPI_Comm comm, int thread) {
    int threads[MOST];
    MPI_Allgather(&thread, 1, MPI_INT, threads, 1, MPI_INT, comm);
    for (int i = 0; i < world_size; i++) CHECK_EQ(threads[i], thread);
    MPI_Comm_free(&comm);
}

static void *construct(void *argument) {
    int thread = (intptr_t)argument, members[MOST];
    /* The tags differ only at their ends, and the threads' groups have different leaders. */
    char tag[MPI_MAX_STRINGTAG_LEN];
    snprintf(tag, sizeof tag, "%0*d", MPI_MAX_STRINGTAG_LEN - 1, thread);
    for (int i = 0; i < world_size; i++) members[i] = (i + thread / 2) % world_size;
    MPI_Group group = group_of(members, world_size);
    MPI_Comm comm, half = split(parents[thread], world_rank == 0, 0), inter;
    MPI_Request request;
    for (int round = 0; round < (long_run ? 2000 : 40); round++) {
        MPI_Comm_create_from_group(group, tag, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
        check_same_thread(comm, thread);
        MPI_Comm_create_group(WORLD, group, thread << 29, &comm);
        check_same_thread(comm, thread);
        MPI_Intercomm_create(half, 0, WORLD, world_rank == 0, thread << 29, &inter);
        MPI_Intercomm_merge(inter, 0, &comm);
        MPI_Comm_free(&inter);
        check_same_thread(comm, thread);
        MPI_Comm_idup(parents[thread], &comm, &request);
        check_same_thread(duplicate(parents[thread]), thread);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        check_same_thread(comm, thread);
        /* Now and then the other ranks' threads fall asleep. */
        if (round % 16 == thread && world_rank == round % world_size) sleep_ms(8);
    }
    MPI_Comm_free(&half);
    MPI_Group_free(&group);
    return NULL;
}

CASE(threads_construct_at_once, RANKS(2, 3), THREADS(MPI_THREAD_MULTIPLE),
     FLINT_ONLY("MPICH's tags are shorter, and it spins")) {
    pthread_t threads[THREAD_COUNT];
    for (int i = 0; i < THREAD_COUNT; i++) parents[i] = duplicate(WORLD);
    for (intptr_t i = 0; i < THREAD_COUNT; i++)
        CHECK_EQ(pthread_create(&threads[i], NULL, construct, (void *)i), 0);
    for (int i = 0; i < THREAD_COUNT; i++) {
        pthread_join(threads[i], NULL);
        MPI_Comm_free(&parents[i]);
    }
}
