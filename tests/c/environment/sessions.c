/* Sessions. tests/tests/sessions.rs starts the driven cases, and some others under Hydra. */
#include "environment.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LARGE = 3 << 20 };

/* A session, and a communicator of some of the job's ranks. */
struct user {
    MPI_Session session;
    MPI_Comm comm;
    int rank, size;
};

static int launch_rank(void) { return getenv("PMI_RANK") ? atoi(getenv("PMI_RANK")) : 0; }

/* Of the ranks from `first` to `last`, which is -1 for the job's last. */
static struct user open_among(int first, int last, const char *tag) {
    struct user user;
    MPI_Group all, members;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &user.session);
    MPI_Group_from_session_pset(user.session, "mpi://WORLD", &all);
    MPI_Group_size(all, &user.size);
    MPI_Group_range_incl(all, 1, (int[][3]){{first, last < 0 ? user.size - 1 : last, 1}}, &members);
    MPI_Comm_create_from_group(members, tag, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &user.comm);
    MPI_Group_free(&all);
    MPI_Group_free(&members);
    MPI_Comm_rank(user.comm, &user.rank);
    MPI_Comm_size(user.comm, &user.size);
    return user;
}

static struct user open_all(void) { return open_among(0, -1, "all"); }

static void end(struct user user) {
    MPI_Comm_free(&user.comm);
    MPI_Session_finalize(&user.session);
    CHECK(user.session == MPI_SESSION_NULL);
}

static void add_up_and_end(struct user user) {
    int sum;
    MPI_Allreduce(&user.rank, &sum, 1, MPI_INT, MPI_SUM, user.comm);
    CHECK_EQ(sum, user.size * (user.size - 1) / 2);
    end(user);
}

CASE(sessions_before_during_and_after_the_world, RANKS(1, 3), OWN_INIT) {
    int flag, level;
    add_up_and_end(open_all());
    struct user lasting = open_all();
    MPI_Initialized(&flag);
    CHECK(!flag);
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &level);
    add_up_and_end(open_all());
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    MPI_Finalized(&flag);
    CHECK(flag);
    add_up_and_end(lasting);
    add_up_and_end(open_all());
}

CASE(sessions_in_a_loop, RANKS(3), OWN_INIT, FLINT_ONLY("MPICH starts anew each time")) {
    for (int round = 0; round < 300; round++) add_up_and_end(open_all());
}

CASE(a_first_session_after_finalize, RANKS(3), OWN_INIT, FLINT_ONLY("it checks the launcher's part")) {
    start_mpi(MPI_THREAD_SINGLE);
    MPI_Finalize();
    if (world_rank > 0) add_up_and_end(open_among(1, 2, "late"));
}

CASE(a_rank_may_never_use_mpi, RANKS(3), OWN_INIT, FLINT_ONLY("MPICH waits for it"),
     ONE_HOST("across hosts, a first session waits in the launcher's barrier")) {
    if (launch_rank() > 0) add_up_and_end(open_among(1, 2, "pair"));
}

/* Rank 3 makes the arena and exits. Rank 2 has it from rank 3, and ranks 1 and 0 from rank 2. */
CASE(sessions_wait_for_no_outsider, RANKS(4), OWN_INIT, FLINT_ONLY("MPICH waits for all"),
     ONE_HOST("across hosts, a first session waits in the launcher's barrier")) {
    int rank = launch_rank();
    if (rank < 3) await(rank == 2 ? "first-is-in" : "first-is-gone");
    if (rank == 3) {
        struct user alone = open_among(3, 3, "alone");
        announce("first-is-in");
        add_up_and_end(open_among(2, 3, "early"));
        add_up_and_end(alone);
        announce("first-is-leaving");
        return;
    }
    if (rank == 2) {
        add_up_and_end(open_among(2, 3, "early"));
        await("first-is-leaving");
        sleep_ms(100);
        announce("first-is-gone");
    }
    add_up_and_end(open_among(0, 2, "late"));
}

CASE(late_ranks_meet_after_all_others_have_exited, RANKS(4), OWN_INIT, FLINT_ONLY("MPICH waits for all"),
     ONE_HOST("across hosts, a first session waits in the launcher's barrier")) {
    int rank = launch_rank();
    if (rank >= 2) await("done-0"), await("done-1"), sleep_ms(100);
    add_up_and_end(open_among(rank & 2, rank | 1, "pair"));
    announce("done-%d", rank);
}

