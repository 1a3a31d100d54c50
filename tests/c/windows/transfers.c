/* Puts and gets, of every size and layout. */
#include "windows.h"

static const size_t SIZES[] = {0, 1, 8, 21, 2048, 2049, 16384, 40001, 600001};

CASE(puts_and_gets_in_every_epoch, RANKS(1, 2, 4)) {
    size_t total = 0;
    for (int i = 0; i < COUNT_OF(SIZES); i++) total += SIZES[i] + 3;
    EACH_KIND(kind) {
        struct window it = open_window(kind, total);
        EACH_SYNC(sync) {
            note("kind %d, sync %d", kind, sync);
            unsigned char *sent[COUNT_OF(SIZES)], *got[COUNT_OF(SIZES)];
            int peer = target(1);
            begin(&it, sync);
            for (size_t i = 0, at = 0; i < COUNT_OF(SIZES); at += SIZES[i++] + 3) {
                sent[i] = payload(SIZES[i], 1000 * sync + 10 * i + peer);
                MPI_Put(sent[i], SIZES[i], MPI_BYTE, peer, it.starts[peer] + at, SIZES[i], MPI_BYTE,
                        it.win);
            }
            end(&it, sync);
            for (size_t i = 0, at = 0; i < COUNT_OF(SIZES); at += SIZES[i++] + 3) {
                CHECK_PAYLOAD(it.memory + at, SIZES[i], 1000 * sync + 10 * i + world_rank);
                CHECK_BLANK(it.memory + at + SIZES[i], 3);
            }
            begin(&it, sync);
            for (size_t i = 0, at = 0; i < COUNT_OF(SIZES); at += SIZES[i++] + 3) {
                got[i] = guarded(SIZES[i]);
                MPI_Get(got[i], SIZES[i], MPI_BYTE, peer, it.starts[peer] + at, SIZES[i], MPI_BYTE,
                        it.win);
            }
            end(&it, sync);
            for (int i = 0; i < COUNT_OF(SIZES); i++) {
                CHECK_PAYLOAD(got[i], SIZES[i], 1000 * sync + 10 * i + peer);
                release(sent[i]), release(got[i]);
            }
        }
        close_window(&it);
    }
}

/* More orders and replies than batches hold, and more batches than may be under way. */
CASE(floods_of_small_accesses, RANKS(2)) {
    enum { MANY = 100000 };
    int *numbers = malloc(MANY * sizeof(int)), peer = target(1);
    for (enum kind kind = CREATED; kind <= DYNAMIC; kind += DYNAMIC - CREATED) {
        int count = on_flint ? MANY : 1000;
        struct window it = open_window(kind, count * sizeof(int));
        begin(&it, LOCK);
        for (int i = 0; i < count; i++) {
            numbers[i] = 7 * i + peer;
            MPI_Put(&numbers[i], 1, MPI_INT, peer, it.starts[peer] + 4 * i, 1, MPI_INT, it.win);
        }
        MPI_Win_flush(peer, it.win);
        memset(numbers, 0, count * sizeof(int));
        for (int i = 0; i < count; i++)
            MPI_Get(&numbers[i], 1, MPI_INT, peer, it.starts[peer] + 4 * i, 1, MPI_INT, it.win);
        MPI_Win_flush_local(peer, it.win);
        for (int i = 0; i < count; i++) CHECK_EQ(numbers[i], 7 * i + peer);
        end(&it, LOCK);
        close_window(&it);
    }
    free(numbers);
}

enum { LAYOUTS = 10 };

/* `count` ints, a multiple of 12, within `8 * count` ints from the middle of which it starts. */
static MPI_Datatype layout(int which, int count) {
    MPI_Datatype type, part, pair;
    int *lengths = malloc(count * sizeof(int)), *places = malloc(count * sizeof(int));
    uint64_t random = which;
    switch (which) {
    case 0:
        MPI_Type_contiguous(count, MPI_INT, &type);
        break;
    case 1:
        MPI_Type_vector(count, 1, 2, MPI_INT, &type);
        break;
    case 2:
        MPI_Type_vector(count / 3, 3, -5, MPI_INT, &type);
        break;
    case 3:
        for (int i = 0; i < count / 2; i++) lengths[i] = 1 + i % 2 * 2, places[i] = 5 * i - count;
        MPI_Type_indexed(count / 2, lengths, places, MPI_INT, &type);
        break;
    case 4:
        for (int i = 0; i < count; i++) places[i] = 3 * (count - i) + next_random(&random) % 2;
        MPI_Type_create_indexed_block(count, 1, places, MPI_INT, &type);
        break;
    case 5:
        MPI_Type_create_subarray(3, (int[]){count / 6, 3, 5}, (int[]){count / 6, 2, 3},
                                 (int[]){0, 1, 1}, MPI_ORDER_C, MPI_INT, &type);
        break;
    default:
        MPI_Type_vector(count / 4, 1, which - 4, MPI_INT, &part);
        MPI_Type_contiguous(count / 2, MPI_INT, &pair);
        MPI_Type_create_struct(3, (int[]){1, 1, 1}, (MPI_Aint[]){8 * count, -4 * count, 0},
                               (MPI_Datatype[]){part, pair, part}, &type);
        MPI_Type_free(&part), MPI_Type_free(&pair);
    }
    free(lengths), free(places);
    MPI_Type_commit(&type);
    return type;
}

