/* Duplicating, splitting and comparing communicators, and their groups. */
#include "check.h"

#define WORLD MPI_COMM_WORLD

static int compare(MPI_Comm a, MPI_Comm b) {
    int result;
    MPI_Comm_compare(a, b, &result);
    return result;
}

static MPI_Comm split(MPI_Comm parent, int color, int key) {
    MPI_Comm comm;
    MPI_Comm_split(parent, color, key, &comm);
    return comm;
}

/* Checks that `comm` holds these world ranks, by its group and by talking. */
static void check_members(MPI_Comm comm, const int *members, int count) {
    int size, rank, group_size, group_rank, ranks[8] = {0, 1, 2, 3, 4, 5, 6}, got[8];
    MPI_Group group, world;
    MPI_Comm_size(comm, &size);
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_group(comm, &group);
    MPI_Comm_group(WORLD, &world);
    MPI_Group_size(group, &group_size);
    MPI_Group_rank(group, &group_rank);
    CHECK(size == count && group_size == count && group_rank == rank);
    CHECK_EQ(members[rank], world_rank);

    MPI_Group_translate_ranks(world, world_size, ranks, group, got);
    for (int peer = 0; peer < world_size; peer++) {
        int want = MPI_UNDEFINED;
        for (int i = 0; i < count; i++) want = members[i] == peer ? i : want;
        CHECK_EQ(got[peer], want);
    }
    ranks[count] = MPI_PROC_NULL;
    MPI_Group_translate_ranks(group, count + 1, ranks, world, got);
    CHECK(memcmp(got, members, count * sizeof(int)) == 0 && got[count] == MPI_PROC_NULL);
    MPI_Group_free(&group);
    MPI_Group_free(&world);
    CHECK(group == MPI_GROUP_NULL);

    MPI_Status status;
    int before = (rank + size - 1) % size;
    MPI_Sendrecv(&world_rank, 1, MPI_INT, (rank + 1) % size, 0, got, 1, MPI_INT, MPI_ANY_SOURCE, 0,
                 comm, &status);
    CHECK(status.MPI_SOURCE == before && got[0] == members[before]);
    MPI_Allgather(&world_rank, 1, MPI_INT, got, 1, MPI_INT, comm);
    CHECK(memcmp(got, members, count * sizeof(int)) == 0);
}

CASE(split_orders_by_key_then_rank, RANKS(1, 2, 3, 4, 5, 6, 7)) {
    for (int colors = 1; colors <= 3; colors++) {
        int members[8], count = 0;
        for (int key = -2; key <= 0; key++)
            for (int rank = 0; rank < world_size; rank++)
                if (rank % colors == world_rank % colors && -(rank / 3) == key)
                    members[count++] = rank;
        MPI_Comm comm = split(WORLD, world_rank % colors, -(world_rank / 3));
        MPI_Comm child = split(comm, 5, 0), copy;
        check_members(comm, members, count);
        MPI_Comm_free(&comm);
        CHECK(comm == MPI_COMM_NULL);
        MPI_Comm_dup(child, &copy);
        check_members(copy, members, count);
        MPI_Comm_free(&child);
        MPI_Comm_free(&copy);
    }
}

CASE(undefined_color_leaves_a_rank_out, RANKS(1, 3)) {
    MPI_Comm comm = split(WORLD, world_rank == 0 ? MPI_UNDEFINED : 0, 0);
    CHECK_EQ(comm == MPI_COMM_NULL, world_rank == 0);
    if (world_rank == 0) return;
    check_members(comm, (int[]){1, 2}, 2);
    MPI_Comm_free(&comm);
}

