/* Programs in which every rank waits for long, and that then finish. */
#include "hangs.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

static void lull(void) { sleep_ms(LULL_MS); }

static void send_late(void) { lull(), send_word(PEER, 0); }

// ranks: 3
// hosts
CASE(a_rank_computes, DRIVEN) {
    if (world_rank == 2) lull();
    MPI_Barrier(WORLD);
}

// ranks: 2
// hosts
CASE(a_rank_is_late_for_the_end, DRIVEN) {
    if (world_rank == 1) lull();
}

/* All but one rank wait at any time, and each for long enough to answer several waves. */
// ranks: 4
// hosts
CASE(ranks_take_turns, DRIVEN) {
    for (int round = 0; round < 2; round++) {
        if (round > 0 || world_rank > 0) receive_word(LEFT, 0);
        sleep_ms(LULL_MS / 7);
        if (round < 1 || RIGHT > 0) send_word(RIGHT, 0);
    }
}

// ranks: 2
// hosts
CASE(another_thread_sends, DRIVEN, THREADS(MPI_THREAD_MULTIPLE)) {
    if (world_rank == 0) start_helper(send_late);
    receive_word(PEER, 0);
    if (world_rank == 0) join_helper();
    else send_word(0, 0);
}

static MPI_Request generalised;

static int query(void *state, MPI_Status *status) { return (void)state, (void)status, MPI_SUCCESS; }
static int forget(void *state) { return (void)state, MPI_SUCCESS; }
static int cancel(void *state, int is_complete) { return (void)state, (void)is_complete, MPI_SUCCESS; }

static int complete_when_due(void *deadline, MPI_Status *status) {
    if (MPI_Wtime() > *(double *)deadline) MPI_Grequest_complete(generalised);
    return (void)status, MPI_SUCCESS;
}

// ranks: 1
CASE(a_polled_request_has_a_timer, DRIVEN) {
    double deadline = MPI_Wtime() + LULL_MS / 1000.0;
    MPIX_Grequest_start(query, forget, cancel, complete_when_due, NULL, &deadline, &generalised);
    MPI_Wait(&(MPI_Request){generalised}, IGNORE);
}

static int send_when_due(MPIX_Async_thing thing) {
    if (MPI_Wtime() < *(double *)MPIX_Async_get_state(thing)) return MPIX_ASYNC_NOPROGRESS;
    return send_word(0, 0), MPIX_ASYNC_DONE;
}

// ranks: 1
CASE(a_progress_hook_has_a_timer, DRIVEN) {
    double deadline = MPI_Wtime() + LULL_MS / 1000.0;
    MPIX_Async_start(send_when_due, &deadline, MPIX_STREAM_NULL);
    receive_word(0, 0);
}

// ranks: 2
CASE(a_loop_of_tests_gives_up, DRIVEN) {
    if (world_rank == 0) return receive_word(1, 0);
    for (double end = MPI_Wtime() + LULL_MS / 1000.0; MPI_Wtime() < end; usleep(100))
        MPI_Iprobe(0, 0, WORLD, &word, IGNORE);
    send_word(0, 0);
}

static void lull_in_queue(void *unused) { (void)unused, lull(); }

// ranks: 2
CASE(a_queue_sends_later, DRIVEN) {
    MPIX_Stream stream;
    MPI_Comm comm;
    MPIX_Stream_create(MPI_INFO_NULL, &stream);
    MPIX_Stream_comm_create(WORLD, stream, &comm);
    if (world_rank == 0) {
        MPIX_Host_enqueue(stream, lull_in_queue, NULL);
        MPIX_Send_enqueue(&word, 1, MPI_INT, 1, 0, comm);
        receive_word(1, 0);
        MPIX_Stream_synchronize(stream);
    } else {
        MPI_Recv(&word, 1, MPI_INT, 0, 0, comm, IGNORE);
        send_word(0, 0);
    }
}

static void add_slowly(void *in, void *out, int *count, MPI_Datatype *type) {
    (void)count, (void)type, lull();
    *(int *)out += *(int *)in;
}

// ranks: 2
CASE(a_users_operation_is_slow, DRIVEN) {
    MPI_Op slow;
    MPI_Op_create(add_slowly, true, &slow);
    if (world_rank == 1) sleep_ms(700);
    MPI_Reduce(&(int){3}, &word, 1, MPI_INT, slow, 0, WORLD);
    MPI_Bcast(&word, 1, MPI_INT, 0, WORLD);
    CHECK_EQ(word, 6);
}

