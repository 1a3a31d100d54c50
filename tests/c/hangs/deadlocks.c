/* Programs that can never finish. */
#include "hangs.h"

// ranks: 2
// hosts
// says: ranks 0, 1: blocked in MPI_Recv, called from case_both_receive_first at
// says: waits to receive from rank [1, 0] with tag 7 on MPI_COMM_WORLD
// never: may yet proceed
CASE(both_receive_first, DRIVEN) {
    MPI_Recv(&word, 1, MPI_INT, PEER, 7, WORLD, IGNORE); // here
    send_word(PEER, 7);
}

// ranks: 2
// hosts
// says: ranks 0, 1: blocked in MPI_Send
// says: waits to send 4194304 bytes to rank [1, 0] with tag 3 on MPI_COMM_WORLD
// says: holds an unreceived message with tag 3 from rank [1, 0] on MPI_COMM_WORLD (4194304 bytes)
CASE(both_send_much_first, DRIVEN) {
    MPI_Send(payload(LARGE, 0), LARGE, MPI_BYTE, PEER, 3, WORLD); // here
}

// ranks: 5
// hosts
// says: ranks 0-4: blocked in MPI_Ssend
// says: waits to send synchronously 4 bytes to rank (r+1 mod 5) with tag r on MPI_COMM_WORLD
CASE(a_ring_sends_synchronously, DRIVEN) {
    MPI_Ssend(&word, 1, MPI_INT, RIGHT, world_rank, WORLD); // here
}

// ranks: 1
// says: rank 0: blocked in MPI_Recv
// says: waits to receive from rank 0 with tag 1 on MPI_COMM_SELF
CASE(a_lone_rank_receives_from_itself, DRIVEN) { MPI_Recv(&word, 1, MPI_INT, 0, 1, MPI_COMM_SELF, IGNORE); }

// ranks: 2
// hosts
// says: rank 0: blocked in MPI_Finalize
// says: waits to receive from rank 0 with tag 7
// says: holds an unreceived message with tag 8 from rank 0 on MPI_COMM_WORLD (4 bytes): a near miss, only the tag differs
CASE(the_tags_differ, DRIVEN) {
    if (world_rank == 0) send_word(1, 8);
    else receive_word(0, 7);
}

// ranks: 3
// says: ranks 0, 1: blocked in MPI_Finalize
// says: from rank 0 on MPI_COMM_WORLD (4 bytes): a near miss, only the sender differs
CASE(the_source_is_wrong, DRIVEN) {
    if (world_rank == 0) send_word(2, 5);
    if (world_rank == 2) receive_word(1, 5);
}

// ranks: 3
// says: rank 1: blocked in MPI_Recv
// says: rank 2: blocked in MPI_Finalize
// says: holds an unreceived message with tag 5 from rank 0
// never: near miss
CASE(the_destination_is_wrong, DRIVEN) {
    if (world_rank == 0) send_word(2, 5);
    if (world_rank == 1) receive_word(0, 5);
}

// ranks: 2
// says: waits to receive from rank 0 with tag 5 on halo
// says: on MPI_COMM_WORLD (4 bytes): a near miss, only the communicator differs
CASE(the_communicators_differ, DRIVEN) {
    MPI_Comm halo = named_copy("halo");
    if (world_rank == 0) send_word(1, 5);
    else MPI_Recv(&word, 1, MPI_INT, 0, 5, halo, IGNORE);
}

// ranks: 4
// hosts
// says: ranks 1-3: blocked in MPI_Finalize
// says: waits to receive from any rank with any tag on MPI_COMM_WORLD
CASE(one_result_too_many_is_awaited, DRIVEN) {
    if (world_rank != 0) send_word(0, world_rank);
    for (int count = 0; world_rank == 0 && count < world_size; count++) receive_word(MPI_ANY_SOURCE, MPI_ANY_TAG);
}

// ranks: 4
// says: waits to receive from rank 1 (rank 0 there) with tag 2 on communicator 0.
CASE(a_rank_of_the_wrong_communicator_is_used, DRIVEN) {
    MPI_Comm half;
    MPI_Comm_split(WORLD, world_rank % 2, 0, &half);
    if (world_rank == 3) MPI_Recv(&word, 1, MPI_INT, 0, 2, half, IGNORE);
}

// ranks: 2
// says: rank 1: blocked in MPI_Probe
// says: waits for a message from rank 0 with tag 4 on MPI_COMM_WORLD
// says: only the tag differs
CASE(a_probe_has_the_wrong_tag, DRIVEN) {
    if (world_rank == 0) send_word(1, 3);
    else MPI_Probe(0, 4, WORLD, IGNORE); // here
}

// ranks: 2
// says: ranks 0, 1: blocked in MPI_Mprobe
// says: waits for a message from any rank with tag 4
CASE(both_probe_first, DRIVEN) {
    MPI_Message message;
    MPI_Mprobe(MPI_ANY_SOURCE, 4, WORLD, &message, IGNORE);
}

