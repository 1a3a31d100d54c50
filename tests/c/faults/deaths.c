/* What each kind of operation does when rank 1 of 4 dies, in a job that goes on. */
#include <signal.h>
#include <sys/mman.h>

#include "faults.h"
#include "stream-triggering.h"

#define WORLD MPI_COMM_WORLD
enum { VICTIM = 1, SURVIVORS = 3 };

/* The victim dies outside MPI, once the others have come here. None of them knows of it before. */
static void victim_dies(void) {
    if (world_rank != VICTIM) return announce("ready-%d", world_rank);
    for (int rank = 0; rank < world_size; rank++)
        if (rank != VICTIM) await("ready-%d", rank);
    sleep_ms(20);
    raise(SIGKILL);
}

/* Checks that a group holds these ranks of the world, and frees it. */
static void check_group(MPI_Group group, int count, const int *ranks) {
    MPI_Group world, expected;
    int likeness;
    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, count, ranks, &expected);
    MPI_Group_compare(group, expected, &likeness);
    CHECK_EQ(likeness, MPI_IDENT);
    MPI_Group_free(&group), MPI_Group_free(&expected), MPI_Group_free(&world);
}

CASE(messages_fail, DRIVEN) {
    enum { FLOOD = 3000 };
    static MPI_Request flood[FLOOD];
    char *out = payload(HUGE, 1), *in = guarded(HUGE);
    MPI_Request requests[4];
    MPI_Message claimed;
    int word = 7, flag;
    return_errors();
    if (world_rank == VICTIM) {
        OK(MPI_Send(&word, 1, MPI_INT, 0, 1, WORLD));
        OK(MPI_Issend(out, HUGE, MPI_BYTE, 0, 2, WORLD, &requests[0]));
        OK(MPI_Issend(out, HUGE, MPI_BYTE, 0, 3, WORLD, &requests[1]));
        OK(MPI_Send(&word, 1, MPI_INT, 0, 3, WORLD));
        victim_dies();
    }
    if (world_rank == 0) OK(MPI_Mprobe(VICTIM, 2, WORLD, &claimed, MPI_STATUS_IGNORE));
    OK(MPI_Irecv(in, TINY, MPI_BYTE, VICTIM, 0, WORLD, &requests[0]));
    OK(MPI_Issend(out, TINY, MPI_BYTE, VICTIM, 0, WORLD, &requests[1]));
    OK(MPI_Issend(out, HUGE, MPI_BYTE, VICTIM, 0, WORLD, &requests[2]));
    OK(MPI_Isendrecv(out, HUGE, MPI_BYTE, VICTIM, 0, NULL, 0, MPI_BYTE, MPI_PROC_NULL, 0, WORLD,
                     &requests[3]));
    for (int i = 0; i < FLOOD; i++) OK(MPI_Isend(out, MEDIUM, MPI_BYTE, VICTIM, 0, WORLD, &flood[i]));
    victim_dies();

    if (world_rank == 2) CHECK_CLASS(MPI_Probe(VICTIM, 0, WORLD, MPI_STATUS_IGNORE), FAILED);
    if (world_rank == 3) CHECK_CLASS(MPI_Ssend(out, TINY, MPI_BYTE, VICTIM, 0, WORLD), FAILED);
    for (int i = 0; i < COUNT_OF(requests); i++) {
        CHECK_CLASS(MPI_Wait(&requests[i], MPI_STATUS_IGNORE), FAILED);
        CHECK(requests[i] == MPI_REQUEST_NULL);
    }
    for (int i = 0; i < FLOOD; i++) {
        int class = class_of(MPI_Wait(&flood[i], MPI_STATUS_IGNORE));
        CHECK(class == FAILED || class == MPI_SUCCESS);
    }
    CHECK_CLASS(MPI_Send(&word, 1, MPI_INT, VICTIM, 0, WORLD), FAILED);
    CHECK_CLASS(MPI_Iprobe(VICTIM, 0, WORLD, &flag, MPI_STATUS_IGNORE), FAILED);
    if (world_rank == 0) {
        OK(MPI_Recv(&flag, 1, MPI_INT, VICTIM, 1, WORLD, MPI_STATUS_IGNORE));
        CHECK_EQ(flag, word);
        CHECK_CLASS(MPI_Mrecv(in, HUGE, MPI_BYTE, &claimed, MPI_STATUS_IGNORE), FAILED);
        /* The short message must not pass for the long one before it. */
        CHECK_CLASS(MPI_Recv(in, HUGE, MPI_BYTE, VICTIM, 3, WORLD, MPI_STATUS_IGNORE), FAILED);
    }
    CHECK_BLANK(in, HUGE);
    /* The survivors can still talk in the same communicator. */
    int to = (int[]){2, 0, 3, 0}[world_rank], from = (int[]){3, 0, 0, 2}[world_rank];
    OK(MPI_Sendrecv(out, HUGE, MPI_BYTE, to, 0, in, HUGE, MPI_BYTE, from, 0, WORLD, MPI_STATUS_IGNORE));
    CHECK_PAYLOAD(in, HUGE, 1);
    shrink_and_check(WORLD, SURVIVORS);
}

