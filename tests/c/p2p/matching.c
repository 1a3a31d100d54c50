/* Which receive takes which message: order, wildcards, communicators and probes. */
#include "transfer.h"

enum { ROOM = 2 * MB };

static size_t mixed_size(int index) { return protocol_sizes[index * 5 % PROTOCOLS]; }

/* Any of the four patterns that match this source and tag. */
static struct message pattern(int choice, void *buffer, size_t bytes, int source, int tag) {
    return bytes_at(buffer, bytes, choice & 1 ? MPI_ANY_SOURCE : source, choice & 2 ? MPI_ANY_TAG : tag);
}

CASE(order_across_sizes_modes_and_wildcards, RANKS(2)) {
    enum { COUNT = 84 };
    attach_buffer(32 * MB);
    /* All receives come first, then all messages, then neither. */
    EACH(timing, 3) {
        void *buffers[COUNT];
        struct transfer transfers[COUNT];
        if (timing == 0 && world_rank == 0) MPI_Barrier(WORLD);
        if (timing == 1 && world_rank == 1) MPI_Barrier(WORLD);
        EACH(i, COUNT) {
            size_t bytes = mixed_size(i);
            enum form form = i % 7 ? NONBLOCKING : PERSISTENT;
            buffers[i] = world_rank == 0 ? payload(bytes, i) : guarded(bytes);
            transfers[i] = world_rank == 0
                ? begin_send(i / 2 % (timing == 0 ? MODES : READY), form, bytes_at(buffers[i], bytes, 1, 5))
                : begin_receive(form, pattern(i / 3, buffers[i], bytes, 0, 5));
        }
        if (timing == 0 && world_rank == 1) MPI_Barrier(WORLD);
        if (timing == 1 && world_rank == 0) MPI_Barrier(WORLD);
        for (int i = COUNT - 1; i >= 0; i--) {
            note("timing %d, message %d", timing, i);
            finish(&transfers[i]);
            if (world_rank == 1) CHECK_STATUS(&transfers[i].status, 0, 5, mixed_size(i));
            CHECK_PAYLOAD(buffers[i], mixed_size(i), i);
            release(buffers[i]);
        }
        check_no_message(WORLD);
    }
    detach_buffer();
}

CASE(tags_pick_messages_in_any_order, RANKS(2)) {
    enum { COUNT = 5003 };
    /* 1009 and 2003 are coprime to COUNT, so each walk visits every tag. */
    if (world_rank == 0) {
        EACH(tag, COUNT) begin_payload(tag % 90, tag, 1, tag);
        signal_to(1);
        finish_payloads();
        signal_from(1);
        EACH(i, COUNT) send_payload(8, i * 2003 % COUNT, 1, i * 2003 % COUNT);
    } else {
        static MPI_Request requests[COUNT];
        static uint64_t words[COUNT];
        signal_from(0);
        EACH(i, COUNT) receive_payload(i * 1009 % COUNT % 90, i * 1009 % COUNT, 0, i * 1009 % COUNT);
        EACH(tag, COUNT)
        MPI_Irecv(&words[tag], 8, MPI_BYTE, tag % 9 ? 0 : MPI_ANY_SOURCE, tag, WORLD, &requests[tag]);
        signal_to(0);
        MPI_Waitall(COUNT, requests, MPI_STATUSES_IGNORE);
        EACH(tag, COUNT) CHECK_PAYLOAD(&words[tag], 8, tag);
    }
}

CASE(any_source_keeps_each_senders_order, RANKS(5)) {
    enum { COUNT = 36 };
    if (world_rank > 0) {
        EACH(i, COUNT) send_payload(mixed_size(i + world_rank), i * world_size + world_rank, 0, i);
        return;
    }
    int next[5] = {0};
    void *buffer = guarded(ROOM);
    EACH(i, COUNT * (world_size - 1)) {
        struct transfer receive = begin_receive(i % RECEIVE_FORMS, pattern(3, buffer, ROOM, 0, 0));
        finish(&receive);
        int source = receive.status.MPI_SOURCE;
        CHECK(source > 0 && source < world_size);
        int index = next[source]++;
        CHECK_STATUS(&receive.status, source, index, mixed_size(index + source));
        CHECK_PAYLOAD(buffer, mixed_size(index + source), index * world_size + source);
    }
    release(buffer);
}

CASE(tags_reach_the_upper_bound, RANKS(2)) {
    int *bound, found, peer = 1 - world_rank;
    MPI_Comm_get_attr(WORLD, MPI_TAG_UB, &bound, &found);
    CHECK(found && *bound >= 32767);
    /* These differ from one another in a few high bits only. */
    int tags[] = {0, *bound, *bound / 2, *bound / 2 + 1, *bound & 0xffff, *bound & ~0xffff};
    EACH(size, PROTOCOLS) {
        EACH(i, COUNT_OF(tags)) begin_payload(protocol_sizes[size], tags[i], peer, tags[i]);
        for (int i = COUNT_OF(tags) - 1; i >= 0; i--)
            receive_payload(protocol_sizes[size], tags[i], peer, tags[i]);
        finish_payloads();
    }
}

