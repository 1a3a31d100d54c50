/* A cancelled operation has no effect; one that could not be cancelled has its whole effect. */
#include "transfer.h"

static bool cancel(struct transfer *transfer) {
    MPI_Cancel(&transfer->request);
    MPI_Wait(&transfer->request, &transfer->status);
    return was_cancelled(&transfer->status);
}

CASE(cancelled_receive_takes_nothing, RANKS(1, 2)) {
    int peer = world_size - 1 - world_rank;
    EACH(size, PROTOCOLS) for (int form = NONBLOCKING; form < FORMS; form++) EACH(wild, 4) {
        size_t bytes = protocol_sizes[size];
        note("%zu bytes, form %d, wildcards %d", bytes, form, wild);
        void *buffer = guarded(bytes);
        struct message m = bytes_at(buffer, bytes, wild & 1 ? MPI_ANY_SOURCE : peer, wild & 2 ? MPI_ANY_TAG : 1);
        struct transfer receive = begin_receive(form, m);
        CHECK(cancel(&receive));
        MPI_Barrier(WORLD);
        begin_payload(bytes, size, peer, 1);
        receive_payload(bytes, size, peer, 1);
        finish_payloads();
        CHECK_BLANK(buffer, bytes);
        if (form == PERSISTENT) {
            /* The request is as good as new. */
            MPI_Start(&receive.request);
            send_payload(bytes, 77, peer, 1);
            finish(&receive);
            CHECK_STATUS(&receive.status, peer, 1, bytes);
            CHECK_PAYLOAD(buffer, bytes, 77);
        }
        release(buffer);
        MPI_Barrier(WORLD);
    }
}

CASE(cancel_keeps_the_other_receives_in_order, RANKS(1)) {
    enum { COUNT = 30 };
    uint64_t words[COUNT];
    struct transfer receives[COUNT];
    EACH(i, COUNT) receives[i] = begin_receive(NONBLOCKING, bytes_at(&words[i], 8, i % 4 ? 0 : MPI_ANY_SOURCE, 0));
    EACH(i, COUNT) if (i % 3 != 1) CHECK(cancel(&receives[i]));
    for (int i = 1; i < COUNT; i += 3) {
 uint64_t word;
 fill(&word, 8, i);
 MPI_Ssend(&word, 8, MPI_BYTE, 0, 0, WORLD);
 /* It has matched, so it is too late. */
        CHECK(!cancel(&receives[i]));
        CHECK_PAYLOAD(&words[i], 8, i);
    }
}

/* Lets a racing rank start a little earlier or later each time. */
static void dawdle(uint64_t *random) {
    for (volatile int spins = next_random(random) % 2000; spins > 0; spins--) {}
}

static int race_rounds(size_t bytes) { return (long_run ? 50 : 1) * (bytes > 20 * KB ? 30 : 300); }

CASE(cancel_of_a_receive_races_its_message, RANKS(2)) {
    uint64_t random = world_rank;
    EACH(size, PROTOCOLS) EACH(round, race_rounds(protocol_sizes[size])) {
        size_t bytes = protocol_sizes[size];
        note("%zu bytes, round %d", bytes, round);
        void *buffer = world_rank == 0 ? payload(bytes, round) : guarded(bytes);
        MPI_Barrier(WORLD);
        dawdle(&random);
        if (world_rank == 0) {
            MPI_Send(buffer, bytes, MPI_BYTE, 1, 0, WORLD);
        } else {
            struct transfer receive = begin_receive(NONBLOCKING, bytes_at(buffer, bytes, 0, 0));
            int done;
            MPI_Request_get_status(receive.request, &done, MPI_STATUS_IGNORE);
            if (cancel(&receive)) {
                receive_payload(bytes, round, 0, 0);
                CHECK_BLANK(buffer, bytes);
            } else {
                CHECK_STATUS(&receive.status, 0, 0, bytes);
                CHECK_PAYLOAD(buffer, bytes, round);
            }
        }
        release(buffer);
    }
    check_no_message(WORLD);
}

