/* Intercommunicators. */
#include "members.h"

struct side {
    int members[MOST], count;
};

/* The world ranks that are multiples of 3 if `thirds`, and else the others, in falling order. */
static struct side side_of(bool thirds) {
    struct side side = {.count = 0};
    for (int rank = world_size - 1; rank >= 0; rank--)
        if ((rank % 3 == 0) == thirds) side.members[side.count++] = rank;
    return side;
}

static struct side ours(void) { return side_of(world_rank % 3 == 0); }
static struct side theirs(void) { return side_of(world_rank % 3 != 0); }

static struct side reversed(struct side side) {
    struct side turned = side;
    for (int i = 0; i < side.count; i++) turned.members[i] = side.members[side.count - 1 - i];
    return turned;
}

/* Each side's last rank leads it. */
static MPI_Comm link_sides(void) {
    MPI_Comm local = split(WORLD, world_rank % 3 == 0, -world_rank), inter;
    MPI_Intercomm_create(local, ours().count - 1, world_rank < 2 ? WORLD : MPI_COMM_NULL,
                         1 - world_rank, 5, &inter);
    MPI_Comm_free(&local);
    return inter;
}

/* Checks both groups, and that every rank reaches every remote one. Frees the communicator. */
static void check_sides(MPI_Comm inter, struct side local, struct side remote) {
    int flag, rank, size, remote_size, got;
    MPI_Group group;
    MPI_Comm_test_inter(inter, &flag);
    MPI_Comm_rank(inter, &rank);
    MPI_Comm_size(inter, &size);
    MPI_Comm_remote_size(inter, &remote_size);
    CHECK(flag && size == local.count && remote_size == remote.count);
    CHECK_EQ(local.members[rank], world_rank);
    MPI_Comm_group(inter, &group);
    check_group(group, local.members, local.count);
    MPI_Comm_remote_group(inter, &group);
    check_group(group, remote.members, remote.count);

    MPI_Request sends[MOST];
    MPI_Status status;
    for (int to = 0; to < remote.count; to++)
        MPI_Issend(&world_rank, 1, MPI_INT, to, to, inter, &sends[to]);
    for (int i = 0; i < remote.count; i++) {
        MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, inter, &status);
        CHECK(status.MPI_TAG == rank && got == remote.members[status.MPI_SOURCE]);
    }
    for (int to = 0; to < remote.count; to++) MPI_Wait(&sends[to], MPI_STATUS_IGNORE);
    MPI_Comm_disconnect(&inter);
}

CASE(intercommunicators_and_their_children, RANKS(2, 3, 7)) {
    MPI_Comm inter = link_sides(), made;
    MPI_Request request;
    MPI_Comm_idup(inter, &made, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_EQ(compare(inter, made), MPI_CONGRUENT);
    CHECK_EQ(compare(inter, WORLD), MPI_UNEQUAL);
    check_sides(made, ours(), theirs());
    for (int i = 0; i < (on_flint ? 10 : 1); i++) check_sides(duplicate(inter), ours(), theirs());

    made = split(inter, 3, world_rank);
    CHECK_EQ(compare(inter, made), world_size > 2 ? MPI_SIMILAR : MPI_CONGRUENT);
    check_sides(made, reversed(ours()), reversed(theirs()));

    /* Only colour 0 is on both sides. */
    struct side self = {{world_rank}, 1}, other = {{1 - world_rank}, 1};
    made = split(inter, world_rank < 2 ? 0 : world_rank == 3 ? MPI_UNDEFINED : world_rank, 0);
    CHECK_EQ(made == MPI_COMM_NULL, world_rank >= 2);
    if (world_rank < 2) check_sides(made, self, other);

    MPI_Group group = group_of(reversed(ours()).members, ours().count);
    MPI_Comm_create(inter, group, &made);
    check_sides(made, reversed(ours()), reversed(theirs()));
    MPI_Comm_create(inter, world_rank % 3 ? group : MPI_GROUP_EMPTY, &made);
    CHECK(made == MPI_COMM_NULL);
    MPI_Group_free(&group);
    check_sides(inter, ours(), theirs());
}

CASE(merge_puts_the_high_side_last, RANKS(2, 3, 7)) {
    MPI_Comm inter = link_sides(), merged;
    for (int thirds_are_high = 0; thirds_are_high < 2; thirds_are_high++) {
        struct side all = side_of(!thirds_are_high), high = side_of(thirds_are_high);
        memcpy(all.members + all.count, high.members, high.count * sizeof(int));
        MPI_Intercomm_merge(inter, 9 * ((world_rank % 3 == 0) == thirds_are_high), &merged);
        check_members(merged, all.members, world_size);
        MPI_Comm_free(&merged);

        /* Sides that pass the same may come in either order, but all must see one. */
        MPI_Intercomm_merge(inter, thirds_are_high, &merged);
        MPI_Allgather(&world_rank, 1, MPI_INT, all.members, 1, MPI_INT, merged);
        check_members(merged, all.members, world_size);
        MPI_Comm_free(&merged);
    }
    MPI_Comm_free(&inter);
}

CASE(intercommunicator_from_groups, RANKS(2, 7)) {
    MPI_Group local = group_of(ours().members, ours().count);
    MPI_Group remote = group_of(theirs().members, theirs().count);
    MPI_Comm inter;
    MPI_Intercomm_create_from_groups(local, ours().count / 2, remote, theirs().count / 2, "pair",
                                     MPI_INFO_NULL, MPI_ERRORS_RETURN, &inter);
    CHECK_CLASS(MPI_Send(NULL, 0, MPI_INT, theirs().count, 0, inter), MPI_ERR_RANK);
    check_sides(inter, ours(), theirs());
    MPI_Group_free(&local);
    MPI_Group_free(&remote);
}

CASE(bad_intercommunicator_arguments, RANKS(3), FLINT_ONLY("MPICH hangs on some of these")) {
    int size;
    return_errors();
    MPI_Comm inter = link_sides(), made;
    CHECK_CLASS(MPI_Comm_remote_size(WORLD, &size), MPI_ERR_COMM);
    CHECK_CLASS(MPI_Intercomm_merge(WORLD, 0, &made), MPI_ERR_COMM);
    CHECK_CLASS(MPI_Intercomm_create(inter, 0, WORLD, 0, 0, &made), MPI_ERR_COMM);
    CHECK_CLASS(MPI_Comm_create_group(inter, MPI_GROUP_EMPTY, 0, &made), MPI_ERR_COMM);
    CHECK_CLASS(MPI_Intercomm_create(WORLD, 3, WORLD, 0, 0, &made), MPI_ERR_RANK);
    /* What only the leader can see ends the call on the others too. */
    CHECK_CLASS(MPI_Intercomm_create(WORLD, 1, WORLD, 9, 0, &made),
                world_rank == 1 ? MPI_ERR_RANK : MPI_ERR_OTHER);
    CHECK_CLASS(MPI_Intercomm_create(WORLD, 0, WORLD, 2, 0, &made),
                world_rank == 0 ? MPI_ERR_COMM : MPI_ERR_OTHER);
    check_sides(inter, ours(), theirs());
}
