/* Which requests form a channel. */
#include "queues.h"

static void run_once(int count, MPIS_Request *requests) {
    MPIS_Queue queue = new_queue();
    OK(MPIS_Enqueue_startall(queue, count, requests));
    OK(MPIS_Queue_fence(queue));
    OK(MPIS_Request_freeall(count, requests));
    OK(MPIS_Queue_free(&queue));
}

/* Neither the order of the init calls nor that of the starts matters. No queue exists yet. */
CASE(pairs_form_in_the_order_of_matching, RANKS(2), FLINT_ONLY(NO_QUEUES)) {
    int values[3];
    MPIS_Request requests[3];
    EACH(i, 3) {
        values[i] = world_rank == 0 ? i : -1;
        requests[i] = world_rank == 0 ? new_send(&values[i], sizeof(int), 1, 0, false)
                                      : new_receive(&values[i], sizeof(int), 0, 0);
    }
    EACH(i, 3) OK(MPIS_Match(&requests[(i + world_rank) % 3], NULL));
    OK(MPIS_Match(&requests[0], NULL));
    run_once(3, requests);
    EACH(i, 3) CHECK_EQ(values[(i + world_rank) % 3], i);
}

/* A message, a partitioned request and two channels on two communicators have one peer and tag. */
CASE(channels_match_apart_from_everything_else, RANKS(1, 2), FLINT_ONLY(NO_QUEUES)) {
    int out[4] = {10, 11, 12, 13}, in[4] = {0}, flag;
    MPI_Comm other;
    MPI_Request message, parts[2];
    MPIS_Request requests[4];
    MPI_Comm_dup(WORLD, &other);
    MPI_Irecv(&in[0], 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &message);
    MPI_Precv_init(&in[1], 1, 1, MPI_INT, LEFT, 0, WORLD, NO_INFO, &parts[0]);
    OK(MPIS_Recv_init(&in[2], 1, MPI_INT, LEFT, 0, WORLD, NO_INFO, &requests[0]));
    OK(MPIS_Recv_init(&in[3], 1, MPI_INT, LEFT, 0, other, NO_INFO, &requests[1]));
    OK(MPIS_Send_init(&out[3], 1, MPI_INT, RIGHT, 0, other, NO_INFO, &requests[2]));
    OK(MPIS_Send_init(&out[2], 1, MPI_INT, RIGHT, 0, WORLD, NO_INFO, &requests[3]));
    OK(MPIS_Matchall(4, requests, NULL));
    MPI_Comm_free(&other);
    run_once(4, requests);

    MPI_Psend_init(&out[1], 1, 1, MPI_INT, RIGHT, 0, WORLD, NO_INFO, &parts[1]);
    MPI_Startall(2, parts);
    MPI_Pready(0, parts[1]);
    EACH(i, 2) MPI_Wait(&parts[i], MPI_STATUS_IGNORE);
    EACH(i, 2) MPI_Request_free(&parts[i]);
    MPI_Test(&message, &flag, MPI_STATUS_IGNORE);
    CHECK(!flag);
    MPI_Barrier(WORLD);
    MPI_Send(&out[0], 1, MPI_INT, RIGHT, 0, WORLD);
    MPI_Wait(&message, MPI_STATUS_IGNORE);
    EACH(i, 4) CHECK_EQ(in[i], out[i]);
}

