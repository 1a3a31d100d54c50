/* Bad arguments to collectives. */
#include "ints.h"

CASE(bad_arguments, RANKS(1, 2)) {
    int in[2] = {0}, out[2], negative[2] = {-1, -1}, zeros[2] = {0};
    return_errors();
    CHECK_CLASS(MPI_Barrier(MPI_COMM_NULL), MPI_ERR_COMM);
    CHECK_CLASS(MPI_Bcast(in, 1, MPI_INT, world_size, WORLD), MPI_ERR_ROOT);
    CHECK_CLASS(MPI_Bcast(in, -1, MPI_INT, 0, WORLD), MPI_ERR_COUNT);
    CHECK_CLASS(MPI_Bcast(in, 1, MPI_DATATYPE_NULL, 0, WORLD), MPI_ERR_TYPE);
    CHECK_CLASS(MPI_Reduce(in, out, 1, MPI_INT, MPI_SUM, -7, WORLD), MPI_ERR_ROOT);
    CHECK_CLASS(MPI_Allreduce(in, out, 1, MPI_INT, MPI_OP_NULL, WORLD), MPI_ERR_OP);
    CHECK_CLASS(MPI_Allreduce(in, out, 1, MPI_INT, MPI_REPLACE, WORLD), MPI_ERR_OP);
    CHECK_CLASS(MPI_Allreduce(in, out, 1, MPI_FLOAT, MPI_BAND, WORLD), MPI_ERR_OP);
    CHECK_CLASS(MPI_Allreduce(in, in, 1, MPI_INT, MPI_SUM, WORLD), MPI_ERR_BUFFER);
    CHECK_CLASS(MPI_Allreduce(in, MPI_IN_PLACE, 1, MPI_INT, MPI_SUM, WORLD), MPI_ERR_BUFFER);
    CHECK_CLASS(MPI_Allgatherv(in, 1, MPI_INT, out, negative, zeros, MPI_INT, WORLD),
                MPI_ERR_COUNT);
    CHECK_CLASS(MPI_Reduce_scatter(in, out, negative, MPI_INT, MPI_SUM, WORLD), MPI_ERR_COUNT);
    CHECK_CLASS(MPI_Barrier(WORLD), MPI_SUCCESS);
}

CASE(unused_arguments_are_ignored, RANKS(3)) {
    int all[3] = {0}, counts[3] = {1, 1, 1}, displs[3] = {2, 1, 0}, mine = 0;
    MPI_Datatype none = MPI_DATATYPE_NULL;
    if (world_rank == 0) {
        MPI_Gatherv(MPI_IN_PLACE, -1, none, all, counts, displs, MPI_INT, 0, WORLD);
        MPI_Scatter(all, 1, MPI_INT, MPI_IN_PLACE, -1, none, 0, WORLD);
    } else {
        MPI_Gatherv(&world_rank, 1, MPI_INT, NULL, NULL, NULL, none, 0, WORLD);
        MPI_Scatter(NULL, -1, none, &mine, 1, MPI_INT, 0, WORLD);
        CHECK_EQ(mine, 2 - world_rank);
    }
}

CASE(truncation_stays_in_the_buffer, RANKS(1, 3), FLINT_ONLY("the program is erroneous")) {
    int mine[2] = {1, 2}, *all = guarded(world_size * sizeof(int)), sum;
    return_errors();
    CHECK_CLASS(MPI_Gather(mine, 2, MPI_INT, all, 1, MPI_INT, 0, WORLD),
                world_rank == 0 ? MPI_ERR_TRUNCATE : MPI_SUCCESS);
    release(all);
    CHECK_CLASS(MPI_Allreduce(mine, &sum, 1, MPI_INT, MPI_SUM, WORLD), MPI_SUCCESS);
    CHECK_EQ(sum, world_size);
}

CASE(missing_arithmetic_is_an_error, RANKS(1), FLINT_ONLY("MPICH has the arithmetic")) {
    long double in = 1, out;
    return_errors();
    CHECK_CLASS(MPI_Allreduce(&in, &out, 1, MPI_LONG_DOUBLE, MPI_SUM, WORLD),
                MPI_ERR_UNSUPPORTED_OPERATION);
}