/* Cancels sends that nobody receives. Returns how many standard sends got away, all with tag 1. */
static int cancel_unmatched_sends(int peer) {
    int escaped = 0;
    EACH(size, PROTOCOLS) for (int form = NONBLOCKING; form < FORMS; form++) EACH(mode, BUFFERED) {
        size_t bytes = protocol_sizes[size];
        note("%zu bytes, form %d, mode %d", bytes, form, mode);
        void *buffer = payload(bytes, bytes);
        struct transfer send = begin_send(mode, form, bytes_at(buffer, bytes, peer, mode == STANDARD));
        int done;
        MPI_Request_get_status(send.request, &done, MPI_STATUS_IGNORE);
        bool cancelled = cancel(&send);
        if (mode == SYNCHRONOUS) CHECK(!done && cancelled);
        escaped += !cancelled;
        finish(&send);
        release(buffer);
    }
    return escaped;
}

static void receive_escaped(int count, int peer) {
    EACH(i, count) {
        MPI_Status status;
        int bytes;
        MPI_Probe(peer, MPI_ANY_TAG, WORLD, &status);
        MPI_Get_count(&status, MPI_BYTE, &bytes);
        CHECK_EQ(status.MPI_TAG, 1);
        receive_payload(bytes, bytes, peer, 1);
    }
}

CASE(cancel_of_a_send_to_self, RANKS(1)) {
    receive_escaped(cancel_unmatched_sends(0), 0);
    check_no_message(WORLD);
}

CASE(cancel_of_a_send_to_a_sleeping_peer, RANKS(2), FLINT_ONLY("MPICH cancels no send to a peer")) {
    int escaped = 0;
    if (world_rank == 0) {
        escaped = cancel_unmatched_sends(1);
        announce("cancelled");
    } else {
        await("cancelled");
    }
    MPI_Bcast(&escaped, 1, MPI_INT, 0, WORLD);
    if (world_rank == 1) receive_escaped(escaped, 0);
    check_no_message(WORLD);
}

CASE(cancel_of_a_send_that_its_peer_has_queued, RANKS(2), FLINT_ONLY("MPICH cancels no send to a peer")) {
    EACH(size, PROTOCOLS) {
        size_t bytes = protocol_sizes[size];
        note("%zu bytes", bytes);
        if (world_rank == 0) {
            void *buffer = payload(bytes, 1);
            struct transfer send = begin_send(SYNCHRONOUS, PERSISTENT, bytes_at(buffer, bytes, 1, 0));
            /* The peer has taken in the envelope, unprobed, and left MPI. */
            signal_to(1);
            await("queued-%d", size);
            CHECK(cancel(&send));
            fill(buffer, bytes, 2);
            MPI_Start(&send.request);
            announce("restarted-%d", size);
            finish(&send);
            CHECK(!was_cancelled(&send.status));
            release(buffer);
        } else {
            signal_from(0);
            announce("queued-%d", size);
            await("restarted-%d", size);
            receive_payload(bytes, 2, 0, 0);
        }
    }
    check_no_message(WORLD);
}

CASE(cancel_of_many_sends_to_a_sleeping_peer, RANKS(2), FLINT_ONLY("MPICH cancels no send to a peer")) {
    enum { COUNT = 20000, KEPT_EVERY = 100 };
    static struct transfer sends[COUNT];
    static uint64_t words[COUNT];
    if (world_rank == 0) {
        EACH(i, COUNT) {
            fill(&words[i], 8, i);
            sends[i] = begin_send(SYNCHRONOUS, NONBLOCKING, bytes_at(&words[i], 8, 1, 0));
        }
        EACH(i, COUNT) {
            note("send %d", i);
            if (i % KEPT_EVERY) CHECK(cancel(&sends[i]));
        }
        announce("cancelled");
        EACH(i, COUNT) finish(&sends[i]);
    } else {
        await("cancelled");
        for (int i = 0; i < COUNT; i += KEPT_EVERY) receive_payload(8, i, 0, 0);
    }
    check_no_message(WORLD);
}

CASE(cancel_of_a_send_races_its_receive, RANKS(2), FLINT_ONLY("MPICH cancels no send to a peer")) {
    uint64_t random = world_rank;
    EACH(size, PROTOCOLS) EACH(round, race_rounds(protocol_sizes[size])) {
        size_t bytes = protocol_sizes[size];
        note("%zu bytes, round %d", bytes, round);
        void *buffer = world_rank == 0 ? payload(bytes, round) : guarded(bytes);
        struct message m = bytes_at(buffer, bytes, 1 - world_rank, 0);
        struct transfer transfer;
        int cancelled;
        MPI_Barrier(WORLD);
        if (world_rank == 0) {
            transfer = begin_send(round % BUFFERED, NONBLOCKING, m);
            dawdle(&random);
            cancelled = cancel(&transfer);
            release(buffer);
            MPI_Send(&cancelled, 1, MPI_INT, 1, 1, WORLD);
            continue;
        }
        dawdle(&random);
        transfer = begin_receive(NONBLOCKING, m);
        MPI_Recv(&cancelled, 1, MPI_INT, 0, 1, WORLD, MPI_STATUS_IGNORE);
        if (cancelled) {
            CHECK(cancel(&transfer));
            CHECK_BLANK(buffer, bytes);
        } else {
            finish(&transfer);
            CHECK_PAYLOAD(buffer, bytes, round);
        }
        release(buffer);
    }
    check_no_message(WORLD);
}

