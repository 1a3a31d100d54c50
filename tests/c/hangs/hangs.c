#include "hangs.h"

#include <pthread.h>

int word, words[2048], results[2048];

void send_word(int peer, int tag) { MPI_Send(&(int){7}, 1, MPI_INT, peer, tag, WORLD); }

void receive_word(int peer, int tag) {
    int received = 0;
    MPI_Recv(&received, 1, MPI_INT, peer, tag, WORLD, IGNORE);
    CHECK_EQ(received, 7);
}

MPI_Comm named_copy(const char *name) {
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy);
    MPI_Comm_set_name(copy, name);
    return copy;
}

MPI_Win new_window(void) {
    MPI_Win window;
    int *base;
    MPI_Win_allocate(sizeof *base, sizeof *base, MPI_INFO_NULL, WORLD, &base, &window);
    return window;
}

MPI_Group group_of(int rank) {
    MPI_Group world, one;
    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, 1, &rank, &one);
    return one;
}

static pthread_t helper;
static void (*helpers_function)(void);

static void *help(void *unused) { return helpers_function(), unused; }

void start_helper(void (*function)(void)) {
    helpers_function = function;
    CHECK_EQ(pthread_create(&helper, NULL, help, NULL), 0);
}

void join_helper(void) { CHECK_EQ(pthread_join(helper, NULL), 0); }
