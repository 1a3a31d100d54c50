/* What locks exclude, what posts admit, and progress while a target is away. */
#include "windows.h"

/* A get and a put are not atomic, so only the lock keeps counts from being lost. */
CASE(exclusive_locks_exclude, RANKS(2, 4)) {
    int rounds = on_flint && is_on_one_host() ? 200 : 10, host = world_size - 1;
    EACH_KIND(kind) {
        note("kind %d", kind);
        struct window it = open_window(kind, 2 * sizeof(int));
        MPI_Aint at = it.starts[host];
        memset(it.memory, 0, it.bytes);
        MPI_Barrier(WORLD);
        for (int round = 0, count, both[2]; round < rounds; round++) {
            MPI_Win_lock(MPI_LOCK_EXCLUSIVE, host, 0, it.win);
            MPI_Get(&count, 1, MPI_INT, host, at, 1, MPI_INT, it.win);
            MPI_Win_flush(host, it.win);
            count++;
            for (int copy = 0; copy < 2; copy++) {
                MPI_Put(&count, 1, MPI_INT, host, at + 4 * copy, 1, MPI_INT, it.win);
                MPI_Win_flush(host, it.win);
            }
            MPI_Win_unlock(host, it.win);
            if (round % 2) MPI_Win_lock_all(0, it.win);
            else MPI_Win_lock(MPI_LOCK_SHARED, host, 0, it.win);
            MPI_Get(both, 2, MPI_INT, host, at, 2, MPI_INT, it.win);
            if (round % 2) MPI_Win_unlock_all(it.win);
            else MPI_Win_unlock(host, it.win);
            CHECK(both[0] == both[1] && both[0] >= count);
        }
        MPI_Barrier(WORLD);
        if (world_rank == host) CHECK_EQ(*(volatile int *)it.memory, rounds * world_size);
        close_window(&it);
    }
}

/* All hold their shared locks through a barrier. Then all take every exclusive lock in rank order,
 * and use them in another. */
CASE(locks_are_shared_or_taken_in_order, RANKS(3)) {
    EACH_KIND(kind) {
        struct window it = open_window(kind, 1);
        char byte;
        MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, it.win);
        MPI_Get(&byte, 1, MPI_BYTE, 1, it.starts[1], 1, MPI_BYTE, it.win);
        MPI_Win_flush(1, it.win);
        MPI_Barrier(WORLD);
        MPI_Win_unlock(1, it.win);
        for (int rank = 0; rank < world_size; rank++)
            MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, it.win);
        for (int step = 0; step < world_size; step++) {
            byte = 0;
            MPI_Get(&byte, 1, MPI_BYTE, target(step), it.starts[target(step)], 1, MPI_BYTE, it.win);
            MPI_Win_flush_all(it.win);
            CHECK_BLANK(&byte, 1);
        }
        for (int rank = 0; rank < world_size; rank++) MPI_Win_unlock(rank, it.win);
        close_window(&it);
    }
}

/* Each rank is near the lock that it takes second, or first, if the two are on different hosts. */
CASE(locks_of_two_windows_are_taken_in_order, RANKS(2)) {
    struct window both[] = {open_window(ALLOCATED, 1), open_window(ALLOCATED, 1)};
    char byte;
    MPI_Barrier(WORLD);
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 2; i++) MPI_Win_lock(MPI_LOCK_EXCLUSIVE, i, 0, both[i].win);
        sleep_ms(10);
        for (int i = 0; i < 2; i++) {
            byte = 0;
            MPI_Get(&byte, 1, MPI_BYTE, i, 0, 1, MPI_BYTE, both[i].win);
            MPI_Win_flush(i, both[i].win);
            CHECK_BLANK(&byte, 1);
        }
        for (int i = 0; i < 2; i++) MPI_Win_unlock(i, both[i].win);
    }
    for (int i = 0; i < 2; i++) close_window(&both[i]);
}

