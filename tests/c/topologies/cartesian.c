/* Grids and MPI_Dims_create. */
#include <limits.h>

#include "check.h"

#define WORLD MPI_COMM_WORLD
#define INTS(...) ((int[]){__VA_ARGS__})

static int kind_of(MPI_Comm comm) {
    int kind;
    MPI_Topo_test(comm, &kind);
    return kind;
}

static void check_shift(MPI_Comm grid, int axis, int by, int source, int destination) {
    int from, to;
    note("axis %d by %d", axis, by);
    MPI_Cart_shift(grid, axis, by, &from, &to);
    CHECK_EQ(from, source);
    CHECK_EQ(to, destination);
}

/* 2 x 1 x 3, with the last two periodic. Rank 6 is left out. */
CASE(a_grid_answers_for_itself_and_its_duplicate, RANKS(7)) {
    MPI_Comm made, grid, part;
    int rank, count, dims[4] = {[3] = -7}, periods[4], coords[4], row = world_rank / 3,
                     column = world_rank % 3;
    MPI_Cart_create(WORLD, 3, INTS(2, 1, 3), INTS(0, 1, 5), false, &made);
    CHECK_EQ(kind_of(WORLD), MPI_UNDEFINED);
    CHECK_EQ(made == MPI_COMM_NULL, world_rank == 6);
    MPI_Cart_map(WORLD, 3, INTS(2, 1, 3), INTS(0, 1, 1), &rank);
    CHECK_EQ(rank == MPI_UNDEFINED, world_rank == 6);
    if (world_rank == 6) return;
    MPI_Comm_dup(made, &grid);
    MPI_Comm_free(&made);
    CHECK_EQ(kind_of(grid), MPI_CART);
    MPI_Cartdim_get(grid, &count);
    CHECK_EQ(count, 3);
    MPI_Cart_get(grid, 4, dims, periods, coords);
    CHECK(!memcmp(dims, INTS(2, 1, 3, -7), sizeof dims) && !periods[0] && periods[1] && periods[2]);
    CHECK(coords[0] == row && coords[1] == 0 && coords[2] == column);
    MPI_Cart_coords(grid, 5, 3, coords);
    CHECK(coords[0] == 1 && coords[1] == 0 && coords[2] == 2);
    MPI_Cart_rank(grid, INTS(1, 9, -4), &rank);
    CHECK_EQ(rank, 5);

    check_shift(grid, 0, 1, row ? column : MPI_PROC_NULL, row ? MPI_PROC_NULL : 3 + column);
    check_shift(grid, 0, 0, world_rank, world_rank);
    check_shift(grid, 1, -3, world_rank, world_rank);
    check_shift(grid, 2, 4, 3 * row + (column + 2) % 3, 3 * row + (column + 1) % 3);
    if (on_flint) {
        check_shift(grid, 2, INT_MIN, 3 * row + (column + 2) % 3, 3 * row + (column + 1) % 3);
        check_shift(grid, 0, INT_MAX, MPI_PROC_NULL, MPI_PROC_NULL);
    }

    for (int mask = 1; mask < 8; mask++) {
        int sum, size, rows = mask & 1, columns = mask >> 2;
        note("remain_dims %d", mask);
        MPI_Cart_sub(grid, INTS(rows, mask & 2, columns), &part);
        MPI_Cartdim_get(part, &count);
        CHECK_EQ(count, __builtin_popcount(mask));
        MPI_Comm_rank(part, &rank);
        MPI_Comm_size(part, &size);
        CHECK_EQ(rank, rows * row * (columns ? 3 : 1) + columns * column);
        CHECK_EQ(size, (rows ? 2 : 1) * (columns ? 3 : 1));
        MPI_Allreduce(&world_rank, &sum, 1, MPI_INT, MPI_SUM, part);
        CHECK_EQ(sum, (rows ? 3 : 6 * row) * size / 2 + (columns ? 1 : column) * size);
        MPI_Comm_free(&part);
    }
    MPI_Comm_split(grid, 0, 0, &part);
    CHECK_EQ(kind_of(part), MPI_UNDEFINED);
    MPI_Comm_free(&part);
    MPI_Comm_free(&grid);
}

