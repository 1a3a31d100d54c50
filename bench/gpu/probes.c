/* Asks the driver what its documentation leaves open, and what Flint and the stand-in assume. */
#include "benchmark.h"

#include <pthread.h>
#include <unistd.h>

enum { HOLD_US = 200000, BYTES = 1 << 20, STREAMS = 40, MOST_OPERATIONS = 20000 };

static volatile unsigned long long *gate, *marks;
static unsigned long long holds;
static pthread_t opener;
static CUstream other;

static void *open_gate_later(void *unused) {
    usleep(HOLD_US);
    *gate = holds;
    return unused;
}

static void start_opener(void) {
    holds++;
    if (pthread_create(&opener, NULL, open_gate_later, NULL) != 0) fail("cannot start a thread");
}

/* Blocks the stream for a while, by a wait for a value or by a spinning kernel. */
static void hold(bool by_kernel) {
    start_opener();
    struct word_parameters wait = {(unsigned long long *)gate, holds};
    if (by_kernel) gpu_launch(stream, "test_await", 1, &wait);
    else CU(cuStreamWaitValue64(stream, DEVICE_POINTER(gate), holds, CU_STREAM_WAIT_VALUE_GEQ));
    /* Work behind a wait is what blocks a shared hardware queue. */
    gpu_delay(stream, 0);
}

static bool is_held(void) { return *gate != holds; }

/* Returns whether the hold had ended already. */
static bool end_hold(void) {
    bool ended = !is_held();
    pthread_join(opener, NULL);
    CU(cuCtxSynchronize());
    return ended;
}

#define PROBE(found, name, ...)                                                                    \
    do {                                                                                           \
        hold(by_kernel);                                                                           \
        __VA_ARGS__;                                                                               \
        if (end_hold()) strcat(strcat(found, *found ? ", " : ""), name);                           \
    } while (0)

static void probe_calls_that_wait(bool by_kernel) {
    char found[512] = "", *pageable = aligned_alloc(BYTES, BYTES);
    void *device, *pinned;
    CUmodule module;
    CUfunction function;
    CUstream fresh;
    void *parameters = &(struct word_parameters){0};
    memset(pageable, 0, BYTES);
    PROBE(found, "cuMemAlloc", device = gpu_alloc(64 * BYTES));
    PROBE(found, "cuMemHostAlloc", pinned = gpu_pinned(BYTES));
    PROBE(found, "a copy on another stream",
          CU(cuMemcpyAsync(DEVICE_POINTER(pinned), DEVICE_POINTER(device), BYTES, other));
          CU(cuStreamSynchronize(other)));
    PROBE(found, "a kernel on another stream", gpu_delay(other, 0); CU(cuStreamSynchronize(other)));
    PROBE(found, "cuStreamCreate", fresh = gpu_stream());
    PROBE(found, "cuMemHostRegister", CU(cuMemHostRegister(pageable, BYTES, 0)));
    PROBE(found, "cuMemHostUnregister", CU(cuMemHostUnregister(pageable)));
    PROBE(found, "cuMemFreeHost", CU(cuMemFreeHost(pinned)));
    PROBE(found, "cuMemFree", gpu_free(device));
    PROBE(found, "cuModuleLoad", CU(cuModuleLoad(&module, getenv("CHECK_KERNELS"))));
    PROBE(found, "cuModuleGetFunction", CU(cuModuleGetFunction(&function, module, "test_delay")));
    PROBE(found, "a kernel's first launch",
          CU(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, other, &parameters, NULL)));
    CU(cuModuleUnload(module));
    CU(cuStreamDestroy(fresh));
    free(pageable);
    report("what waits for a stream that %s\t%s", by_kernel ? "spins" : "awaits a value",
           *found ? found : "nothing");
}