CASE(wildcards_wait_for_an_acknowledgement, DRIVEN) {
    MPI_Request requests[2] = {MPI_REQUEST_NULL}, cancelled;
    MPI_Status status;
    MPI_Group group;
    int word = 0, other, flag, count, index;
    return_errors();
    OK(MPI_Irecv(&word, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &requests[1]));
    OK(MPI_Irecv(&other, 1, MPI_INT, MPI_ANY_SOURCE, 2, WORLD, &cancelled));
    victim_dies();

    CHECK_CLASS(MPI_Recv(&other, 1, MPI_INT, MPI_ANY_SOURCE, 1, WORLD, &status), FAILED);
    CHECK_CLASS(MPI_Probe(MPI_ANY_SOURCE, 1, WORLD, &status), FAILED);
    CHECK_CLASS(MPI_Wait(&requests[1], &status), PENDING);
    CHECK_CLASS(MPI_Test(&requests[1], &flag, &status), PENDING);
    CHECK_CLASS(MPI_Waitany(2, requests, &index, &status), PENDING);
    CHECK(!flag && index == 1 && requests[1] != MPI_REQUEST_NULL);
    OK(MPI_Cancel(&cancelled));
    OK(MPI_Wait(&cancelled, &status));
    MPI_Test_cancelled(&status, &flag);
    CHECK(flag);

    OK(MPIX_Comm_get_failed(WORLD, &group));
    check_group(group, 1, (int[]){VICTIM});
    OK(MPIX_Comm_failure_get_acked(WORLD, &group));
    check_group(group, 0, &count);
    OK(MPIX_Comm_ack_failed(WORLD, 0, &count));
    CHECK_EQ(count, 0);
    if (world_rank == 0) OK(MPIX_Comm_failure_ack(WORLD));
    OK(MPIX_Comm_ack_failed(WORLD, world_rank, &count));
    CHECK_EQ(count, 1);
    OK(MPIX_Comm_failure_get_acked(WORLD, &group));
    check_group(group, 1, (int[]){VICTIM});

    OK(MPI_Test(&requests[1], &flag, &status));
    CHECK(!flag);
    OK(MPI_Send(&world_size, 1, MPI_INT, world_rank, 0, WORLD));
    OK(MPI_Wait(&requests[1], &status));
    CHECK(word == world_size && status.MPI_SOURCE == world_rank);
}

CASE(collectives_fail, DRIVEN) {
    char *buffers[] = {guarded(HUGE), guarded(HUGE), guarded(HUGE), guarded(4 * LARGE)};
    MPI_Request requests[5];
    MPI_Comm child, rest;
    return_errors();
    OK(MPI_Comm_split(WORLD, world_rank == VICTIM, 0, &rest));
    OK(MPI_Allreduce_init(MPI_IN_PLACE, buffers[0], HUGE, MPI_BYTE, MPI_BOR, WORLD, MPI_INFO_NULL,
                          &requests[0]));
    OK(MPI_Alltoall_init(MPI_IN_PLACE, 0, MPI_BYTE, buffers[3], LARGE, MPI_BYTE, WORLD, MPI_INFO_NULL,
                         &requests[1]));
    if (world_rank == VICTIM) victim_dies();
    OK(MPI_Startall(2, requests));
    OK(MPI_Ibarrier(WORLD, &requests[2]));
    OK(MPI_Ibcast(buffers[1], HUGE, MPI_BYTE, VICTIM, WORLD, &requests[3]));
    OK(MPI_Iallreduce(MPI_IN_PLACE, buffers[2], MEDIUM, MPI_BYTE, MPI_BOR, WORLD, &requests[4]));
    victim_dies();

    CHECK_CLASS(MPI_Barrier(WORLD), FAILED);
    for (int i = 0; i < COUNT_OF(requests); i++)
        CHECK_CLASS(MPI_Wait(&requests[i], MPI_STATUS_IGNORE), FAILED);
    for (int i = 0; i < 2; i++) {
        OK(MPI_Start(&requests[i]));
        CHECK_CLASS(MPI_Wait(&requests[i], MPI_STATUS_IGNORE), FAILED);
        OK(MPI_Request_free(&requests[i]));
    }
    CHECK_CLASS(MPI_Bcast(buffers[1], TINY, MPI_BYTE, 0, WORLD), FAILED);
    CHECK_CLASS(MPI_Comm_split(WORLD, 0, 0, &child), FAILED);
    CHECK_CLASS(MPI_Comm_dup(WORLD, &child), FAILED);
    check_works(rest, SURVIVORS);
    shrink_and_check(WORLD, SURVIVORS);
}

