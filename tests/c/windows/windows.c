#include "windows.h"

enum { SHAREABLE = 64 << 10, MARGIN = 256 };

static bool is_dynamic(enum kind kind) { return kind == DYNAMIC || kind == DYNAMIC_ALLOC_MEM; }

static bool uses_alloc_mem(enum kind kind) {
    return kind == ALLOC_MEM || kind == DYNAMIC_ALLOC_MEM || (kind == MIXED && world_rank % 2 == 0);
}

bool is_on_one_host(void) {
    MPI_Comm host;
    int size;
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &size);
    MPI_Comm_free(&host);
    return size == world_size;
}

struct window open_window(enum kind kind, size_t bytes) {
    struct window it = {.kind = kind, .bytes = bytes};
    MPI_Aint start = 0;
    if (kind == SHARED && is_on_one_host()) {
        MPI_Win_allocate_shared(bytes, 1, MPI_INFO_NULL, WORLD, &it.memory, &it.win);
    } else if (kind == SHARED || kind == ALLOCATED) {
        MPI_Win_allocate(bytes, 1, MPI_INFO_NULL, WORLD, &it.memory, &it.win);
    } else {
        if (uses_alloc_mem(kind)) MPI_Alloc_mem(bytes + SHAREABLE, MPI_INFO_NULL, &it.block);
        else it.block = malloc(bytes + 2 * MARGIN);
        memset(it.block, BLANK, bytes + 2 * MARGIN);
        it.memory = it.block + MARGIN;
        if (is_dynamic(kind)) {
            MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &it.win);
            MPI_Win_attach(it.win, it.memory, bytes);
            MPI_Get_address(it.memory, &start);
        } else {
            MPI_Win_create(it.memory, bytes, 1, MPI_INFO_NULL, WORLD, &it.win);
        }
    }
    memset(it.memory, BLANK, bytes);
    MPI_Errhandler handler;
    MPI_Comm_get_errhandler(WORLD, &handler);
    MPI_Win_set_errhandler(it.win, handler);
    MPI_Errhandler_free(&handler);
    MPI_Allgather(&start, 1, MPI_AINT, it.starts, 1, MPI_AINT, WORLD);
    return it;
}

void close_window(struct window *it) {
    CHECK_EQ(MPI_Win_free(&it->win), MPI_SUCCESS);
    CHECK(it->win == MPI_WIN_NULL);
    if (!it->block) return;
    CHECK_BLANK(it->block, MARGIN);
    CHECK_BLANK(it->memory + it->bytes, MARGIN);
    if (uses_alloc_mem(it->kind)) MPI_Free_mem(it->block);
    else free(it->block);
}

static MPI_Group only(int rank) {
    MPI_Group world, group;
    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, 1, &rank, &group);
    MPI_Group_free(&world);
    return group;
}

/* Orders this rank's loads and stores against the others' passive epochs. */
static void meet(MPI_Win win) {
    for (int turn = 0; turn < 2; turn++) {
        MPI_Win_lock(MPI_LOCK_SHARED, world_rank, 0, win);
        MPI_Win_sync(win);
        MPI_Win_unlock(world_rank, win);
        if (turn == 0) MPI_Barrier(WORLD);
    }
}

void begin(const struct window *it, enum sync sync) {
    if (sync == FENCE) {
        MPI_Win_fence(MPI_MODE_NOPRECEDE, it->win);
    } else if (sync == PSCW) {
        MPI_Group origins = only(target(-1)), targets = only(target(1));
        MPI_Win_post(origins, 0, it->win);
        MPI_Win_start(targets, 0, it->win);
        MPI_Group_free(&origins);
        MPI_Group_free(&targets);
    } else {
        meet(it->win);
        if (sync == LOCK) MPI_Win_lock(MPI_LOCK_EXCLUSIVE, target(1), 0, it->win);
        else MPI_Win_lock_all(0, it->win);
    }
}

void end(const struct window *it, enum sync sync) {
    if (sync == FENCE) {
        MPI_Win_fence(MPI_MODE_NOSUCCEED, it->win);
    } else if (sync == PSCW) {
        MPI_Win_complete(it->win);
        MPI_Win_wait(it->win);
    } else {
        if (sync == LOCK) MPI_Win_unlock(target(1), it->win);
        else MPI_Win_unlock_all(it->win);
        meet(it->win);
    }
}
