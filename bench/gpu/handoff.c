/* The floor of an exchange: each rank runs a kernel, then waits for its peer's. No data moves. */
#include "benchmark.h"

/* Words in device memory. */
enum { SIGNAL, WORK, WORDS };
static unsigned long long *own, *theirs, rounds;

static void add_one(unsigned long long *word) {
    gpu_launch(stream, "test_add", 1, &(struct word_parameters){word, 1});
}

static void through_the_host(long iterations) {
    for (long i = 0; i < iterations; i++, rounds++) {
        add_one(&own[WORK]);
        CU(cuStreamSynchronize(stream));
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

static void by_stream_values(long iterations) {
    for (long i = 0; i < iterations; i++) {
        add_one(&own[WORK]);
        rounds++;
        CUstreamBatchMemOpParams operations[] = {
            {CU_STREAM_MEM_OP_WRITE_VALUE_64, DEVICE_POINTER(&theirs[SIGNAL]), .value = rounds},
            {CU_STREAM_MEM_OP_WAIT_VALUE_64, DEVICE_POINTER(&own[SIGNAL]), .value = rounds}};
        CU(cuStreamBatchMemOp(stream, 2, operations, 0));
    }
    CU(cuStreamSynchronize(stream));
}

static void by_a_spinning_kernel(long iterations) {
    for (long i = 0; i < iterations; i++) {
        add_one(&theirs[SIGNAL]);
        gpu_launch(stream, "test_await", 1, &(struct word_parameters){&own[SIGNAL], ++rounds});
    }
    CU(cuStreamSynchronize(stream));
}

void time_handoff(const char *way) {
    unsigned long long words[WORDS] = {0};
    own = gpu_alloc(sizeof words), rounds = 0;
    gpu_copy(own, words, sizeof words);
    theirs = open_peers_memory(own);

    void (*run)(long);
    if (strcmp(way, "host") == 0) run = through_the_host;
    else if (strcmp(way, "values") == 0) run = by_stream_values;
    else if (strcmp(way, "kernel") == 0) run = by_a_spinning_kernel;
    else fail("there is no hand-off \"%s\"", way);
    double seconds = time_of(run);

    gpu_copy(words, own, sizeof words);
    if (words[SIGNAL] != (run == through_the_host ? 0 : rounds) ||
        words[WORK] != (run == by_a_spinning_kernel ? 0 : rounds))
        fail("the hand-off \"%s\" lost a round", way);
    close_peers_memory(theirs);
    gpu_free(own);
    report("%s\t%.2f", way, seconds * 1e6);
}
