/* What partitioned requests carry, and when. */
#include <pthread.h>

#include "parts.h"

enum marking { IN_ORDER, SHUFFLED, BY_RANGES, BY_LIST, MARKINGS };

static void mark_all(struct end *send, enum marking marking, uint64_t *state) {
    int count = send->partitions, *order = malloc(count * sizeof *order);
    EACH(i, count) {
        int other = marking == IN_ORDER ? i : (int)(next_random(state) % (i + 1));
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
    if (marking == BY_LIST) {
        write_parts(send, 0, count - 1);
        MPI_Pready_list(count, order, send->request);
    } else if (marking == BY_RANGES) {
        for (int last = count - 1, first; last >= 0; last = first - 1) {
            first = next_random(state) % (last + 1);
            write_parts(send, first, last);
            MPI_Pready_range(first, last, send->request);
        }
    } else {
        EACH(i, count) send_part(send, order[i]);
    }
    free(order);
}

/* Rounds follow each other with no barrier, so a sender may be ahead. */
CASE(any_sizes_cuts_and_orders, RANKS(1, 2, 3)) {
    const int cuts[][2] = {{1, 1}, {8, 8}, {1, 6}, {6, 1}, {3, 4}, {64, 5}, {7, 100}};
    const size_t units[] = {0, 1, 13, 512, 4096, 70001, 700001};
    uint64_t state = world_rank;
    EACH(cut, COUNT_OF(cuts)) EACH(unit, COUNT_OF(units)) {
        int sent = cuts[cut][0], received = cuts[cut][1];
        size_t bytes = units[unit] * sent * (sent == received ? 1 : received);
        if (bytes > (on_flint ? 9 : 1) * (size_t)MB) continue;
        struct end send = open_end(true, bytes, sent, RIGHT, cut);
        struct end receive = open_end(false, bytes, received, LEFT, cut);
        EACH(marking, MARKINGS) {
            note("%zu bytes, %d to %d partitions, marking %d", bytes, sent, received, marking);
            start_round(&receive);
            start_round(&send);
            mark_all(&send, marking, &state);
            if (marking % 2) EACH(i, received) receive_part(&receive, received - 1 - i);
            finish_round(&receive);
            finish_round(&send);
        }
        close_end(&send);
        close_end(&receive);
    }
}

/* Four partitions of ints with gaps become six with other gaps. */
CASE(partitions_of_derived_types, RANKS(1, 2)) {
    for (int ints = 12; ints < MB; ints *= 40) {
        int *out = guarded(2 * ints * sizeof *out), *in = guarded(3 * ints * sizeof *in);
        MPI_Datatype sent, received;
        MPI_Request requests[2];
        MPI_Status statuses[2];
        MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &sent);
        MPI_Type_create_resized(MPI_INT, 0, 3 * sizeof(int), &received);
        MPI_Type_commit(&sent);
        MPI_Type_commit(&received);
        MPI_Psend_init(out, 4, ints / 4, sent, RIGHT, 0, WORLD, NO_INFO, &requests[0]);
        MPI_Precv_init(in, 6, ints / 6, received, LEFT, 0, WORLD, NO_INFO, &requests[1]);
        MPI_Type_free(&sent);
        MPI_Type_free(&received);
        EACH(round, 2) {
            MPI_Startall(2, requests);
            for (int part = 3; part >= 0; part--) {
                for (int i = part * ints / 4; i < (part + 1) * ints / 4; i++)
                    out[2 * i] = 4 * i + 2 * round + world_rank;
                MPI_Pready(part, requests[0]);
            }
            MPI_Waitall(2, requests, statuses);
            EACH(i, ints) {
                CHECK_EQ(in[3 * i], 4 * i + 2 * round + LEFT);
                CHECK_BLANK(&in[3 * i + 1], 2 * sizeof *in);
            }
        }
        EACH(i, 2) MPI_Request_free(&requests[i]);
        release(out);
        release(in);
    }
}

/* The sizes tell the pairs apart. The starts come in the opposite order on one side. */
CASE(pairs_form_in_the_order_of_the_init_calls, RANKS(2)) {
    int flag, value = 0;
    struct end ends[3];
    MPI_Request message;
    MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &message);
    EACH(i, 3) ends[i] = open_end(world_rank == 0, 100 * (i + 1), 2, RIGHT, 0);
    EACH(i, 3) start_round(&ends[world_rank ? i : 2 - i]);
    if (world_rank == 0) EACH(i, 6) send_part(&ends[2 - i / 2], i % 2);
    EACH(i, 3) finish_round(&ends[i]);
    EACH(i, 3) close_end(&ends[i]);
    MPI_Test(&message, &flag, MPI_STATUS_IGNORE);
    CHECK(!flag);
    MPI_Barrier(WORLD);
    MPI_Send(&world_size, 1, MPI_INT, RIGHT, 0, WORLD);
    MPI_Wait(&message, MPI_STATUS_IGNORE);
    CHECK_EQ(value, 2);
}

