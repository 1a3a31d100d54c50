/* Messages between the streams of a multiplex communicator. */
#include "streams.h"

enum { OWNED = 3, MOST = 6 };

static MPIX_Stream owned[OWNED];

/* Ranks differ in their numbers of indices. */
static int count_of(int rank) { return MOST - rank % 3; }

/* Each rank has its own order. Some indices have no stream, and some share one. */
static MPIX_Stream uneven_stream(int index) {
    int choice = (index * (world_rank % 2 ? 3 : 1) + world_rank) % (OWNED + 1);
    return choice < OWNED ? owned[choice] : MPIX_STREAM_NULL;
}

static MPI_Comm new_uneven(void) {
    MPIX_Stream streams[MOST];
    new_streams(OWNED, owned);
    EACH(index, MOST) streams[index] = uneven_stream(index);
    return multiplex_comm(WORLD, count_of(world_rank), streams);
}

static void free_all(MPI_Comm comm) {
    if (!on_flint) return; /* MPICH crashes. */
    MPI_Comm_free(&comm);
    free_streams(OWNED, owned);
}

/* Rank 0 asks, and rank 1 answers. Odd sizes take the large-count twins. */
CASE(every_protocol_between_indices, RANKS(2)) {
    new_streams(OWNED, owned);
    MPI_Comm comm = multiplex_comm(WORLD, 3, (MPIX_Stream[]){owned[0], owned[1], MPIX_STREAM_NULL});
    EACH(size, PROTOCOLS) EACH(source, 3) EACH(dest, 3) {
        size_t bytes = protocol_sizes[size];
        void *out = payload(bytes, world_rank + source), *in = guarded(bytes);
        MPI_Request request;
        MPI_Status status;
        note("%zu bytes from index %d to %d", bytes, source, dest);
#define CALL(name, data, ...)                                                                      \
    (bytes % 2 ? MPIX_Stream_##name##_c(data, bytes, MPI_BYTE, !world_rank, 3, comm, __VA_ARGS__)  \
               : MPIX_Stream_##name(data, bytes, MPI_BYTE, !world_rank, 3, comm, __VA_ARGS__))
        if (world_rank == 0) {
            CALL(send, out, source, dest);
            CALL(irecv, in, dest, source, &request);
            MPI_Wait(&request, &status);
        } else {
            CALL(recv, in, source, dest, &status);
            CALL(isend, out, dest, source, &request);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
        }
        /* MPICH's MPIX_Stream_recv leaves the status alone. */
        if (on_flint || world_rank == 0) CHECK_STATUS(&status, !world_rank, 3, bytes);
        CHECK_PAYLOAD(in, bytes, !world_rank + source);
        release(out), release(in);
    }
    if (on_flint) check_works(comm, 100); /* MPI_ANY_SOURCE crashes MPICH here. */
    free_all(comm);
}

static uint64_t seed_of(int from, int source, int to, int dest) {
    return ((from * MOST + source) * world_size + to) * MOST + dest;
}

/* Every index of every rank sends to every other, under one tag, in its own process too. Receives
 * are posted in the opposite order, so each must match on both indices. */
static void exchange_all(MPI_Comm comm, size_t bytes) {
    int most = 2 * world_size * MOST * MOST, count = 0, own = count_of(world_rank);
    MPI_Request requests[most];
    void *data[most];
    uint64_t seeds[most];
    EACH(peer, world_size) EACH(here, own) EACH(there, count_of(peer)) {
        data[count] = payload(bytes, seeds[count] = seed_of(world_rank, here, peer, there));
        MPIX_Stream_isend(data[count], bytes, MPI_BYTE, peer, 0, comm, here, there,
                          &requests[count]);
        count++;
        int dest = own - 1 - here, source = count_of(peer) - 1 - there;
        data[count] = guarded(bytes), seeds[count] = seed_of(peer, source, world_rank, dest);
        MPIX_Stream_irecv(data[count], bytes, MPI_BYTE, peer, 0, comm, source, dest,
                          &requests[count]);
        count++;
    }
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    EACH(i, count) CHECK_PAYLOAD(data[i], bytes, seeds[i]), release(data[i]);
}

CASE(all_indices_of_uneven_ranks, RANKS(1, 2, 3), FLINT_ONLY("MPICH ignores the source index")) {
    MPI_Comm comm = new_uneven();
    EACH(size, PROTOCOLS - (world_size > 1)) exchange_all(comm, protocol_sizes[size]);
    free_all(comm);
}

CASE(each_rank_gets_its_own_streams, RANKS(3), FLINT_ONLY("MPICH gives rank 1 wrong ones")) {
    MPI_Comm comm = new_uneven();
    MPI_Comm comms[] = {comm, duplicate(comm, false), duplicate(comm, true)};
    EACH(i, COUNT_OF(comms)) EACH(index, MOST + 1) {
        bool exists = index < count_of(world_rank);
        CHECK(stream_at(comms[i], index) == (exists ? uneven_stream(index) : MPIX_STREAM_NULL));
    }
    MPI_Comm_free(&comms[1]), MPI_Comm_free(&comms[2]);
    free_all(comm);
}

CASE(ordinary_calls_use_index_0, RANKS(2), FLINT_ONLY("MPICH hangs if the orders differ")) {
    new_streams(OWNED, owned);
    MPIX_Stream streams[] = {owned[world_rank], owned[!world_rank]};
    MPI_Comm comm = multiplex_comm(WORLD, 2, streams), bare = multiplex_comm(WORLD, 0, NULL);
    int peer = !world_rank, got;
    EACH(value, 4) MPIX_Stream_send(&value, 1, MPI_INT, peer, 0, comm, value < 2, value % 2 == 0);
    MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, MPI_STATUS_IGNORE);
    CHECK_EQ(got, 3);
    EACH(value, 3) {
        MPIX_Stream_recv(&got, 1, MPI_INT, peer, 0, comm, value < 2, value % 2 == 0,
                         MPI_STATUS_IGNORE);
        CHECK_EQ(got, value);
    }
    EACH(value, 2) {
        MPI_Send(&value, 1, MPI_INT, peer, 0, value ? bare : comm);
        MPIX_Stream_recv(&got, 1, MPI_INT, peer, 0, value ? bare : comm, 0, 0, MPI_STATUS_IGNORE);
        CHECK_EQ(got, value);
    }
    MPI_Comm_free(&bare);
    free_all(comm);
}

