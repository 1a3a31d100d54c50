/* Every way to send against every way to receive, across every protocol threshold. */
#include "transfer.h"

enum { SLACK = 24 };

struct way {
    enum mode mode;
    enum form send, receive;
    bool expected; /* whether the receive is posted before the message comes */
};

static bool posts_and_returns(enum form form) { return form == NONBLOCKING || form == PERSISTENT; }

static bool is_legal(struct way way) {
    return way.mode != READY || (way.expected && posts_and_returns(way.receive));
}

/* Every rank calls this. Rank `from` sends and rank `to` receives. */
static void move(struct way way, size_t bytes, int from, int to) {
    static int serial;
    int tag = ++serial % 1000, shift = serial % 7;
    note("%zu bytes, mode %d, forms %d to %d, expected %d", bytes, way.mode, way.send, way.receive,
         way.expected);
    if (world_rank == from) {
        char *buffer = guarded(shift + bytes);
        fill(buffer + shift, bytes, serial);
        if (way.expected) signal_from(to);
        struct transfer send =
            begin_send(way.mode, way.send, bytes_at(buffer + shift, bytes, to, tag));
        finish(&send);
        CHECK_PAYLOAD(buffer + shift, bytes, serial);
        release(buffer);
        signal_from(to);
    } else if (world_rank == to) {
        /* A buffer that fits exactly and one with room to spare take turns. */
        size_t room = bytes + (serial % 3 ? 0 : SLACK);
        shift = serial % 5;
        char *buffer = guarded(shift + room);
        if (!way.expected) MPI_Probe(from, tag, WORLD, MPI_STATUS_IGNORE);
        if (way.expected && !posts_and_returns(way.receive)) signal_to(from);
        struct transfer receive =
            begin_receive(way.receive, bytes_at(buffer + shift, room, from, tag));
        if (way.expected && posts_and_returns(way.receive)) signal_to(from);
        finish(&receive);
        CHECK_STATUS(&receive.status, from, tag, bytes);
        CHECK_BLANK(buffer, shift);
        CHECK_PAYLOAD(buffer + shift, bytes, serial);
        CHECK_BLANK(buffer + shift + bytes, room - bytes);
        release(buffer);
        signal_to(from);
    }
}

CASE(every_way, RANKS(2)) {
    attach_buffer(4 * MB);
    EACH(size, PROTOCOLS)
        EACH(mode, MODES)
            EACH(send, FORMS)
                EACH(receive, RECEIVE_FORMS)
                    EACH(expected, 2) {
                        struct way way = {mode, send, receive, expected};
                        if (is_legal(way)) move(way, protocol_sizes[size], mode % 2, 1 - mode % 2);
                    }
    detach_buffer();
}

CASE(every_size, RANKS(2)) {
    size_t most = (long_run ? 64 : 4) * MB + 1;
    attach_buffer(2 * (most + MPI_BSEND_OVERHEAD));
    EACH_SIZE(bytes, most)
        EACH(mode, MODES)
            EACH(form, FORMS)
                EACH(expected, 2) {
                    struct way way = {mode, form, form, expected};
                    if (is_legal(way)) move(way, bytes, 0, 1);
                }
    detach_buffer();
}

/* A threshold may be a power of two less a header. */
CASE(sizes_just_below_powers_of_two, RANKS(2)) {
    for (size_t power = 128; power <= 256 * KB; power *= 2)
        for (size_t bytes = power - 66; bytes < power; bytes++)
            EACH(expected, 2)
                move((struct way){STANDARD, BLOCKING, NONBLOCKING, expected}, bytes, 0, 1);
}

CASE(every_pair, RANKS(4)) {
    EACH(from, world_size)
        EACH(to, world_size)
            EACH(size, PROTOCOLS) {
                struct way way = {STANDARD, size % FORMS, (from + to) % FORMS, size % 2};
                if (from != to) move(way, protocol_sizes[size], from, to);
            }
}

CASE(beyond_two_gigabytes, RANKS(2), LONG_ONLY) {
    size_t sizes[] = {(1ul << 31) - 1, (1ul << 31) + 1, (1ul << 32) + 5};
    EACH(size, COUNT_OF(sizes))
        EACH(form, FORMS)
            move((struct way){form == PERSISTENT ? SYNCHRONOUS : STANDARD, form, form, form % 2},
                 sizes[size], 0, 1);
}