CASE(agreements_name_new_deaths, DRIVEN) {
    MPI_Request request;
    MPI_Group group;
    int flag = ~(1 << world_rank), count;
    return_errors();
    victim_dies();
    CHECK_CLASS(MPIX_Comm_agree(WORLD, &flag), FAILED);
    CHECK_EQ(flag, ~0xd);
    /* It is not enough that some have acknowledged it. */
    OK(MPIX_Comm_ack_failed(WORLD, world_rank, &count));
    OK(MPIX_Comm_iagree(WORLD, &flag, &request));
    CHECK_CLASS(MPI_Wait(&request, MPI_STATUS_IGNORE), FAILED);
    OK(MPIX_Comm_ack_failed(WORLD, world_size, &count));
    OK(MPIX_Comm_agree(WORLD, &flag));

    /* The next to die has led those agreements, and has watched the first. */
    MPI_Comm shrunk;
    OK(MPIX_Comm_shrink(WORLD, &shrunk));
    if (world_rank == 0) raise(SIGKILL);
    CHECK_CLASS(MPIX_Comm_agree(WORLD, &flag), FAILED);
    OK(MPIX_Comm_get_failed(WORLD, &group));
    check_group(group, 2, (int[]){VICTIM, 0});
    shrink_and_check(shrunk, 2);
}

CASE(intercommunicators_shrink, DRIVEN) {
    MPI_Comm side, both, shrunk, merged;
    int is_upper = world_rank / 2, flag = ~(1 << world_rank), remote_size;
    return_errors();
    OK(MPI_Comm_split(WORLD, is_upper, 0, &side));
    OK(MPI_Intercomm_create(side, 0, WORLD, is_upper ? 0 : 2, 0, &both));
    victim_dies();
    /* The upper group is whole, and so is the other's leader. */
    CHECK_CLASS(MPI_Intercomm_create(side, 0, WORLD, is_upper ? 0 : 2, 1, &shrunk), FAILED);
    CHECK_CLASS(MPIX_Comm_agree(both, &flag), FAILED);
    CHECK_EQ(flag, is_upper ? ~0x1 : ~0xc);
    OK(MPIX_Comm_shrink(both, &shrunk));
    MPI_Comm_remote_size(shrunk, &remote_size);
    CHECK(size_of(shrunk) == 1 + is_upper && remote_size == 2 - is_upper);
    OK(MPI_Intercomm_merge(shrunk, is_upper, &merged));
    check_works(merged, SURVIVORS);
}

static void await_death(void) { CHECK_CLASS(MPI_Probe(VICTIM, 0, WORLD, MPI_STATUS_IGNORE), FAILED); }

static MPI_Group group_of(int count, const int *ranks) {
    MPI_Group world, group;
    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, count, ranks, &group);
    MPI_Group_free(&world);
    return group;
}

/* Rank 0 gives the first meeting up without reading what rank 2 has said in it. */
CASE(survivors_meet_under_the_tag_of_a_failed_meeting, DRIVEN) {
    MPI_Comm made;
    return_errors();
    victim_dies();
    if (world_rank == 0) await_death();
    CHECK_CLASS(MPI_Comm_create_group(WORLD, group_of(4, (int[]){0, 1, 2, 3}), 0, &made), FAILED);
    OK(MPI_Comm_create_group(WORLD, group_of(SURVIVORS, (int[]){2, 0, 3}), 0, &made));
    check_works(made, SURVIVORS);
}

CASE(survivors_connect, DRIVEN) {
    char port[MPI_MAX_PORT_NAME];
    MPI_Comm shrunk, side, both, merged;
    setenv("FLINT_FABRIC_INTERFACE", "lo", false);
    return_errors();
    victim_dies();
    OK(MPIX_Comm_shrink(WORLD, &shrunk));
    OK(MPI_Comm_split(shrunk, world_rank > 0, 0, &side));
    if (world_rank == 0) OK(MPI_Open_port(MPI_INFO_NULL, port));
    OK(MPI_Bcast(port, sizeof port, MPI_CHAR, 0, shrunk));
    OK((world_rank == 0 ? MPI_Comm_accept : MPI_Comm_connect)(port, MPI_INFO_NULL, 0, side, &both));
    if (world_rank == 0) OK(MPI_Close_port(port));
    OK(MPI_Intercomm_merge(both, world_rank > 0, &merged));
    check_works(merged, SURVIVORS);
}

