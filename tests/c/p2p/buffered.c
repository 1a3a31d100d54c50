/* Buffered sends and the calls that manage their buffers. */
#include "transfer.h"

static size_t room_for(size_t bytes) {
    int packed;
    MPI_Pack_size(bytes, MPI_BYTE, WORLD, &packed);
    /* MPICH needs a little more than the standard says. */
    return packed + MPI_BSEND_OVERHEAD + (on_flint ? 0 : 16);
}

/* Sends to rank 1 and destroys the data at once. Returns the error code. */
static int bsend(enum form form, size_t bytes, uint64_t seed, MPI_Comm comm) {
    struct message m = {payload(bytes, seed), bytes, MPI_BYTE, 1, 0, comm};
    struct transfer send = begin_send(BUFFERED, form, m);
    int error = finish(&send);
    release(m.buffer);
    return error;
}

static void receive_on(MPI_Comm comm, size_t bytes, uint64_t seed) {
    void *buffer = guarded(bytes);
    MPI_Recv(buffer, bytes, MPI_BYTE, 0, 0, comm, MPI_STATUS_IGNORE);
    CHECK_PAYLOAD(buffer, bytes, seed);
    release(buffer);
}

CASE(bsend_fits_a_buffer_of_the_stated_size, RANKS(2)) {
    enum { COUNT = 5 };
    EACH_SIZE(bytes, MB + 1) {
        note("%zu bytes", bytes);
        if (world_rank == 1) {
            signal_from(0);
            EACH(i, COUNT) receive_payload(bytes, i, 0, 0);
            continue;
        }
        /* The buffer may have any alignment. */
        int size = COUNT * room_for(bytes), shift = on_flint ? bytes % 8 : 0, size_back;
        char *block = guarded(shift + size), *back;
        MPI_Buffer_attach(block + shift, size);
        EACH(i, COUNT) bsend(i % FORMS, bytes, i, WORLD);
        signal_to(1);
        MPI_Buffer_detach(&back, &size_back);
        CHECK(back == block + shift && size_back == size);
        CHECK_BLANK(block, shift);
        release(block);
    }
}

CASE(bsend_reuses_the_room_of_delivered_messages, RANKS(2)) {
    enum { IN_FLIGHT = 3, COUNT = 40 };
    EACH(size, PROTOCOLS) {
        size_t bytes = protocol_sizes[size];
        note("%zu bytes", bytes);
        if (world_rank == 0) attach_buffer(IN_FLIGHT * room_for(bytes));
        EACH(i, COUNT + IN_FLIGHT) {
            if (world_rank == 0 && i >= IN_FLIGHT) signal_from(1);
            if (world_rank == 0 && i < COUNT) bsend(i % FORMS, bytes, i, WORLD);
            if (world_rank == 1 && i < COUNT) {
                receive_payload(bytes, i, 0, 0);
                signal_to(0);
            }
        }
        if (world_rank == 0) detach_buffer();
    }
}

CASE(bsend_beyond_its_buffer_fails_and_sends_nothing, RANKS(2)) {
    enum { BYTES = 4 * MB };
    return_errors();
    if (world_rank == 0) {
        CHECK_CLASS(bsend(BLOCKING, BYTES, 9, WORLD), MPI_ERR_BUFFER);
        attach_buffer(room_for(BYTES));
        EACH(form, on_flint ? FORMS : PERSISTENT) CHECK_CLASS(bsend(form, BYTES + KB, 9, WORLD), MPI_ERR_BUFFER);
        CHECK_CLASS(bsend(BLOCKING, BYTES, 1, WORLD), MPI_SUCCESS);
        int error = bsend(BLOCKING, BYTES, 9, WORLD);
        CHECK_CLASS(error, MPI_ERR_BUFFER);
        CHECK_MESSAGE(error, "MPI_Bsend", "4194304");

        char second[1000];
        CHECK(MPI_Buffer_attach(second, sizeof second) != MPI_SUCCESS);
        signal_to(1);
        detach_buffer();
    } else {
        signal_from(0);
        receive_payload(BYTES, 1, 0, 0);
    }
    check_no_message(WORLD);
}

