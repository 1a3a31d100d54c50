/* Bad arguments to collectives. */
#include "call.h"

#define REFUSED(class, ...) CHECK_CLASS(RUN(form, __VA_ARGS__), class)

CASE(bad_arguments, RANKS(1, 2)) {
    int in[2] = {0}, out[2], negative[2] = {-1, -1}, zeros[2] = {0};
    return_errors();
    EACH_FORM(form) {
        note("form %d", form);
        REFUSED(MPI_ERR_COMM, Barrier, barrier, MPI_COMM_NULL);
        REFUSED(MPI_ERR_ROOT, Bcast, bcast, in, 1, MPI_INT, world_size, WORLD);
        REFUSED(MPI_ERR_ROOT, Bcast, bcast, in, 1, MPI_INT, MPI_ROOT, WORLD);
        REFUSED(MPI_ERR_COUNT, Bcast, bcast, in, -1, MPI_INT, 0, WORLD);
        REFUSED(MPI_ERR_TYPE, Bcast, bcast, in, 1, MPI_DATATYPE_NULL, 0, WORLD);
        REFUSED(MPI_ERR_ROOT, Reduce, reduce, in, out, 1, MPI_INT, MPI_SUM, -7, WORLD);
        REFUSED(MPI_ERR_OP, Allreduce, allreduce, in, out, 1, MPI_INT, MPI_OP_NULL, WORLD);
        REFUSED(MPI_ERR_OP, Allreduce, allreduce, in, out, 1, MPI_INT, MPI_REPLACE, WORLD);
        REFUSED(MPI_ERR_OP, Allreduce, allreduce, in, out, 1, MPI_FLOAT, MPI_BAND, WORLD);
        REFUSED(MPI_ERR_BUFFER, Allreduce, allreduce, in, in, 1, MPI_INT, MPI_SUM, WORLD);
        REFUSED(MPI_ERR_BUFFER, Allreduce, allreduce, in, MPI_IN_PLACE, 1, MPI_INT, MPI_SUM, WORLD);
        REFUSED(MPI_ERR_COUNT, Allgatherv, allgatherv, in, 1, MPI_INT, out, negative, zeros,
                MPI_INT, WORLD);
        REFUSED(MPI_ERR_COUNT, Reduce_scatter, reduce_scatter, in, out, negative, MPI_INT, MPI_SUM,
                WORLD);
        CHECK_CLASS(RUN(form, Barrier, barrier, WORLD), MPI_SUCCESS);
    }
}

enum mistake { BAD_ROOT, BAD_OPERATION, BAD_COUNT, NO_TOPOLOGY, TWO_GROUPS, MISTAKES };

/* Gives the class of the error, or MPI_SUCCESS if the collective cannot have this mistake. */
static int spoil(struct call *call, enum mistake mistake, MPI_Comm inter) {
    enum collective it = call->trial.collective;
    if (mistake == BAD_ROOT && has(it, ROOTED)) return call->root = world_size, MPI_ERR_ROOT;
    if (mistake == BAD_OPERATION && has(it, REDUCES)) return call->op = MPI_OP_NULL, MPI_ERR_OP;
    if (mistake == NO_TOPOLOGY && has(it, NEIGHBOURLY)) return call->comm = WORLD, MPI_ERR_TOPOLOGY;
    if (mistake == TWO_GROUPS && has(it, PREFIX)) return call->comm = inter, MPI_ERR_COMM;
    if (mistake != BAD_COUNT || it == BARRIER) return MPI_SUCCESS;
    call->send.counts_c[0] = call->receive.counts_c[0] = call->shares_c[0] = -1;
    call->send.counts[0] = call->receive.counts[0] = call->shares[0] = -1;
    return MPI_ERR_COUNT;
}

CASE(a_refused_call_does_nothing, RANKS(2), FLINT_ONLY("MPICH checks less")) {
    return_errors();
    MPI_Comm ring = new_ring(), inter = new_intercomm(1);
    EACH_COLLECTIVE(it) EACH_FORM(form) {
        struct trial trial = {it, BLOCKING, 3, .large_count = (it + form) % 2};
        for (enum mistake mistake = 0; mistake < MISTAKES; mistake++) {
            struct call *call = prepare(trial, ring);
            int class = spoil(call, mistake, inter);
            call->trial.form = form;
            note("%s, form %d, mistake %d", descriptions[it].name, form, mistake);
            if (class != MPI_SUCCESS) CHECK_CLASS(invoke(call), class);
            CHECK(call->request == MPI_REQUEST_NULL);
            check_blank_row(&call->receive.row);
            discard(call);
        }
        trial.form = form;
        run_trial(trial, ring);
    }
    MPI_Comm_free(&ring);
    MPI_Comm_free(&inter);
}