static void probe_hardware_queues(void) {
    CUstream streams[STREAMS];
    for (int i = 0; i < STREAMS; i++) streams[i] = gpu_stream();
    hold(false);
    for (int i = 0; i < STREAMS; i++)
        gpu_launch(streams[i], "test_add", 1, &(struct word_parameters){(void *)&marks[i], 1});
    usleep(HOLD_US / 2);
    int stalled = 0;
    for (int i = 0; i < STREAMS; i++) stalled += marks[i] == 0;
    bool too_late = end_hold();
    for (int i = 0; i < STREAMS; i++) CU(cuStreamDestroy(streams[i]));
    report("streams that stall behind a waiting one\t%d of %d%s", stalled, STREAMS,
           too_late ? ", but the launches blocked" : "");
}

static void probe_queue_depth(void) {
    int launches = 0;
    hold(false);
    for (; is_held() && launches < MOST_OPERATIONS; launches++) gpu_delay(stream, 0);
    end_hold();
    report("launches behind a wait until the host blocks\t%d", launches);
}

static void block_until_opened(void *unused) {
    for ((void)unused; is_held();) usleep(1000);
}

static void do_nothing(void *unused) { (void)unused; }

static void probe_host_functions(void) {
    start_opener();
    CU(cuLaunchHostFunc(stream, block_until_opened, NULL));
    usleep(HOLD_US / 10);
    CU(cuLaunchHostFunc(other, do_nothing, NULL));
    CU(cuStreamSynchronize(other));
    report("a blocked host function stalls another stream's\t%s", end_hold() ? "yes" : "no");
}

static void probe_capture(void) {
    CUgraph graph;
    CUgraphExec executable;
    marks[0] = 0;
    CU(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    CUresult result = cuStreamWriteValue64(stream, DEVICE_POINTER(marks), 7, 0);
    if (!result) result = cuStreamWaitValue64(stream, DEVICE_POINTER(marks), 7, 0);
    CUresult ended = cuStreamEndCapture(stream, &graph);
    const char *answer = gpu_error_name(result ? result : ended);
    if (!result && !ended) {
        CU(cuStreamSynchronize(stream));
        bool ran_early = marks[0] != 0;
        CU(cuGraphInstantiateWithFlags(&executable, graph, 0));
        CU(cuGraphLaunch(executable, stream));
        CU(cuStreamSynchronize(stream));
        answer = !ran_early && marks[0] == 7 ? "yes" : "no";
    }
    report("a capture records stream memory operations\t%s", answer);
}

/* Rank 1 frees memory that rank 0 has open, then exports its successor. */
static void probe_ipc(void) {
    void *own = gpu_alloc(4 * BYTES), *theirs = open_peers_memory(own), *again = own;
    CUipcMemHandle handle;
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1) {
        gpu_free(own);
        CU(cuIpcGetMemHandle(&handle, DEVICE_POINTER(again = gpu_alloc(4 * BYTES))));
    }
    int reused = again == own;
    MPI_Bcast(&reused, 1, MPI_INT, 1, MPI_COMM_WORLD);
    MPI_Bcast(&handle, sizeof handle, MPI_BYTE, 1, MPI_COMM_WORLD);
    if (rank == 0) {
        CUdeviceptr successor;
        CUresult result =
            cuIpcOpenMemHandle(&successor, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
        report("opening the successor of freed, open IPC memory\t%s, at %s address of its owner",
               gpu_error_name(result), reused ? "the same" : "another");
        hold(false);
        result = cuIpcCloseMemHandle(DEVICE_POINTER(theirs));
        report("closing that freed memory\t%s, and %s for a waiting stream", gpu_error_name(result),
               end_hold() ? "waits" : "does not wait");
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

void probe_driver(void) {
    char name[128];
    int version;
    CU(cuDeviceGetName(name, sizeof name, 0));
    CU(cuDriverGetVersion(&version));
    report("device\t%s, driver for CUDA %d.%d", name, version / 1000, version % 1000 / 10);
    gate = gpu_pinned(8), marks = gpu_pinned(8 * STREAMS), other = gpu_stream();
    if (rank == 0) {
        probe_calls_that_wait(false);
        probe_calls_that_wait(true);
        probe_hardware_queues();
        probe_queue_depth();
        probe_host_functions();
        probe_capture();
    }
    if (peer != rank) probe_ipc();
}
