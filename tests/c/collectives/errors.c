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

CASE(a_null_buffer_is_refused_at_any_displacement, RANKS(1), FLINT_ONLY("MPICH crashes")) {
    int in = 7, out = 0, one = 1;
    MPI_Count one_c = 1;
    MPI_Aint address;
    MPI_Datatype second;
    MPI_Type_create_indexed_block(1, 1, &one, MPI_INT, &second);
    MPI_Type_commit(&second);
    return_errors();
    CHECK_CLASS(MPI_Allgatherv(&in, 1, MPI_INT, NULL, &one, &one, MPI_INT, WORLD), MPI_ERR_BUFFER);
    CHECK_CLASS(MPI_Allgather(NULL, 1, second, &out, 1, MPI_INT, WORLD), MPI_ERR_BUFFER);
    CHECK_CLASS(MPI_Send(NULL, 1, second, 0, 0, WORLD), MPI_ERR_BUFFER);
    MPI_Type_free(&second);

    /* MPI_BOTTOM is also null, and then the displacements are addresses. */
    MPI_Get_address(&out, &address);
    address /= sizeof out;
    CHECK_CLASS(MPI_Allgatherv_c(&in, 1, MPI_INT, MPI_BOTTOM, &one_c, &address, MPI_INT, WORLD),
                MPI_SUCCESS);
    CHECK_EQ(out, 7);
}

CASE(an_exchange_refuses_overlapping_blocks, RANKS(2)) {
    int both[4] = {world_rank, world_rank, -1, -1}, ones[2] = {1, 1};
    int front[2] = {0, 1}, back[2] = {2, 3}, reversed[2] = {1, 0};
    return_errors();
#define EXCHANGE(to) MPI_Alltoallv(both, ones, front, MPI_INT, both, (int[]){1, 1}, to, MPI_INT, WORLD)
    CHECK_CLASS(MPI_Alltoall(both, 1, MPI_INT, both, 1, MPI_INT, WORLD), MPI_ERR_BUFFER);
    if (on_flint) {
        CHECK_CLASS(MPI_Alltoall(both, 4, MPI_BYTE, both, 1, MPI_INT, WORLD), MPI_ERR_BUFFER);
        CHECK_CLASS(EXCHANGE(front), MPI_ERR_BUFFER);
        CHECK_CLASS(EXCHANGE(reversed), MPI_ERR_BUFFER);
    }
    CHECK_CLASS(EXCHANGE(back), MPI_SUCCESS);
    CHECK(both[2] == 0 && both[3] == 1);
}

CASE(no_items_need_no_usable_datatype, RANKS(2)) {
    MPI_Datatype types[2] = {MPI_DATATYPE_NULL};
    MPI_Type_contiguous(2, MPI_INT, &types[1]);
    int peer = 1 - world_rank;
    for (int i = 0; i < COUNT_OF(types); i++) {
        MPI_Bcast(NULL, 0, types[i], 0, WORLD);
        MPI_Status status;
        MPI_Sendrecv(NULL, 0, types[i], peer, i, NULL, 0, types[i], peer, i, WORLD, &status);
        CHECK_STATUS(&status, peer, i, 0);
    }
    MPI_Type_free(&types[1]);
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
