/* A message that is longer than its receive. */
#include "transfer.h"

enum { TAG = 4321 };

static void check_names_everything(int error, int from, int to, size_t bytes, size_t room) {
    char words[4][32];
    sprintf(words[0], "rank %d", from);
    sprintf(words[1], "rank %d", to);
    sprintf(words[2], "%zu", bytes);
    sprintf(words[3], "%zu", room);
    CHECK_MESSAGE(error, words[0], words[1], words[2], words[3], "4321", "bytes");
}

/* Rank 0 sends to the last rank, first too much and then a message that fits. */
static void overflow(size_t bytes, size_t room, enum mode mode, enum form form, bool expected) {
    int last = world_size - 1;
    
    note("%zu bytes into %zu, mode %d, form %d, expected %d", bytes, room, mode, form, expected);
    /* The whole message would fit the allocation, so a stray write is seen and does no harm. */
    char *out = payload(bytes, 1), *in = guarded(bytes);
    /* MPICH may miss the overflow of a wildcard receive. */
 struct message into = bytes_at(in, room, form % 2 || !on_flint ? 0 : MPI_ANY_SOURCE, TAG);
    struct transfer send = {0}, receive = {0};
    if (world_rank == last && expected) receive = begin_receive(form, into);
    MPI_Barrier(WORLD);
    if (world_rank == 0) {
        send = begin_send(mode, NONBLOCKING, bytes_at(out, bytes, last, TAG));
        begin_payload(bytes, 2, last, TAG);
    }
    MPI_Barrier(WORLD);
    if (world_rank == last) {
        if (!expected) receive = begin_receive(form, into);
        int error = finish(&receive);
        CHECK_CLASS(error, MPI_ERR_TRUNCATE);
        check_names_everything(error, 0, last, bytes, room);
        if (on_flint) CHECK(receive.status.MPI_SOURCE == 0 && receive.status.MPI_TAG == TAG);
        receive_payload(bytes, 2, 0, TAG);
    }
    if (world_rank == 0) CHECK_CLASS(finish(&send), MPI_SUCCESS);
    finish_payloads();
    CHECK_BLANK(in + room, bytes - room);
    release(in);
    release(out);
}

CASE(truncation_in_every_way, RANKS(1, 2)) {
    return_errors();
    attach_buffer(4 * MB);
    for (int size = 1; size < PROTOCOLS; size++) EACH(mode, READY) EACH(form, RECEIVE_FORMS) {
        size_t bytes = protocol_sizes[size], rooms[] = {0, bytes / 2, bytes - 1};
        size_t room = rooms[(mode + form) % 3];
        overflow(bytes, room, mode, form, false);
        if (form == NONBLOCKING || form == PERSISTENT) overflow(bytes, room, mode, form, true);
    }
    detach_buffer();
}

CASE(truncation_at_every_size, RANKS(2)) {
    return_errors();
    EACH_SIZE(room, 2 * MB) EACH(expected, 2) overflow(room + 1, room, STANDARD, NONBLOCKING, expected);
}

CASE(truncation_in_a_blocked_receive, RANKS(2)) {
    return_errors();
    for (int size = 1; size < PROTOCOLS; size++) EACH(combined, 2) {
        size_t bytes = protocol_sizes[size];
        note("%zu bytes, combined %d", bytes, combined);
        if (world_rank == 0) {
            sleep_ms(1);
            send_payload(bytes, 1, 1, TAG);
            if (combined) receive_payload(0, 0, 1, 0);
            continue;
        }
        void *in = guarded(bytes - 1);
        int error = combined ? MPI_Sendrecv(NULL, 0, MPI_BYTE, 0, 0, in, bytes - 1, MPI_BYTE, 0, TAG, WORLD, MPI_STATUS_IGNORE)
                             : MPI_Recv(in, bytes - 1, MPI_BYTE, 0, TAG, WORLD, MPI_STATUS_IGNORE);
        CHECK_CLASS(error, MPI_ERR_TRUNCATE);
        check_names_everything(error, 0, 1, bytes, bytes - 1);
        release(in);
    }
}

CASE(truncation_among_several_requests, RANKS(2)) {
    return_errors();
    for (int size = 1; size < PROTOCOLS; size++) EACH(call, 4) {
        size_t bytes = protocol_sizes[size];
        note("%zu bytes, call %d", bytes, call);
        if (world_rank == 0) {
            EACH(i, 3) send_payload(bytes + (i == 1), i, 1, TAG);
            continue;
        }
        MPI_Request requests[3];
        MPI_Status statuses[3];
        void *buffers[3];
        int indices[3] = {0, 1, 2}, count = 3, done, error;
        EACH(i, 3) MPI_Irecv(buffers[i] = guarded(bytes), bytes, MPI_BYTE, 0, TAG, WORLD, &requests[i]);
        /* Once all three are done, every call has to report all three. */
        EACH(i, 3) do MPI_Request_get_status(requests[i], &done, MPI_STATUS_IGNORE); while (!done);
        if (call == 0) error = MPI_Waitall(3, requests, statuses);
        else if (call == 1) error = MPI_Testall(3, requests, &done, statuses);
        else error = (call == 2 ? MPI_Waitsome : MPI_Testsome)(3, requests, &count, indices, statuses);
        CHECK_CLASS(error, MPI_ERR_IN_STATUS);
        CHECK_EQ(count, 3);
        EACH(k, 3) {
            int i = indices[k];
            if (i != 1 && class_of(statuses[k].MPI_ERROR) == MPI_ERR_PENDING)
                statuses[k].MPI_ERROR = MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
            CHECK_CLASS(statuses[k].MPI_ERROR, i == 1 ? MPI_ERR_TRUNCATE : MPI_SUCCESS);
            if (i == 1) check_names_everything(statuses[k].MPI_ERROR, 0, 1, bytes + 1, bytes);
            else CHECK_PAYLOAD(buffers[i], bytes, i);
            CHECK(requests[i] == MPI_REQUEST_NULL);
            release(buffers[i]);
        }
    }
}
