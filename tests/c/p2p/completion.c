/* Every wait, test and get-status call. */
#include "transfer.h"

enum { COUNT = PROTOCOLS, UNTOUCHED = 0x5151 };
enum amount { ONE, ANY, SOME, ALL, AMOUNTS };
enum verb { WAIT, TEST, GET_STATUS, VERBS };

/* What one call reported: `count` is MPI_UNDEFINED where it found no active request. */
struct report {
    int count, indices[COUNT];
    MPI_Status statuses[COUNT];
};

/* A call for ONE request looks at requests[only]. */
static struct report call(enum verb verb, enum amount amount, MPI_Request *requests, int only) {
    struct report r = {.indices = {only}};
    int flag = true;
    EACH(i, COUNT) r.statuses[i].MPI_ERROR = UNTOUCHED;
    if (amount == ONE) {
        if (verb == WAIT) MPI_Wait(&requests[only], r.statuses);
        if (verb == TEST) MPI_Test(&requests[only], &flag, r.statuses);
        if (verb == GET_STATUS) MPI_Request_get_status(requests[only], &flag, r.statuses);
        r.count = flag;
    } else if (amount == ANY) {
        if (verb == WAIT) MPI_Waitany(COUNT, requests, r.indices, r.statuses);
        if (verb == TEST) MPI_Testany(COUNT, requests, r.indices, &flag, r.statuses);
        if (verb == GET_STATUS) MPI_Request_get_status_any(COUNT, requests, r.indices, &flag, r.statuses);
        if (!flag) CHECK_EQ(r.indices[0], MPI_UNDEFINED);
        r.count = flag && r.indices[0] == MPI_UNDEFINED ? MPI_UNDEFINED : flag;
    } else if (amount == SOME) {
        if (verb == WAIT) MPI_Waitsome(COUNT, requests, &r.count, r.indices, r.statuses);
        if (verb == TEST) MPI_Testsome(COUNT, requests, &r.count, r.indices, r.statuses);
        if (verb == GET_STATUS) MPI_Request_get_status_some(COUNT, requests, &r.count, r.indices, r.statuses);
    } else {
        if (verb == WAIT) MPI_Waitall(COUNT, requests, r.statuses);
        if (verb == TEST) MPI_Testall(COUNT, requests, &flag, r.statuses);
        if (verb == GET_STATUS) MPI_Request_get_status_all(COUNT, requests, &flag, r.statuses);
        EACH(i, COUNT) r.indices[i] = i;
        r.count = flag ? COUNT : 0;
    }
    return r;
}

static struct report call_until_some(enum verb verb, enum amount amount, MPI_Request *requests, int only) {
    struct report r;
    do r = call(verb, amount, requests, only);
    while (r.count == 0 && verb != WAIT);
    return r;
}

static void check_empty(const MPI_Status *status) { CHECK_STATUS(status, MPI_ANY_SOURCE, MPI_ANY_TAG, 0); }

/* MPICH's get-status calls mishandle persistent requests. */
static bool is_persistent(enum verb verb, int index) { return index % 3 == 0 && (on_flint || verb != GET_STATUS); }

static void receive_all(enum verb verb, enum amount amount) {
    MPI_Request requests[COUNT];
    void *buffers[COUNT];
    bool seen[COUNT] = {false};
    EACH(i, COUNT) {
        buffers[i] = guarded(protocol_sizes[i]);
        struct message m = bytes_at(buffers[i], protocol_sizes[i], 0, i);
        requests[i] = begin_receive(is_persistent(verb, i) ? PERSISTENT : NONBLOCKING, m).request;
    }
    if (verb != WAIT) CHECK_EQ(call(verb, amount, requests, 0).count, 0);
    signal_to(0);

    for (int done = 0; done < COUNT;) {
        struct report r = call_until_some(verb, amount, requests, done);
        CHECK(r.count > 0);
        EACH(k, r.count) {
            int i = r.indices[k];
            CHECK(i >= 0 && i < COUNT && !seen[i]);
            seen[i] = true;
            CHECK_STATUS(&r.statuses[k], 0, i, protocol_sizes[i]);
            if (amount <= ANY && verb != GET_STATUS) CHECK_EQ(r.statuses[k].MPI_ERROR, UNTOUCHED);
            if (amount == ALL && verb == WAIT) CHECK_EQ(r.statuses[k].MPI_ERROR, MPI_SUCCESS);
            if (amount == ALL && verb == TEST) CHECK_EQ(r.statuses[k].MPI_ERROR, UNTOUCHED);
            CHECK_PAYLOAD(buffers[i], protocol_sizes[i], i);
            if (verb == GET_STATUS) {
                /* The request is still there to be completed. */
                int flag;
                MPI_Test(&requests[i], &flag, &r.statuses[k]);
                CHECK(flag);
                CHECK_STATUS(&r.statuses[k], 0, i, protocol_sizes[i]);
            }
            CHECK_EQ(requests[i] != MPI_REQUEST_NULL, is_persistent(verb, i));
            release(buffers[i]);
        }
        done += r.count;
    }
    EACH(i, COUNT) if (is_persistent(verb, i)) MPI_Request_free(&requests[i]);
}

