/* An access outside a window or an epoch is an error, and touches nothing. */
#include "windows.h"

#define LAX "MPICH checks less"

/* Only the target of a dynamic window knows its memory, so the flush may be what fails. */
static void check_refused(const struct window *it, int code) {
    int flushed = MPI_Win_flush(target(1), it->win);
    CHECK(it->kind >= DYNAMIC || flushed == MPI_SUCCESS);
    CHECK_CLASS(code ? code : flushed, MPI_ERR_RMA_RANGE);
}

CASE(accesses_outside_the_window_touch_nothing, RANKS(2), FLINT_ONLY(LAX)) {
    return_errors();
    EACH_KIND(kind)
        for (int count = 4; count <= 400000; count += 399996) {
            note("kind %d, count %d", kind, count);
            size_t bytes = count * sizeof(int);
            struct window it = open_window(kind, bytes);
            int peer = target(1), *data = payload(bytes, 1), *got = guarded(bytes), one = 1;
            MPI_Aint start = it.starts[peer], late = start + 1;
            MPI_Datatype backward;
            MPI_Type_vector(count, 1, -1, MPI_INT, &backward);
            MPI_Type_commit(&backward);
            MPI_Win win = it.win;
            begin(&it, LOCK);
            check_refused(&it, MPI_Put(data, count, MPI_INT, peer, late, count, MPI_INT, win));
            check_refused(&it, MPI_Get(got, count, MPI_INT, peer, late, count, MPI_INT, win));
            check_refused(&it, MPI_Accumulate(data, count, MPI_INT, peer, late, count, MPI_INT,
                                              MPI_SUM, win));
            check_refused(&it, MPI_Get_accumulate(data, count, MPI_INT, got, count, MPI_INT, peer,
                                                  late, count, MPI_INT, MPI_SUM, win));
            check_refused(&it,
                          MPI_Put(data, count, MPI_INT, peer, start + bytes - 5, 1, backward, win));
            check_refused(&it,
                          MPI_Fetch_and_op(data, got, MPI_INT, peer, start + bytes, MPI_SUM, win));
            check_refused(
                &it, MPI_Compare_and_swap(data, &one, got, MPI_INT, peer, start + bytes - 3, win));
            check_refused(&it, MPI_Put(data, 1, MPI_INT, peer, INT64_MAX, 1, MPI_INT, win));
            CHECK_CLASS(MPI_Put(data, 1, MPI_INT, peer, -4, 1, MPI_INT, win), MPI_ERR_DISP);
            CHECK_CLASS(MPI_Put(data, 2, MPI_INT, peer, start, 1, MPI_INT, win), MPI_ERR_TRUNCATE);
            CHECK_CLASS(MPI_Get(got, 1, MPI_INT, peer, start, 2, MPI_INT, win), MPI_ERR_TRUNCATE);
            /* A refusal leaves the traffic in step. */
            CHECK_EQ(MPI_Get(data, 1, backward, peer, start + bytes - 4, 0, backward, win),
                     MPI_SUCCESS);
            CHECK_EQ(MPI_Get(data, count, MPI_INT, peer, start + bytes - 4, 1, backward, win),
                     MPI_SUCCESS);
            CHECK_EQ(MPI_Win_flush(peer, win), MPI_SUCCESS);
            end(&it, LOCK);
            CHECK_BLANK(data, bytes), CHECK_BLANK(got, bytes), CHECK_BLANK(it.memory, bytes);
            MPI_Type_free(&backward);
            release(data), release(got);
            close_window(&it);
        }
}

