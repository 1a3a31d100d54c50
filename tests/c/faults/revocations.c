/* Revoking, agreeing and shrinking in a job in which nobody dies. */
#include "faults.h"

static MPI_Comm duplicate(void) {
    MPI_Comm comm;
    return_errors();
    OK(MPI_Comm_dup(MPI_COMM_WORLD, &comm));
    return comm;
}

CASE(all_calls_fail_after_a_revocation, RANKS(1, 3), FLINT_ONLY("MPICH cannot revoke")) {
    MPI_Comm comm = duplicate(), child;
    MPI_Request persistent[2];
    int flag, word = 0, right = (world_rank + 1) % world_size;
    OK(MPIX_Comm_is_revoked(comm, &flag));
    CHECK(!flag);
    OK(MPI_Send(&word, 1, MPI_INT, right, 5, comm));
    OK(MPI_Send_init(&word, 1, MPI_INT, right, 0, comm, &persistent[0]));
    OK(MPI_Barrier_init(comm, MPI_INFO_NULL, &persistent[1]));
    check_works(comm, world_size);
    MPI_Barrier(MPI_COMM_WORLD);

    if (world_rank == 0) OK(MPIX_Comm_revoke(comm));
    while (!flag) OK(MPIX_Comm_is_revoked(comm, &flag));
    for (int round = 0; round < 3; round++) {
        CHECK_CLASS(MPI_Send(&word, 1, MPI_INT, right, 0, comm), REVOKED);
        CHECK_CLASS(MPI_Send(&word, 1, MPI_INT, MPI_PROC_NULL, 0, comm), REVOKED);
        CHECK_CLASS(MPI_Recv(&word, 1, MPI_INT, MPI_ANY_SOURCE, 5, comm, MPI_STATUS_IGNORE), REVOKED);
        CHECK_CLASS(MPI_Recv(&word, 1, MPI_INT, MPI_PROC_NULL, 0, comm, MPI_STATUS_IGNORE), REVOKED);
        CHECK_CLASS(MPI_Iprobe(MPI_ANY_SOURCE, 5, comm, &flag, MPI_STATUS_IGNORE), REVOKED);
        CHECK_CLASS(MPI_Allreduce(&world_rank, &word, 1, MPI_INT, MPI_SUM, comm), REVOKED);
        CHECK_CLASS(MPI_Comm_dup(comm, &child), REVOKED);
        for (int i = 0; i < 2; i++) {
            OK(MPI_Start(&persistent[i]));
            CHECK_CLASS(MPI_Wait(&persistent[i], MPI_STATUS_IGNORE), REVOKED);
        }
    }
    for (int i = 0; i < 2; i++) OK(MPI_Request_free(&persistent[i]));
    check_works(MPI_COMM_WORLD, world_size);
    shrink_and_check(comm, world_size);
    OK(MPI_Comm_free(&comm));
}

CASE(a_revocation_ends_every_wait, RANKS(2, 4), FLINT_ONLY("MPICH cannot revoke")) {
    char *buffer = guarded(HUGE);
    for (int way = 0; way < 8; way++) {
        note("way %d", way);
        MPI_Comm comm = duplicate(), child;
        MPI_Request request = MPI_REQUEST_NULL;
        check_works(comm, world_size);
        MPI_Barrier(MPI_COMM_WORLD);
        int code = MPI_SUCCESS;
        if (world_rank == 0) {
            sleep_ms(10);
            OK(MPIX_Comm_revoke(comm));
        } else if (way == 0) {
            code = MPI_Recv(buffer, HUGE, MPI_BYTE, 0, 0, comm, MPI_STATUS_IGNORE);
        } else if (way <= 2) {
            code = MPI_Ssend(buffer, way == 1 ? TINY : HUGE, MPI_BYTE, 0, 0, comm);
        } else if (way == 3) {
            code = MPI_Probe(MPI_ANY_SOURCE, 9, comm, MPI_STATUS_IGNORE);
        } else if (way == 4) {
            code = MPI_Allreduce(MPI_IN_PLACE, buffer, HUGE, MPI_BYTE, MPI_BOR, comm);
        } else if (way == 5) {
            code = MPI_Comm_split(comm, 0, 0, &child);
        } else {
            if (way == 6) OK(MPI_Bcast_init(buffer, HUGE, MPI_BYTE, 0, comm, MPI_INFO_NULL, &request));
            else OK(MPI_Precv_init(buffer, 2, TINY, MPI_BYTE, 0, 0, comm, MPI_INFO_NULL, &request));
            OK(MPI_Start(&request));
            code = MPI_Wait(&request, MPI_STATUS_IGNORE);
            OK(MPI_Request_free(&request));
        }
        if (world_rank != 0) CHECK_CLASS(code, REVOKED);
        shrink_and_check(comm, world_size);
        OK(MPI_Comm_free(&comm));
    }
    release(buffer);
}