CASE(every_completion_call_on_receives, RANKS(2)) {
    EACH(verb, VERBS) EACH(amount, AMOUNTS) {
        note("verb %d, amount %d", verb, amount);
        if (world_rank == 1) {
            receive_all(verb, amount);
        } else {
            signal_from(1);
            for (int i = COUNT - 1; i >= 0; i--) send_payload(protocol_sizes[i], i, 1, i);
        }
    }
}

CASE(every_completion_call_on_sends, RANKS(2)) {
    EACH(verb, VERBS) EACH(amount, AMOUNTS) {
        note("verb %d, amount %d", verb, amount);
        if (world_rank == 1) {
            signal_from(0);
            EACH(i, COUNT) receive_payload(protocol_sizes[i], i, 0, i);
            continue;
        }
        MPI_Request requests[COUNT];
        void *buffers[COUNT];
        EACH(i, COUNT) {
            buffers[i] = payload(protocol_sizes[i], i);
            MPI_Issend(buffers[i], protocol_sizes[i], MPI_BYTE, 1, i, WORLD, &requests[i]);
        }
        if (verb != WAIT) CHECK_EQ(call(verb, amount, requests, 0).count, 0);
        signal_to(1);
        for (int done = 0; done < COUNT;) {
            struct report r = call_until_some(verb, amount, requests, done);
            CHECK(r.count > 0);
            EACH(k, r.count) {
                CHECK(!was_cancelled(&r.statuses[k]));
                CHECK_EQ(requests[r.indices[k]] != MPI_REQUEST_NULL, verb == GET_STATUS);
                release(buffers[r.indices[k]]);
                MPI_Wait(&requests[r.indices[k]], MPI_STATUS_IGNORE);
            }
            done += r.count;
        }
    }
}

/* One call covers requests on many communicators, of which only one at a time can complete. */
CASE(every_completion_call_across_communicators, RANKS(2)) {
    MPI_Comm comms[COUNT];
    EACH(i, COUNT) MPI_Comm_dup(WORLD, &comms[i]);
    EACH(verb, VERBS) for (int amount = ANY; amount < AMOUNTS; amount++) {
        note("verb %d, amount %d", verb, amount);
        MPI_Request requests[COUNT];
        void *buffers[COUNT];
        EACH(i, COUNT) {
            buffers[i] = payload(protocol_sizes[i], i + world_rank);
            if (world_rank == 1) MPI_Irecv(buffers[i], protocol_sizes[i], MPI_BYTE, 0, 0, comms[i], &requests[i]);
        }
        if (world_rank == 1 && amount == ALL) CHECK_EQ(call_until_some(verb, ALL, requests, 0).count, COUNT);
        EACH(step, COUNT) {
            int i = (5 * step + 7) % COUNT;
            if (world_rank == 0) {
                /* Long enough for the waiter to fall asleep. */
                if (step % 4 == 0) sleep_ms(8);
                MPI_Ssend(buffers[i], protocol_sizes[i], MPI_BYTE, 1, 0, comms[i]);
                if (amount != ALL) signal_from(1);
            } else {
                if (amount != ALL) {
                    struct report r = call_until_some(verb, amount, requests, 0);
                    CHECK(r.count == 1 && r.indices[0] == i);
                    signal_to(0);
                }
                CHECK_PAYLOAD(buffers[i], protocol_sizes[i], i);
                MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
            }
            release(buffers[i]);
        }
    }
    EACH(i, COUNT) MPI_Comm_free(&comms[i]);
}

CASE(null_and_inactive_requests_are_complete, RANKS(1)) {
    MPI_Request requests[COUNT];
    EACH(i, COUNT) requests[i] = MPI_REQUEST_NULL;
    MPI_Recv_init(NULL, 0, MPI_BYTE, 0, 0, WORLD, &requests[1]);
    MPI_Send_init(NULL, 0, MPI_BYTE, 0, 0, WORLD, &requests[2]);
    /* First the persistent ones were never started, then they have been used. */
    EACH(used, 2) {
        EACH(verb, VERBS) EACH(amount, AMOUNTS) EACH(only, 3) {
            note("used %d, verb %d, amount %d, request %d", used, verb, amount, only);
            /* MPICH takes an inactive request for an active one in these calls. */
            if (verb == GET_STATUS && !on_flint) continue;
            struct report r = call(verb, amount, requests, only);
            CHECK_EQ(r.count, amount == ONE ? 1 : amount == ALL ? COUNT : MPI_UNDEFINED);
            if (amount != SOME) EACH(k, amount == ALL ? COUNT : 1) check_empty(&r.statuses[k]);
            CHECK(requests[1] != MPI_REQUEST_NULL && requests[2] != MPI_REQUEST_NULL);
        }
        MPI_Startall(2, &requests[1]);
        MPI_Waitall(COUNT, requests, MPI_STATUSES_IGNORE);
    }
    EACH(i, 2) MPI_Request_free(&requests[1 + i]);

    int index, flag;
    MPI_Waitall(0, NULL, MPI_STATUSES_IGNORE);
    MPI_Testany(0, NULL, &index, &flag, MPI_STATUS_IGNORE);
    CHECK(flag && index == MPI_UNDEFINED);
}