/* The sender's exit would lose whatever it still held. */
CASE(session_finalize_completes_freed_and_buffered_traffic, RANKS(2), OWN_INIT,
     FLINT_ONLY("MPICH refuses to finalize")) {
    struct user user = open_all();
    MPI_Comm split, comm;
    MPI_Request request;
    MPI_Comm_split(user.comm, 0, 0, &split);
    MPI_Comm_dup(split, &comm);
    char *freed = user.rank == 0 ? payload(LARGE, 1) : guarded(LARGE);
    char *buffered = user.rank == 0 ? payload(LARGE, 2) : guarded(LARGE);
    if (user.rank == 0) {
        MPI_Session_attach_buffer(user.session, MPI_BUFFER_AUTOMATIC, 0);
        MPI_Bsend(buffered, LARGE, MPI_BYTE, 1, 2, comm);
        MPI_Isend(freed, LARGE, MPI_BYTE, 1, 1, comm, &request);
    } else {
        sleep_ms(100);
        MPI_Irecv(buffered, LARGE, MPI_BYTE, 0, 2, comm, &request);
        MPI_Request_free(&request);
        MPI_Irecv(freed, LARGE, MPI_BYTE, 0, 1, comm, &request);
    }
    MPI_Request_free(&request);
    MPI_Comm_free(&split);
    MPI_Comm_free(&comm);
    end(user);
    CHECK_PAYLOAD(freed, LARGE, 1);
    CHECK_PAYLOAD(buffered, LARGE, 2);
    memset(freed, 0, LARGE);
}

CASE(sessions_keep_their_traffic_and_buffers_apart, RANKS(2), FLINT_ONLY("MPICH refuses to finalize")) {
    struct user busy = open_all(), idle = open_all();
    char *message = world_rank == 0 ? payload(LARGE, 0) : guarded(LARGE), *room = malloc(LARGE + 999);
    MPI_Request flush;
    int size, flushed;
    if (world_rank == 0) {
        MPI_Session_attach_buffer(busy.session, room, LARGE + 999);
        MPI_Comm_set_errhandler(idle.comm, MPI_ERRORS_RETURN);
        CHECK_CLASS(MPI_Bsend(message, LARGE, MPI_BYTE, 1, 0, idle.comm), MPI_ERR_BUFFER);
        MPI_Bsend(message, LARGE, MPI_BYTE, 1, 0, busy.comm);
        MPI_Session_iflush_buffer(busy.session, &flush);
        MPI_Test(&flush, &flushed, MPI_STATUS_IGNORE);
        CHECK(!flushed);
    }
    end(idle);
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank == 0) {
        char *back;
        MPI_Wait(&flush, MPI_STATUS_IGNORE);
        MPI_Session_detach_buffer(busy.session, &back, &size);
        CHECK(back == room && size == LARGE + 999);
    } else {
        MPI_Recv(message, LARGE, MPI_BYTE, 0, 0, busy.comm, MPI_STATUS_IGNORE);
    }
    CHECK_PAYLOAD(message, LARGE, 0);
    end(busy);
}

/* A strided message cannot be fetched without its sender. */
CASE(init_advances_an_open_session, RANKS(2), OWN_INIT, FLINT_ONLY("MPICH's start-up blocks")) {
    struct user user = open_all();
    MPI_Request send = MPI_REQUEST_NULL;
    MPI_Datatype halves;
    char *buffer = guarded(LARGE);
    MPI_Type_vector(LARGE / 16, 8, 16, MPI_BYTE, &halves);
    MPI_Type_commit(&halves);
    if (user.rank == 0) MPI_Isend(buffer, 1, halves, 1, 0, user.comm, &send);
    else MPI_Recv(buffer, 1, halves, 0, 0, user.comm, MPI_STATUS_IGNORE);
    start_mpi(MPI_THREAD_SINGLE);
    MPI_Wait(&send, MPI_STATUS_IGNORE);
    MPI_Finalize();
    end(user);
}

static void *use_sessions(void *tag) {
    for (int round = 0; round < 20; round++) add_up_and_end(open_among(0, -1, tag));
    return NULL;
}