CASE(bsend_prefers_the_communicators_buffer, RANKS(2)) {
    enum { BYTES = 2 * MB };
    MPI_Comm own, other;
    return_errors();
    MPI_Comm_dup(WORLD, &own);
    MPI_Comm_dup(WORLD, &other);
    if (world_rank == 0) {
        int size = room_for(BYTES), size_back;
        void *block = guarded(size), *back;
        CHECK_CLASS(MPI_Comm_attach_buffer(own, block, size), MPI_SUCCESS);
        CHECK_CLASS(bsend(BLOCKING, BYTES, 9, other), MPI_ERR_BUFFER);
        attach_buffer(size);
        CHECK_CLASS(bsend(BLOCKING, BYTES, 1, own), MPI_SUCCESS);
        CHECK_CLASS(bsend(NONBLOCKING, BYTES, 2, other), MPI_SUCCESS);
        signal_to(1);
        CHECK_CLASS(MPI_Comm_detach_buffer(own, &back, &size_back), MPI_SUCCESS);
        CHECK(back == block && size_back == size);
        release(block);
        MPI_Buffer_flush();
        CHECK_CLASS(bsend(PERSISTENT, BYTES, 3, own), MPI_SUCCESS);
        detach_buffer();
    } else {
        signal_from(0);
        receive_on(own, BYTES, 1);
        receive_on(other, BYTES, 2);
        receive_on(own, BYTES, 3);
    }
    MPI_Comm_free(&own);
    MPI_Comm_free(&other);
}

CASE(automatic_buffers_take_any_amount, RANKS(2)) {
    enum { COUNT = 10 * PROTOCOLS };
    EACH(on_comm, 2) {
        if (world_rank == 1) {
            signal_from(0);
            EACH(i, COUNT) receive_payload(protocol_sizes[i % PROTOCOLS], i, 0, 0);
            continue;
        }
        void *back;
        MPI_Count size;
        if (on_comm) MPI_Comm_attach_buffer_c(WORLD, MPI_BUFFER_AUTOMATIC, 0);
        else MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
        EACH(i, COUNT) bsend(i / PROTOCOLS % FORMS, protocol_sizes[i % PROTOCOLS], i, WORLD);
        signal_to(1);
        if (on_comm) MPI_Comm_detach_buffer_c(WORLD, &back, &size);
        else MPI_Buffer_detach_c(&back, &size);
        CHECK(back == MPI_BUFFER_AUTOMATIC);
    }
}

static void flush_and_refill(bool on_comm, bool blocking) {
    enum { BYTES = 3 * MB };
    note("on_comm %d, blocking %d", on_comm, blocking);
    if (world_rank == 1) {
        EACH(round, 3) {
            signal_from(0);
            receive_payload(BYTES, round, 0, 0);
        }
        return;
    }
    int size = room_for(BYTES);
    void *block = guarded(size);
    if (on_comm) MPI_Comm_attach_buffer(WORLD, block, size);
    else MPI_Buffer_attach(block, size);
    EACH(round, 3) {
        MPI_Request request = MPI_REQUEST_NULL;
        bsend(round, BYTES, round, WORLD);
        if (!blocking) {
            int done;
            if (on_comm) MPI_Comm_iflush_buffer(WORLD, &request);
            else MPI_Buffer_iflush(&request);
            MPI_Test(&request, &done, MPI_STATUS_IGNORE);
            CHECK(!done);
        }
        signal_to(1);
        if (!blocking) MPI_Wait(&request, MPI_STATUS_IGNORE);
        else if (on_comm) MPI_Comm_flush_buffer(WORLD);
        else MPI_Buffer_flush();
    }
    if (on_comm) MPI_Comm_detach_buffer(WORLD, &block, &size);
    else MPI_Buffer_detach(&block, &size);
    release(block);
}

CASE(flush_empties_the_buffer, RANKS(2)) { EACH(on_comm, 2) flush_and_refill(on_comm, true); }

CASE(iflush_empties_the_buffer, RANKS(2)) { EACH(on_comm, 2) flush_and_refill(on_comm, false); }

CASE(freeing_a_communicator_flushes_its_buffer, RANKS(2), FLINT_ONLY("MPICH loses the message")) {
    MPI_Comm comm;
    MPI_Comm_dup(WORLD, &comm);
    void *block = guarded(room_for(2 * MB));
    if (world_rank == 0) {
        MPI_Comm_attach_buffer(comm, block, room_for(2 * MB));
        bsend(BLOCKING, 2 * MB, 1, comm);
    } else {
        sleep_ms(100);
        receive_on(comm, 2 * MB, 1);
    }
    MPI_Comm_free(&comm);
    release(block);
}

CASE(finalize_flushes_the_buffer, RANKS(2)) {
    if (world_rank == 0) attach_buffer(4 * MB);
    else sleep_ms(100);
    EACH(size, PROTOCOLS) {
        if (world_rank == 0) bsend(BLOCKING, protocol_sizes[size], size, WORLD);
        else receive_payload(protocol_sizes[size], size, 0, 0);
    }
}
