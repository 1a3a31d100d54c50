/* Vector datatypes on either side of a transfer. */
#include "transfer.h"

/* `blocks` runs of `run` bytes, each followed by `gap` bytes that belong to the application. */
struct layout {
    size_t blocks, run, gap;
};

static size_t span(struct layout l) { return l.blocks * (l.run + l.gap); }

/* Runs of 3, 21 and 56 bytes straddle every power-of-two chunk. Run 0 stands for plain bytes. */
enum { UNIT = 168 };
static const size_t runs[] = {0, 3, 8, 21, UNIT};

static struct layout layout_of(size_t bytes, int shape) {
    /* Runs of 8 bytes are a column, a cache line or more apart, which travels in smaller pieces. */
    size_t run = runs[shape], gap = run == 8 ? 59 : 5 + shape;
    return run ? (struct layout){bytes / run, run, gap} : (struct layout){1, bytes, 0};
}

static struct message describe(struct layout l, void *buffer, int peer) {
    struct message m = bytes_at(buffer, l.run, peer, 2);
    if (l.gap) {
        m.count = 1;
        MPI_Type_vector(l.blocks, l.run, l.run + l.gap, MPI_BYTE, &m.type);
        MPI_Type_commit(&m.type);
    }
    return m;
}

static void forget_type(struct message *m) {
    if (m->type != MPI_BYTE) MPI_Type_free(&m->type);
}

/* A buffer of this layout that holds the first `bytes` of a payload, and is blank elsewhere. */
static char *spread(struct layout l, size_t bytes, uint64_t seed) {
    char *buffer = guarded(span(l)), *data = payload(bytes, seed);
    for (size_t at = 0, block = 0; at < bytes; at += l.run, block++)
        memcpy(buffer + block * (l.run + l.gap), data + at, bytes - at < l.run ? bytes - at : l.run);
    release(data);
    return buffer;
}

static void check_spread(const char *buffer, struct layout l, size_t bytes, uint64_t seed) {
    char *want = spread(l, bytes, seed);
    CHECK(memcmp(buffer, want, span(l)) == 0);
    release(want);
}

/* Rank 0 sends to the last rank. Types are freed while their transfers are pending. */
static void move(size_t bytes, int send_shape, size_t room, int receive_shape, int serial) {
    int last = world_size - 1, mode = serial % READY, expected = serial / 3 % 2;
    enum form form = serial / 6 % 2 ? PERSISTENT : NONBLOCKING;
    note("%zu bytes into %zu, shapes %d to %d, serial %d", bytes, room, send_shape, receive_shape, serial);
    struct layout from = layout_of(bytes, send_shape), to = layout_of(room, receive_shape);
    struct message out = describe(from, spread(from, bytes, serial), last);
    struct message in = describe(to, guarded(span(to)), 0);
    struct transfer send = {0}, receive = {0};
    if (world_rank == last && expected) receive = begin_receive(form, in);
    MPI_Barrier(WORLD);
    if (world_rank == 0) send = begin_send(mode, form, out);
    MPI_Barrier(WORLD);
    if (world_rank == last && !expected) receive = begin_receive(serial / 6 % RECEIVE_FORMS, in);
    forget_type(&out);
    forget_type(&in);
    if (world_rank == 0) finish(&send);
    release(out.buffer);
    if (world_rank == last) {
        CHECK_CLASS(finish(&receive), bytes > room ? MPI_ERR_TRUNCATE : MPI_SUCCESS);
        if (bytes <= room) {
            CHECK_STATUS(&receive.status, 0, 2, bytes);
            check_spread(in.buffer, to, bytes, serial);
        }
        for (size_t block = 0; block < to.blocks; block++)
            CHECK_BLANK((char *)in.buffer + block * (to.run + to.gap) + to.run, to.gap);
    }
    release(in.buffer);
}

static size_t whole_units(size_t bytes) { return (bytes + UNIT - 1) / UNIT * UNIT; }

CASE(vectors_on_either_side, RANKS(1, 2)) {
    int serial = 0;
    attach_buffer(4 * MB);
    for (int size = 4; size < PROTOCOLS; size++) EACH(from, COUNT_OF(runs)) EACH(to, COUNT_OF(runs)) {
        size_t bytes = whole_units(protocol_sizes[size]);
        move(bytes, from, bytes, to, serial++);
    }
    detach_buffer();
}

CASE(vectors_at_every_size, RANKS(2)) {
    int serial = 0;
    attach_buffer(4 * MB);
    EACH_SIZE(bytes, MB + 1) {
        /* The message ends anywhere in a run of the receiver's type. */
        move(bytes, 0, whole_units(bytes), 1 + serial % 4, serial);
        move(bytes / 8 * 8, 2, bytes, 0, serial);
        move(bytes / 3 * 3, 1, bytes, 0, serial++);
    }
    detach_buffer();
}

CASE(truncation_leaves_a_vectors_gaps, RANKS(1, 2)) {
    int serial = 0;
    return_errors();
    attach_buffer(4 * MB);
    for (int size = 5; size < PROTOCOLS; size++) EACH(shape, COUNT_OF(runs)) {
        size_t bytes = whole_units(protocol_sizes[size]);
        move(bytes, serial % 3, bytes - UNIT, shape, serial);
        serial++;
    }
    detach_buffer();
}

CASE(replace_through_a_vector, RANKS(2)) {
    int peer = 1 - world_rank;
    EACH(size, PROTOCOLS) {
        size_t bytes = whole_units(protocol_sizes[size]);
        struct layout l = layout_of(bytes, 1 + (size + world_rank) % 4);
        struct message m = describe(l, spread(l, bytes, world_rank), peer);
        MPI_Sendrecv_replace(m.buffer, m.count, m.type, peer, 0, peer, 0, WORLD, MPI_STATUS_IGNORE);
        check_spread(m.buffer, l, bytes, peer);
        forget_type(&m);
        release(m.buffer);
    }
}
