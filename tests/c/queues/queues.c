#include "queues.h"

static const char *message_of(int code) {
    static _Thread_local char text[MPI_MAX_ERROR_STRING];
    int length;
    CHECK_EQ(MPI_Error_string(code, text, &length), MPI_SUCCESS);
    return text;
}

void check_success(const char *file, int line, int code) {
    if (code != MPI_SUCCESS) fail_at(file, line, "%s", message_of(code));
}

bool says(int code, const char *text) {
    note("%s", message_of(code));
    return strstr(message_of(code), text);
}

MPIS_Queue new_queue(void) {
    MPIS_Queue queue;
    OK(MPIS_Queue_init(&queue, THREAD, NULL));
    return queue;
}

MPIS_Request new_send(const void *buffer, size_t bytes, int peer, int tag, bool ready) {
    MPIS_Request request;
    OK((ready ? MPIS_Rsend_init : MPIS_Send_init)(buffer, bytes, MPI_BYTE, peer, tag, WORLD,
                                                  NO_INFO, &request));
    return request;
}

MPIS_Request new_receive(void *buffer, size_t bytes, int peer, int tag) {
    MPIS_Request request;
    OK(MPIS_Recv_init(buffer, bytes, MPI_BYTE, peer, tag, WORLD, NO_INFO, &request));
    return request;
}

void open_ring(struct ring *ring, size_t bytes, int tag) {
    *ring = (struct ring){bytes, tag, .out = guarded(bytes), .in = guarded(bytes)};
}

void match_ring(struct ring *ring, size_t bytes, int tag, bool ready) {
    open_ring(ring, bytes, tag);
    ring->requests[0] = new_receive(ring->in, bytes, LEFT, tag);
    ring->requests[1] = new_send(ring->out, bytes, RIGHT, tag, ready);
    OK(MPIS_Matchall(2, ring->requests, MPI_STATUSES_IGNORE));
}

static uint64_t seed_of(const struct ring *ring, int round, int rank) {
    return (uint64_t)ring->tag << 40 | (uint64_t)round << 8 | rank;
}

void produce(void *argument) {
    struct ring *ring = argument;
    CHECK_BLANK(ring->in, ring->bytes);
    fill(ring->out, ring->bytes, seed_of(ring, ring->produced++, world_rank));
}

void consume(void *argument) {
    struct ring *ring = argument;
    CHECK_PAYLOAD(ring->in, ring->bytes, seed_of(ring, ring->consumed++, LEFT));
    memset(ring->in, BLANK, ring->bytes);
    memset(ring->out, 0, ring->bytes);
}

void enqueue_rounds(MPIS_Queue queue, struct ring *ring, int rounds) {
    EACH(round, rounds) {
        OK(MPIS_Enqueue_host(queue, produce, ring));
        OK(MPIS_Enqueue_startall(queue, 2, ring->requests));
        OK(MPIS_Enqueue_waitall(queue));
        OK(MPIS_Enqueue_host(queue, consume, ring));
    }
}

void close_ring(struct ring *ring, int rounds) {
    CHECK_EQ(ring->consumed, rounds);
    OK(MPIS_Request_freeall(2, ring->requests));
    release(ring->out);
    release(ring->in);
}

void await_count(atomic_int *counter, int value) {
    for (int waited = 0; *counter != value; waited++) {
        if (waited == 20000) FAIL("a counter stays at %d, short of %d", *counter, value);
        sleep_ms(1);
    }
}

void hold(void *gate) { await_count(gate, 1); }

void increment(void *counter) { ++*(atomic_int *)counter; }

struct lane new_lane(MPI_Comm parent) {
    struct lane lane;
    OK(MPIX_Stream_create(NO_INFO, &lane.stream));
    OK(MPIX_Stream_comm_create(parent, lane.stream, &lane.comm));
    return lane;
}

void free_lane(struct lane *lane) {
    OK(MPI_Comm_free(&lane->comm));
    OK(MPIX_Stream_free(&lane->stream));
}
