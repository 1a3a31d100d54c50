/* Heat flow in a square plate whose edges are held at zero.
 *
 *     mpicc -O2 heat.c -o heat -lm
 *     mpiexec -n 4 ./heat [POINTS_PER_SIDE [STEPS]]
 *
 * The ranks form a grid, and each owns a tile of the plate with a halo of one point around it.
 * Every step fills the halo from the four neighbours, then applies the five-point stencil.
 *
 * The plate starts as a sum of sine waves. The stencil only scales each such wave, by a known
 * factor, so the exact result after any number of steps is known and the program checks it.
 */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double PI = 3.14159265358979323846;
static const double RATE = 0.2; /* diffusivity * dt / dx^2; stable up to 0.25 */
static const double TOLERANCE = 1e-11;

static const struct {
    int down, across; /* half waves in each direction */
    double height;
} WAVES[] = {{1, 1, 1.0}, {2, 3, 0.5}, {7, 4, 0.25}};

enum side { NORTH, SOUTH, WEST, EAST, SIDES };

struct tile {
    int top, left; /* the plate's row and column that come just before the tile */
    int rows, columns;
    int neighbour[SIDES];
    MPI_Datatype row, column;
};

/* Rows and columns count from 1; 0 and the one past the end are the halo. */
#define AT(field, i, j) (field)[(size_t)(i) * (tile->columns + 2) + (j)]

static double exact(int n, int steps, int i, int j) {
    double sum = 0;
    for (size_t w = 0; w < sizeof WAVES / sizeof *WAVES; w++) {
        double a = PI * WAVES[w].down / (n + 1), b = PI * WAVES[w].across / (n + 1);
        double factor = 1 + RATE * (2 * cos(a) + 2 * cos(b) - 4);
        sum += WAVES[w].height * pow(factor, steps) * sin(a * i) * sin(b * j);
    }
    return sum;
}

/* The height of the most nearly square grid of ranks. */
static int grid_height(int ranks) {
    int height = (int)sqrt(ranks);
    while (ranks % height != 0) height--;
    return height;
}

static struct tile make_tile(long n, int rank, int height, int width) {
    int y = rank / width, x = rank % width;
    struct tile tile = {.top = n * y / height, .left = n * x / width};
    tile.rows = n * (y + 1) / height - tile.top;
    tile.columns = n * (x + 1) / width - tile.left;

    /* Nothing comes from MPI_PROC_NULL, so the halo stays zero at the plate's edge. */
    tile.neighbour[NORTH] = y > 0 ? rank - width : MPI_PROC_NULL;
    tile.neighbour[SOUTH] = y < height - 1 ? rank + width : MPI_PROC_NULL;
    tile.neighbour[WEST] = x > 0 ? rank - 1 : MPI_PROC_NULL;
    tile.neighbour[EAST] = x < width - 1 ? rank + 1 : MPI_PROC_NULL;

    MPI_Type_contiguous(tile.columns, MPI_DOUBLE, &tile.row);
    MPI_Type_vector(tile.rows, 1, tile.columns + 2, MPI_DOUBLE, &tile.column);
    MPI_Type_commit(&tile.row);
    MPI_Type_commit(&tile.column);
    return tile;
}

static void exchange_halo(const struct tile *tile, double *u) {
    int rows = tile->rows, columns = tile->columns;
    double *edge[SIDES] = {&AT(u, 1, 1), &AT(u, rows, 1), &AT(u, 1, 1), &AT(u, 1, columns)};
    double *halo[SIDES] = {&AT(u, 0, 1), &AT(u, rows + 1, 1), &AT(u, 1, 0), &AT(u, 1, columns + 1)};
    MPI_Request requests[2 * SIDES];
    MPI_Status statuses[2 * SIDES];
    for (int side = 0; side < SIDES; side++) {
        MPI_Datatype type = side == NORTH || side == SOUTH ? tile->row : tile->column;
        int peer = tile->neighbour[side];
        MPI_Irecv(halo[side], 1, type, peer, 0, MPI_COMM_WORLD, &requests[side]);
        MPI_Isend(edge[side], 1, type, peer, 0, MPI_COMM_WORLD, &requests[SIDES + side]);
    }
    MPI_Waitall(2 * SIDES, requests, statuses);
}

static void advance(const struct tile *tile, const double *restrict u, double *restrict next) {
    for (int i = 1; i <= tile->rows; i++)
        for (int j = 1; j <= tile->columns; j++) {
            double around = AT(u, i - 1, j) + AT(u, i + 1, j) + AT(u, i, j - 1) + AT(u, i, j + 1);
            AT(next, i, j) = AT(u, i, j) + RATE * (around - 4 * AT(u, i, j));
        }
}

static double *new_field(const struct tile *tile) {
    double *field = calloc((size_t)(tile->rows + 2) * (tile->columns + 2), sizeof *field);
    if (!field) {
        fprintf(stderr, "heat: out of memory\n");
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    return field;
}

/* Returns the largest difference from the exact result on this tile. */
static double solve(const struct tile *tile, int n, int steps) {
    double *u = new_field(tile), *next = new_field(tile);
    for (int i = 1; i <= tile->rows; i++)
        for (int j = 1; j <= tile->columns; j++)
            AT(u, i, j) = exact(n, 0, tile->top + i, tile->left + j);

    for (int step = 0; step < steps; step++) {
        exchange_halo(tile, u);
        advance(tile, u, next);
        double *old = u;
        u = next;
        next = old;
    }

    double worst = 0;
    for (int i = 1; i <= tile->rows; i++)
        for (int j = 1; j <= tile->columns; j++) {
            double error = fabs(AT(u, i, j) - exact(n, steps, tile->top + i, tile->left + j));
            worst = isnan(error) ? INFINITY : fmax(worst, error);
        }
    free(u);
    free(next);
    return worst;
}

int main(int argc, char **argv) {
    int rank, ranks, length;
    char library[MPI_MAX_LIBRARY_VERSION_STRING];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Get_library_version(library, &length);

    int n = argc > 1 ? atoi(argv[1]) : 500, steps = argc > 2 ? atoi(argv[2]) : 2000;
    int height = grid_height(ranks), width = ranks / height;
    if (n < width || steps < 1) {
        if (rank == 0) fprintf(stderr, "usage: heat [POINTS_PER_SIDE >= %d [STEPS >= 1]]\n", width);
        MPI_Finalize();
        return 2;
    }

    struct tile tile = make_tile(n, rank, height, width);
    double start = MPI_Wtime();
    double error = solve(&tile, n, steps);
    MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (rank == 0) {
        printf("%.*s\n", (int)strcspn(library, "\n"), library);
        printf("%d x %d points on %d x %d ranks: %d steps in %.2f s\n", n, n, height, width, steps,
               MPI_Wtime() - start);
        printf("largest difference from the exact result: %.1e (%s)\n", error,
               error < TOLERANCE ? "correct" : "WRONG");
    }
    MPI_Type_free(&tile.row);
    MPI_Type_free(&tile.column);
    MPI_Finalize();
    return error < TOLERANCE ? 0 : 1;
}
