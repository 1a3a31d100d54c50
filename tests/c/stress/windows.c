/* The step that uses a window: a counter at its start, and then the payload. */
#include "stress.h"

enum flavor { ALLOCATED, CREATED, DYNAMIC, FLAVORS };
enum sync { FENCE, PSCW, LOCK, LOCK_ALL, SYNCS };
enum access { PUT, ACCUMULATE, GET, GET_ACCUMULATE, ACCESSES };
enum { COUNTER = sizeof(int64_t), ADDITIONS = 5 };

struct window {
    MPI_Win win;
    enum flavor flavor;
    char *memory;
    MPI_Aint *starts;
};

static struct window open_window(const struct step *step) {
    struct window it = {.flavor = draw(&step->worker->common, FLAVORS)};
    size_t bytes = COUNTER + step->bytes;
    MPI_Aint start = 0;
    if (it.flavor == ALLOCATED)
        MPI_Win_allocate(bytes, 1, MPI_INFO_NULL, step->own_comm, &it.memory, &it.win);
    else it.memory = guarded(bytes);
    if (it.flavor == CREATED)
        MPI_Win_create(it.memory, bytes, 1, MPI_INFO_NULL, step->own_comm, &it.win);
    if (it.flavor == DYNAMIC) {
        MPI_Win_create_dynamic(MPI_INFO_NULL, step->own_comm, &it.win);
        MPI_Win_attach(it.win, it.memory, bytes);
        MPI_Get_address(it.memory, &start);
    }
    it.starts = malloc(world_size * sizeof start);
    MPI_Allgather(&start, 1, MPI_AINT, it.starts, 1, MPI_AINT, step->own_comm);
    return it;
}

static void close_window(struct window *it) {
    if (it->flavor == DYNAMIC) MPI_Win_detach(it->win, it->memory);
    MPI_Win_free(&it->win);
    if (it->flavor != ALLOCATED) release(it->memory);
    free(it->starts);
}

/* Orders all ranks' own loads and stores against all epochs. */
static void meet(const struct step *step, MPI_Win win) {
    MPI_Barrier(step->own_comm);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, world_rank, 0, win);
    MPI_Win_unlock(world_rank, win);
    MPI_Barrier(step->own_comm);
}

static void move(const struct step *step, const struct window *it, enum access access, int target) {
    MPI_Aint at = it->starts[target] + COUNTER;
    int bytes = step->bytes;
    if (access == PUT) MPI_Put(step->out, bytes, MPI_BYTE, target, at, bytes, MPI_BYTE, it->win);
    if (access == ACCUMULATE)
        MPI_Accumulate(step->out, bytes, MPI_BYTE, target, at, bytes, MPI_BYTE, MPI_BXOR, it->win);
    if (access == GET) MPI_Get(step->in, bytes, MPI_BYTE, target, at, bytes, MPI_BYTE, it->win);
    if (access == GET_ACCUMULATE)
        MPI_Get_accumulate(step->out, bytes, MPI_BYTE, step->in, bytes, MPI_BYTE, target, at, bytes,
                           MPI_BYTE, MPI_REPLACE, it->win);
}

static void move_in_an_epoch(const struct step *step, const struct window *it, enum access access) {
    enum sync sync = draw(&step->worker->common, SYNCS);
    int target = access >= GET ? LEFT : RIGHT, origin = access >= GET ? RIGHT : LEFT;
    MPI_Group all, targets, origins;
    MPI_Win_get_group(it->win, &all);
    MPI_Group_incl(all, 1, &target, &targets);
    MPI_Group_incl(all, 1, &origin, &origins);
    if (sync == FENCE) MPI_Win_fence(0, it->win);
    if (sync == PSCW) MPI_Win_post(origins, 0, it->win), MPI_Win_start(targets, 0, it->win);
    if (sync == LOCK) MPI_Win_lock(MPI_LOCK_EXCLUSIVE, target, 0, it->win);
    if (sync == LOCK_ALL) MPI_Win_lock_all(0, it->win);
    move(step, it, access, target);
    dawdle(step->worker);
    if (sync == FENCE) MPI_Win_fence(MPI_MODE_NOSUCCEED, it->win);
    if (sync == PSCW) MPI_Win_complete(it->win), MPI_Win_wait(it->win);
    if (sync == LOCK) MPI_Win_unlock(target, it->win);
    if (sync == LOCK_ALL) MPI_Win_unlock_all(it->win);
    MPI_Group_free(&all);
    MPI_Group_free(&targets);
    MPI_Group_free(&origins);
}

/* An atomic under a shared lock, or a read and a write that only an exclusive lock holds together. */
static void add_one(const struct step *step, const struct window *it) {
    int64_t one = 1, count;
    bool is_atomic = draw(&step->worker->private, 2);
    MPI_Win_lock(is_atomic ? MPI_LOCK_SHARED : MPI_LOCK_EXCLUSIVE, 0, 0, it->win);
    if (is_atomic) {
        MPI_Fetch_and_op(&one, &count, MPI_INT64_T, 0, it->starts[0], MPI_SUM, it->win);
    } else {
        MPI_Get(&count, 1, MPI_INT64_T, 0, it->starts[0], 1, MPI_INT64_T, it->win);
        MPI_Win_flush(0, it->win);
        count++;
        MPI_Put(&count, 1, MPI_INT64_T, 0, it->starts[0], 1, MPI_INT64_T, it->win);
    }
    MPI_Win_unlock(0, it->win);
}

void through_a_window(const struct step *step) {
    struct window it = open_window(step);
    enum access access = draw(&step->worker->common, ACCESSES);
    char *data = it.memory + COUNTER;
    memset(it.memory, 0, COUNTER + step->bytes);
    if (access >= GET) memcpy(data, step->out, step->bytes);
    meet(step, it.win);
    move_in_an_epoch(step, &it, access);
    MPI_Barrier(step->own_comm);
    EACH(i, ADDITIONS) add_one(step, &it);
    meet(step, it.win);
    if (world_rank == 0) CHECK_EQ(*(int64_t *)it.memory, ADDITIONS * world_size);
    if (access == GET_ACCUMULATE) CHECK_PAYLOAD(data, step->bytes, step->seed + RIGHT);
    if (access < GET) memcpy(step->in, data, step->bytes);
    close_window(&it);
}
