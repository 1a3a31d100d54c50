/* What a CUDA stream's queues refuse, and how they fail. */
#include "trigger.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIZE = 64 };

static void check_unsupported(CUstream cuda, const char *cause) {
    MPIX_Stream stream;
    MPIS_Queue queue;
    return_errors();
    CHECK_CLASS(create_cuda_stream(cuda, &stream), MPI_ERR_UNSUPPORTED_OPERATION);
    FAILS(create_cuda_stream(cuda, &stream), cause);
    CHECK_EQ(MPIS_Queue_init(&queue, GPU_MEM_OPS, &cuda), MPIS_UNSUPPORTED_BEHAVIOR);
}

CASE(trigger_without_a_device, RANKS(1), STANDIN_ONLY("it hides the devices")) {
    setenv("STANDIN_DEVICES", "0", 1);
    check_unsupported(NULL, "no GPU");
}

CASE(trigger_without_memory_operations, RANKS(1), STANDIN_ONLY("it takes them away")) {
    setenv("STANDIN_NO_64_BIT", "1", 1);
    gpu_start(0);
    check_unsupported(gpu_stream(), "64-bit");
}

static void enqueue_from_the_proxy(void *on) {
    FAILS(MPIS_Enqueue_waitall(((struct driven *)on)->queue), "cannot call CUDA");
    FAILS(MPIS_Queue_wait(((struct driven *)on)->queue), "cannot call CUDA");
}

CASE(trigger_refusals, RANKS(1), ALSO_WITH("FLINT_GPU_DIRECT=1")) {
    gpu_start(0);
    struct driven on = drive(gpu_stream(), MPI_COMM_WORLD);
    char *in = device_guarded(SIZE), *out = device_payload(SIZE, 1);
    MPIX_Stream stream;
    MPIS_Queue queue;
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "type", "cudaStream_t");
    FAILS(MPIX_Stream_create(info, &stream), "absent");
    const char *const values[] = {"00", "[9]", "[7]0", "[7]GG", "[8", "[8]00"};
    EACH(i, COUNT_OF(values)) {
        MPI_Info_set(info, "value", values[i]);
        CHECK_CLASS(MPIX_Stream_create(info, &stream), MPI_ERR_INFO_VALUE);
    }
    MPI_Info_free(&info);
    CHECK_CLASS(MPIS_Queue_init(&queue, GPU_MEM_OPS, NULL), MPI_ERR_ARG);

    MPI_Request request, ordinary;
    MPIS_Request matched[2];
    match_sides(BYTES(in, SIZE), BYTES(out, SIZE), matched);
    OK(MPIX_Irecv_enqueue(in, SIZE, MPI_BYTE, 0, 0, on.comm, &request));
    FAILS(MPI_Request_free(&request), "needs a wait");
    OK(MPI_Irecv(in, SIZE, MPI_BYTE, 0, 1, on.comm, &ordinary));
    FAILS(MPIX_Wait_enqueue(&ordinary, MPI_STATUS_IGNORE), "not enqueued");
    OK(MPI_Cancel(&ordinary));
    OK(MPI_Wait(&ordinary, MPI_STATUS_IGNORE));

    /* Nothing is enqueued during a capture, which stays valid. */
    CUgraph graph;
    CU(cuStreamBeginCapture(on.cuda, CU_STREAM_CAPTURE_MODE_GLOBAL));
    check_unsupported(on.cuda, "captured");
    FAILS(MPIX_Send_enqueue(out, SIZE, MPI_BYTE, 0, 0, on.comm), "captured");
    FAILS(MPIX_Isend_enqueue(out, SIZE, MPI_BYTE, 0, 0, on.comm, &ordinary), "captured");
    FAILS(MPIX_Wait_enqueue(&request, MPI_STATUS_IGNORE), "captured");
    FAILS(MPIX_Barrier_enqueue(on.comm), "captured");
    FAILS(MPIX_Stream_synchronize(on.stream), "captured");
    CHECK_EQ(MPIS_Enqueue_startall(on.queue, 2, matched), MPIS_UNSUPPORTED_BEHAVIOR);
    CHECK_EQ(MPIS_Enqueue_waitall(on.queue), MPIS_UNSUPPORTED_BEHAVIOR);
    CU(cuStreamEndCapture(on.cuda, &graph));
    CU(cuGraphDestroy(graph));

    OK(MPI_Cancel(&request));
    OK(MPIX_Wait_enqueue(&request, MPI_STATUS_IGNORE));
    OK(MPIX_Stream_synchronize(on.stream));
    CHECK_DEVICE_BLANK(in, SIZE);
    MPIS_Request twice[] = {matched[0], matched[1], matched[0]};
    CHECK_EQ(MPIS_Enqueue_startall(on.queue, 3, twice), MPIS_INVALID_REQUEST_STATE);
    OK(MPIS_Enqueue_host(on.queue, enqueue_from_the_proxy, &on));
    enqueue_matched(&on, matched);
    OK(MPIS_Queue_wait(on.queue));
    CHECK_DEVICE_PAYLOAD(in, SIZE, 1);
    OK(MPIS_Request_freeall(2, matched));
    stop_driving(&on);
}

