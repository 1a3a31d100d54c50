/* The driver's documented behaviour. On a GPU, these cases check that the stand-in is faithful. */
#include "gpu.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void hold(CUstream stream, unsigned long long *word) {
    CU(cuStreamWaitValue64(stream, DEVICE_POINTER(word), *word + 1, CU_STREAM_WAIT_VALUE_GEQ));
}

static void let_go(unsigned long long *word) { __atomic_add_fetch(word, 1, __ATOMIC_SEQ_CST); }

static bool host_can_read(const void *memory) {
    int status;
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        (void)*(const volatile char *)memory;
        _exit(0);
    }
    CHECK_EQ(waitpid(child, &status, 0), child);
    return !WIFSIGNALED(status);
}

CASE(driver_needs_a_context, RANKS(1)) {
    CUdeviceptr memory;
    CUcontext context, popped;
    gpu_load();
    CU_GIVES(cuMemAlloc(&memory, 8), CUDA_ERROR_NOT_INITIALIZED);
    CU(cuInit(0));
    CU_GIVES(cuMemAlloc(&memory, 8), CUDA_ERROR_INVALID_CONTEXT);
    CU(cuDevicePrimaryCtxRetain(&context, 0));
    CU(cuCtxPushCurrent(context));
    CU(cuMemAlloc(&memory, 8));
    CU(cuDevicePrimaryCtxRelease(0));
    CU_GIVES(cuMemAlloc(&memory, 8), CUDA_ERROR_CONTEXT_IS_DESTROYED);
    CU(cuCtxPopCurrent(&popped));
    CHECK(popped == context);
    CU_GIVES(cuMemAlloc(&memory, 8), CUDA_ERROR_INVALID_CONTEXT);
}

CASE(driver_tells_memory_kinds_apart, RANKS(1)) {
    enum { BYTES = (2 << 20) + 999 };
    gpu_start(0);
    unsigned long long *mismatches = gpu_pinned(8);
    for (enum memory_kind kind = PAGEABLE; kind < MEMORY_KINDS; kind++) {
        note("%s memory", memory_kind_names[kind]);
        char *memory = alloc_of_kind(kind, BYTES);
        unsigned type = 9, managed = 0;
        int attributes[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED};
        CU(cuPointerGetAttributes(2, attributes, (void *[]){&type, &managed},
                                  DEVICE_POINTER(memory + 5)));
        CHECK_EQ(type, kind >= MANAGED ? CU_MEMORYTYPE_DEVICE : kind != PAGEABLE);
        CHECK_EQ(managed, kind == MANAGED);
        CUipcMemHandle handle;
        if (kind >= MANAGED)
            CHECK_EQ(cuIpcGetMemHandle(&handle, DEVICE_POINTER(memory)) == 0, kind == DEVICE);

        device_fill(memory, BYTES, kind);
        CHECK_DEVICE_PAYLOAD(memory, BYTES, kind);
        if (kind != PAGEABLE) {
            unsigned char last;
            enqueue_fill(NULL, memory, BYTES, kind);
            enqueue_check(NULL, memory, BYTES, kind, mismatches);
            gpu_copy(&last, memory + BYTES - 1, 1);
            CHECK_EQ(last, pattern_byte(kind, BYTES - 1));
            CHECK_EQ(*mismatches, 0);
        }
        if (on_standin || kind >= DEVICE) CHECK_EQ(host_can_read(memory), kind < DEVICE);
        free_of_kind(kind, memory, BYTES);
    }
    CHECK_COUNT("live device bytes", 0);
}

static void call_the_driver(void *result) { *(CUresult *)result = cuCtxSynchronize(); }

CASE(driver_streams_run_behind_the_host, RANKS(1)) {
    gpu_start(0);
    CUstream stream = gpu_stream(), blocking;
    CU(cuStreamCreate(&blocking, CU_STREAM_DEFAULT));
    unsigned long long *gate = gpu_pinned(16), *mismatches = gate + 1;
    char *buffer = device_guarded(1000), *source = payload(1000, 1);

    hold(stream, gate);
    CU(cuMemcpyAsync(DEVICE_POINTER(buffer), DEVICE_POINTER(source), 1000, stream));
    release(source);
    CU_GIVES(cuStreamQuery(stream), CUDA_ERROR_NOT_READY);
    if (on_standin && !one_queue()) CHECK_DEVICE_BLANK(buffer, 1000);
    let_go(gate);
    CU(cuStreamSynchronize(stream));
    CHECK_DEVICE_PAYLOAD(buffer, 1000, 1);

    gpu_delay(blocking, 5000);
    enqueue_fill(blocking, buffer, 1000, 2);
    enqueue_check(NULL, buffer, 1000, 2, mismatches);
    CU(cuStreamSynchronize(NULL));
    CHECK_EQ(*mismatches, 0);
    enqueue_check(NULL, buffer, 1000, 3, mismatches);
    CU(cuStreamSynchronize(NULL));
    CHECK(*mismatches > 900);

    gpu_launch(stream, "test_await", 1000, &(struct word_parameters){gate, *gate + 1});
    sleep_ms(10);
    CU_GIVES(cuStreamQuery(stream), CUDA_ERROR_NOT_READY);
    let_go(gate);
    CUresult inside = CUDA_ERROR_NOT_PERMITTED;
    if (on_standin) inside = 0, CU(cuLaunchHostFunc(stream, call_the_driver, &inside));
    device_release(buffer);
    CHECK_EQ(inside, CUDA_ERROR_NOT_PERMITTED);
}

