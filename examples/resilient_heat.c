/* Heat flow in a ring, by a solver that goes on when ranks die.
 *
 *     mpicc -O2 resilient_heat.c -o resilient_heat -lm
 *     mpiexec -fault-tolerance -n 4 ./resilient_heat [STEPS [VICTIM]...]
 *
 * Each victim is a rank that kills itself part of the way. You can also kill any rank by hand.
 *
 * The work comes in stages. A stage ends with a checkpoint: every rank gets the whole field. Then the
 * ranks agree on whether the stage has worked for all. If not, the survivors share the points anew
 * and repeat it from the last checkpoint. The exact result is known, and the program checks it.
 */
#include <math.h>
#include <mpi.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double PI = 3.14159265358979323846;
static const double RATE = 0.25; /* diffusivity * dt / dx^2 */
static const double TOLERANCE = 1e-11;

enum { POINTS = 4096, STEPS_PER_STAGE = 100 };

static int dying_step = -1;

/* Each step only scales a wave. */
static double exact(int point, int steps) {
    double angle = 2 * PI * 20 / POINTS;
    return pow(1 + RATE * (2 * cos(angle) - 2), steps) * sin(angle * point + 1);
}

/* Whether a call has worked. Any error but a death, or a revocation after one, ends the job. */
static bool works(int code) {
    int class;
    MPI_Error_class(code, &class);
    if (class != MPI_SUCCESS && class != MPIX_ERR_PROC_FAILED && class != MPIX_ERR_REVOKED)
        MPI_Abort(MPI_COMM_WORLD, class);
    return class == MPI_SUCCESS;
}

static bool shift(MPI_Comm comm, const double *edge, int to, double *halo, int from) {
    return works(
        MPI_Sendrecv(edge, 1, MPI_DOUBLE, to, 0, halo, 1, MPI_DOUBLE, from, 0, comm, MPI_STATUS_IGNORE));
}

/* Takes the whole field from step `first` to step `end`, unless a call fails. */
static bool run_stage(MPI_Comm comm, const double *before, double *after, int first, int end) {
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    int starts[ranks], counts[ranks], left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
    for (int other = 0; other < ranks; other++) {
        starts[other] = POINTS * other / ranks;
        counts[other] = POINTS * (other + 1) / ranks - starts[other];
    }

    /* The first and last elements are the halo. */
    double u[POINTS + 2], next[POINTS + 2];
    int count = counts[rank];
    memcpy(&u[1], &before[starts[rank]], count * sizeof *u);
    for (int step = first; step < end; step++) {
        if (step == dying_step) raise(SIGKILL);
        if (!shift(comm, &u[1], left, &u[count + 1], right)) return false;
        if (!shift(comm, &u[count], right, &u[0], left)) return false;
        for (int i = 1; i <= count; i++) next[i] = u[i] + RATE * (u[i - 1] - 2 * u[i] + u[i + 1]);
        memcpy(&u[1], &next[1], count * sizeof *u);
    }
    return works(MPI_Allgatherv(&u[1], count, MPI_DOUBLE, after, counts, starts, MPI_DOUBLE, comm));
}

int main(int argc, char **argv) {
    int rank, ranks, steps = argc > 1 ? atoi(argv[1]) : 10000;
    MPI_Init(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 2; i < argc; i++)
        if (atoi(argv[i]) == rank) dying_step = (long)steps * (i - 1) / (argc - 1) + 1;

    static double checkpoint[POINTS], draft[POINTS];
    for (int point = 0; point < POINTS; point++) checkpoint[point] = exact(point, 0);

    /* Like a duplicate, but it works even if a rank has died already. */
    MPI_Comm comm;
    works(MPIX_Comm_shrink(MPI_COMM_WORLD, &comm));
    for (int step = 0; step < steps;) {
        int end = step + STEPS_PER_STAGE < steps ? step + STEPS_PER_STAGE : steps;
        int all_is_well = run_stage(comm, checkpoint, draft, step, end);
        /* Other ranks may be waiting for this one, which has given up. */
        if (!all_is_well) MPIX_Comm_revoke(comm);
        if (works(MPIX_Comm_agree(comm, &all_is_well)) && all_is_well) {
            memcpy(checkpoint, draft, sizeof checkpoint);
            step = end;
        } else {
            MPI_Comm broken = comm;
            works(MPIX_Comm_shrink(broken, &comm));
            MPI_Comm_free(&broken);
        }
    }

    int wrong = 0;
    for (int point = 0; point < POINTS; point++)
        wrong += !(fabs(checkpoint[point] - exact(point, steps)) < TOLERANCE);
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    if (rank == 0) printf("%d steps, %d ranks left (%s)\n", steps, ranks, wrong ? "WRONG" : "correct");
    MPI_Comm_free(&comm);
    MPI_Finalize();
    return wrong ? 1 : 0;
}
