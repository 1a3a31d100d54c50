/* What a CUDA stream's queues refuse, and how they fail. */
#include "trigger.h"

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

CASE(trigger_refusals, RANKS(1)) {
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

CASE(trigger_freed_peer, RANKS(2)) {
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

CASE(trigger_cuda_error, RANKS(2), STANDIN_ONLY("it injects the error")) {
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
        __atomic_store_n(word, 1, __ATOMIC_SEQ_CST);
        int done, code;
        while ((code = MPI_Test(&request, &done, MPI_STATUS_IGNORE)) == MPI_SUCCESS) CHECK(!done);
        FAILS(code, "CUDA_ERROR");
        FAILS(MPIX_Stream_synchronize(on.stream), "CUDA_ERROR");
        FAILS(MPIS_Wait(matched, MPI_STATUS_IGNORE), "CUDA_ERROR");
        FAILS(MPIS_Queue_wait(on.queue), "CUDA_ERROR");
        FAILS(MPIS_Enqueue_waitall(on.queue), "CUDA_ERROR");
    } else {
        /* No data comes from the failed rank. */
        FAILS(MPIS_Queue_wait(on.queue), "freed");
    }
    OK(MPIS_Request_freeall(2, matched));
    stop_driving(&on);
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