static void copy_locally(const int *from, MPI_Datatype from_type, int *to, MPI_Datatype to_type) {
    MPI_Sendrecv(from, 1, from_type, 0, 0, to, 1, to_type, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
}

/* A message to oneself says what each access must do. There are more types than a target keeps. */
static void check_layouts(enum kind kind, int count) {
    size_t bytes = 8 * count * sizeof(int), middle = 4 * count;
    struct window it = open_window(kind, bytes);
    int peer = target(1), *data = payload(bytes, 1), *got = guarded(bytes), *want = guarded(bytes);
    MPI_Aint at = it.starts[peer] + middle * sizeof(int);
    MPI_Datatype types[LAYOUTS];
    for (int i = 0; i < LAYOUTS; i++) types[i] = layout(i, count);
    for (int i = 0; i < 2 * LAYOUTS; i++) {
        note("kind %d, count %d, round %d", kind, count, i);
        MPI_Datatype near = types[i < LAYOUTS ? 0 : (i + 1) % LAYOUTS], far = types[i % LAYOUTS];
        memset(it.memory, BLANK, bytes), memset(got, BLANK, bytes), memset(want, BLANK, bytes);
        begin(&it, FENCE);
        if (i % 3) MPI_Put(data + middle, 1, near, peer, at, 1, far, it.win);
        else MPI_Accumulate(data + middle, 1, near, peer, at, 1, far, MPI_REPLACE, it.win);
        MPI_Win_fence(0, it.win);
        if (i % 4) MPI_Get(got + middle, 1, near, peer, at, 1, far, it.win);
        else
            MPI_Get_accumulate(NULL, 0, MPI_INT, got + middle, 1, near, peer, at, 1, far, MPI_NO_OP,
                               it.win);
        end(&it, FENCE);
        copy_locally(data + middle, near, want + middle, far);
        CHECK(memcmp(it.memory, want, bytes) == 0);
        memset(want, BLANK, bytes);
        copy_locally(data + middle, near, want + middle, near);
        CHECK(memcmp(got, want, bytes) == 0);
    }
    for (int i = 0; i < LAYOUTS; i++) MPI_Type_free(&types[i]);
    release(data), release(got), release(want);
    close_window(&it);
}

CASE(derived_types_on_both_sides, RANKS(2)) {
    EACH_KIND(kind)
        for (int count = 12; count <= 12000; count *= 1000) check_layouts(kind, count);
}

/* The type is freed while the access is under way, and none of its 2^30 blocks travels. */
CASE(a_vast_type_travels_small, RANKS(2), FLINT_ONLY("MPICH wants as much data as the type has")) {
    struct window it = open_window(CREATED, 16);
    MPI_Datatype type, pair;
    MPI_Type_vector(2, 1, 2, MPI_INT, &pair);
    MPI_Type_create_hvector(1 << 30, 1, 0, pair, &type);
    MPI_Type_commit(&type);
    size_t before = memory_use("VmHWM");
    int two[] = {5, 6}, *own = (int *)it.memory;
    begin(&it, FENCE);
    MPI_Put(two, 2, MPI_INT, target(1), 0, 1, type, it.win);
    MPI_Type_free(&type), MPI_Type_free(&pair);
    end(&it, FENCE);
    CHECK(own[0] == 5 && own[2] == 6);
    CHECK_BLANK(&own[1], sizeof(int));
    CHECK(memory_use("VmHWM") < before + (32 << 20));
    close_window(&it);
}

/* Each request frees its own buffer, with no flush. */
CASE(requests_complete_locally, RANKS(1, 2)) {
    EACH_KIND(kind)
        for (int count = 2; count <= 200000; count += 199998) {
            note("kind %d, count %d", kind, count);
            size_t bytes = count * sizeof(int);
            struct window it = open_window(kind, bytes);
            int peer = target(1), *data = payload(bytes, peer), *got = guarded(bytes),
                *old = guarded(bytes);
            MPI_Aint at = it.starts[peer];
            MPI_Request requests[3];
            begin(&it, LOCK_ALL);
            MPI_Rput(data, count, MPI_INT, peer, at, count, MPI_INT, it.win, requests);
            MPI_Wait(requests, MPI_STATUS_IGNORE);
            memset(data, 0, bytes);
            MPI_Win_flush(peer, it.win);
            MPI_Rget(got, count, MPI_INT, peer, at, count, MPI_INT, it.win, requests);
            for (int done = 0; !done;) MPI_Test(requests, &done, MPI_STATUS_IGNORE);
            CHECK_PAYLOAD(got, bytes, peer);
            MPI_Raccumulate(got, count, MPI_INT, peer, at, count, MPI_INT, MPI_BXOR, it.win,
                            &requests[0]);
            MPI_Rget_accumulate(got, count, MPI_INT, old, count, MPI_INT, peer, at, count, MPI_INT,
                                MPI_BXOR, it.win, &requests[1]);
            MPI_Rget(data, count, MPI_INT, MPI_PROC_NULL, 0, count, MPI_INT, it.win, &requests[2]);
            MPI_Status statuses[3];
            MPI_Waitall(3, requests, statuses);
            CHECK(memcmp(old, data, bytes) == 0);
            end(&it, LOCK_ALL);
            CHECK_PAYLOAD(it.memory, bytes, world_rank);
            release(data), release(got), release(old);
            close_window(&it);
        }
}