CASE(channels_and_queues_fail, DRIVEN) {
    char *out = payload(HUGE, 1), *in = guarded(HUGE), *queued = guarded(TINY);
    MPI_Request parted[2];
    MPIS_Request ends[2];
    MPIS_Queue queue;
    MPIX_Stream stream;
    MPI_Comm on_stream;
    int peer = world_rank ^ 1, flag;
    return_errors();
    OK(MPIX_Stream_create(MPI_INFO_NULL, &stream));
    OK(MPIX_Stream_comm_create(WORLD, stream, &on_stream));
    OK(MPI_Psend_init(out, 2, HUGE / 2, MPI_BYTE, VICTIM, 0, WORLD, MPI_INFO_NULL, &parted[0]));
    OK(MPI_Precv_init(in, 2, HUGE / 2, MPI_BYTE, VICTIM, 0, WORLD, MPI_INFO_NULL, &parted[1]));
    OK(MPIS_Queue_init(&queue, THREAD, NULL));
    OK(MPIS_Send_init(out, HUGE, MPI_BYTE, peer, 0, WORLD, MPI_INFO_NULL, &ends[0]));
    OK(MPIS_Recv_init(in, HUGE, MPI_BYTE, peer, 0, WORLD, MPI_INFO_NULL, &ends[1]));
    OK(MPIS_Matchall(2, ends, MPI_STATUSES_IGNORE));
    if (world_rank == VICTIM) victim_dies();
    OK(MPI_Startall(2, parted));
    OK(MPI_Pready_range(0, 1, parted[0]));
    OK(MPIS_Enqueue_startall(queue, 2, ends));
    OK(MPIS_Enqueue_waitall(queue));
    OK(MPIX_Recv_enqueue(queued, TINY, MPI_BYTE, MPI_ANY_SOURCE, 0, on_stream, MPI_STATUS_IGNORE));
    victim_dies();

    CHECK_CLASS(MPIX_Stream_synchronize(stream), FAILED);
    for (int round = 0; round < 2; round++) {
        CHECK_CLASS(MPI_Wait(&parted[1], MPI_STATUS_IGNORE), FAILED);
        CHECK_CLASS(MPI_Parrived(parted[1], 0, &flag), FAILED);
        CHECK_CLASS(MPI_Wait(&parted[0], MPI_STATUS_IGNORE), FAILED);
        CHECK_CLASS(MPIS_Queue_wait(queue), peer == VICTIM ? FAILED : MPI_SUCCESS);
        if (round == 1) break;
        OK(MPI_Startall(2, parted));
        OK(MPI_Pready_range(0, 1, parted[0]));
        OK(MPIS_Enqueue_startall(queue, 2, ends));
        OK(MPIS_Enqueue_waitall(queue));
    }
    if (peer == VICTIM) CHECK_BLANK(in, HUGE);
    else CHECK_PAYLOAD(in, HUGE, 1);
    for (int i = 0; i < 2; i++) OK(MPI_Request_free(&parted[i]));
    OK(MPIS_Request_freeall(2, ends));
    OK(MPIS_Queue_free(&queue));
}

CASE(windows_fail, DRIVEN) {
    char *memory, *buffer = guarded(HUGE);
    MPI_Group world, victim;
    MPI_Request request;
    MPI_Win win;
    return_errors();
    OK(MPI_Win_allocate(HUGE, 1, MPI_INFO_NULL, WORLD, &memory, &win));
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    fill(memory, HUGE, world_rank);
    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, 1, (int[]){VICTIM}, &victim);
    if (world_rank == VICTIM) {
        OK(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win));
        OK(MPI_Get(buffer, TINY, MPI_BYTE, 0, 0, TINY, MPI_BYTE, win));
        OK(MPI_Win_flush(0, win));
    }
    OK(MPI_Barrier(WORLD));

    /* Each survivor waits for the victim in another way. */
    if (world_rank == 2) {
        OK(MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, win));
        OK(MPI_Rget(buffer, HUGE, MPI_BYTE, 0, 0, HUGE, MPI_BYTE, win, &request));
    } else if (world_rank == 3) {
        OK(MPI_Win_post(victim, 0, win));
    }
    victim_dies();
    if (world_rank == 0) {
        CHECK_CLASS(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win), FAILED);
    } else if (world_rank == 2) {
        CHECK_CLASS(MPI_Wait(&request, MPI_STATUS_IGNORE), FAILED);
        CHECK_CLASS(MPI_Put(buffer, TINY, MPI_BYTE, 0, 0, TINY, MPI_BYTE, win), FAILED);
        CHECK_CLASS(MPI_Win_unlock(0, win), FAILED);
    } else {
        CHECK_CLASS(MPI_Win_wait(win), FAILED);
    }
    CHECK_CLASS(MPI_Win_fence(0, win), FAILED);
    CHECK_BLANK(buffer, HUGE);

    /* A rank's own memory outlasts the others' windows. */
    if (world_rank == 0) OK(MPI_Win_free(&win));
    shrink_and_check(WORLD, SURVIVORS);
    if (world_rank != 0) {
        CHECK_PAYLOAD(memory, HUGE, world_rank);
        OK(MPI_Win_free(&win));
    }
}