CASE(an_active_request_stays, RANKS(2), FLINT_ONLY("the program is erroneous")) {
    return_errors();
    for (enum form form = NONBLOCKING; form < FORMS; form++) {
        struct call *call = prepare((struct trial){ALLREDUCE, form, .length = 3}, WORLD);
        if (world_rank == 1) MPI_Recv(NULL, 0, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
        begin(call);
        if (world_rank == 0) {
            CHECK_CLASS(MPI_Request_free(&call->request), MPI_ERR_REQUEST);
            CHECK_CLASS(MPI_Cancel(&call->request), MPI_ERR_REQUEST);
            CHECK_CLASS(MPI_Start(&call->request), MPI_ERR_REQUEST);
            MPI_Send(NULL, 0, MPI_INT, 1, 0, WORLD);
        }
        finish(call);
        discard(call);
    }
}

/* One rank's blocks are a word shorter than those that it receives. */
CASE(mismatched_sizes_are_errors, RANKS(2, 3), FLINT_ONLY("the program is erroneous")) {
    const enum collective collectives[] = {
        BCAST,  GATHER,    SCATTER, ALLGATHER,          ALLTOALL,
        REDUCE, ALLREDUCE, SCAN,    NEIGHBOR_ALLGATHER, REDUCE_SCATTER_BLOCK};
    const int lengths[] = {2, 600, 20000};
    return_errors();
    for (int i = 0; i < COUNT_OF(collectives); i++)
        for (int size = 0; size < COUNT_OF(lengths); size++) EACH_FORM(form) {
            enum collective it = collectives[i];
            int short_rank = it == SCAN ? world_size - 1 : 0, failures;
            int root = it == BCAST || it == SCATTER ? 1 : 0;
            struct trial trial = {it, BLOCKING, lengths[size] - (world_rank == short_rank),
                                  .root = 2 * root};
            MPI_Comm ring = new_ring();
            struct call *call = prepare(trial, ring);
            write_data(call);
            call->trial.form = form;
            int code = invoke(call);
            *only_request() = call->request;
            call->request = MPI_REQUEST_NULL;
            int failed = complete(form, code) != MPI_SUCCESS;
            MPI_Allreduce(&failed, &failures, 1, MPI_INT, MPI_SUM, WORLD);
            note("%s, form %d, %d words", descriptions[it].name, form, trial.length);
            CHECK(failures > 0);
            discard(call);
            MPI_Comm_free(&ring);
        }
}

/* Also a rank that only hears of the mismatch, from one that has failed in it. */
CASE(every_rank_that_fails_names_both_sides, RANKS(5), FLINT_ONLY("the program is erroneous"),
     ONE_HOST("between hosts such ranks wait for each other")) {
    static int in[4000], out[4000];
    return_errors();
    for (int count = 1; count <= COUNT_OF(in); count *= 4000) {
        for (int is_scan = 0; is_scan < 2; is_scan++) {
            char text[MPI_MAX_ERROR_STRING] = "";
            MPI_Comm ring = new_ring();
            MPI_Op op = world_rank == 1 ? MPI_MAX : MPI_MIN;
            int code = (is_scan ? MPI_Scan : MPI_Allreduce)(in, out, count, MPI_INT, op, ring);
            MPI_Error_string(code, text, &(int){0});
            note("%d words: %s", count, text);
            if (code != MPI_SUCCESS || world_rank > 0) CHECK(strstr(text, "MPI_MAX") && strstr(text, "MPI_MIN"));
            MPI_Comm_free(&ring);
        }
    }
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
    int words[8], *own = &words[world_rank], single = 1, none = 0;
    CHECK_CLASS(MPI_Allgather(own, 1, MPI_INT, words, 1, MPI_INT, WORLD), MPI_ERR_BUFFER);
    CHECK_CLASS(MPI_Gather(own, 1, MPI_INT, words, 1, MPI_INT, world_rank, WORLD), MPI_ERR_BUFFER);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    CHECK_CLASS(MPI_Scatterv(own, &single, &none, MPI_INT, own, 1, MPI_INT, 0, MPI_COMM_SELF), MPI_ERR_BUFFER);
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

CASE(a_collective_beyond_the_limit_of_requests_is_refused, RANKS(1), LONG_ONLY,
     FLINT_ONLY("it tests Flint's limits")) {
    MPI_Request last, request = MPI_REQUEST_NULL;
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    int code, class;
    do last = request;
    while ((code = MPI_Ibarrier(WORLD, &request)) == MPI_SUCCESS);
    MPI_Error_class(code, &class);
    CHECK_EQ(class, MPI_ERR_NO_MEM);
    CHECK_EQ(MPI_Wait(&last, MPI_STATUS_IGNORE), MPI_SUCCESS);
    CHECK_EQ(MPI_Ibarrier(WORLD, &request), MPI_SUCCESS);
    CHECK_EQ(MPI_Wait(&request, MPI_STATUS_IGNORE), MPI_SUCCESS);
}
