#include "checking.h"

double out[1 << 16], in[1 << 16];

MPI_Datatype every_other_int(int count) {
    MPI_Datatype type;
    MPI_Type_vector(count, 1, 2, MPI_INT, &type);
    MPI_Type_commit(&type);
    return type;
}

MPI_Datatype int_and(MPI_Datatype second) {
    MPI_Datatype type;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 8}, (MPI_Datatype[]){MPI_INT, second},
                           &type);
    MPI_Type_commit(&type);
    return type;
}

MPI_Win new_window(void) {
    MPI_Win win;
    int *base;
    MPI_Win_allocate(16 * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &base, &win);
    return win;
}

MPI_Group group_of(int count, const int *ranks) {
    MPI_Group all, group;
    MPI_Comm_group(WORLD, &all);
    MPI_Group_incl(all, count, ranks, &group);
    MPI_Group_free(&all);
    return group;
}

MPI_Comm new_stream_comm(MPIX_Stream stream) {
    MPI_Comm comm;
    MPIX_Stream_comm_create(WORLD, stream, &comm);
    return comm;
}

void run_beside(void *(*other)(void *), void (*own)(void)) {
    pthread_t thread;
    CHECK_EQ(pthread_create(&thread, NULL, other, NULL), 0);
    if (own) own();
    pthread_join(thread, NULL);
}