CASE(trigger_freed_peer, RANKS(2), ALSO_WITH("FLINT_GPU_DIRECT=1")) {
    gpu_start(0);
    struct driven on = drive(gpu_stream(), MPI_COMM_WORLD);
    MPIS_Request matched[2];
    match_sides(BYTES(gpu_alloc(SIZE), SIZE), BYTES(gpu_alloc(SIZE), SIZE), matched);
    if (world_rank == 0) {
        enqueue_matched(&on, matched);
        CU(cuStreamSynchronize(on.cuda));
        FAILS(MPIS_Queue_wait(on.queue), "freed");
        OK(MPIS_Queue_wait(on.queue));
    }
    OK(MPIS_Request_freeall(2, matched));
    stop_driving(&on);
}

/* Makes a stream fail as soon as the word is 1. */
static unsigned long long *fail_later(CUstream cuda) {
    unsigned long long *word = gpu_pinned(8);
    CU(cuStreamWaitValue64(cuda, DEVICE_POINTER(word), 1, CU_STREAM_WAIT_VALUE_GEQ));
    CU(standin_fail(cuda));
    return word;
}

CASE(trigger_cuda_error, RANKS(2), STANDIN_ONLY("it injects the error"), ALSO_WITH("FLINT_GPU_DIRECT=1")) {
    setenv("STANDIN_QUIET", "1", 1);
    gpu_start(0);
    struct driven on = drive(gpu_stream(), MPI_COMM_WORLD);
    char *in = gpu_alloc(SIZE), *out = gpu_alloc(SIZE);
    MPIS_Request matched[2];
    MPI_Request request;
    match_sides(BYTES(in, SIZE), BYTES(out, SIZE), matched);
    unsigned long long *word = world_rank == 0 ? fail_later(on.cuda) : NULL;
    enqueue_matched(&on, matched);
    if (world_rank == 0) {
        OK(MPIX_Isend_enqueue(out, SIZE, MPI_BYTE, 1, 0, on.comm, &request));
        OK(MPIX_Send_enqueue(out, SIZE, MPI_BYTE, 1, 1, on.comm));
        __atomic_store_n(word, 1, __ATOMIC_SEQ_CST);
        int done, code;
        while ((code = MPI_Test(&request, &done, MPI_STATUS_IGNORE)) == MPI_SUCCESS) CHECK(!done);
        FAILS(code, "CUDA_ERROR");
        FAILS(MPIX_Stream_synchronize(on.stream), "CUDA_ERROR");
        FAILS(MPIS_Wait(matched, MPI_STATUS_IGNORE), "CUDA_ERROR");
        FAILS(MPIS_Queue_wait(on.queue), "CUDA_ERROR");
        FAILS(MPIS_Enqueue_waitall(on.queue), "CUDA_ERROR");
    } else {
        /* No data comes from the failed rank, which has yet to free its requests. */
        CU(cuStreamSynchronize(on.cuda));
        FAILS(MPIS_Queue_wait(on.queue), "GPU has failed");
        OK(MPIX_Recv_enqueue(in, SIZE, MPI_BYTE, 0, 1, on.comm, MPI_STATUS_IGNORE));
        FAILS(MPIX_Stream_synchronize(on.stream), "rank 0 could not read");
        FAILS(MPI_Recv(in, SIZE, MPI_BYTE, 0, 0, on.comm, MPI_STATUS_IGNORE), "rank 0 could not read");
    }
    MPI_Barrier(MPI_COMM_WORLD);
    OK(MPIS_Request_freeall(2, matched));
    stop_driving(&on);
}