CASE(a_wildcard_is_settled_by_the_match, RANKS(2, 4), FLINT_ONLY(NO_QUEUES)) {
    int values[3], count = world_rank == 0 ? world_size - 1 : 1, seen = 0;
    MPIS_Queue queue = new_queue();
    MPIS_Request requests[3];
    MPI_Status matches[3], statuses[3];
    EACH(i, count)
        requests[i] = world_rank ? new_send(values, sizeof(int), 0, 10 + world_rank, false)
                                 : new_receive(&values[i], sizeof(int), MPI_ANY_SOURCE, MPI_ANY_TAG);
    OK(MPIS_Matchall(count, requests, matches));
    EACH(round, 20) {
        values[0] = 100 * round + world_rank;
        OK(MPIS_Enqueue_startall(queue, count, requests));
        OK(MPIS_Enqueue_waitall(queue));
        OK(MPIS_Waitall(count, requests, statuses));
        if (world_rank == 0) EACH(i, count) {
            int source = matches[i].MPI_SOURCE;
            CHECK_STATUS(&statuses[i], source, 10 + source, sizeof(int));
            CHECK_EQ(values[i], 100 * round + source);
            seen |= 1 << source;
        }
    }
    if (world_rank == 0) CHECK_EQ(seen, (1 << world_size) - 2);
    OK(MPIS_Request_freeall(count, requests));
    OK(MPIS_Queue_free(&queue));
}

CASE(matching_can_be_begun_and_tested, RANKS(2), FLINT_ONLY(NO_QUEUES)) {
    int out = 5 + world_rank, in = 0, peer = 1 - world_rank, flag;
    MPI_Status statuses[2];
    MPIS_Request matchings[2], requests[2] = {new_receive(&in, sizeof in, peer, 3),
                                              new_send(&out, sizeof out, peer, 3, false)};
    if (world_rank == 1) MPI_Barrier(WORLD);
    OK(MPIS_Is_matched(&requests[0], &flag));
    CHECK(!flag);
    EACH(i, 2) OK(MPIS_Imatch(&requests[i], &matchings[i]));
    if (world_rank == 0) {
        EACH(i, 2) {
            OK(MPIS_Is_matched(&requests[i], &flag));
            CHECK(!flag);
        }
        MPI_Barrier(WORLD);
        /* Testing alone makes progress, and a matching may be freed. */
        EACH(i, 2) do OK(MPIS_Is_matched(&requests[i], &flag)); while (!flag);
        OK(MPIS_Request_free(&matchings[1]));
    }
    OK(MPIS_Waitall(2, matchings, statuses));
    CHECK(matchings[0] == MPIS_REQUEST_NULL && matchings[1] == MPIS_REQUEST_NULL);
    CHECK(statuses[0].MPI_SOURCE == peer && statuses[0].MPI_TAG == 3);
    run_once(2, requests);
    CHECK_EQ(in, 5 + peer);
}

/* Ranks differ between the communicators, and a stream's traffic has a lane of its own. */
CASE(channels_work_on_any_communicator, RANKS(2, 4), FLINT_ONLY(NO_QUEUES)) {
    MPI_Comm reversed, half, inter;
    struct lane lane = new_lane(WORLD);
    int partner = world_rank ^ 1, out[3], in[3];
    MPI_Comm_split(WORLD, 0, -world_rank, &reversed);
    MPI_Comm_split(WORLD, world_rank % 2, 0, &half);
    MPI_Intercomm_create(half, 0, WORLD, partner % 2, 0, &inter);
    MPI_Comm comms[3] = {reversed, inter, lane.comm};
    int peers[3] = {world_size - 1 - partner, partner / 2, partner};
    MPIS_Request requests[6];
    MPI_Status statuses[6];
    EACH(i, 3) {
        out[i] = 10 * i + world_rank;
        OK(MPIS_Recv_init(&in[i], 1, MPI_INT, peers[i], 0, comms[i], NO_INFO, &requests[i]));
        OK(MPIS_Send_init(&out[i], 1, MPI_INT, peers[i], 0, comms[i], NO_INFO, &requests[3 + i]));
    }
    OK(MPIS_Matchall(6, requests, statuses));
    run_once(6, requests);
    EACH(i, 3) {
        CHECK_EQ(statuses[i].MPI_SOURCE, peers[i]);
        CHECK_EQ(in[i], 10 * i + partner);
    }
    MPI_Comm_free(&reversed);
    MPI_Comm_free(&half);
    MPI_Comm_free(&inter);
    free_lane(&lane);
}