/* The receiver comes to both messages before the news, which lies behind them. */
CASE(no_message_passes_for_one_that_a_revocation_has_ended, RANKS(2), FLINT_ONLY("MPICH cannot revoke")) {
    for (int way = 0; way < 4; way++) {
        note("way %d", way);
        MPI_Comm comm = duplicate();
        MPI_Request request;
        MPI_Message message;
        int bytes = way % 2 ? HUGE : TINY, code;
        char *first = payload(bytes, 1), *second = payload(TINY, 2), *in = guarded(bytes);
        check_works(comm, world_size);
        if (world_rank == 0) {
            await("ready-%d", way);
            OK(MPI_Issend(first, bytes, MPI_BYTE, 1, 1, comm, &request));
            OK(MPI_Send(second, TINY, MPI_BYTE, 1, 1, comm));
            OK(MPIX_Comm_revoke(comm));
            announce("revoked-%d", way);
            CHECK_CLASS(MPI_Wait(&request, MPI_STATUS_IGNORE), REVOKED);
        } else {
            if (way < 2) OK(MPI_Irecv(in, bytes, MPI_BYTE, 0, 1, comm, &request));
            announce("ready-%d", way), await("revoked-%d", way);
            if (way < 2) code = MPI_Wait(&request, MPI_STATUS_IGNORE);
            else if ((code = MPI_Mprobe(0, 1, comm, &message, MPI_STATUS_IGNORE)) == MPI_SUCCESS)
                code = MPI_Mrecv(in, bytes, MPI_BYTE, &message, MPI_STATUS_IGNORE);
            if (code == MPI_SUCCESS) CHECK_PAYLOAD(in, bytes, 1);
            else CHECK_CLASS(code, REVOKED);
        }
        shrink_and_check(comm, world_size);
        OK(MPI_Comm_free(&comm));
        release(first), release(second), release(in);
    }
}

CASE(a_revocation_ends_the_constructors_that_only_some_call, RANKS(4), FLINT_ONLY("MPICH cannot revoke")) {
    for (int way = 0; way < 2; way++) {
        MPI_Comm comm = duplicate(), side, child;
        MPI_Group group;
        OK(MPI_Comm_group(comm, &group));
        OK(MPI_Comm_split(MPI_COMM_WORLD, world_rank / 2, 0, &side));
        if (world_rank == 0) sleep_ms(20), OK(MPIX_Comm_revoke(comm));
        else if (way == 0) CHECK_CLASS(MPI_Comm_create_group(comm, group, 0, &child), REVOKED);
        else if (world_rank >= 2) CHECK_CLASS(MPI_Intercomm_create(side, 0, comm, 0, 0, &child), REVOKED);
        shrink_and_check(comm, world_size);
        MPI_Group_free(&group), MPI_Comm_free(&side), MPI_Comm_free(&comm);
    }
}

CASE(an_intercommunicator_is_made_after_attempts_that_failed, RANKS(4), FLINT_ONLY("MPICH cannot revoke")) {
    int is_upper = world_rank / 2, leader = is_upper ? 0 : 2;
    return_errors();
    /* A bit for each side that is revoked. */
    for (int broken = 1; broken <= 3; broken++) {
        MPI_Comm side, shrunk, both, merged;
        OK(MPI_Comm_split(MPI_COMM_WORLD, is_upper, 0, &side));
        OK(MPI_Barrier(MPI_COMM_WORLD));
        if (broken >> is_upper & 1) OK(MPIX_Comm_revoke(side));
        CHECK(MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, leader, 0, &both) != MPI_SUCCESS);
        OK(MPIX_Comm_shrink(side, &shrunk));
        OK(MPI_Intercomm_create(shrunk, 0, MPI_COMM_WORLD, leader, 0, &both));
        OK(MPI_Intercomm_merge(both, is_upper, &merged));
        check_works(merged, world_size);
        MPI_Comm_free(&merged), MPI_Comm_free(&both), MPI_Comm_free(&shrunk), MPI_Comm_free(&side);
    }
}

CASE(a_revocation_reaches_every_stream, RANKS(3), FLINT_ONLY("MPICH cannot revoke")) {
    MPIX_Stream streams[2];
    MPI_Comm comm;
    return_errors();
    for (int i = 0; i < 2; i++) OK(MPIX_Stream_create(MPI_INFO_NULL, &streams[i]));
    OK(MPIX_Stream_comm_create_multiplex(MPI_COMM_WORLD, 1 + world_rank % 2, streams, &comm));
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank == 0) OK(MPIX_Comm_revoke(comm));
    CHECK_CLASS(MPIX_Stream_recv(NULL, 0, MPI_INT, 0, 0, comm, 0, world_rank % 2, MPI_STATUS_IGNORE),
                REVOKED);
    shrink_and_check(comm, world_size);
    OK(MPI_Comm_free(&comm));
    for (int i = 0; i < 2; i++) OK(MPIX_Stream_free(&streams[i]));
}

CASE(agreements_overlap_with_everything, RANKS(1, 2, 5), FLINT_ONLY("MPICH has no iagree")) {
    MPI_Comm comm = duplicate(), shrunk;
    MPI_Request requests[3];
    MPI_Status statuses[3];
    int flags[2] = {~(1 << world_rank), ~(32 << world_rank)}, all = (1 << world_size) - 1;
    if (world_rank % 2) check_works(comm, world_size);
    for (int i = 0; i < 2; i++) OK(MPIX_Comm_iagree(comm, &flags[i], &requests[i]));
    OK(MPIX_Comm_ishrink(comm, &shrunk, &requests[2]));
    if (world_rank % 2 == 0) check_works(comm, world_size);
    OK(MPI_Comm_free(&comm));
    OK(MPI_Waitall(3, requests, statuses));
    CHECK_EQ(flags[0], ~all);
    CHECK_EQ(flags[1], ~(all << 5));
    check_works(shrunk, world_size);
    CHECK_CLASS(MPIX_Comm_ack_failed(shrunk, -1, &all), MPI_ERR_ARG);
    OK(MPI_Comm_free(&shrunk));
}