/* The sends are synchronous, so each waits for its receive. */
CASE(trigger_dropped_receives, RANKS(2), STANDIN_ONLY("it injects the error")) {
    enum { LONG = 1 << 20 };
    setenv("STANDIN_QUIET", "1", 1);
    gpu_start(0);
    struct driven on = drive(gpu_stream(), MPI_COMM_WORLD);
    char *data = world_rank == 0 ? gpu_alloc(2 * LONG) : payload(LONG, 1);
    if (world_rank == 0) {
        /* The pool grows now, since that waits for the stream. */
        MPI_Request request;
        OK(MPIX_Irecv_enqueue(data, LONG, MPI_BYTE, 1, 0, on.comm, &request));
        OK(MPIX_Recv_enqueue(data + LONG, LONG, MPI_BYTE, 1, 0, on.comm, MPI_STATUS_IGNORE));
        OK(MPIX_Wait_enqueue(&request, MPI_STATUS_IGNORE));
        OK(MPIX_Stream_synchronize(on.stream));
        unsigned long long *word = fail_later(on.cuda);
        OK(MPIX_Irecv_enqueue(data, LONG, MPI_BYTE, 1, 0, on.comm, &request));
        OK(MPIX_Recv_enqueue(data + LONG, LONG, MPI_BYTE, 1, 0, on.comm, MPI_STATUS_IGNORE));
        OK(MPIX_Wait_enqueue(&request, MPI_STATUS_IGNORE));
        __atomic_store_n(word, 1, __ATOMIC_SEQ_CST);
        FAILS(MPIX_Stream_synchronize(on.stream), "CUDA_ERROR");
    } else {
        EACH(i, 4) OK(MPI_Ssend(data, i % 2 ? SIZE : LONG, MPI_BYTE, 0, 0, on.comm));
    }
    MPI_Barrier(MPI_COMM_WORLD);
    stop_driving(&on);
}

/* Rank 0 has been told of its error, and finalises. Rank 1 waits for the collective. */
CASE(trigger_dropped_collective, DRIVEN, OWN_INIT) {
    setenv("STANDIN_QUIET", "1", 1);
    start_mpi(MPI_THREAD_SINGLE);
    gpu_start(0);
    struct driven on = drive(gpu_stream(), MPI_COMM_WORLD);
    MPIS_Request matched;
    OK(MPIS_Barrier_init(MPI_COMM_WORLD, MPI_INFO_NULL, &matched));
    unsigned long long *word = world_rank == 0 ? fail_later(on.cuda) : NULL;
    bool is_matched = getenv("IS_MATCHED");
    OK(is_matched ? MPIS_Enqueue_start(on.queue, &matched) : MPIX_Barrier_enqueue(on.comm));
    if (word) __atomic_store_n(word, 1, __ATOMIC_SEQ_CST);
    FAILS(is_matched ? MPIS_Queue_fence(on.queue) : MPIX_Stream_synchronize(on.stream),
          world_rank == 0 ? "CUDA_ERROR" : "rank 0 of the job has died");
    OK(MPIS_Request_free(&matched));
    stop_driving(&on);
    MPI_Finalize();
}

/* The receivers are told while the senders still have their requests. The ready sends and the short
 * partitioned one come before their receives, and use the link's credit. */
CASE(trigger_failed_channels, RANKS(2), STANDIN_ONLY("it injects the error")) {
    enum { LONG = 1 << 20, SHORT = 100 << 10, TURNS = 3 };
    setenv("STANDIN_QUIET", "1", 1);
    return_errors();
    gpu_start(0);
    char *data = world_rank == 0 ? gpu_alloc(LONG) : guarded(3 * LONG);
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Info none = MPI_INFO_NULL;
    MPIS_Queue queue;
    MPIS_Request matched[2];
    MPI_Request parted;
    OK(MPIS_Queue_init(&queue, THREAD, NULL));
    if (world_rank == 0) {
        OK(MPIS_Send_init(data, LONG, MPI_BYTE, 1, 0, world, none, matched));
        OK(MPIS_Rsend_init(data, SIZE, MPI_BYTE, 1, 1, world, none, matched + 1));
        OK(MPI_Psend_init(data, 2, SHORT, MPI_BYTE, 1, 2, world, none, &parted));
    } else {
        EACH(i, 2) OK(MPIS_Recv_init(data + i * LONG, LONG, MPI_BYTE, 0, i, world, none, matched + i));
        OK(MPI_Precv_init(data + 2 * LONG, 2, SHORT, MPI_BYTE, 0, 2, world, none, &parted));
    }
    OK(MPIS_Matchall(2, matched, MPI_STATUSES_IGNORE));
    if (world_rank == 0) {
        CU(standin_fail(gpu_stream()));
        CHECK(cuCtxSynchronize() != CUDA_SUCCESS);
    }
    const char *cause = world_rank == 0 ? "CUDA_ERROR" : "GPU has failed";
    EACH(turn, TURNS) {
        note("turn %d", turn);
        if (world_rank == 1) sleep_ms(10);
        OK(MPI_Start(&parted));
        if (world_rank == 0) EACH(i, 2) OK(MPI_Pready(1 - i, parted));
        EACH(i, 2) {
            OK(MPIS_Enqueue_start(queue, &matched[1 - i]));
            FAILS(MPIS_Queue_fence(queue), cause);
        }
        FAILS(MPI_Wait(&parted, MPI_STATUS_IGNORE), cause);
    }
    MPI_Barrier(world);
    OK(MPI_Request_free(&parted));
    OK(MPIS_Request_freeall(2, matched));
    OK(MPIS_Queue_free(&queue));
}