/* Ranks 0 and 2 have locked all. They first use each other when ranks 1 and 3 wait for them. */
CASE(locks_of_all_pass_exclusive_locks_that_wait_for_them, RANKS(4)) {
    struct window it = open_window(ALLOCATED, 1);
    int locks_all = world_rank % 2 == 0, aim = target(locks_all ? 2 : -1);
    char byte = 0;
    MPI_Barrier(WORLD);
    if (locks_all) MPI_Win_lock_all(0, it.win);
    MPI_Barrier(WORLD);
    if (locks_all) sleep_ms(100);
    else MPI_Win_lock(MPI_LOCK_EXCLUSIVE, aim, 0, it.win);
    MPI_Get(&byte, 1, MPI_BYTE, aim, 0, 1, MPI_BYTE, it.win);
    MPI_Win_flush(aim, it.win);
    CHECK_BLANK(&byte, 1);
    if (locks_all) MPI_Win_unlock_all(it.win);
    else MPI_Win_unlock(aim, it.win);
    close_window(&it);
}

/* Rank 0 posts to one origin after another, late enough that each falls asleep. */
CASE(a_start_waits_for_its_own_post, RANKS(3)) {
    MPI_Group world, each[3];
    MPI_Comm_group(WORLD, &world);
    for (int rank = 0; rank < 3; rank++) MPI_Group_incl(world, 1, &rank, &each[rank]);
    EACH_KIND(kind) {
        struct window it = open_window(kind, sizeof(int));
        for (int origin = 2; origin > 0 && world_rank == 0; origin--) {
            sleep_ms(10);
            *(int *)it.memory = 0;
            MPI_Win_post(each[origin], 0, it.win);
            for (int done = 0; !done && origin == 1;) MPI_Win_test(it.win, &done);
            if (origin == 2) MPI_Win_wait(it.win);
            CHECK_EQ(*(int *)it.memory, origin);
        }
        if (world_rank > 0) {
            MPI_Win_start(each[0], 0, it.win);
            MPI_Put(&world_rank, 1, MPI_INT, 0, it.starts[0], 1, MPI_INT, it.win);
            sleep_ms(10);
            MPI_Win_complete(it.win);
        }
        close_window(&it);
    }
    for (int rank = 0; rank < 3; rank++) MPI_Group_free(&each[rank]);
    MPI_Group_free(&world);
}

/* The target makes no call until the origin has finished, at once and after a long silence. */
CASE(a_target_that_computes_is_served, RANKS(2, 4), FLINT_ONLY("MPICH needs the target to call")) {
    enum { BYTES = 2 << 20 };
    int host = world_size - 1;
    EACH_KIND(kind) {
        struct window it = open_window(kind, BYTES + sizeof(int));
        volatile int *flag = (int *)(it.memory + BYTES);
        MPI_Aint at = it.starts[host];
        for (int round = 1; round <= 2; round++) {
            note("kind %d, round %d", kind, round);
            MPI_Barrier(WORLD);
            if (world_rank == 0) {
                void *data = payload(BYTES, round), *got = guarded(BYTES);
                sleep_ms(20 * (round - 1));
                MPI_Win_lock(MPI_LOCK_EXCLUSIVE, host, 0, it.win);
                MPI_Put(data, BYTES, MPI_BYTE, host, at, BYTES, MPI_BYTE, it.win);
                MPI_Win_flush(host, it.win);
                MPI_Get(got, BYTES, MPI_BYTE, host, at, BYTES, MPI_BYTE, it.win);
                MPI_Win_flush(host, it.win);
                CHECK_PAYLOAD(got, BYTES, round);
                MPI_Accumulate(&round, 1, MPI_INT, host, at + BYTES, 1, MPI_INT, MPI_REPLACE,
                               it.win);
                MPI_Win_unlock(host, it.win);
                release(data), release(got);
            } else if (world_rank == host) {
                while (*flag != round) continue;
                CHECK_PAYLOAD(it.memory, BYTES, round);
            }
        }
        close_window(&it);
    }
}

/* Programs put a flag, and wait for the answer with no flush. */
CASE(an_open_batch_leaves_in_any_wait, RANKS(2), FLINT_ONLY("the standard wants a flush")) {
    struct window it = open_window(CREATED, 1);
    char one = 1;
    begin(&it, LOCK_ALL);
    if (world_rank == 0) {
        sleep_ms(10);
        MPI_Put(&one, 1, MPI_CHAR, 1, 0, 1, MPI_CHAR, it.win);
    }
    while (world_rank == 1 && *(volatile char *)it.memory != 1) MPI_Win_sync(it.win);
    MPI_Barrier(WORLD);
    end(&it, LOCK_ALL);
    close_window(&it);
}
