/* The combined calls, and MPI_PROC_NULL. */
#include "transfer.h"

#include <limits.h>

enum variant { SENDRECV, ISENDRECV, REPLACE, IREPLACE, VARIANTS };

#define TWIN(call, ...) (large ? call##_c(__VA_ARGS__) : call(__VA_ARGS__))

/* The replacing variants receive into the buffer of `out`. */
static MPI_Status exchange(enum variant variant, bool large, struct message out, struct message in) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Status status;
#define OUT out.buffer, out.count, out.type, out.peer, out.tag
#define IN in.buffer, in.count, in.type, in.peer, in.tag
    if (variant == SENDRECV) TWIN(MPI_Sendrecv, OUT, IN, WORLD, &status);
    if (variant == ISENDRECV) TWIN(MPI_Isendrecv, OUT, IN, WORLD, &request);
    if (variant == REPLACE) TWIN(MPI_Sendrecv_replace, OUT, in.peer, in.tag, WORLD, &status);
    if (variant == IREPLACE) TWIN(MPI_Isendrecv_replace, OUT, in.peer, in.tag, WORLD, &request);
    if (variant == ISENDRECV || variant == IREPLACE) MPI_Wait(&request, &status);
    return status;
}

/* MPICH leaves the status of the nonblocking variants empty. */
static bool has_status(enum variant variant) { return on_flint || variant == SENDRECV || variant == REPLACE; }

/* Each rank passes a payload to the right, around a ring or along a line. */
static void shift(enum variant variant, size_t bytes, bool ring) {
    int left = (world_rank + world_size - 1) % world_size, right = (world_rank + 1) % world_size;
    if (!ring && world_rank == 0) left = MPI_PROC_NULL;
    if (!ring && world_rank == world_size - 1) right = MPI_PROC_NULL;
    note("variant %d, %zu bytes, from %d to %d", variant, bytes, left, right);
    void *out = payload(bytes, bytes + world_rank), *in = guarded(bytes);
    int tag = bytes % 3 ? left + 10 : MPI_ANY_TAG;
    MPI_Status status = exchange(variant, bytes % 2, bytes_at(out, bytes, right, world_rank + 10), bytes_at(in, bytes, left, tag));
    if (left == MPI_PROC_NULL) {
        if (has_status(variant)) CHECK_STATUS(&status, MPI_PROC_NULL, MPI_ANY_TAG, 0);
        CHECK_PAYLOAD(out, bytes, bytes + world_rank);
        CHECK_BLANK(in, bytes);
    } else {
        if (has_status(variant)) CHECK_STATUS(&status, left, left + 10, bytes);
        CHECK_PAYLOAD(variant < REPLACE ? in : out, bytes, bytes + left);
    }
    release(out);
    release(in);
}

CASE(sendrecv_around_a_ring, RANKS(1, 2, 3)) {
    EACH_SIZE(bytes, 2 * MB + 1) EACH(variant, VARIANTS) shift(variant, bytes, true);
}

CASE(sendrecv_along_a_line, RANKS(1, 3)) {
    EACH(size, PROTOCOLS) EACH(variant, VARIANTS) shift(variant, protocol_sizes[size], false);
}

CASE(replace_with_a_shorter_message_keeps_the_rest, RANKS(2)) {
    EACH(size, PROTOCOLS) for (int variant = REPLACE; variant < VARIANTS; variant++) {
        size_t bytes = protocol_sizes[size], shorter = bytes / 3;
        note("variant %d, %zu bytes", variant, bytes);
        if (world_rank == 0) {
            char *buffer = payload(bytes, 1), *before = payload(bytes, 1);
            MPI_Status status = exchange(variant, false, bytes_at(buffer, bytes, 1, 0), bytes_at(NULL, 0, 1, 0));
            if (has_status(variant)) CHECK_STATUS(&status, 1, 0, shorter);
            CHECK_PAYLOAD(buffer, shorter, 2);
            CHECK(memcmp(buffer + shorter, before + shorter, bytes - shorter) == 0);
            release(buffer);
            release(before);
        } else {
            /* The reply is in before the message that it replaces is taken. */
            send_payload(shorter, 2, 0, 0);
            receive_payload(bytes, 1, 0, 0);
        }
    }
}