CASE(calls_outside_their_epochs_fail, RANKS(2), FLINT_ONLY(LAX)) {
    return_errors();
    MPI_Group world;
    MPI_Comm_group(WORLD, &world);
    EACH_KIND(kind) {
        struct window it = open_window(kind, 1);
        MPI_Win win = it.win;
        int peer = target(1), flag;
#define PUT MPI_Put("x", 1, MPI_CHAR, peer, it.starts[peer], 1, MPI_CHAR, win)
#define REFUSED(call) CHECK_CLASS(call, MPI_ERR_RMA_SYNC)
        REFUSED(PUT);
        EACH_SYNC(sync) {
            begin(&it, sync);
            if (sync != FENCE) REFUSED(MPI_Win_fence(0, win)), REFUSED(MPI_Win_free(&win));
            if (sync != FENCE) REFUSED(MPI_Win_lock(MPI_LOCK_SHARED, peer, 0, win));
            if (sync != FENCE)
                REFUSED(MPI_Win_lock_all(0, win)), REFUSED(MPI_Win_start(world, 0, win));
            if (sync != PSCW)
                REFUSED(MPI_Win_complete(win)), REFUSED(MPI_Win_wait(win)),
                    REFUSED(MPI_Win_test(win, &flag));
            else REFUSED(MPI_Win_post(world, 0, win));
            if (sync != LOCK) REFUSED(MPI_Win_unlock(peer, win));
            if (sync != LOCK_ALL) REFUSED(MPI_Win_unlock_all(win));
            if (sync < LOCK)
                REFUSED(MPI_Win_flush(peer, win)), REFUSED(MPI_Win_flush_local_all(win));
            if (sync == PSCW || sync == LOCK)
                REFUSED(
                    MPI_Put("x", 1, MPI_CHAR, world_rank, it.starts[world_rank], 1, MPI_CHAR, win));
            end(&it, sync);
            REFUSED(PUT);
        }
        CHECK_BLANK(it.memory, 1);
        close_window(&it);
    }
    MPI_Group_free(&world);
}

static void add(void *in, void *inout, int *count, MPI_Datatype *type) {
    (void)in, (void)inout, (void)count, (void)type;
}

static MPI_Win blamed;
static void on_error(MPI_Win *win, int *code, ...) { blamed = *win, (void)code; }

CASE(bad_arguments_have_their_classes, RANKS(2), FLINT_ONLY(LAX)) {
    return_errors();
    MPI_Win win;
    MPI_Op op;
    MPI_Errhandler handler;
    double number = 0, *base;
    CHECK_CLASS(MPI_Win_create(&number, -1, 1, MPI_INFO_NULL, WORLD, &win), MPI_ERR_SIZE);
    CHECK_CLASS(MPI_Win_create(&number, 8, 0, MPI_INFO_NULL, WORLD, &win), MPI_ERR_DISP);
    CHECK_CLASS(MPI_Win_create(NULL, 8, 1, MPI_INFO_NULL, WORLD, &win), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Win_allocate(world_rank ? INT64_MAX : 8, 1, MPI_INFO_NULL, WORLD, &base, &win),
                MPI_ERR_NO_MEM);
    CHECK_CLASS(MPI_Win_allocate((MPI_Aint)1 << 45, 1, MPI_INFO_NULL, WORLD, &base, &win),
                MPI_ERR_NO_MEM);
    CHECK_CLASS(MPI_Win_sync(MPI_WIN_NULL), MPI_ERR_WIN);

    struct window it = open_window(CREATED, 8);
    win = it.win;
    MPI_Win_create_errhandler(on_error, &handler);
    MPI_Win_set_errhandler(win, handler);
    MPI_Errhandler_free(&handler);
    MPI_Op_create(add, 1, &op);
    CHECK_CLASS(MPI_Win_lock(0, 0, 0, win), MPI_ERR_LOCKTYPE);
    CHECK(blamed == win);
    CHECK_CLASS(MPI_Win_lock(MPI_LOCK_SHARED, 2, 0, win), MPI_ERR_RANK);
    CHECK_CLASS(MPI_Win_lock_all(MPI_MODE_NOPUT, win), MPI_ERR_ASSERT);
    CHECK_CLASS(MPI_Win_attach(win, &number, 8), MPI_ERR_RMA_FLAVOR);
    begin(&it, FENCE);
    CHECK_CLASS(MPI_Accumulate(&number, 1, MPI_DOUBLE, 0, 0, 1, MPI_DOUBLE, op, win), MPI_ERR_OP);
    CHECK_CLASS(MPI_Accumulate(&number, 1, MPI_DOUBLE, 0, 0, 1, MPI_DOUBLE, MPI_BOR, win),
                MPI_ERR_OP);
    CHECK_CLASS(MPI_Accumulate(&number, 1, MPI_DOUBLE, 0, 0, 1, MPI_LONG, MPI_SUM, win),
                MPI_ERR_TYPE);
    CHECK_CLASS(MPI_Compare_and_swap(&number, &number, &number, MPI_DOUBLE, 0, 0, win),
                MPI_ERR_TYPE);
    end(&it, FENCE);
    CHECK_BLANK(it.memory, 8);
    MPI_Op_free(&op);
    close_window(&it);
    CHECK_CLASS(MPI_Win_sync(win), MPI_ERR_WIN);
}

