/* Floods, head-to-head sends and many peers: nothing is lost, and memory stays bounded. */
#include "transfer.h"

enum { MILLION = 1000 * 1000 };

/* The largest size at which two MPICH 5.0.2 ranks can both send first. Flint goes further. */
enum { MPICH_HEAD_TO_HEAD = 8112, FLINT_HEAD_TO_HEAD = 16 * KB };

static void head_to_head(size_t bytes, int peer) {
    note("%zu bytes", bytes);
    void *buffer = payload(bytes, bytes + world_rank);
    struct transfer send = begin_send(STANDARD, bytes % FORMS, bytes_at(buffer, bytes, peer, 0));
    finish(&send);
    release(buffer);
    receive_payload(bytes, bytes + peer, peer, 0);
}

CASE(both_send_before_they_receive, RANKS(2)) {
    for (size_t bytes = 0; bytes <= (on_flint ? FLINT_HEAD_TO_HEAD : MPICH_HEAD_TO_HEAD); bytes++)
        head_to_head(bytes, 1 - world_rank);
}

CASE(both_send_a_burst_before_they_receive, RANKS(2)) {
    int peer = 1 - world_rank;
    const size_t sizes[] = {0, 8, 100, 1000, MPICH_HEAD_TO_HEAD};
    EACH(size, COUNT_OF(sizes)) EACH(repeat, 3) {
        int count = sizes[size] < 1000 ? 10000 : 200;
        note("%d messages of %zu bytes", count, sizes[size]);
        EACH(i, count) send_payload(sizes[size], i, peer, 0);
        EACH(i, count) receive_payload(sizes[size], i, peer, 0);
    }
}

CASE(send_to_self_before_receiving, RANKS(1), FLINT_ONLY("MPICH needs the receive first")) {
    EACH_SIZE(bytes, MPICH_HEAD_TO_HEAD) head_to_head(bytes, 0);
}

/* Rank 0 starts `count` sends that rank 1 leaves unmatched while it waits for one behind them. */
static void flood(int count, size_t bytes, bool receiver_sleeps) {
    /* Message i is the `bytes` that start at word i of one long payload. */
    size_t total = 8 * (size_t)count + bytes;
    char *data = payload(total, 1), *buffer = guarded(bytes);
    MPI_Request *requests = guarded(count * sizeof *requests);
    size_t before = memory_use("VmRSS");
    note("%d messages of %zu bytes", count, bytes);

    if (world_rank == 0) {
        EACH(i, count) MPI_Isend(data + 8 * (size_t)i, bytes, MPI_BYTE, 1, i % 100, WORLD, &requests[i]);
        announce("flooded");
        send_payload(MB, 2, 1, 100);
    } else {
        if (receiver_sleeps) await("flooded");
        receive_payload(MB, 2, 0, 100);
    }
    /* An envelope or a request may take a few hundred bytes, but payload may not pile up. */
    size_t grown = memory_use("VmHWM") - before, allowed = 64 * MB + 400 * (size_t)count;
    if (on_flint && grown > allowed) FAIL("memory grew by %zu bytes, more than %zu", grown, allowed);
    MPI_Barrier(WORLD);

    if (world_rank == 0) MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    else EACH(i, count) {
        MPI_Status status;
        MPI_Recv(buffer, bytes, MPI_BYTE, 0, i % 7 ? i % 100 : MPI_ANY_TAG, WORLD, &status);
        CHECK_STATUS(&status, 0, i % 100, bytes);
        CHECK(memcmp(buffer, data + 8 * (size_t)i, bytes) == 0);
    }
    check_no_message(WORLD);
    /* The credit has come back. */
    EACH(i, 100) head_to_head(MPICH_HEAD_TO_HEAD, 1 - world_rank);
    release(requests);
    release(buffer);
    release(data);
}

CASE(flood_of_a_few_thousand, RANKS(2)) { flood(5000, 1000, true); }