/* Everything is ready before the receive exists. Its buffer stays as it is until its start. */
CASE(the_receiver_may_come_late, RANKS(2)) {
    for (size_t bytes = 4; bytes <= 4 * MB; bytes *= 1024) {
        if (world_rank == 1) MPI_Barrier(WORLD);
        struct end end = open_end(world_rank == 0, bytes, 4, RIGHT, 0);
        if (world_rank == 0) {
            start_round(&end);
            EACH(i, 4) send_part(&end, i);
            MPI_Barrier(WORLD);
        }
        EACH(i, 10) MPI_Barrier(WORLD);
        if (world_rank == 1) {
            CHECK_BLANK(end.buffer, bytes);
            start_round(&end);
        }
        finish_round(&end);
        close_end(&end);
    }
}

/* In the last round, a sender of partitions that are neither short nor too long for the link makes
 * no call but MPI_Start and MPI_Pready, as in a computation. */
CASE(a_partition_arrives_before_the_next_is_ready, RANKS(2),
     FLINT_ONLY("MPICH sends when all partitions are ready")) {
    const size_t sizes[] = {1, 100, 4 * KB, 30 * KB, 200 * KB, 2 * MB};
    EACH(size, COUNT_OF(sizes)) {
        struct end end = open_end(world_rank == 0, 3 * sizes[size], 3, RIGHT, 0);
        EACH(round, 2) {
            bool stays_outside = round > 0 && end.each >= 4 * KB && end.each < MB;
            note("%zu bytes each, round %d", end.each, round);
            start_round(&end);
            if (stays_outside) (world_rank ? announce : await)("started-%d", size);
            for (int part = 2; part >= 0; part--) {
                if (world_rank == 0) {
                    send_part(&end, part);
                    if (stays_outside) await("arrived-%d-%d", size, part);
                    else MPI_Recv(NULL, 0, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
                    continue;
                }
                receive_part(&end, part);
                if (part > 0) CHECK(!has_arrived(&end, part - 1));
                CHECK_BLANK(end.buffer, part * end.each);
                if (stays_outside) announce("arrived-%d-%d", size, part);
                else MPI_Send(NULL, 0, MPI_INT, 0, 0, WORLD);
            }
            finish_round(&end);
        }
        close_end(&end);
    }
}

CASE(null_inactive_and_absent_partners, RANKS(1), FLINT_ONLY("MPICH crashes")) {
    int flag = 0;
    char *buffer = guarded(8);
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Parrived(MPI_REQUEST_NULL, 0, &flag);
    CHECK(flag);
    MPI_Precv_init(buffer, 2, 4, MPI_BYTE, MPI_PROC_NULL, 0, WORLD, NO_INFO, &requests[0]);
    MPI_Psend_init(buffer, 2, 4, MPI_BYTE, MPI_PROC_NULL, 0, WORLD, NO_INFO, &requests[1]);
    EACH(round, 2) EACH(is_active, 2) {
        if (is_active) MPI_Startall(2, requests);
        if (is_active) MPI_Pready_range(0, 1, requests[1]);
        flag = 0;
        MPI_Parrived(requests[0], 1, &flag);
        CHECK(flag);
        MPI_Waitall(2, requests, statuses);
        CHECK_STATUS(&statuses[0], is_active ? MPI_PROC_NULL : MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
    }
    EACH(i, 2) MPI_Request_free(&requests[i]);
    CHECK_BLANK(buffer, 8);
    release(buffer);
}

enum { WORKERS = 4 };
static struct end shared;

static void *work(void *argument) {
    for (int part = (intptr_t)argument; part < shared.partitions; part += WORKERS)
        (shared.sends ? send_part : receive_part)(&shared, part);
    return NULL;
}

/* The sender's main thread is in its wait, and at first asleep, while the others mark partitions. */
static void *work_late(void *argument) {
    if (shared.round == 1) sleep_ms(30);
    return work(argument);
}

CASE(threads_mark_and_poll_partitions, RANKS(2), THREADS(MPI_THREAD_MULTIPLE)) {
    for (size_t each = 8; each <= 32 * KB; each *= 64) {
        shared = open_end(world_rank == 0, 64 * each, world_rank ? 16 : 64, RIGHT, 0);
        EACH(round, on_flint ? 20 : 2) {
            pthread_t threads[WORKERS];
            start_round(&shared);
            EACH(i, WORKERS)
                CHECK_EQ(pthread_create(&threads[i], NULL, work_late, (void *)(intptr_t)i), 0);
            if (shared.sends) finish_round(&shared);
            EACH(i, WORKERS) pthread_join(threads[i], NULL);
            if (!shared.sends) finish_round(&shared);
        }
        close_end(&shared);
    }
}

CASE(a_million_partitions, RANKS(2), FLINT_ONLY("it would only time MPICH")) {
    uint64_t state = 0;
    struct end end = open_end(world_rank == 0, 2 * MB, MB >> world_rank, RIGHT, 0);
    EACH(marking, 2) {
        start_round(&end);
        if (end.sends) mark_all(&end, marking, &state);
        else EACH(i, end.partitions) receive_part(&end, i);
        finish_round(&end);
    }
    close_end(&end);
}