/* A duplicate needs a context for each index. Blocks of them run out at different points. */
CASE(duplicates_keep_their_messages_apart, RANKS(2), FLINT_ONLY("MPICH mixes up the indices")) {
    enum { COPIES = 40 };
    MPI_Comm comms[COPIES] = {new_uneven()};
    int peer = !world_rank, got;
    for (int i = 1; i < COPIES; i++) comms[i] = duplicate(comms[i % 8 == 7 ? i - 1 : 0], i % 5 > 1);
    EACH(i, COPIES) EACH(dest, count_of(peer))
        MPIX_Stream_send(&(int){i * MOST + dest}, 1, MPI_INT, peer, 0, comms[i], 1, dest);
    for (int i = COPIES - 1; i >= 0; i--)
        for (int dest = count_of(world_rank) - 1; dest >= 0; dest--) {
            MPIX_Stream_recv(&got, 1, MPI_INT, peer, 0, comms[i], 1, dest, MPI_STATUS_IGNORE);
            CHECK_EQ(got, i * MOST + dest);
        }
    for (int i = 1; i < COPIES; i++) MPI_Comm_free(&comms[i]);
    free_all(comms[0]);
}

enum { SOURCES = 4, TAGS = 3, ROUNDS = 4, DEST = 2 };

struct letter {
    int rank, source, tag, round;
};