CASE(one_ranks_bad_argument_fails_every_ranks_window, RANKS(3), FLINT_ONLY(LAX)) {
    return_errors();
    bool is_bad = world_rank == 1;
    MPI_Win win;
    MPI_Info info;
    double number, *base;
    MPI_Info_create(&info);
    MPI_Info_set(info, "mpi_minimum_memory_alignment", is_bad ? "3" : "4");
#define FAILS(call, class) CHECK_CLASS(call, is_bad ? class : MPI_ERR_ARG)
    FAILS(MPI_Win_create(is_bad ? NULL : &number, 8, 1, MPI_INFO_NULL, WORLD, &win), MPI_ERR_ARG);
    FAILS(MPI_Win_create(&number, 8, !is_bad, MPI_INFO_NULL, WORLD, &win), MPI_ERR_DISP);
    FAILS(MPI_Win_allocate(is_bad ? -8 : 8, 1, MPI_INFO_NULL, WORLD, &base, &win), MPI_ERR_SIZE);
    FAILS(MPI_Win_allocate(8, 1, info, WORLD, &base, &win), MPI_ERR_INFO_VALUE);
    MPI_Info_free(&info);
    struct window it = open_window(CREATED, 8);
    close_window(&it);
}

/* One type reaches two regions, across memory that is not attached. */
CASE(attached_memory_comes_and_goes, RANKS(2), FLINT_ONLY(LAX)) {
    return_errors();
    for (enum kind kind = DYNAMIC; kind < KINDS; kind++) {
        struct window it = open_window(kind, 12);
        int *own = (int *)it.memory, two[] = {3, 4}, peer = target(1);
        MPI_Datatype ends;
        MPI_Type_vector(2, 1, 2, MPI_INT, &ends);
        MPI_Type_commit(&ends);
        CHECK_CLASS(MPI_Win_attach(it.win, own + 2, 8), MPI_ERR_RMA_ATTACH);
        CHECK_CLASS(MPI_Win_detach(it.win, own + 1), MPI_ERR_RMA_ATTACH);
        begin(&it, FENCE);
        MPI_Get(own + 1, 1, MPI_INT, peer, it.starts[peer], 1, MPI_INT, it.win);
        end(&it, FENCE);
        MPI_Win_detach(it.win, own);
        MPI_Win_attach(it.win, own, 4), MPI_Win_attach(it.win, own + 2, 4);
        begin(&it, LOCK);
        CHECK_EQ(MPI_Put(two, 2, MPI_INT, peer, it.starts[peer], 1, ends, it.win), MPI_SUCCESS);
        CHECK_EQ(MPI_Win_flush(peer, it.win), MPI_SUCCESS);
        check_refused(&it, MPI_Put(two, 1, MPI_INT, peer, it.starts[peer] + 4, 1, MPI_INT, it.win));
        end(&it, LOCK);
        CHECK(own[0] == 3 && own[2] == 4);
        CHECK_BLANK(own + 1, 4);
        MPI_Type_free(&ends);
        close_window(&it);
    }
}