CASE(flood_of_a_million_tiny_sends, RANKS(2), FLINT_ONLY("MPICH is slow at this")) { flood(MILLION, 8, true); }

CASE(flood_of_a_million_kilobytes, RANKS(2), FLINT_ONLY("MPICH is slow at this")) { flood(MILLION, KB, false); }

CASE(flood_of_medium_sends, RANKS(2)) { flood(10000, 100 * KB, false); }

CASE(flood_of_a_million_blocking_sends, RANKS(2)) {
    size_t before = memory_use("VmRSS");
    if (world_rank == 1) sleep_ms(200);
    EACH(i, MILLION) (world_rank == 0 ? send_payload : receive_payload)(i % 300, i, 1 - world_rank, 0);
    if (on_flint) CHECK(memory_use("VmHWM") - before < 64 * MB);
}

CASE(a_million_posted_receives, RANKS(2), FLINT_ONLY("MPICH is slow at this")) {
    static MPI_Request requests[MILLION];
    static int words[MILLION];
    if (world_rank == 1) EACH(i, MILLION) MPI_Irecv(&words[i], 1, MPI_INT, 0, i, WORLD, &requests[i]);
    MPI_Barrier(WORLD);
    /* Backwards, which a search from the front would not finish within the time limit. */
    for (int i = MILLION - 1; world_rank == 0 && i >= 0; i--) MPI_Send(&i, 1, MPI_INT, 1, i, WORLD);
    if (world_rank == 0) return;
    MPI_Waitall(MILLION, requests, MPI_STATUSES_IGNORE);
    EACH(i, MILLION) CHECK_EQ(words[i], i);
}

CASE(long_use_leaks_nothing, RANKS(2)) {
    size_t before = 0;
    int peer = 1 - world_rank;
    EACH(round, !on_flint ? 20000 : long_run ? 5 * MILLION : 200000) {
        if (round == 20000) before = memory_use("RssAnon");
        uint64_t out = round, in;
        struct transfer send = begin_send(round % BUFFERED, 1 + round / 2 % 2, bytes_at(&out, 8, peer, round));
        struct transfer receive = begin_receive(round % RECEIVE_FORMS, bytes_at(&in, 8, peer, round));
        finish(&send);
        finish(&receive);
        CHECK_EQ(in, round);
    }
    if (on_flint) CHECK(memory_use("RssAnon") < before + MB);
}

static void everyone_to_everyone(size_t bytes, uint64_t seed) {
    note("%zu bytes", bytes);
    EACH(i, world_size) begin_payload(bytes, seed + world_rank * world_size + i, i, 0);
    EACH(i, world_size) {
        int peer = (world_rank + i) % world_size;
        receive_payload(bytes, seed + peer * world_size + world_rank, peer, 0);
    }
    finish_payloads();
}

/* The resident shared memory of this process, with each page divided among those who map it. */
static long long shared_memory_share(void) {
    char line[256];
    long long kilobytes = -1;
    FILE *file = fopen("/proc/self/smaps_rollup", "r");
    CHECK(file);
    while (fgets(line, sizeof line, file)) sscanf(line, "Pss_Shmem: %lld", &kilobytes);
    fclose(file);
    CHECK(kilobytes >= 0);
    return kilobytes * KB;
}

CASE(many_peers_talk_rest_and_talk_again, RANKS(64), FLINT_ONLY("it measures Flint's memory")) {
    EACH(round, 2) {
        EACH(size, PROTOCOLS - 3) everyone_to_everyone(protocol_sizes[size], round);
        /* Long enough for every rank to stop polling its peers and to fall asleep. */
        if (world_rank == 0) sleep_ms(300);
        EACH(lap, 20) {
            int left = (world_rank + world_size - 1) % world_size;
            if (world_rank > 0) signal_from(left);
            signal_to((world_rank + 1) % world_size);
            if (world_rank == 0) signal_from(left);
        }
    }
    long long shared = shared_memory_share();
    MPI_Allreduce(MPI_IN_PLACE, &shared, 1, MPI_LONG_LONG, MPI_SUM, WORLD);
    if (shared >= 128 * MB) FAIL("the job shares %lld bytes", shared);
}

