/* Making groups from others. */
#include "members.h"

#define CHECK_MADE(call, ...)                                                                      \
    do {                                                                                           \
        int want[] = {__VA_ARGS__};                                                                \
        note("%s", #call);                                                                         \
        call;                                                                                      \
        check_group(made, want, COUNT_OF(want));                                                   \
    } while (0)

static int compare_groups(MPI_Group a, MPI_Group b) {
    int result;
    MPI_Group_compare(a, b, &result);
    return result;
}

CASE(group_algebra, RANKS(6)) {
    MPI_Group a = group_of((int[]){4, 1, 5, 0}, 4), b = group_of((int[]){0, 2, 4}, 3), made;
    CHECK_MADE(MPI_Group_union(a, b, &made), 4, 1, 5, 0, 2);
    CHECK_MADE(MPI_Group_union(MPI_GROUP_EMPTY, b, &made), 0, 2, 4);
    CHECK_MADE(MPI_Group_intersection(a, b, &made), 4, 0);
    CHECK_MADE(MPI_Group_difference(a, b, &made), 1, 5);
    CHECK_MADE(MPI_Group_incl(a, 2, (int[]){3, 1}, &made), 0, 1);
    CHECK_MADE(MPI_Group_excl(a, 2, (int[]){2, 0}, &made), 1, 0);
    CHECK_MADE(MPI_Group_excl(b, 0, NULL, &made), 0, 2, 4);
    CHECK_MADE(MPI_Group_range_incl(a, 2, (int[][3]){{3, 0, -2}, {0, 0, 5}}, &made), 0, 1, 4);
    CHECK_MADE(MPI_Group_range_excl(a, 1, (int[][3]){{0, 3, 2}}, &made), 1, 0);

    MPI_Group_difference(a, a, &made);
    CHECK(made == MPI_GROUP_EMPTY);
    MPI_Group_free(&made);
    MPI_Group same = group_of((int[]){0, 2, 4}, 3), turned = group_of((int[]){4, 2, 0}, 3);
    CHECK_EQ(compare_groups(b, same), MPI_IDENT);
    CHECK_EQ(compare_groups(b, turned), MPI_SIMILAR);
    CHECK_EQ(compare_groups(b, a), MPI_UNEQUAL);
    MPI_Group *all[] = {&a, &b, &same, &turned};
    for (int i = 0; i < COUNT_OF(all); i++) MPI_Group_free(all[i]);
}

CASE(bad_ranks_and_ranges, RANKS(3)) {
    MPI_Group all, made;
    return_errors();
    MPI_Comm_group(WORLD, &all);
    CHECK_CLASS(MPI_Group_incl(all, 1, (int[]){3}, &made), MPI_ERR_RANK);
    if (on_flint) CHECK_CLASS(MPI_Group_incl(all, 2, (int[]){1, 1}, &made), MPI_ERR_RANK);
    CHECK_CLASS(MPI_Group_excl(all, 1, (int[]){-1}, &made), MPI_ERR_RANK);
    CHECK_CLASS(MPI_Group_range_incl(all, 1, (int[][3]){{0, 2, 0}}, &made), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Group_range_excl(all, 1, (int[][3]){{0, 2, -1}}, &made), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Group_range_incl(all, 1, (int[][3]){{0, 3, 1}}, &made), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Group_range_excl(all, 2, (int[][3]){{0, 2, 2}, {2, 1, -1}}, &made),
                MPI_ERR_ARG);
    MPI_Group_free(&all);
}