// ranks: 3
// hosts
CASE(a_lock_is_held_for_long, DRIVEN) {
    MPI_Win window = new_window();
    if (world_rank == 1) MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    if (world_rank == 1) MPI_Put(&(int){5}, 1, MPI_INT, 0, 0, 1, MPI_INT, window), MPI_Win_flush(0, window);
    MPI_Barrier(WORLD);
    if (world_rank == 1) lull(), MPI_Win_unlock(0, window);
    if (world_rank == 2) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
        MPI_Get(&word, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
        MPI_Win_unlock(0, window);
        CHECK_EQ(word, 5);
    }
    MPI_Win_free(&window);
}

/* Only the library's threads serve rank 0, while it is blocked. */
// ranks: 2
// hosts
CASE(a_blocked_rank_is_a_passive_target, DRIVEN) {
    MPI_Win window;
    MPI_Win_create(&word, sizeof word, sizeof word, MPI_INFO_NULL, WORLD, &window);
    for (int round = 0; world_rank == 1 && round < 8; round++) {
        MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
        MPI_Accumulate(&(int){1}, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, window);
        MPI_Win_unlock(0, window);
        sleep_ms(LULL_MS / 8);
    }
    MPI_Win_free(&window);
    CHECK_EQ(word, world_rank == 0 ? 8 : 0);
}

/* Has a process outside the job keep the file locked for a while. */
static void lock_from_outside(const char *name) {
    int file = open(name, O_RDWR);
    CHECK_EQ(fcntl(file, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}), 0);
    if (fork() == 0) lull(), _exit(0);
    close(file);
}

/* Only the library's thread waits for the file. */
// ranks: 2
CASE(a_write_waits_for_a_lock_on_the_file, DRIVEN) {
    MPI_File file;
    MPI_Request request;
    MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_set_atomicity(file, true);
    if (world_rank == 0) {
        lock_from_outside("data");
        double start = MPI_Wtime();
        MPI_File_iwrite_at(file, 0, payload(LARGE, 0), LARGE, MPI_BYTE, &request);
        MPI_Wait(&request, IGNORE);
        CHECK(MPI_Wtime() - start > LULL_MS / 2000.0);
        wait(NULL);
    }
    MPI_File_close(&file);
}

static void open_port(char *name) {
    setenv("FLINT_FABRIC_INTERFACE", "lo", false);
    MPI_Open_port(MPI_INFO_NULL, name);
}

/* Nothing is under way in either rank but the connector's time limit. */
// ranks: 2
CASE(a_connect_runs_into_its_limit, DRIVEN) {
    char port[MPI_MAX_PORT_NAME];
    MPI_Comm inter;
    MPI_Info info;
    return_errors();
    if (world_rank == 0) open_port(port);
    MPI_Bcast(port, sizeof port, MPI_CHAR, 0, WORLD);
    MPI_Info_create(&info);
    MPI_Info_set(info, "timeout", "4");
    if (world_rank == 1) CHECK_CLASS(MPI_Comm_connect(port, info, 0, MPI_COMM_SELF, &inter), MPI_ERR_PORT);
    MPI_Barrier(WORLD);
}

/* First the children wait for their parents, then these for them, and last in an accept. */
// ranks: 2
CASE(jobs_wait_for_each_other, DRIVEN) {
    char port[MPI_MAX_PORT_NAME], *arguments[] = {"jobs_wait_for_each_other", NULL};
    MPI_Comm parents, inter;
    MPI_Comm_get_parent(&parents);
    if (parents == MPI_COMM_NULL) {
        if (world_rank == 0) open_port(port);
        MPI_Comm_spawn(program_invocation_name, arguments, 2, MPI_INFO_NULL, 0, WORLD, &inter, MPI_ERRCODES_IGNORE);
        lull();
        MPI_Bcast(port, sizeof port, MPI_CHAR, world_rank == 0 ? MPI_ROOT : MPI_PROC_NULL, inter);
        MPI_Comm_disconnect(&inter);
        MPI_Comm_accept(port, MPI_INFO_NULL, 0, WORLD, &inter);
    } else {
        MPI_Bcast(port, sizeof port, MPI_CHAR, 0, parents);
        MPI_Comm_disconnect(&(MPI_Comm){parents});
        lull();
        MPI_Comm_connect(port, MPI_INFO_NULL, 0, WORLD, &inter);
    }
    MPI_Comm_disconnect(&inter);
    if (parents != MPI_COMM_NULL) MPI_Finalize(), exit(0);
}
