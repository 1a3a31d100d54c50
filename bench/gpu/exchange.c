/* Kernel, exchange, kernel. Each kernel checks all of the last message and writes the next. */
#include "benchmark.h"

#include <stream-triggering.h>

static unsigned long long *in, *out, *mismatches, words, messages;
static MPI_Comm stream_comm;
static MPIS_Queue queue;
static MPIS_Request matched[2];

/* MPIS calls return their errors, whatever the error handler. */
static void check(int code) {
    char text[MPI_MAX_ERROR_STRING];
    if (code == MPIS_SUCCESS) return;
    MPI_Error_string(code, text, &(int){0});
    fail("%s", text);
}

static unsigned long long first_word(int sender, unsigned long long message) {
    return (2 * message + sender) << 32;
}

static void launch_step(void) {
    struct step_parameters step = {.in = messages ? in : NULL,
                                   .out = out,
                                   .words = words,
                                   .expected = first_word(peer, messages),
                                   .next = first_word(rank, messages + 1),
                                   .mismatches = mismatches};
    gpu_launch(stream, "test_step", words, &step);
    messages++;
}

static void usual_loop(long iterations) {
    for (long i = 0; i < iterations; i++) {
        launch_step();
        CU(cuStreamSynchronize(stream));
        MPI_Sendrecv(out, words, MPI_UINT64_T, peer, 0, in, words, MPI_UINT64_T, peer, 0,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

static void enqueue_loop(long iterations) {
    for (long i = 0; i < iterations; i++) {
        MPI_Request requests[2];
        launch_step();
        MPIX_Irecv_enqueue(in, words, MPI_UINT64_T, peer, 0, stream_comm, &requests[0]);
        MPIX_Isend_enqueue(out, words, MPI_UINT64_T, peer, 0, stream_comm, &requests[1]);
        MPIX_Waitall_enqueue(2, requests, MPI_STATUSES_IGNORE);
    }
    CU(cuStreamSynchronize(stream));
}

static void queue_loop(long iterations) {
    for (long i = 0; i < iterations; i++) {
        launch_step();
        check(MPIS_Enqueue_startall(queue, 2, matched));
        check(MPIS_Enqueue_waitall(queue));
    }
    CU(cuStreamSynchronize(stream));
}

static double time_enqueue_loop(void) {
    MPI_Info info;
    MPIX_Stream mpi_stream;
    MPI_Info_create(&info);
    MPI_Info_set(info, "type", "cudaStream_t");
    MPIX_Info_set_hex(info, "value", &stream, sizeof stream);
    MPIX_Stream_create(info, &mpi_stream);
    MPI_Info_free(&info);
    MPIX_Stream_comm_create(MPI_COMM_WORLD, mpi_stream, &stream_comm);
    double seconds = time_of(enqueue_loop);
    MPI_Comm_free(&stream_comm);
    MPIX_Stream_free(&mpi_stream);
    return seconds;
}

static double time_queue_loop(void) {
    MPI_Comm world = MPI_COMM_WORLD;
    check(MPIS_Queue_init(&queue, GPU_MEM_OPS, &stream));
    check(MPIS_Recv_init(in, words, MPI_UINT64_T, peer, 0, world, MPI_INFO_NULL, &matched[0]));
    check(MPIS_Send_init(out, words, MPI_UINT64_T, peer, 0, world, MPI_INFO_NULL, &matched[1]));
    check(MPIS_Matchall(2, matched, MPI_STATUSES_IGNORE));
    double seconds = time_of(queue_loop);
    check(MPIS_Queue_wait(queue));
    check(MPIS_Request_freeall(2, matched));
    check(MPIS_Queue_free(&queue));
    return seconds;
}

void time_exchange(const char *loop, size_t bytes) {
    in = gpu_alloc(bytes), out = gpu_alloc(bytes), mismatches = gpu_alloc(8);
    words = bytes / 8, messages = 0;
    unsigned long long wrong = 0;
    gpu_copy(mismatches, &wrong, 8);

    double seconds;
    if (strcmp(loop, "usual") == 0) seconds = time_of(usual_loop);
    else if (strcmp(loop, "enqueue") == 0) seconds = time_enqueue_loop();
    else if (strcmp(loop, "queue") == 0) seconds = time_queue_loop();
    else fail("there is no loop \"%s\"", loop);

    launch_step();
    CU(cuStreamSynchronize(stream));
    gpu_copy(&wrong, mismatches, 8);
    if (wrong) fail("the %s loop of %zu bytes delivered %llu wrong words", loop, bytes, wrong);
    MPI_Barrier(MPI_COMM_WORLD);
    report("%zu\t%.2f", bytes, seconds * 1e6);
    gpu_free(in), gpu_free(out), gpu_free(mismatches);
}