CASE(replace_doubles_around_two_gigabytes, RANKS(2), LONG_ONLY) {
    int peer = 1 - world_rank;
    for (int doubles = (1 << 28) - 1; doubles <= (1 << 28) + 1; doubles++) {
        size_t bytes = doubles * sizeof(double);
        struct message m = {payload(bytes, world_rank), doubles, MPI_DOUBLE, peer, 0, WORLD};
        MPI_Status status = exchange(REPLACE, false, m, m);
        int count;
        CHECK_STATUS(&status, peer, 0, bytes);
        MPI_Get_count(&status, MPI_DOUBLE, &count);
        CHECK_EQ(count, doubles);
        MPI_Get_count(&status, MPI_BYTE, &count);
        CHECK_EQ(count, bytes > INT_MAX ? MPI_UNDEFINED : (int)bytes);
        CHECK_PAYLOAD(m.buffer, bytes, peer);
        release(m.buffer);
    }
}

CASE(proc_null_is_done_at_once, RANKS(1)) {
    void *buffer = guarded(MB);
    struct message nobody = bytes_at(buffer, MB, MPI_PROC_NULL, 6);
    /* A buffered send to nobody needs no attached buffer. */
    EACH(mode, MODES) EACH(form, FORMS) {
        struct transfer send = begin_send(mode, form, nobody);
        int done;
        MPI_Request_get_status(send.request, &done, MPI_STATUS_IGNORE);
        CHECK(done);
        finish(&send);
    }
    EACH(form, RECEIVE_FORMS) {
        note("form %d", form);
        if (form == PERSISTENT) continue;
        struct transfer receive = begin_receive(form, nobody);
        finish(&receive);
        CHECK_STATUS(&receive.status, MPI_PROC_NULL, MPI_ANY_TAG, 0);
    }

    MPI_Status status;
    MPI_Message message;
    int found;
    MPI_Probe(MPI_PROC_NULL, 6, WORLD, &status);
    CHECK_STATUS(&status, MPI_PROC_NULL, MPI_ANY_TAG, 0);
    MPI_Iprobe(MPI_PROC_NULL, 6, WORLD, &found, &status);
    CHECK(found);
    CHECK_STATUS(&status, MPI_PROC_NULL, MPI_ANY_TAG, 0);
    MPI_Mprobe(MPI_PROC_NULL, 6, WORLD, &message, &status);
    CHECK(message == MPI_MESSAGE_NO_PROC);
    CHECK_STATUS(&status, MPI_PROC_NULL, MPI_ANY_TAG, 0);
    CHECK_BLANK(buffer, MB);
    release(buffer);
    check_no_message(WORLD);
}

CASE(proc_null_in_persistent_and_combined_requests, RANKS(1), FLINT_ONLY("MPICH reports another status")) {
    int word = 7, other = 8, done;
    MPI_Request requests[4];
    MPI_Status statuses[4];
    MPI_Send_init(&word, 1, MPI_INT, MPI_PROC_NULL, 3, WORLD, &requests[0]);
    MPI_Recv_init(&other, 1, MPI_INT, MPI_PROC_NULL, 3, WORLD, &requests[1]);
    EACH(round, 2) {
        int third = 9, fourth = 10;
        MPI_Startall(2, requests);
        MPI_Isendrecv(&word, 1, MPI_INT, MPI_PROC_NULL, 3, &third, 1, MPI_INT, MPI_PROC_NULL, 3, WORLD, &requests[2]);
        MPI_Isendrecv_replace(&fourth, 1, MPI_INT, MPI_PROC_NULL, 3, MPI_PROC_NULL, 3, WORLD, &requests[3]);
        MPI_Testall(4, requests, &done, statuses);
        CHECK(done && other == 8 && third == 9 && fourth == 10);
        for (int i = 1; i < 4; i++) CHECK_STATUS(&statuses[i], MPI_PROC_NULL, MPI_ANY_TAG, 0);
    }
    EACH(i, 2) MPI_Request_free(&requests[i]);
}