/* Every rank sends to rank 0, which has a receive like each message, with the same wildcards. */
static void try_wildcards(MPI_Comm comm, int wildcards, bool receives_first) {
    int count = world_size * SOURCES * TAGS * ROUNDS;
    struct letter got[count], like[count];
    MPI_Request requests[count];
    MPI_Status statuses[count];
    EACH(step, 2) {
        if (step == receives_first) {
            EACH(round, ROUNDS) EACH(tag, TAGS) EACH(source, SOURCES) {
                struct letter letter = {world_rank, source, tag, round};
                MPIX_Stream_send(&letter, 4, MPI_INT, 0, tag, comm, source, DEST);
            }
        } else if (world_rank == 0) {
            EACH(i, count) {
                int rest = (count - 1 - i) / world_size;
                struct letter *it = &like[i];
                it->rank = wildcards & 1 ? MPI_ANY_SOURCE : i % world_size;
                it->source = wildcards & 2 ? ANY_INDEX : rest % SOURCES;
                it->tag = wildcards & 4 ? MPI_ANY_TAG : rest / SOURCES % TAGS;
                MPIX_Stream_irecv(&got[i], 4, MPI_INT, it->rank, it->tag, comm, it->source, DEST,
                                  &requests[i]);
            }
        }
        /* An empty message behind the others shows that those have arrived. */
        if (step == 0 && !receives_first) {
            EACH(source, SOURCES) MPIX_Stream_send(NULL, 0, MPI_INT, 0, TAGS, comm, source, DEST);
            EACH(i, world_rank ? 0 : world_size * SOURCES)
                MPIX_Stream_recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, TAGS, comm, ANY_INDEX, DEST,
                                 MPI_STATUS_IGNORE);
        }
        if (step == 1 && world_rank == 0) MPI_Waitall(count, requests, statuses);
        MPI_Barrier(WORLD);
    }
    int next[world_size][SOURCES][TAGS];
    memset(next, 0, sizeof next);
    EACH(i, world_rank ? 0 : count) {
        struct letter it = got[i];
        CHECK_STATUS(&statuses[i], it.rank, it.tag, sizeof it);
        CHECK(wildcards & 1 || it.rank == like[i].rank);
        CHECK(wildcards & 2 || it.source == like[i].source);
        if (wildcards & 4) CHECK_EQ(it.round * TAGS + it.tag, next[it.rank][it.source][0]++);
        else CHECK(it.tag == like[i].tag && it.round == next[it.rank][it.source][it.tag]++);
    }
}

CASE(wildcards_keep_each_streams_order, RANKS(1, 3), FLINT_ONLY("MPICH has no wildcards here")) {
    MPI_Comm comm = new_uneven();
    EACH(wildcards, 8) EACH(receives_first, 2) {
        note("wildcards %d, receives first: %d", wildcards, receives_first);
        try_wildcards(comm, wildcards, receives_first);
    }
    free_all(comm);
}

CASE(the_oldest_receive_wins, RANKS(2), FLINT_ONLY("MPICH has no wildcards here")) {
    enum { RECEIVES = 64 };
    MPI_Comm comm = new_uneven();
    int peer = !world_rank, got[RECEIVES], cancelled;
    MPI_Request requests[RECEIVES], other;
    MPI_Status status;
    MPIX_Stream_irecv(got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, ANY_INDEX, 1, &other);
    EACH(i, RECEIVES)
        MPIX_Stream_irecv(&got[i], 1, MPI_INT, i & 2 ? MPI_ANY_SOURCE : peer,
                          i & 4 ? MPI_ANY_TAG : 9, comm, i & 1 ? 3 : ANY_INDEX, 5 - world_rank,
                          &requests[i]);
    MPI_Barrier(comm);
    EACH(i, RECEIVES) MPIX_Stream_send(&i, 1, MPI_INT, peer, 9, comm, 3, 5 - peer);
    MPI_Waitall(RECEIVES, requests, MPI_STATUSES_IGNORE);
    EACH(i, RECEIVES) CHECK_EQ(got[i], i);

    MPI_Cancel(&other);
    MPI_Wait(&other, &status);
    MPI_Test_cancelled(&status, &cancelled);
    CHECK(cancelled);
    MPI_Barrier(comm);

    void *data = world_rank ? payload(MB, 1) : guarded(MB);
    if (world_rank) MPIX_Stream_send(data, MB, MPI_BYTE, 0, 0, comm, 4, 1);
    else MPIX_Stream_recv(data, MB, MPI_BYTE, 1, 0, comm, ANY_INDEX, 1, MPI_STATUS_IGNORE);
    CHECK_PAYLOAD(data, MB, 1);
    release(data);
    free_all(comm);
}