CASE(many_senders_flood_one_receiver, RANKS(16)) {
    int count = on_flint ? 2000 : 100;
    if (world_rank > 0) EACH(i, count) send_payload(i * 7 % 3000, i + world_rank, 0, 0);
    else for (int peer = world_size - 1; peer > 0; peer--) EACH(i, count) receive_payload(i * 7 % 3000, i + peer, peer, 0);
}

CASE(a_full_queue_to_one_peer_delays_no_other, RANKS(3), FLINT_ONLY("MPICH has one queue for all peers")) {
    if (world_rank == 0) {
        EACH(i, 400) begin_payload(protocol_sizes[i % 10], i, 1, 0);
        EACH(size, PROTOCOLS) send_payload(protocol_sizes[size], size, 2, 0);
        finish_payloads();
    } else if (world_rank == 1) {
        await("served");
        EACH(i, 400) receive_payload(protocol_sizes[i % 10], i, 0, 0);
    } else {
        EACH(size, PROTOCOLS) receive_payload(protocol_sizes[size], size, 0, 0);
        announce("served");
    }
}

static void small_sends_cross_behind(int count) {
    enum { LARGE = 32 * KB, SMALL = 1000 };
    int peer = 1 - world_rank;
    if (world_rank > 1) return;
    char *data = payload(LARGE, 0);
    MPI_Request *requests = guarded(count * sizeof *requests);
    EACH(i, count) MPI_Isend(data, LARGE, MPI_BYTE, peer, 1, WORLD, &requests[i]);
    EACH(i, 10) send_payload(SMALL, i, peer, 0);
    EACH(i, 10) receive_payload(SMALL, i, peer, 0);
    EACH(i, count) receive_payload(LARGE, 0, peer, 1);
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    release(requests);
    release(data);
}

/* MPICH keeps no payload for the large ones, so they never cost the small ones their room. */
CASE(both_send_first_behind_unmatched_isends, RANKS(2, 65)) { small_sends_cross_behind(2048 / (world_size - 1)); }

CASE(a_probing_receiver_holds_its_sender_back, RANKS(2)) {
    enum { COUNT = 3000000 };
    size_t before = memory_use("VmRSS");
    EACH(i, COUNT) {
        int word = i;
        if (world_rank == 0) {
            MPI_Send(&word, 1, MPI_INT, 1, 0, WORLD);
            continue;
        }
        MPI_Probe(0, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Recv(&word, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
        CHECK_EQ(word, i);
    }
    size_t grown = memory_use("VmHWM") - before;
    if (grown > 16 * MB) FAIL("memory grew by %zu bytes", grown);
}

CASE(an_absent_receiver_does_not_stop_sends_to_others, RANKS(3), FLINT_ONLY("it fills Flint's pool of chunks")) {
    /* As many as Flint lets a rank have in flight, of each size of chunk. */
    const struct { int bytes, count; } bursts[] = {{20 * KB, 64}, {3 * KB, 128}};
    EACH(b, 2) {
        if (world_rank == 0) {
            EACH(i, bursts[b].count) send_payload(bursts[b].bytes, i, 1, 0);
            EACH(p, PROTOCOLS) send_payload(protocol_sizes[p], p, 2, 0);
        } else if (world_rank == 2) {
            EACH(p, PROTOCOLS) receive_payload(protocol_sizes[p], p, 0, 0);
        }
    }
    if (world_rank == 2) announce("received");
    if (world_rank == 1) {
        await("received");
        EACH(b, 2) EACH(i, bursts[b].count) receive_payload(bursts[b].bytes, i, 0, 0);
    }
}