// ranks: 2
// says: ranks 0, 1: blocked in MPI_Wait,
// says: waits to receive from rank [1, 0] with tag 2
// says: has a request to receive from rank [1, 0] with tag 1
CASE(a_wait_comes_before_the_send, DRIVEN) {
    MPI_Request first, second;
    MPI_Irecv(&words[0], 1, MPI_INT, PEER, 1, WORLD, &first);
    MPI_Irecv(&words[1], 1, MPI_INT, PEER, 2, WORLD, &second);
    MPI_Wait(&second, IGNORE); // here
}

// ranks: 4
// hosts
// says: ranks 0-3: blocked in MPI_Waitall
// says: waits to receive from rank (r+1 mod 4) with tag 1
// says: only the sender differs
CASE(a_halo_comes_from_the_wrong_side, DRIVEN) {
    MPI_Request requests[2];
    MPI_Isend(&words[0], 1, MPI_INT, RIGHT, 1, WORLD, &requests[0]);
    MPI_Irecv(&words[1], 1, MPI_INT, RIGHT, 1, WORLD, &requests[1]);
    MPI_Waitall(2, requests, (MPI_Status[2]){0}); // here
}

// ranks: 2
// says: rank 0: blocked in MPI_Waitany
// says: has a request to receive from rank 1 with tag 5
// says: and 14 more requests
CASE(none_of_many_requests_is_served, DRIVEN) {
    MPI_Request requests[20];
    if (world_rank != 0) return;
    for (int i = 0; i < COUNT_OF(requests); i++) MPI_Irecv(&words[i], 1, MPI_INT, 1, i, WORLD, &requests[i]);
    MPI_Waitany(COUNT_OF(requests), requests, &word, IGNORE);
}

// ranks: 2
// says: with tag 500 from rank 0 on MPI_COMM_WORLD (4 bytes): a near miss, only the communicator differs
// says: and 995 more messages
CASE(a_near_miss_lies_behind_many_messages, DRIVEN) {
    MPI_Comm other = named_copy("other");
    if (world_rank == 1) MPI_Recv(&word, 1, MPI_INT, 0, 500, other, IGNORE);
    for (int tag = 0; tag <= 1000; tag++) send_word(1, tag);
}

// ranks: 3
// says: ranks 0-2: blocked in MPI_Sendrecv
// says: waits to send 4194304 bytes to rank (r+1 mod 3) with tag 0
// says: waits to receive from rank (r+1 mod 3) with tag 0
CASE(an_exchange_shifts_one_way_only, DRIVEN) {
    MPI_Sendrecv(payload(LARGE, 0), LARGE, MPI_BYTE, RIGHT, 0, guarded(LARGE), LARGE, MPI_BYTE, RIGHT, 0, WORLD, IGNORE);
}

// ranks: 2
// says: rank 1: blocked in MPI_Wait,
// says: waits to receive from rank 0 with tag 6
CASE(a_persistent_send_is_never_started, DRIVEN) {
    MPI_Request request;
    if (world_rank == 0) MPI_Send_init(&word, 1, MPI_INT, 1, 6, WORLD, &request);
    else MPI_Recv_init(&word, 1, MPI_INT, 0, 6, WORLD, &request), MPI_Start(&request);
    MPI_Wait(&request, IGNORE);
}

// ranks: 2
// says: waits to finish a partitioned or matched transfer with rank [1, 0] with tag 9
CASE(a_partition_is_never_ready, DRIVEN) {
    MPI_Request request;
    if (world_rank == 0) MPI_Psend_init(words, 2, 1, MPI_INT, 1, 9, WORLD, MPI_INFO_NULL, &request);
    else MPI_Precv_init(words, 2, 1, MPI_INT, 0, 9, WORLD, MPI_INFO_NULL, &request);
    MPI_Start(&request);
    if (world_rank == 0) MPI_Pready(0, request);
    MPI_Wait(&request, IGNORE);
}

// ranks: 2
// says: rank 0: blocked in MPI_Buffer_detach
// says: has a request to send 4194304 bytes to rank 1 with tag 2
// says: rank 1: blocked in MPI_Barrier
CASE(a_buffer_is_detached_before_its_message_is_received, DRIVEN) {
    void *detached;
    if (world_rank == 0) {
        MPI_Buffer_attach(guarded(2 * LARGE), 2 * LARGE);
        MPI_Bsend(payload(LARGE, 0), LARGE, MPI_BYTE, 1, 2, WORLD);
        MPI_Buffer_detach(&detached, &word);
    }
    MPI_Barrier(WORLD);
}

// ranks: 4
// hosts
// says: ranks 0, 1, 3: blocked in MPI_Barrier
// says: waits to finish MPI_Barrier, collective 1 on MPI_COMM_WORLD
// says: rank 2: blocked in MPI_Finalize
// never: mismatch
CASE(one_rank_skips_a_barrier, DRIVEN) {
    if (world_rank != 2) MPI_Barrier(WORLD); // here
}