/* Rank 0 watches the victim. The others stay outside MPI, and so have yet to hear of its death. */
CASE(an_epoch_that_has_lost_accesses_does_not_end_for_others, DRIVEN) {
    MPI_Win windows[2];
    int *words[2], word = 0;
    return_errors();
    for (int i = 0; i < 2; i++) {
        OK(MPI_Win_allocate(sizeof word, sizeof word, MPI_INFO_NULL, WORLD, &words[i], &windows[i]));
        MPI_Win_set_errhandler(windows[i], MPI_ERRORS_RETURN);
        *words[i] = 0;
    }
    OK(MPI_Barrier(WORLD));
    if (world_rank == 2) OK(MPI_Win_post(group_of(1, (int[]){0}), 0, windows[0]));
    if (world_rank == 0) {
        OK(MPI_Win_start(group_of(1, (int[]){2}), 0, windows[0]));
        OK(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 3, 0, windows[1]));
        OK(MPI_Put(&(int){1}, 1, MPI_INT, 3, 0, 1, MPI_INT, windows[1]));
        OK(MPI_Win_flush(3, windows[1]));
    }
    OK(MPI_Barrier(WORLD));
    victim_dies();
    if (world_rank == 0) {
        await_death(), sleep_ms(50);
        CHECK_CLASS(MPI_Put(&(int){2}, 1, MPI_INT, 2, 0, 1, MPI_INT, windows[0]), FAILED);
        CHECK_CLASS(MPI_Win_complete(windows[0]), FAILED);
        CHECK_CLASS(MPI_Put(&(int){2}, 1, MPI_INT, 3, 0, 1, MPI_INT, windows[1]), FAILED);
        CHECK_CLASS(MPI_Win_unlock(3, windows[1]), FAILED);
        sleep_ms(50), announce("ended");
    }
    await("ended");
    if (world_rank == 2) CHECK_CLASS(MPI_Win_wait(windows[0]), FAILED);
    if (world_rank == 3) CHECK_CLASS(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 3, 0, windows[1]), FAILED);
    for (int i = 0; i < 2; i++) OK(MPI_Win_free(&windows[i]));
}

static void die(int signal) { (void)signal, raise(SIGKILL); }

/* The victim dies on touching its data, when the ranks have begun to exchange theirs. */
CASE(an_aggregated_write_fails, DRIVEN) {
    char *out = mmap(NULL, HUGE, world_rank == VICTIM ? PROT_NONE : PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    MPI_File file;
    MPI_Info info;
    return_errors();
    MPI_Info_create(&info);
    MPI_Info_set(info, "romio_cb_write", "enable");
    OK(MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, info, &file));
    OK(MPI_Barrier(WORLD));
    if (world_rank == VICTIM) signal(SIGSEGV, die), sleep_ms(50);
    CHECK_CLASS(MPI_File_write_at_all(file, world_rank * HUGE, out, HUGE, MPI_BYTE, MPI_STATUS_IGNORE), FAILED);
    CHECK_EQ(munmap(out, HUGE), 0);
    CHECK_CLASS(MPI_File_close(&file), FAILED);
    shrink_and_check(WORLD, SURVIVORS);
}

CASE(finalize_outlasts_a_death, DRIVEN) {
    MPI_Request request;
    OK(MPI_Issend(&world_size, 1, MPI_INT, VICTIM, 0, WORLD, &request));
    OK(MPI_Request_free(&request));
    victim_dies();
}

CASE(a_death_is_fatal_under_the_default_handler, DRIVEN) {
    victim_dies();
    MPI_Barrier(WORLD);
}

CASE(all_die, DRIVEN) {
    return_errors();
    MPI_Barrier(WORLD);
    raise(SIGKILL);
}
