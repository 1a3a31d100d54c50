/* The GPU benchmark, on one rank or on two that share a GPU. `cargo xtask gpu-check` packs it. */
#include "benchmark.h"

#include <stdarg.h>

enum { SAMPLES = 5, MOST_ITERATIONS = 4096 };

int rank, peer;
CUstream stream;
static double seconds_per_sample;

void fail(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
}

void report(const char *format, ...) {
    if (rank != 0) return;
    va_list values;
    va_start(values, format);
    vprintf(format, values);
    va_end(values);
    putchar('\n');
    fflush(stdout);
}

static double sample(void (*run)(long), long iterations) {
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    run(iterations);
    double seconds = MPI_Wtime() - start;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
}

static int compare(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

double time_of(void (*run)(long)) {
    long iterations = 2;
    double samples[SAMPLES];
    /* The first run sets up pools and mappings, and the next finds the length of a sample. */
    sample(run, iterations);
    while (iterations < MOST_ITERATIONS && sample(run, iterations) < seconds_per_sample)
        iterations *= 2;
    for (int i = 0; i < SAMPLES; i++) samples[i] = sample(run, iterations) / iterations;
    qsort(samples, SAMPLES, sizeof *samples, compare);
    return samples[SAMPLES / 2];
}

void *open_peers_memory(void *own) {
    if (peer == rank) return own;
    CUipcMemHandle handle;
    CUdeviceptr theirs;
    CU(cuIpcGetMemHandle(&handle, DEVICE_POINTER(own)));
    MPI_Sendrecv_replace(&handle, sizeof handle, MPI_BYTE, peer, 0, peer, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    CU(cuIpcOpenMemHandle(&theirs, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    return (void *)(uintptr_t)theirs;
}

void close_peers_memory(void *theirs) {
    if (peer != rank) CU(cuIpcCloseMemHandle(DEVICE_POINTER(theirs)));
    MPI_Barrier(MPI_COMM_WORLD);
}

static _Noreturn void usage(void) {
    fail("usage, on 1 or 2 ranks: SECONDS_PER_SAMPLE and one of\n"
         "  usual|enqueue|queue BYTES...\n"
         "  handoff host|values|kernel...\n"
         "  kernels BYTES...\n"
         "  probes");
}

static size_t size_in(const char *text, size_t unit) {
    long long bytes = atoll(text);
    if (bytes <= 0 || bytes > 1 << 30 || bytes % unit != 0)
        fail("%s is not a multiple of %zu bytes up to 1 GB", text, unit);
    return bytes;
}

int main(int argc, char **argv) {
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (argc < 3 || ranks > 2) usage();
    peer = ranks - 1 - rank;
    seconds_per_sample = atof(argv[1]);
    gpu_start(0);
    stream = gpu_stream();

    const char *what = argv[2];
    if (strcmp(what, "probes") == 0) probe_driver();
    else if (argc == 3) usage();
    for (int i = 3; i < argc; i++) {
        if (strcmp(what, "handoff") == 0) time_handoff(argv[i]);
        else if (strcmp(what, "kernels") == 0) time_kernels(size_in(argv[i], 4096));
        else time_exchange(what, size_in(argv[i], 8));
    }
    MPI_Finalize();
}