CASE(threads_open_sessions_at_once, RANKS(3), OWN_INIT, FLINT_ONLY("MPICH starts anew each time")) {
    char *tags[] = {"a", "b", "c"};
    pthread_t threads[COUNT_OF(tags)];
    for (int i = 0; i < COUNT_OF(tags); i++) CHECK_EQ(pthread_create(&threads[i], NULL, use_sessions, tags[i]), 0);
    for (int i = 0; i < COUNT_OF(tags); i++) pthread_join(threads[i], NULL);
}

CASE(thread_levels_may_differ, RANKS(3), OWN_INIT, FLINT_ONLY("MPICH has one level")) {
    const char *levels[] = {"MPI_THREAD_SINGLE", "MPI_THREAD_MULTIPLE", "MPI_THREAD_SERIALIZED"};
    const char *kinds = "mpi_memory_alloc_kinds", *granted = "mpi,system,mpi:alloc_mem";
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comms[20];
    int level, one = 1, sum;
    start_mpi(MPI_THREAD_FUNNELED);
    MPI_Info used, asked = info_with("thread_level", levels[world_rank]);
    MPI_Info_set(asked, kinds, "system,abacus,mpi:alloc_mem,mpi:nonsense");
    MPI_Session_init(asked, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Session_get_info(session, &used);
    CHECK_TEXT(value_of(used, "thread_level"), levels[world_rank]);
    CHECK_TEXT(value_of(used, kinds), granted);
    MPI_Query_thread(&level);
    CHECK_EQ(level, MPI_THREAD_FUNNELED);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "mixed", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comms[0]);
    /* Each rank leads in its turn. */
    for (int i = 1; i < COUNT_OF(comms); i++) {
        MPI_Comm_split(comms[i - 1], 0, (world_rank + i) % world_size, &comms[i]);
        MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, comms[i]);
        CHECK_EQ(sum, world_size);
    }
    MPI_Comm_get_info(comms[19], &used);
    CHECK_TEXT(value_of(used, kinds), granted);
    MPI_Session_finalize(&session);
    MPI_Finalize();
}

/* Started as programs of 1 and 2 ranks. */
CASE(each_program_is_a_process_set, DRIVEN, OWN_INIT) {
    const char *names[] = {"mpi://WORLD", "mpi://SELF", "flint://APP/0", "flint://APP/1"};
    int rank = launch_rank(), sizes[] = {3, 1, 1, 2}, count, got;
    int ranks[] = {rank, 0, rank == 0 ? 0 : MPI_UNDEFINED, rank == 0 ? MPI_UNDEFINED : rank - 1};
    MPI_Session session;
    CHECK_TEXT(value_of(MPI_INFO_ENV, "maxprocs"), rank == 0 ? "1" : "2");
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Session_get_num_psets(session, MPI_INFO_NULL, &count);
    CHECK_EQ(count, COUNT_OF(names));
    for (int n = 0; n < count; n++) {
        char name[MPI_MAX_PSET_NAME_LEN];
        MPI_Info info;
        MPI_Group group;
        MPI_Session_get_nth_pset(session, MPI_INFO_NULL, n, &(int){sizeof name}, name);
        CHECK_TEXT(name, names[n]);
        MPI_Session_get_pset_info(session, name, &info);
        CHECK_EQ(atoi(value_of(info, "mpi_size")), sizes[n]);
        MPI_Group_from_session_pset(session, name, &group);
        MPI_Group_rank(group, &got);
        CHECK_EQ(got, ranks[n]);
    }
    MPI_Session_finalize(&session);
}

static struct user closed_at_exit;
static void close_at_exit(void) {
    if (closed_at_exit.size > 0) add_up_and_end(closed_at_exit);
}

CASE(a_session_may_end_in_an_exit_handler, RANKS(2), OWN_INIT, FLINT_ONLY("it checks the launcher's part")) {
    atexit(close_at_exit);
    add_up_and_end(open_all());
    /* A child's exit handlers must not speak for the rank. */
    if (fork() == 0) exit(0);
    CHECK(wait(NULL) > 0);
    closed_at_exit = open_all();
}

CASE(one_rank_exits_with_a_session_open, DRIVEN, OWN_INIT) {
    if (strcmp(case_arguments[0], "after-world") == 0) start_mpi(MPI_THREAD_SINGLE), MPI_Finalize();
    add_up_and_end(open_all());
    struct user user = open_all();
    if (user.rank == 1 && strcmp(case_arguments[0], "abort") == 0) MPI_Abort(user.comm, 42);
    if (user.rank == 1) exit(0);
    MPI_Barrier(user.comm);
}
