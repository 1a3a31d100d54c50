/* Thread levels, and streams with two users. */
#include "checking.h"

static MPI_Comm comms[2];

static void *ask_rank(void *unused) {
    int rank;
    MPI_Comm_rank(WORLD, &rank);
    return unused;
}

// ranks: 1
// says: thread level violated: at MPI_THREAD_SINGLE, only the thread that initialised MPI may call
// says: rank 0: MPI_Comm_rank, called from ask_rank at
CASE(second_thread_after_plain_init, DRIVEN) { run_beside(ask_rank, NULL); }

static void *enter_barrier(void *unused) {
    MPI_Barrier(WORLD);
    return unused;
}

// ranks: 2
// says: at MPI_THREAD_FUNNELED, only the thread that initialised MPI may call it
// says: MPI_Barrier, called from enter_barrier at
CASE(second_thread_when_funneled, DRIVEN, THREADS(MPI_THREAD_FUNNELED)) {
    run_beside(enter_barrier, NULL);
}

/* No message comes, so whichever is first is still inside when the other enters. */
static void *receive_on_first(void *unused) {
    MPI_Recv(&in[0], 1, MPI_INT, 0, 0, comms[0], IGNORE);
    return unused;
}

static void receive_on_second(void) { MPI_Recv(&in[1], 1, MPI_INT, 0, 1, comms[1], IGNORE); }

// ranks: 1
// says: at MPI_THREAD_SERIALIZED, two threads are inside MPI at once
// says: MPI_Recv, called from receive_on_first at
// says: MPI_Recv, called from receive_on_second at
CASE(two_threads_at_once_when_serialized, DRIVEN, THREADS(MPI_THREAD_SERIALIZED)) {
    comms[0] = comms[1] = WORLD;
    run_beside(receive_on_first, receive_on_second);
}

static void *finalize(void *unused) {
    MPI_Finalize();
    return unused;
}

// ranks: 1
// says: only the thread that initialised MPI may finalise it
CASE(second_thread_finalizes, DRIVEN, OWN_INIT) {
    start_mpi(MPI_THREAD_MULTIPLE);
    run_beside(finalize, NULL);
}

static void share_a_stream(void) {
    MPIX_Stream stream;
    MPIX_Stream_create(MPI_INFO_NULL, &stream);
    for (int i = 0; i < 2; i++) comms[i] = new_stream_comm(stream);
}

// ranks: 1
// says: concurrent use of a stream
// says: MPI_Recv, called from receive_on_first at
// says: MPI_Recv, called from receive_on_second at
CASE(two_communicators_of_one_stream_at_once, DRIVEN, THREADS(MPI_THREAD_MULTIPLE)) {
    share_a_stream();
    run_beside(receive_on_first, receive_on_second);
}

static MPI_Request pending;

static void await_pending(void) { MPI_Wait(&pending, IGNORE); }

// ranks: 1
// says: concurrent use of a stream
// says: MPI_Wait, called from await_pending at
CASE(wait_for_a_streams_request_beside_its_user, DRIVEN, THREADS(MPI_THREAD_MULTIPLE)) {
    share_a_stream();
    MPI_Irecv(&in[1], 1, MPI_INT, 0, 1, comms[0], &pending);
    run_beside(receive_on_first, await_pending);
}
