#include "members.h"

int compare(MPI_Comm a, MPI_Comm b) {
    int result;
    MPI_Comm_compare(a, b, &result);
    return result;
}

MPI_Comm split(MPI_Comm parent, int color, int key) {
    MPI_Comm comm;
    MPI_Comm_split(parent, color, key, &comm);
    return comm;
}

void check_members(MPI_Comm comm, const int *members, int count) {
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

MPI_Comm duplicate(MPI_Comm parent) {
    MPI_Comm comm;
    MPI_Comm_dup(parent, &comm);
    return comm;
}

MPI_Group group_of(const int *members, int count) {
    MPI_Group world, group;
    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, count, members, &group);
    MPI_Group_free(&world);
    return group;
}

void check_group(MPI_Group group, const int *members, int count) {
    int size, got[MOST];
    MPI_Group world;
    MPI_Comm_group(WORLD, &world);
    MPI_Group_size(group, &size);
    CHECK_EQ(size, count);
    MPI_Group_translate_ranks(group, count, (int[]){0, 1, 2, 3, 4, 5, 6, 7}, world, got);
    for (int i = 0; i < count; i++) CHECK_EQ(got[i], members[i]);
    MPI_Group_free(&world);
    MPI_Group_free(&group);
}

void check_everyone(MPI_Comm comm) {
    check_members(comm, (int[]){0, 1, 2, 3, 4, 5, 6, 7}, world_size);
    MPI_Comm_free(&comm);
}