CASE(grids_of_one_point_or_none, RANKS(1, 3)) {
    MPI_Comm line, points[2], none;
    MPI_Cart_create(WORLD, 2, INTS(0, 2), INTS(1, 1), true, &none);
    CHECK(none == MPI_COMM_NULL);
    MPI_Cart_create(WORLD, 0, NULL, NULL, true, &points[0]);
    MPI_Cart_create(WORLD, 1, &world_size, INTS(0), false, &line);
    MPI_Cart_sub(line, INTS(0), &points[1]);
    for (int i = 0; i < 2; i++) {
        int count, rank;
        CHECK_EQ(points[i] != MPI_COMM_NULL, i == 1 || world_rank == 0);
        if (points[i] == MPI_COMM_NULL) continue;
        MPI_Cartdim_get(points[i], &count);
        MPI_Cart_rank(points[i], NULL, &rank);
        CHECK(count == 0 && rank == 0);
        MPI_Comm_free(&points[i]);
    }
    MPI_Comm_free(&line);
}

CASE(dimensions_are_balanced, RANKS(1)) {
    int pair[2] = {0}, some[4] = {0, 5, 0, 0}, prime[3] = {0};
    MPI_Dims_create(72, 2, pair);
    CHECK(pair[0] == 9 && pair[1] == 8);
    MPI_Dims_create(5 * 6240, 4, some);
    CHECK(!memcmp(some, INTS(26, 5, 16, 15), sizeof some));
    MPI_Dims_create(1000003, 3, prime);
    CHECK(!memcmp(prime, INTS(1000003, 1, 1), sizeof prime));
}

CASE(bad_grids_are_refused_on_every_rank, RANKS(2),
     FLINT_ONLY("MPICH does not catch all of these")) {
    MPI_Comm line, out = WORLD;
    int one, two, *flat = INTS(0, 0, 0);
    return_errors();
    CHECK_CLASS(MPI_Cart_create(WORLD, 1, INTS(3), flat, false, &out), MPI_ERR_ARG);
    CHECK(out == MPI_COMM_NULL);
    CHECK_CLASS(MPI_Cart_create(WORLD, 2, INTS(65536, 65536), flat, true, &out), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Cart_create(WORLD, 2, INTS(-1, -2), flat, false, &out), MPI_ERR_DIMS);
    CHECK_CLASS(MPI_Cart_create(WORLD, -1, flat, flat, false, &out), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Cart_create(WORLD, 1, NULL, flat, false, &out), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Cart_map(WORLD, 1, INTS(3), flat, &one), MPI_ERR_DIMS);
    CHECK_CLASS(MPI_Cart_sub(WORLD, flat, &out), MPI_ERR_TOPOLOGY);
    CHECK_CLASS(MPI_Cartdim_get(WORLD, &one), MPI_ERR_TOPOLOGY);
    CHECK_CLASS(MPI_Topo_test(MPI_COMM_NULL, &one), MPI_ERR_COMM);
    CHECK_CLASS(MPI_Dims_create(7, 2, INTS(0, 2)), MPI_ERR_DIMS);
    CHECK_CLASS(MPI_Dims_create(7, 2, INTS(0, -1)), MPI_ERR_DIMS);
    CHECK_CLASS(MPI_Dims_create(0, 2, flat), MPI_ERR_DIMS);
    CHECK_CLASS(MPI_Dims_create(-7, 2, flat), MPI_ERR_ARG);

    MPI_Cart_create(WORLD, 1, INTS(2), flat, false, &line);
    CHECK_CLASS(MPI_Cart_rank(line, INTS(2), &one), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Cart_coords(line, 2, 1, &one), MPI_ERR_RANK);
    CHECK_CLASS(MPI_Cart_coords(line, 1, 0, &one), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Cart_get(line, 0, &one, &one, &one), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Cart_shift(line, 1, 1, &one, &two), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Cart_shift(line, -1, 1, &one, &two), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Cart_sub(line, NULL, &out), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Graphdims_get(line, &one, &two), MPI_ERR_TOPOLOGY);
    CHECK_CLASS(MPI_Barrier(line), MPI_SUCCESS);
    MPI_Comm_free(&line);
}