static void move_to_self(struct way way, size_t bytes, MPI_Comm comm, int self) {
    note("%zu bytes, mode %d, forms %d to %d, expected %d", bytes, way.mode, way.send, way.receive,
         way.expected);
    struct message out = {payload(bytes, bytes), bytes, MPI_BYTE, self, way.send, comm};
    struct message in = {guarded(bytes), bytes, MPI_BYTE, self, way.send, comm};
    struct transfer receive = {0};
    if (way.expected) receive = begin_receive(way.receive, in);
    struct transfer send = begin_send(way.mode, way.send, out);
    if (!way.expected) receive = begin_receive(way.receive, in);
    finish(&send);
    release(out.buffer);
    finish(&receive);
    CHECK_STATUS(&receive.status, self, way.send, bytes);
    CHECK_PAYLOAD(in.buffer, bytes, bytes);
    release(in.buffer);
}

CASE(to_self, RANKS(1, 2)) {
    attach_buffer(4 * MB);
    EACH(size, PROTOCOLS)
        EACH(mode, MODES)
            EACH(send, FORMS)
                EACH(receive, RECEIVE_FORMS)
                    EACH(expected, 2) {
                        struct way way = {mode, send, receive, expected};
                        bool blocks = expected ? !posts_and_returns(receive)
                                               : send == BLOCKING && mode != BUFFERED;
                        if (!is_legal(way) || blocks) continue;
                        if (size % 2) move_to_self(way, protocol_sizes[size], WORLD, world_rank);
                        else move_to_self(way, protocol_sizes[size], MPI_COMM_SELF, 0);
                    }
    detach_buffer();
}

CASE(persistent_requests_restart, RANKS(2)) {
    int peer = 1 - world_rank;
    attach_buffer(8 * MB);
    EACH(size, PROTOCOLS)
        EACH(mode, MODES) {
            int bytes = protocol_sizes[size];
            note("%d bytes, mode %d", bytes, mode);
            char *out = guarded(bytes), *in = guarded(bytes);
            MPI_Request requests[2];
            MPI_Status statuses[2];
            __typeof__(MPI_Send_init) *init[] = {MPI_Send_init, MPI_Ssend_init, MPI_Bsend_init,
                                                 MPI_Rsend_init};
            MPI_Recv_init(in, bytes, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &requests[0]);
            init[mode](out, bytes, MPI_BYTE, peer, 7, WORLD, &requests[1]);
            EACH(round, 5) {
                fill(out, bytes, 2 * round + world_rank);
                if (mode == READY) {
                    MPI_Start(&requests[0]);
                    MPI_Barrier(WORLD);
                    MPI_Start(&requests[1]);
                } else {
                    MPI_Startall(2, requests);
                }
                MPI_Waitall(2, requests, statuses);
                CHECK_STATUS(&statuses[0], peer, 7, bytes);
                CHECK_PAYLOAD(in, bytes, 2 * round + peer);
            }
            EACH(i, 2) MPI_Request_free(&requests[i]);
            release(out);
            release(in);
        }
    detach_buffer();
}

CASE(synchronous_send_waits_for_its_receive, RANKS(2)) {
    EACH(size, PROTOCOLS)
        for (int form = NONBLOCKING; form < FORMS; form++) {
            size_t bytes = protocol_sizes[size];
            note("%zu bytes, form %d", bytes, form);
            if (world_rank == 0) {
                void *buffer = payload(bytes, size);
                struct transfer send = begin_send(SYNCHRONOUS, form, bytes_at(buffer, bytes, 1, 3));
                signal_from(1);
                EACH(attempt, 100) {
                    int done;
                    MPI_Test(&send.request, &done, MPI_STATUS_IGNORE);
                    CHECK(!done);
                }
                signal_to(1);
                finish(&send);
                release(buffer);
            } else {
                MPI_Probe(0, 3, WORLD, MPI_STATUS_IGNORE);
                signal_to(0);
                signal_from(0);
                receive_payload(bytes, size, 0, 3);
            }
        }
}
