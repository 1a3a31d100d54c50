/* Reductions and packing of device memory beside a device copy, in GB/s read and written. Each
 * call includes its launch and its wait, and is first compared with the same call on the host. */
#include "benchmark.h"

static size_t bytes;
static char *source, *target; /* of 2 * bytes each */
static MPI_Datatype type;
static MPI_Op operation;
static void (*call)(const char *from, char *to);

static void copy(const char *from, char *to) {
    CU(cuMemcpyAsync(DEVICE_POINTER(to), DEVICE_POINTER(from), bytes, stream));
    CU(cuStreamSynchronize(stream));
}

static void reduce(const char *from, char *to) {
    int size;
    MPI_Type_size(type, &size);
    MPI_Reduce_local(from, to, bytes / size, type, operation);
}

static void pack(const char *from, char *to) {
    MPI_Pack(from, 1, type, to, bytes, &(int){0}, MPI_COMM_SELF);
}

static void unpack(const char *from, char *to) {
    MPI_Unpack(from, bytes, &(int){0}, to, 1, type, MPI_COMM_SELF);
}

static void repeat(long iterations) {
    while (iterations--) call(source, target);
}

static void fill(char *buffer, unsigned long long seed) {
    struct pattern_parameters pattern = {(unsigned char *)buffer, 2 * bytes, .seed = seed};
    gpu_launch(stream, "test_fill", pattern.bytes, &pattern);
    CU(cuStreamSynchronize(stream));
}

static void measure(const char *name, void (*chosen)(const char *, char *), int passes) {
    char *from = malloc(2 * bytes), *expected = malloc(2 * bytes);
    if (!from || !expected) fail("there is no host memory for %zu bytes", 4 * bytes);
    call = chosen;
    fill(source, 1), fill(target, 2);
    gpu_copy(from, source, 2 * bytes), gpu_copy(expected, target, 2 * bytes);
    call(from, expected);
    call(source, target);
    gpu_copy(from, target, 2 * bytes);
    if (memcmp(from, expected, 2 * bytes) != 0) fail("%s differs from the host's result", name);
    free(from), free(expected);
    report("%s\t%.3f", name, passes * bytes / time_of(repeat) / 1e9);
}

static void measure_reduction(const char *name, MPI_Op chosen, MPI_Datatype elements) {
    operation = chosen, type = elements;
    measure(name, reduce, 3);
}

/* Every other row. */
static void measure_rows(const char *name, void (*chosen)(const char *, char *), int row_bytes) {
    MPI_Type_vector(bytes / row_bytes, row_bytes / 8, row_bytes / 4, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    measure(name, chosen, 2);
    MPI_Type_free(&type);
}

void time_kernels(size_t size) {
    bytes = size, source = gpu_alloc(2 * bytes), target = gpu_alloc(2 * bytes);
    measure("device copy", copy, 2);
    measure_reduction("sum of floats", MPI_SUM, MPI_FLOAT);
    measure_reduction("sum of doubles", MPI_SUM, MPI_DOUBLE);
    measure_reduction("maximum of ints", MPI_MAX, MPI_INT);
    measure_rows("pack 4 KB rows", pack, 4096);
    measure_rows("pack 128 B rows", pack, 128);
    measure_rows("unpack 128 B rows", unpack, 128);
    gpu_free(source), gpu_free(target);
}
