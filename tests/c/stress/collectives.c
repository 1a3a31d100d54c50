/* The steps that use collectives. */
#include "stress.h"

#include "../collectives/call.h"

enum { MOST_AT_ONCE = 3 };

/* Rotates the payloads, as a reduction in which one rank gives each block. */
void reduction(const struct step *step) {
    size_t bytes = step->bytes, total = bytes * world_size;
    char *all = memset(guarded(total), 0, total);
    MPI_Request request = MPI_REQUEST_NULL;
    memcpy(all + bytes * world_rank, step->out, bytes);
    if (step->seed >> 20 & 1)
        MPI_Allreduce(MPI_IN_PLACE, all, total, MPI_BYTE, MPI_BXOR, step->own_comm);
    else MPI_Iallreduce(MPI_IN_PLACE, all, total, MPI_BYTE, MPI_BXOR, step->own_comm, &request);
    complete_all(step->worker, 1, &request);
    memcpy(step->in, all + bytes * LEFT, bytes);
    release(all);
}

/* A ring, some of the ranks in reverse order, or an intercommunicator. */
static MPI_Comm new_comm(const struct step *step) {
    MPI_Comm comm, part;
    int shape = draw(&step->worker->common, 3), cut = draw(&step->worker->common, world_size);
    bool is_upper = world_rank >= cut;
    if (shape == 0) {
        MPI_Cart_create(step->own_comm, 1, &world_size, (int[]){true}, false, &comm);
        return comm;
    }
    MPI_Comm_split(step->own_comm, is_upper, -world_rank, &part);
    if (shape == 1 || cut == 0) return part;
    MPI_Intercomm_create(part, 0, step->own_comm, is_upper ? cut - 1 : world_size - 1, 0, &comm);
    MPI_Comm_free(&part);
    return comm;
}

/* Several are under way at once, and check data of their own. The payload travels beside them. */
void any_collectives(const struct step *step) {
    uint64_t *common = &step->worker->common;
    struct call *calls[MOST_AT_ONCE];
    MPI_Comm comm = draw(common, 2) ? new_comm(step) : step->own_comm;
    int count = 1 + draw(common, MOST_AT_ONCE), first = draw(&step->worker->private, count);
    EACH(i, count) {
        enum collective collective;
        do collective = draw(common, COLLECTIVES);
        while (!offers(comm, collective));
        enum form form = draw(common, FORMS);
        int length = draw(common, step->bytes / 16 / world_size + 2);
        calls[i] = prepare(random_trial(common, collective, form, length), comm);
    }
    EACH(i, count) begin(calls[i]);
    blocking(step);
    EACH(i, count) finish(calls[(first + i) % count]);
    EACH(i, count) discard(calls[i]);
    if (comm != step->own_comm) MPI_Comm_free(&comm);
}