CASE(disconnect_waits_for_every_index, RANKS(2), FLINT_ONLY("MPICH's waits starve other streams")) {
    MPI_Comm comm = new_uneven();
    void *data = world_rank ? payload(8 * MB, 1) : guarded(8 * MB);
    MPI_Request request;
    if (world_rank) MPIX_Stream_isend(data, 8 * MB, MPI_BYTE, 0, 0, comm, 1, 2, &request);
    else MPIX_Stream_irecv(data, 8 * MB, MPI_BYTE, 1, 0, comm, 1, 2, &request);
    MPI_Request_free(&request);
    MPI_Comm_disconnect(&comm);
    CHECK_PAYLOAD(data, 8 * MB, 1);
    release(data);
    free_streams(OWNED, owned);
}

/* Only the communicator's own handler returns errors. */
CASE(bad_indices, RANKS(2)) {
    new_streams(OWNED, owned);
    MPI_Comm comm = multiplex_comm(WORLD, 2, owned), single = stream_comm(WORLD, owned[2]);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(single, MPI_ERRORS_RETURN);
    int peer = !world_rank, data[2] = {0};
    MPI_Status status;
    MPI_Request request;
#define SEND(to, ...) MPIX_Stream_send(data, 2, MPI_INT, to, 0, __VA_ARGS__)
#define RECV(from, ...) MPIX_Stream_recv(data, 1, MPI_INT, from, 0, __VA_ARGS__, &status)
    CHECK_ERROR(SEND(peer, single, 0, 0), MPI_ERR_OTHER, "not a multiplex");
    CHECK_ERROR(RECV(peer, single, 0, 0), MPI_ERR_OTHER, "not a multiplex");
    CHECK_ERROR(SEND(peer, comm, 2, 0), MPI_ERR_OTHER, "source_stream_index is 2");
    CHECK_ERROR(SEND(peer, comm, 0, 2), MPI_ERR_OTHER, "dest_stream_index is 2");
    CHECK_ERROR(RECV(peer, comm, 2, 0), MPI_ERR_OTHER, "source_stream_index is 2");
    CHECK_ERROR(RECV(peer, comm, 0, 2), MPI_ERR_OTHER, "dest_stream_index is 2");
    CHECK_ERROR(SEND(peer, comm, ANY_INDEX, 0), MPI_ERR_ARG, "source_stream_index is -1");
    CHECK_ERROR(SEND(peer, comm, 0, ANY_INDEX), MPI_ERR_ARG, "dest_stream_index is -1");
    CHECK_ERROR(RECV(peer, comm, 0, ANY_INDEX), MPI_ERR_ARG, "dest_stream_index is -1");
    CHECK_ERROR(RECV(peer, comm, -2, 0), MPI_ERR_ARG, "source_stream_index is -2");
    CHECK_ERROR(SEND(2, comm, 0, 0), MPI_ERR_RANK, "dest is 2");
    if (on_flint) {
        CHECK_ERROR(RECV(MPI_ANY_SOURCE, comm, 2, 0), MPI_ERR_OTHER, "source_stream_index is 2");
        CHECK_EQ(SEND(MPI_PROC_NULL, comm, 1, 5), MPI_SUCCESS);
        for (int source = ANY_INDEX; source <= 2; source++) {
            CHECK_EQ(RECV(MPI_PROC_NULL, comm, source, 1), MPI_SUCCESS);
            CHECK_STATUS(&status, MPI_PROC_NULL, MPI_ANY_TAG, 0);
        }
        SEND(peer, comm, 1, 1);
        MPIX_Stream_irecv(data, 1, MPI_INT, peer, 0, comm, 1, 1, &request);
        CHECK_ERROR(MPI_Wait(&request, &status), MPI_ERR_TRUNCATE, "8 bytes");
    }
    MPI_Comm_free(&single);
    free_all(comm);
}