CASE(communicators_keep_traffic_apart, RANKS(3)) {
    enum { COMMS = 40 };
    MPI_Comm comms[COMMS];
    MPI_Request requests[COMMS];
    void *buffers[COMMS];
    int right = (world_rank + 1) % world_size, left = (world_rank + world_size - 1) % world_size;
    EACH(c, COMMS) {
        /* Odd ones number the ranks backwards. A message may beat its receiver out of the call. */
        if (c % 2) MPI_Comm_split(WORLD, 0, -world_rank, &comms[c]);
        else MPI_Comm_dup(WORLD, &comms[c]);
        buffers[c] = payload(mixed_size(c), c);
        MPI_Isend(buffers[c], mixed_size(c), MPI_BYTE, c % 2 ? world_size - 1 - right : right, 1, comms[c], &requests[c]);
    }
    check_no_message(WORLD);
    for (int c = COMMS - 1; c >= 0; c--) {
        MPI_Status status;
        MPI_Request request;
        void *buffer = guarded(mixed_size(c));
        MPI_Irecv(buffer, mixed_size(c), MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, comms[c], &request);
        /* Pending operations outlive their communicator. */
        MPI_Comm_free(&comms[c]);
        MPI_Wait(&request, &status);
        CHECK_STATUS(&status, c % 2 ? world_size - 1 - left : left, 1, mixed_size(c));
        CHECK_PAYLOAD(buffer, mixed_size(c), c);
        release(buffer);
    }
    MPI_Waitall(COMMS, requests, MPI_STATUSES_IGNORE);
    EACH(c, COMMS) release(buffers[c]);
}

CASE(wildcards_take_nothing_from_collectives, RANKS(3)) {
    int word = 0, done;
    MPI_Request request;
    MPI_Irecv(&word, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
    EACH(size, PROTOCOLS) {
        size_t bytes = protocol_sizes[size];
        void *buffer = world_rank == 1 ? payload(bytes, size) : guarded(bytes);
        MPI_Bcast(buffer, bytes, MPI_BYTE, 1, WORLD);
        CHECK_PAYLOAD(buffer, bytes, size);
        release(buffer);
    }
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    CHECK(!done);
    MPI_Barrier(WORLD);
    MPI_Send(&world_size, 1, MPI_INT, (world_rank + 1) % world_size, 0, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_EQ(word, world_size);
}

CASE(failed_probes_leave_no_trace, RANKS(2)) {
    int found, peer = 1 - world_rank;
    MPI_Message message;
    MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &found, &message, MPI_STATUS_IGNORE);
    CHECK(!found);
    check_no_message(WORLD);
    EACH(i, PROTOCOLS) begin_payload(mixed_size(i), i, peer, 0);
    EACH(i, PROTOCOLS) receive_payload(mixed_size(i), i, peer, 0);
    finish_payloads();
}

CASE(probe_shows_what_a_receive_would_take, RANKS(2)) {
    int peer = 1 - world_rank;
    EACH(i, PROTOCOLS) begin_payload(mixed_size(i), i, peer, i);
    EACH(i, PROTOCOLS) {
        MPI_Status status;
        int found = false;
        MPI_Probe(peer, PROTOCOLS - 1, WORLD, &status);
        CHECK_STATUS(&status, peer, PROTOCOLS - 1, mixed_size(PROTOCOLS - 1));
        EACH(choice, 4) {
            struct message m = pattern(choice, NULL, 0, peer, i);
            MPI_Probe(m.peer, m.tag, WORLD, &status);
            CHECK_STATUS(&status, peer, i, mixed_size(i));
            MPI_Iprobe(m.peer, m.tag, WORLD, &found, &status);
            CHECK(found);
            CHECK_STATUS(&status, peer, i, mixed_size(i));
        }
        receive_payload(mixed_size(i), i, peer, i);
    }
    finish_payloads();
}

CASE(matched_probe_hides_its_message, RANKS(2)) {
    MPI_Message messages[PROTOCOLS];
    MPI_Status status;
    /* The peer is the other rank, then this one. */
    EACH(round, 2) {
        int peer = round ? world_rank : 1 - world_rank;
        EACH(i, PROTOCOLS) begin_payload(mixed_size(i), i, peer, 4);
        EACH(i, PROTOCOLS) {
            struct message m = pattern(i, NULL, 0, peer, 4);
            MPI_Mprobe(m.peer, m.tag, WORLD, &messages[i], &status);
            CHECK_STATUS(&status, peer, 4, mixed_size(i));
        }
        check_no_message(WORLD);
        for (int i = PROTOCOLS - 1; i >= 0; i--) {
            void *buffer = guarded(mixed_size(i));
            MPI_Mrecv(buffer, mixed_size(i), MPI_BYTE, &messages[i], &status);
            CHECK_STATUS(&status, peer, 4, mixed_size(i));
            CHECK_PAYLOAD(buffer, mixed_size(i), i);
            release(buffer);
        }
        finish_payloads();
    }
}

CASE(status_counts_whole_elements, RANKS(1)) {
    MPI_Status status;
    int count, in[4], out[4] = {0}, value;
    MPI_Sendrecv(out, 3, MPI_INT, 0, 9, in, 4, MPI_INT, 0, 9, WORLD, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    CHECK_EQ(count, 3);
    MPI_Get_count(&status, MPI_DOUBLE, &count);
    CHECK_EQ(count, MPI_UNDEFINED);

    MPI_Status_set_source(&status, 11);
    MPI_Status_set_tag(&status, 12);
    MPI_Status_set_error(&status, MPI_ERR_TAG);
    CHECK_STATUS(&status, 11, 12, 3 * sizeof(int));
    MPI_Status_get_source(&status, &value);
    CHECK_EQ(value, 11);
    MPI_Status_get_tag(&status, &value);
    CHECK_EQ(value, 12);
    MPI_Status_get_error(&status, &value);
    CHECK_EQ(value, MPI_ERR_TAG);
}