CASE(driver_replays_a_capture, RANKS(1)) {
    gpu_start(0);
    CUstream stream = gpu_stream();
    unsigned long long *sum = gpu_pinned(8);
    CUgraph graph;
    CUgraphExec executable;
    CU(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    gpu_launch(stream, "test_add", 1, &(struct word_parameters){sum, 5});
    CU(cuStreamEndCapture(stream, &graph));
    CU(cuGraphInstantiateWithFlags(&executable, graph, 0));
    for (int i = 0; i < 3; i++) CU(cuGraphLaunch(executable, stream));
    CU(cuStreamSynchronize(stream));
    CHECK_EQ(*sum, 15);

    CUdeviceptr memory;
    CU(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    CU_GIVES(cuMemAlloc(&memory, 8), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    CU_GIVES(cuStreamEndCapture(stream, &graph), CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    CU(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED));
    CU(cuMemAlloc(&memory, 8));
    CU_GIVES(cuStreamSynchronize(stream), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    CU_GIVES(cuStreamEndCapture(stream, &graph), CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
}

static void count_destruction(void *count) { let_go(count); }

CASE(driver_captures_forks_and_keeps_user_objects, RANKS(1)) {
    gpu_start(0);
    CUstream origin = gpu_stream(), branch = gpu_stream();
    unsigned long long *sum = gpu_pinned(8), destructions = 0;
    CUevent event;
    CUgraph graph;
    CU(cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
    for (int joined = 0; joined <= 1; joined++) {
        CU(cuStreamBeginCapture(origin, CU_STREAM_CAPTURE_MODE_GLOBAL));
        CU(cuEventRecord(event, origin));
        CU(cuStreamWaitEvent(branch, event, 0));
        gpu_launch(branch, "test_add", 1, &(struct word_parameters){sum, 5});
        CU(cuEventRecord(event, branch));
        if (joined) CU(cuStreamWaitEvent(origin, event, 0));
        CU_GIVES(cuStreamEndCapture(origin, &graph),
                 joined ? 0 : CUDA_ERROR_STREAM_CAPTURE_UNJOINED);
    }
    CUuserObject object;
    CUgraphExec executable;
    CU(cuUserObjectCreate(&object, &destructions, count_destruction, 1,
                          CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
    CU(cuGraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE));
    CU(cuGraphInstantiateWithFlags(&executable, graph, 0));
    CU(cuGraphDestroy(graph));
    CU(cuGraphLaunch(executable, origin));
    CU(cuStreamSynchronize(origin));
    CHECK(*sum == 5 && destructions == 0);
    CU(cuGraphExecDestroy(executable));
    for (int waited = 0; !__atomic_load_n(&destructions, __ATOMIC_SEQ_CST); waited++, sleep_ms(1))
        CHECK(waited < 10000);
}

CASE(driver_copies_rows, RANKS(1)) {
    gpu_start(0);
    char *from = device_payload(100, 1), *expected = payload(100, 1), to[4][7];
    CUDA_MEMCPY2D copy = {
        .from = {3, 1, CU_MEMORYTYPE_DEVICE, .device = DEVICE_POINTER(from), .pitch = 20},
        .to = {0, 0, CU_MEMORYTYPE_HOST, .host = to, .pitch = 7},
        .width_bytes = 7,
        .height = 4};
    CU(cuMemcpy2DAsync(&copy, NULL));
    CU(cuStreamSynchronize(NULL));
    for (int row = 0; row < 4; row++) CHECK(memcmp(to[row], expected + 23 + 20 * row, 7) == 0);
    copy.to.pitch = 6;
    CU_GIVES(cuMemcpy2DAsync(&copy, NULL), CUDA_ERROR_INVALID_VALUE);
}

CASE(driver_shares_memory_between_processes, RANKS(2)) {
    gpu_start(0);
    char *own = device_payload(5000, world_rank);
    CUipcMemHandle handle;
    CUdeviceptr base, theirs;
    CU(cuMemGetAddressRange(&base, NULL, DEVICE_POINTER(own)));
    CU(cuIpcGetMemHandle(&handle, base));
    CHECK(cuIpcOpenMemHandle(&theirs, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS) != CUDA_SUCCESS);
    MPI_Sendrecv_replace(&handle, sizeof handle, MPI_BYTE, !world_rank, 0, !world_rank, 0,
                         MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    CU(cuIpcOpenMemHandle(&theirs, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    char *other = (char *)(uintptr_t)theirs + (DEVICE_POINTER(own) - base);
    CHECK_DEVICE_PAYLOAD(other, 5000, !world_rank);
    MPI_Barrier(MPI_COMM_WORLD);
    gpu_copy(own, &(uint64_t){0}, 8);
    MPI_Barrier(MPI_COMM_WORLD);

    for (unsigned round = 1; round <= 5; round++) {
        struct word_parameters signal = {(void *)other, 1}, wait = {(void *)own, round};
        if (world_rank == 0) gpu_launch(NULL, "test_add", 1, &signal);
        gpu_launch(NULL, "test_await", 64, &wait);
        if (world_rank == 1) gpu_launch(NULL, "test_add", 1, &signal);
    }
    CU(cuCtxSynchronize());
    CHECK_COUNT("live imported", 1);
    CU(cuIpcCloseMemHandle(theirs));
    MPI_Barrier(MPI_COMM_WORLD);
    device_release(own);
    CHECK_COUNT("freed while imported", 0);
    MPI_Barrier(MPI_COMM_WORLD);
    if (on_standin) CU_GIVES(cuIpcOpenMemHandle(&theirs, handle, 1), CUDA_ERROR_INVALID_HANDLE);
}
