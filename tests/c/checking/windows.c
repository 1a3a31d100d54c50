/* One-sided accesses that conflict. */
#include "checking.h"

// ranks: 3
// says: conflicting one-sided accesses: a put and a put reach byte 12 of rank 0's window
// says: rank 1: MPI_Put, called from
// says: rank 2: MPI_Put, called from
CASE(two_origins_put_between_fences, DRIVEN) {
    MPI_Win win = new_window();
    MPI_Win_fence(0, win);
    ON(1) MPI_Put(out, 4, MPI_INT, 0, 0, 4, MPI_INT, win); // here
    ON(2) MPI_Put(out, 4, MPI_INT, 0, 3, 4, MPI_INT, win); // here
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
}

// ranks: 2
// says: a get and a put reach byte 24 of rank 1's window
CASE(get_meets_a_strided_put_in_a_later_epoch, DRIVEN) {
    MPI_Win win = new_window();
    for (int i = 0; i < 5; i++) MPI_Win_fence(0, win);
    ON(0) MPI_Put(out, 4, MPI_INT, 1, 0, 1, every_other_int(4), win);
    ON(1) MPI_Get(in, 1, MPI_INT, 1, 5, 1, MPI_INT, win);
    MPI_Win_fence(0, win);
    ON(0) MPI_Get(in, 2, MPI_INT, 1, 5, 2, MPI_INT, win);             // here
    ON(1) MPI_Put(out, 8, MPI_INT, 1, 0, 2, every_other_int(4), win); // here
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
}

// ranks: 2
// says: an accumulate with MPI_SUM
// says: an accumulate with MPI_MAX
CASE(accumulates_with_different_operations, DRIVEN) {
    MPI_Win win = new_window();
    MPI_Win_fence(0, win);
    MPI_Accumulate(out, 1, MPI_INT, 0, 2, 1, MPI_INT, world_rank ? MPI_MAX : MPI_SUM, win); // here
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
}

// ranks: 2
// says: a put and a get reach byte 4 of rank 1's window
CASE(get_follows_a_put_with_only_a_local_flush, DRIVEN) {
    MPI_Win win = new_window();
    ON(0) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, win);
        MPI_Put(out, 2, MPI_INT, 1, 0, 2, MPI_INT, win); // here
        MPI_Win_flush_local(1, win);
        MPI_Get(in, 1, MPI_INT, 1, 1, 1, MPI_INT, win); // here
        MPI_Win_unlock(1, win);
    }
    MPI_Win_free(&win);
}

// ranks: 3
// says: a put and an accumulate with MPI_SUM reach byte 4 of rank 0's window
CASE(two_origins_in_one_exposure, DRIVEN) {
    MPI_Win win = new_window();
    for (int round = 0; round < 2; round++) {
        ON(0) {
            MPI_Win_post(group_of(2, (int[]){1, 2}), 0, win);
            MPI_Win_wait(win);
            continue;
        }
        MPI_Win_start(group_of(1, (int[]){0}), 0, win);
        ON(1) MPI_Put(out, 1 + round, MPI_INT, 0, 0, 1 + round, MPI_INT, win); // here
        ON(2) MPI_Fetch_and_op(out, in, MPI_INT, 0, 1, MPI_SUM, win);          // here
        MPI_Win_complete(win);
    }
    MPI_Win_free(&win);
}
