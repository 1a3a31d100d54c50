/* Ordinary calls on communicators with one stream. */
#include <pthread.h>

#include "streams.h"

/* Every rank sends to every rank, itself too, before or after the receives are posted. */
static void exchange(MPI_Comm comm, size_t bytes, bool receives_first, bool synchronous) {
    MPI_Request requests[2 * world_size];
    MPI_Status statuses[2 * world_size];
    void *out = payload(bytes, bytes + world_rank), *in[world_size];
    EACH(step, 2) {
        EACH(peer, world_size) {
            if (step == receives_first) {
                (synchronous ? MPI_Issend : MPI_Isend)(out, bytes, MPI_BYTE, peer, 1, comm,
                                                       &requests[world_size + peer]);
            } else {
                in[peer] = guarded(bytes);
                MPI_Irecv(in[peer], bytes, MPI_BYTE, peer, 1, comm, &requests[peer]);
            }
        }
        MPI_Barrier(comm);
    }
    MPI_Waitall(2 * world_size, requests, statuses);
    EACH(peer, world_size) {
        CHECK_STATUS(&statuses[peer], peer, 1, bytes);
        CHECK_PAYLOAD(in[peer], bytes, bytes + peer);
        release(in[peer]);
    }
    release(out);
}

CASE(every_protocol, RANKS(2, 5)) {
    EACH_ARRANGEMENT(arrangement) {
        struct attached it = attach(WORLD, arrangement);
        EACH(size, PROTOCOLS) {
            note("arrangement %d, %zu bytes", arrangement, protocol_sizes[size]);
            EACH(way, 4) exchange(it.comm, protocol_sizes[size], way & 1, way & 2);
            check_works(it.comm, protocol_sizes[size]);
        }
        detach(it);
    }
}

/* More than a ring holds, in sizes that take the ring, the baton and chunks. */
CASE(a_flood_keeps_its_order, RANKS(3)) {
    enum { MESSAGES = 600, LONGEST = 6000 };
    char data[LONGEST];
    EACH_ARRANGEMENT(arrangement) {
        struct attached it = attach(WORLD, arrangement);
        int next[3] = {0};
        EACH(i, world_rank ? MESSAGES : 2 * MESSAGES) {
            if (world_rank) {
                fill(data, i * i % LONGEST, i + world_rank);
                MPI_Send(data, i * i % LONGEST, MPI_BYTE, 0, i, it.comm);
                continue;
            }
            MPI_Status status;
            if (i % 2 && on_flint) { /* MPICH's matched probe hangs on a stream. */
                MPI_Message message;
                MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, it.comm, &message, MPI_STATUS_IGNORE);
                MPI_Mrecv(data, LONGEST, MPI_BYTE, &message, &status);
            } else {
                MPI_Recv(data, LONGEST, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, it.comm, &status);
            }
            int source = status.MPI_SOURCE, number = next[source]++;
            CHECK_STATUS(&status, source, number, number * number % LONGEST);
            CHECK_PAYLOAD(data, number * number % LONGEST, number + source);
        }
        detach(it);
    }
}

CASE(a_receive_then_a_barrier_then_the_send, RANKS(2)) {
    EACH_ARRANGEMENT(arrangement) {
        struct attached it = attach(WORLD, arrangement);
        int value = world_rank ? 7 : 0;
        MPI_Request request = MPI_REQUEST_NULL;
        if (world_rank == 0) MPI_Irecv(&value, 1, MPI_INT, 1, 0, it.comm, &request);
        MPI_Barrier(it.comm);
        if (world_rank == 1) MPI_Send(&value, 1, MPI_INT, 0, 0, it.comm);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        CHECK_EQ(value, 7);
        detach(it);
    }
}

CASE(a_wait_on_one_stream_starves_no_other, RANKS(2), FLINT_ONLY("MPICH's waits do")) {
    struct attached first = attach(WORLD, SKEWED), second = attach(WORLD, LATE);
    MPI_Comm comms[] = {first.comm, second.comm, WORLD};
    EACH(busy, 3) EACH(waiting, 3) {
        void *data = world_rank ? payload(MB, busy) : guarded(MB);
        MPI_Request request = MPI_REQUEST_NULL;
        if (world_rank) MPI_Ssend(data, MB, MPI_BYTE, 0, 0, comms[busy]);
        else MPI_Irecv(data, MB, MPI_BYTE, 1, 0, comms[busy], &request);
        MPI_Barrier(comms[waiting]);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        CHECK_PAYLOAD(data, MB, busy);
        release(data);
    }
    detach(first), detach(second);
}

/* Where it may, the receiver then reads the sender's memory. */
CASE(a_sender_may_stay_away, RANKS(2), FLINT_ONLY("it is about Flint's protocols")) {
    struct attached it = attach(WORLD, LATE_AND_EARLY);
    EACH(sender, 2) {
        void *data = world_rank == sender ? payload(2 * MB, sender) : guarded(2 * MB);
        MPI_Request request;
        if (world_rank == sender) {
            MPI_Isend(data, 2 * MB, MPI_BYTE, !sender, 0, it.comm, &request);
            sleep_ms(30);
        } else {
            MPI_Irecv(data, 2 * MB, MPI_BYTE, sender, 0, it.comm, &request);
        }
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        CHECK_PAYLOAD(data, 2 * MB, sender);
        release(data);
    }
    detach(it);
}