CASE(matched_probe_makes_a_send_uncancellable, RANKS(2)) {
    EACH(size, PROTOCOLS) {
        size_t bytes = protocol_sizes[size];
        void *buffer = world_rank == 0 ? payload(bytes, size) : guarded(bytes);
        if (world_rank == 0) {
            struct transfer send = begin_send(SYNCHRONOUS, NONBLOCKING, bytes_at(buffer, bytes, 1, 0));
            signal_from(1);
            MPI_Cancel(&send.request);
            signal_to(1);
            finish(&send);
            CHECK(!was_cancelled(&send.status));
        } else {
            MPI_Message message;
            MPI_Mprobe(0, 0, WORLD, &message, MPI_STATUS_IGNORE);
            signal_to(0);
            signal_from(0);
            MPI_Mrecv(buffer, bytes, MPI_BYTE, &message, MPI_STATUS_IGNORE);
            CHECK_PAYLOAD(buffer, bytes, size);
        }
        release(buffer);
    }
}

CASE(cancel_of_a_half_sent_message_needs_no_receiver, RANKS(2), FLINT_ONLY("MPICH cancels no send to a peer")) {
    enum { COUNT = 200, BYTES = 20000 };
    int sent = 0;
    if (world_rank == 1) {
        await("cancelled");
        MPI_Recv(&sent, 1, MPI_INT, 0, 1, WORLD, MPI_STATUS_IGNORE);
        EACH(i, sent) receive_payload(BYTES, 0, 0, 0);
        check_no_message(WORLD);
        return;
    }
    MPI_Request requests[COUNT];
    void *data = payload(BYTES, 0);
    EACH(i, COUNT) MPI_Isend(data, BYTES, MPI_BYTE, 1, 0, WORLD, &requests[i]);
    EACH(i, COUNT) MPI_Cancel(&requests[i]);
    EACH(i, COUNT) {
        MPI_Status status;
        MPI_Wait(&requests[i], &status);
        sent += !was_cancelled(&status);
    }
    release(data);
    announce("cancelled");
    MPI_Send(&sent, 1, MPI_INT, 1, 1, WORLD);
    check_no_message(WORLD);
}

CASE(cancelled_sends_give_their_credit_back, RANKS(2), FLINT_ONLY("MPICH cancels no send to a peer")) {
    enum { COUNT = 140000 };
    static char data[256];
    static MPI_Request requests[COUNT];
    int peer = 1 - world_rank;
    /* The unexpected queue has once been long. */
    EACH(i, COUNT) MPI_Issend(NULL, 0, MPI_BYTE, peer, 0, WORLD, &requests[i]);
    MPI_Barrier(WORLD);
    EACH(i, COUNT) MPI_Recv(NULL, 0, MPI_BYTE, peer, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Waitall(COUNT, requests, MPI_STATUSES_IGNORE);
    EACH(i, COUNT) {
        MPI_Request request;
        MPI_Issend(data, sizeof data, MPI_BYTE, peer, 1, WORLD, &request);
        if (i % 50 == 0) MPI_Barrier(WORLD);
        MPI_Cancel(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Barrier(WORLD);
    send_payload(1000, 0, peer, 0);
    receive_payload(1000, 0, peer, 0);
}

CASE(cancel_of_an_exchange_ends_its_receive, RANKS(1), FLINT_ONLY("the standard leaves this open")) {
    int in = 0, out = 7;
    MPI_Request request;
    MPI_Status status;
    MPI_Isendrecv(&out, 1, MPI_INT, MPI_PROC_NULL, 0, &in, 1, MPI_INT, 0, 0, WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    CHECK(was_cancelled(&status));
    send_payload(8, 0, 0, 0);
    receive_payload(8, 0, 0, 0);
    CHECK_EQ(in, 0);
}