CASE(failed_testall_changes_nothing, RANKS(1)) {
    int words[2] = {0}, flag;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    EACH(i, 2) MPI_Irecv(&words[i], sizeof(int), MPI_BYTE, 0, i, WORLD, &requests[i]);
    MPI_Request first = requests[0];
    send_payload(sizeof(int), 0, 0, 0);
    EACH(attempt, 10) MPI_Testall(2, requests, &flag, statuses);
    CHECK(!flag && requests[0] == first);
    send_payload(sizeof(int), 1, 0, 1);
    MPI_Waitall(2, requests, statuses);
    EACH(i, 2) CHECK_STATUS(&statuses[i], 0, i, sizeof(int));
    EACH(i, 2) CHECK_PAYLOAD(&words[i], sizeof(int), i);
}

CASE(freed_requests_still_run, RANKS(2)) {
    EACH(size, PROTOCOLS) for (int form = NONBLOCKING; form < FORMS; form++) EACH(mode, BUFFERED) {
        size_t bytes = protocol_sizes[size];
        note("%zu bytes, form %d, mode %d", bytes, form, mode);
        void *buffer = world_rank == 0 ? payload(bytes, size) : guarded(bytes);
        if (world_rank == 0) {
            struct transfer send = begin_send(mode, form, bytes_at(buffer, bytes, 1, 0));
            MPI_Request_free(&send.request);
            CHECK(send.request == MPI_REQUEST_NULL);
            signal_to(1);
            signal_from(1);
        } else {
            signal_from(0);
            receive_payload(bytes, size, 0, 0);
            signal_to(0);
        }
        release(buffer);
    }
}

CASE(freed_receive_still_takes_its_message, RANKS(2)) {
    EACH(size, PROTOCOLS) {
        size_t bytes = protocol_sizes[size];
        void *buffer = world_rank == 0 ? payload(bytes, 1) : guarded(bytes);
        if (world_rank == 0) {
            MPI_Ssend(buffer, bytes, MPI_BYTE, 1, 0, WORLD);
            send_payload(bytes, 2, 1, 0);
        } else {
            struct transfer receive = begin_receive(NONBLOCKING, bytes_at(buffer, bytes, 0, 0));
            MPI_Request_free(&receive.request);
            receive_payload(bytes, 2, 0, 0);
        }
        MPI_Barrier(WORLD);
        CHECK_PAYLOAD(buffer, bytes, 1);
        release(buffer);
    }
}

CASE(finalize_delivers_freed_sends, RANKS(2)) {
    EACH(size, PROTOCOLS) {
        size_t bytes = protocol_sizes[size];
        if (world_rank == 0) {
            struct message m = bytes_at(payload(bytes, size), bytes, 1, 0);
            struct transfer send = begin_send(size % BUFFERED, NONBLOCKING, m);
            MPI_Request_free(&send.request);
        } else {
            if (size == 0) sleep_ms(100);
            receive_payload(bytes, size, 0, 0);
        }
    }
}

CASE(waitsome_serves_a_receive_beside_requests_that_are_always_complete, RANKS(2)) {
    if (world_rank == 1) {
        await("posted");
        MPI_Send(NULL, 0, MPI_BYTE, 0, 0, WORLD);
        announce("sent");
        return;
    }
    MPI_Request requests[2];
    MPI_Irecv(NULL, 0, MPI_BYTE, 1, 0, WORLD, &requests[0]);
    announce("posted");
    await("sent");
    for (int round = 0; requests[0] != MPI_REQUEST_NULL; round++) {
        int count, indices[2];
        if (round == 1000000) FAIL("the receive is still pending");
        MPI_Isend(NULL, 0, MPI_BYTE, MPI_PROC_NULL, 0, WORLD, &requests[1]);
        MPI_Waitsome(2, requests, &count, indices, MPI_STATUSES_IGNORE);
    }
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
}

CASE(testall_needs_few_calls_for_many_finished_sends, RANKS(2), FLINT_ONLY("it counts Flint's polls")) {
    enum { COUNT = 20000 };
    static MPI_Request requests[COUNT];
    static char data[COUNT][KB];
    EACH(large, 2) {
        int bytes = large ? KB : 8, done = false, calls = 0;
        if (world_rank == 1) {
            EACH(i, COUNT) MPI_Irecv(data[i], bytes, MPI_BYTE, 0, 0, WORLD, &requests[i]);
            MPI_Waitall(COUNT, requests, MPI_STATUSES_IGNORE);
            continue;
        }
        EACH(i, COUNT) MPI_Issend(data[i], bytes, MPI_BYTE, 1, 0, WORLD, &requests[i]);
        /* Each call looks at every request, so one completion for each call is quadratic. */
        for (; !done; sleep_ms(1)) {
            if (++calls > COUNT / 20) FAIL("%d calls have not finished %d sends of %d bytes", calls, COUNT, bytes);
            MPI_Testall(COUNT, requests, &done, MPI_STATUSES_IGNORE);
        }
    }
}