CASE(comparisons, RANKS(2, 4)) {
    MPI_Comm copy, reversed = split(WORLD, 0, -world_rank);
    MPI_Comm halves = split(WORLD, world_rank / 2, 0), parities = split(WORLD, world_rank % 2, 0);
    MPI_Comm_dup(WORLD, &copy);
    CHECK_EQ(compare(copy, copy), MPI_IDENT);
    CHECK_EQ(compare(WORLD, copy), MPI_CONGRUENT);
    CHECK_EQ(compare(WORLD, reversed), MPI_SIMILAR);
    CHECK_EQ(compare(WORLD, MPI_COMM_SELF), MPI_UNEQUAL);
    CHECK_EQ(compare(halves, parities), MPI_UNEQUAL);
    MPI_Comm *all[] = {&copy, &reversed, &halves, &parities};
    for (int i = 0; i < COUNT_OF(all); i++) MPI_Comm_free(all[i]);
}

CASE(traffic_stays_on_its_communicator, RANKS(2, 3)) {
    enum { COMMS = 100 };
    MPI_Comm comms[COMMS], own;
    MPI_Request sends[COMMS];
    int values[COMMS], got;
    for (int i = 0; i < COMMS; i++) {
        /* Ranks that have made different numbers of communicators must still agree. */
        if (i % world_size == world_rank) {
            MPI_Comm_dup(MPI_COMM_SELF, &own);
            MPI_Comm_free(&own);
        }
        MPI_Comm_dup(i ? comms[i / 2] : WORLD, &comms[i]);
        values[i] = i;
        MPI_Isend(&values[i], 1, MPI_INT, (world_rank + 1) % world_size, 0, comms[i], &sends[i]);
    }
    for (int i = COMMS - 1; i >= 0; i--) {
        MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comms[i], MPI_STATUS_IGNORE);
        CHECK_EQ(got, i);
        MPI_Comm_free(&comms[i]);
    }
    for (int i = 0; i < COMMS; i++) MPI_Wait(&sends[i], MPI_STATUS_IGNORE);
}

CASE(children_inherit_the_error_handler, RANKS(2)) {
    MPI_Comm parent, children[2];
    MPI_Comm_dup(WORLD, &parent);
    MPI_Comm_set_errhandler(parent, MPI_ERRORS_RETURN);
    MPI_Comm_dup(parent, &children[0]);
    children[1] = split(parent, 0, 0);
    MPI_Comm_free(&parent);
    for (int i = 0; i < 2; i++) {
        CHECK_CLASS(MPI_Send(NULL, 0, MPI_INT, world_size, 0, children[i]), MPI_ERR_RANK);
        MPI_Comm_free(&children[i]);
    }
}

CASE(bad_arguments, RANKS(1), FLINT_ONLY("MPICH does not catch all of these")) {
    MPI_Comm comm = WORLD, stale;
    MPI_Group group;
    int rank = 1, result;
    return_errors();
    CHECK_CLASS(MPI_Comm_free(&comm), MPI_ERR_COMM);
    CHECK_CLASS(MPI_Comm_split(WORLD, -5, 0, &comm), MPI_ERR_ARG);
    stale = comm = split(WORLD, 0, 0);
    MPI_Comm_free(&comm);
    CHECK_CLASS(MPI_Barrier(stale), MPI_ERR_COMM);
    MPI_Comm_group(WORLD, &group);
    CHECK_CLASS(MPI_Group_translate_ranks(group, 1, &rank, group, &result), MPI_ERR_RANK);
    MPI_Group_free(&group);
    CHECK_CLASS(MPI_Group_size(group, &result), MPI_ERR_GROUP);
}

CASE(making_and_freeing_leaks_nothing, RANKS(2), FLINT_ONLY("it measures Flint's memory")) {
    size_t settled = 0;
    for (int round = 0; round < 30000; round++) {
        if (round == 10000) settled = memory_use("VmRSS");
        MPI_Comm comm = split(WORLD, 0, round % 2 ? world_rank : -world_rank);
        MPI_Barrier(comm);
        MPI_Comm_free(&comm);
    }
    CHECK(memory_use("VmRSS") < settled + 512 * 1024);
}