// ranks: 2
// says: waits to finish MPI_Allreduce with MPI_SUM (4 bytes), collective 4 on MPI_COMM_WORLD
// says: rank 0: blocked in MPI_Finalize
// never: mismatch
CASE(one_rank_iterates_once_more, DRIVEN) {
    for (int step = 0; step < 3 + world_rank; step++) MPI_Allreduce(&word, results, 1, MPI_INT, MPI_SUM, WORLD);
}

// ranks: 2
// says: rank 0: blocked in MPI_Recv
// says: waits to finish MPI_Bcast with root 0 (4 bytes)
CASE(a_message_and_a_broadcast_cross, DRIVEN) {
    if (world_rank == 0) receive_word(1, 0);
    MPI_Bcast(&word, 1, MPI_INT, 0, WORLD);
    if (world_rank == 1) send_word(0, 0);
}

// ranks: 2
// says: collective 1 on rows
// says: collective 1 on columns
// never: mismatch
CASE(barriers_on_two_communicators_cross, DRIVEN) {
    MPI_Comm comms[2] = {named_copy("rows"), named_copy("columns")};
    MPI_Barrier(comms[world_rank]);
    MPI_Barrier(comms[PEER]);
}

// ranks: 2
// says: waits to finish MPI_Allreduce with MPI_MAX (4 bytes), a persistent collective on MPI_COMM_WORLD
CASE(a_persistent_collective_is_started_once_only, DRIVEN) {
    MPI_Request request;
    MPI_Allreduce_init(&word, results, 1, MPI_INT, MPI_MAX, WORLD, MPI_INFO_NULL, &request);
    if (world_rank == 0) MPI_Start(&request);
    MPI_Wait(&request, IGNORE);
}

// ranks: 3
// says: blocked in MPI_Comm_split
// says: waits for rank [2, 0] to make a communicator from MPI_COMM_WORLD
CASE(one_rank_skips_a_split, DRIVEN) {
    MPI_Comm part;
    if (world_rank != 2) MPI_Comm_split(WORLD, 0, 0, &part);
}

// ranks: 2
// hosts
// says: rank 0: blocked in MPI_Win_fence
// says: rank 1: blocked in MPI_Recv
CASE(one_rank_skips_a_fence, DRIVEN) {
    MPI_Win window = new_window();
    if (world_rank == 1) receive_word(0, 0);
    MPI_Win_fence(0, window);
}

// ranks: 2
// says: waits for rank [1, 0] to post a window
CASE(both_start_before_they_post, DRIVEN) { MPI_Win_start(group_of(PEER), 0, new_window()); }

// ranks: 2
// says: ranks 0, 1: blocked in MPI_Win_wait
// says: waits for a window's origins to complete
CASE(both_wait_before_they_complete, DRIVEN) {
    MPI_Win window = new_window();
    MPI_Win_post(group_of(PEER), 0, window);
    MPI_Win_wait(window);
}

// ranks: 2
// says: ranks 0, 1: blocked in MPI_Win_lock
// says: waits for a window's lock at rank [1, 0]
CASE(locks_are_taken_in_opposite_orders, DRIVEN, ONE_HOST("a lock on another host is a doubt")) {
    MPI_Win window = new_window();
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, world_rank, 0, window);
    MPI_Barrier(WORLD);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, PEER, 0, window);
}

// ranks: 2
// says: rank 0: blocked in MPI_File_open
// says: rank 1: blocked in MPI_Finalize
CASE(one_rank_opens_a_shared_file, DRIVEN) {
    MPI_File file;
    if (world_rank == 0) MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
}

static void finish_at_once(void) {}

// ranks: 2
// says: ranks 0, 1: blocked in MPI_Recv
CASE(the_other_threads_have_ended, DRIVEN, THREADS(MPI_THREAD_MULTIPLE)) {
    start_helper(finish_at_once);
    join_helper();
    MPI_Recv(&word, 1, MPI_INT, PEER, 0, named_copy("own"), IGNORE);
}

// ranks: 2
// says: rank 0: exited
// says: rank 1: blocked in MPI_Recv
CASE(the_sender_has_closed_its_session, DRIVEN, OWN_INIT, ONE_HOST("there the proof needs MPI_Init")) {
    MPI_Session session;
    MPI_Group all;
    MPI_Comm comm;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &all);
    MPI_Comm_create_from_group(all, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Comm_rank(comm, &world_rank);
    if (world_rank == 1) MPI_Recv(&word, 1, MPI_INT, 0, 0, comm, IGNORE);
    MPI_Comm_free(&comm);
    MPI_Session_finalize(&session);
}

// ranks: 2
// says: blocked in MPI_Recv
// never: collective mismatch
CASE(ranks_have_parted_ways_on_a_revoked_communicator, DRIVEN) {
    return_errors();
    MPI_Comm copy = named_copy("copy");
    MPI_Barrier(WORLD);
    MPIX_Comm_revoke(copy);
    if (world_rank == 0) MPI_Barrier(copy);
    else MPI_Bcast(&word, 1, MPI_INT, 0, copy);
    receive_word(PEER, 0);
}