/* The upper group's ranks are reversed. Ranks talk between their highest indices. */
CASE(intercommunicators, RANKS(2, 5), FLINT_ONLY("MPICH has no streams on them")) {
    MPI_Comm half, inter, merged;
    bool upper = world_rank >= world_size / 2;
    int rank, remote;
    MPI_Comm_split(WORLD, upper, upper ? -world_rank : world_rank, &half);
    MPI_Intercomm_create(half, 0, WORLD, upper ? 0 : world_size - 1, 0, &inter);
    MPI_Comm_rank(inter, &rank);
    MPI_Comm_remote_size(inter, &remote);
    MPIX_Stream streams[4];
    new_streams(4, streams);
    MPI_Comm single = stream_comm(inter, streams[world_rank % 4]);
    MPI_Comm several = multiplex_comm(single, rank + 1, streams + upper);
    EACH(peer, remote) {
        MPI_Send(&world_rank, 1, MPI_INT, peer, 0, single);
        MPIX_Stream_send(&world_rank, 1, MPI_INT, peer, 0, several, rank, peer);
    }
    EACH(peer, remote) {
        int got[2], want = upper ? peer : world_size - 1 - peer;
        MPI_Recv(&got[0], 1, MPI_INT, peer, 0, single, MPI_STATUS_IGNORE);
        MPIX_Stream_recv(&got[1], 1, MPI_INT, peer, 0, several, peer, rank, MPI_STATUS_IGNORE);
        CHECK(got[0] == want && got[1] == want);
    }
    MPI_Intercomm_merge(several, upper, &merged);
    CHECK(stream_at(merged, 0) == MPIX_STREAM_NULL);
    check_works(merged, 100);
    MPI_Comm *all[] = {&half, &inter, &merged, &single, &several};
    EACH(i, COUNT_OF(all)) MPI_Comm_free(all[i]);
    free_streams(4, streams);
}

enum { THREAD_COUNT = 3 };

/* The threads race for lanes, so their numbers differ between the ranks. */
static void *use_own_streams(void *parent) {
    EACH(round, long_run ? 200 : 10) {
        MPIX_Stream stream = new_stream();
        MPI_Comm comm = stream_comm(*(MPI_Comm *)parent, stream);
        EACH(size, PROTOCOLS) check_works(comm, protocol_sizes[size]);
        detach((struct attached){comm, stream});
    }
    return NULL;
}

CASE(each_thread_has_its_own_stream, RANKS(2, 3), THREADS(MPI_THREAD_MULTIPLE),
     FLINT_ONLY("MPICH hangs in MPI_Sendrecv")) {
    pthread_t threads[THREAD_COUNT];
    MPI_Comm parents[THREAD_COUNT];
    EACH(i, THREAD_COUNT) parents[i] = duplicate(WORLD, false);
    EACH(i, THREAD_COUNT) pthread_create(&threads[i], NULL, use_own_streams, &parents[i]);
    EACH(i, THREAD_COUNT) pthread_join(threads[i], NULL);
    EACH(i, THREAD_COUNT) MPI_Comm_free(&parents[i]);
}

/* All are busy at once, with more data than the host has chunks, or room on boards. */
CASE(a_thousand_streams, RANKS(2, 3), FLINT_ONLY("MPICH has at most 63")) {
    enum { STREAMS = 1000, WORDS = 5000 };
    static MPIX_Stream streams[STREAMS];
    static MPI_Comm comms[STREAMS];
    static MPI_Request requests[STREAMS][3];
    static struct {
        void *out, *in;
        size_t bytes;
        int words[WORDS];
    } data[STREAMS];
    int right = (world_rank + 1) % world_size, left = (world_rank + world_size - 1) % world_size;
    new_streams(STREAMS, streams);
    EACH(i, STREAMS) comms[i] = stream_comm(WORLD, streams[world_rank == 2 ? STREAMS - 1 - i : i]);
    EACH(i, STREAMS) {
        size_t bytes = data[i].bytes = i + (i % 100 == 99 ? MB : i % 10 == 9 ? 100 * KB : 40 * KB);
        data[i].out = payload(bytes, i + world_rank), data[i].in = guarded(bytes);
        MPI_Isend(data[i].out, bytes, MPI_BYTE, right, 0, comms[i], &requests[i][0]);
        EACH(word, WORDS) data[i].words[word] = i + word + world_rank;
        MPI_Iallreduce(MPI_IN_PLACE, data[i].words, WORDS, MPI_INT, MPI_SUM, comms[i],
                       &requests[i][1]);
    }
    check_works(WORLD, MB);
    for (int i = STREAMS - 1; i >= 0; i--)
        MPI_Irecv(data[i].in, data[i].bytes, MPI_BYTE, left, 0, comms[i], &requests[i][2]);
    MPI_Waitall(3 * STREAMS, (MPI_Request *)requests, MPI_STATUSES_IGNORE);
    EACH(i, STREAMS) {
        note("stream %d", i);
        CHECK_PAYLOAD(data[i].in, data[i].bytes, i + left);
        int ranks_sum = world_size * (world_size - 1) / 2;
        EACH(word, WORDS) CHECK_EQ(data[i].words[word], world_size * (i + word) + ranks_sum);
        release(data[i].out), release(data[i].in);
        check_works(comms[i], 300);
        MPI_Comm_free(&comms[i]);
    }
    free_streams(STREAMS, streams);
}