/* Rank 1's process dies. Below a wrapper, and deaf to SIGTERM, the others have over a second before
 * the launcher kills them. They wait for one message, for several, for a collective, and in an enqueued receive. */
CASE(trigger_dead_peer, DRIVEN, OWN_INIT, ONE_HOST("a far death is left to the launcher")) {
    signal(SIGTERM, SIG_IGN);
    pid_t child = fork();
    if (child > 0) {
        int status;
        CHECK_EQ(waitpid(child, &status, 0), child);
        while (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) pause();
        _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 1);
    }
    start_mpi(MPI_THREAD_SINGLE);
    gpu_start(0);
    struct driven on[4];
    EACH(i, 4) on[i] = drive(gpu_stream(), MPI_COMM_WORLD);
    char *data = gpu_alloc(8 * SIZE);
    MPIS_Request requests[7];
    EACH(i, 3)
    match_sides(BYTES(data + i * SIZE, SIZE), BYTES(data + 3 * SIZE, SIZE), requests + 2 * i);
    OK(MPIS_Allreduce_init(MPI_IN_PLACE, data + 4 * SIZE, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD,
                           MPI_INFO_NULL, requests + 6));
    MPI_Comm living;
    MPI_Comm_split(MPI_COMM_WORLD, world_rank == 1, 0, &living);
    if (world_rank != 1) {
        OK(MPIX_Recv_enqueue(data + 5 * SIZE, SIZE, MPI_BYTE, 1, 0, on[3].comm, MPI_STATUS_IGNORE));
        const int first[] = {0, 2, 6, 7};
        EACH(turn, 5) EACH(i, 3) {
            OK(MPIS_Enqueue_startall(on[i].queue, first[i + 1] - first[i], requests + first[i]));
            OK(MPIS_Enqueue_waitall(on[i].queue));
        }
        sleep_ms(150);
        EACH(i, 4) CU_GIVES(cuStreamQuery(on[i].cuda), CUDA_ERROR_NOT_READY);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank == 1) raise(SIGKILL);
    EACH(i, 4) CU(cuStreamSynchronize(on[i].cuda));
    /* On the direct path, a living rank may have told this one first. */
    EACH(i, 3) CHECK_CLASS(MPIS_Queue_wait(on[i].queue), MPI_ERR_OTHER);
    FAILS(MPIX_Stream_synchronize(on[3].stream), "rank 1 of the job has died");
    puts("released");
    fflush(stdout);
    MPI_Barrier(living);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

CASE(trigger_cuda_error_at_finalize, RANKS(1), OWN_INIT, STANDIN_ONLY("it injects the error")) {
    int status, pipes[2];
    char said[1000] = "";
    CHECK_EQ(pipe(pipes), 0);
    pid_t child = fork();
    if (child == 0) {
        dup2(pipes[1], STDERR_FILENO);
        clearenv();
        setenv("STANDIN_QUIET", "1", 1);
        gpu_load();
        start_mpi(MPI_THREAD_SINGLE);
        struct driven on = drive(NULL, MPI_COMM_WORLD);
        CUcontext context;
        CU(cuDevicePrimaryCtxRetain(&context, 0));
        CU(cuCtxPushCurrent(context));
        unsigned long long *word = fail_later(NULL);
        OK(MPIX_Barrier_enqueue(on.comm));
        __atomic_store_n(word, 1, __ATOMIC_SEQ_CST);
        MPI_Finalize();
        _exit(0);
    }
    close(pipes[1]);
    CHECK(read(pipes[0], said, sizeof said - 1) > 0);
    CHECK_EQ(waitpid(child, &status, 0), child);
    start_mpi(MPI_THREAD_SINGLE);
    note("%s", said);
    CHECK(WIFEXITED(status) && WEXITSTATUS(status) == 1);
    CHECK(strstr(said, "cannot finish") && strstr(said, "CUDA_ERROR"));
    MPI_Finalize();
}
