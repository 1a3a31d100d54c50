/* Heat flow in a ring, with calls that are enqueued on a stream.
 *
 *     mpicc -O2 halo_enqueue.c -o halo_enqueue -lm
 *     mpiexec -n 4 ./halo_enqueue [STEPS]
 *
 * Every step's halo exchange and computation is enqueued before the caller waits for any of them.
 */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static const double PI = 3.14159265358979323846;
static const double RATE = 0.25; /* diffusivity * dt / dx^2 */
static const double TOLERANCE = 1e-11;

enum { POINTS = 64 }; /* of each rank */
enum { LEFTWARD, RIGHTWARD };

/* Each step reads one field and writes the other. The first and last elements are the halo. */
static double fields[2][POINTS + 2];

static void advance(const double *u, int first, int last) {
    double *next = u == fields[0] ? fields[1] : fields[0];
    for (int i = first; i <= last; i++) next[i] = u[i] + RATE * (u[i - 1] - 2 * u[i] + u[i + 1]);
}

static void advance_interior(void *u) { advance(u, 2, POINTS - 1); }

static void advance_ends(void *u) {
    advance(u, 1, 1);
    advance(u, POINTS, POINTS);
}

/* Each step only scales a wave. */
static double exact(int rank, int ranks, int i, int steps) {
    double angle = 2 * PI / (ranks * POINTS);
    return pow(1 + RATE * (2 * cos(angle) - 2), steps) * sin(angle * (rank * POINTS + i) + 1);
}

int main(int argc, char **argv) {
    int rank, ranks, steps = argc > 1 ? atoi(argv[1]) : 1000;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
    for (int i = 1; i <= POINTS; i++) fields[0][i] = exact(rank, ranks, i, 0);

    MPIX_Stream stream;
    MPI_Comm comm;
    MPIX_Stream_create(MPI_INFO_NULL, &stream);
    MPIX_Stream_comm_create(MPI_COMM_WORLD, stream, &comm);

    for (int step = 0; step < steps; step++) {
        double *u = fields[step % 2];
        MPI_Request requests[4];
        MPIX_Irecv_enqueue(&u[0], 1, MPI_DOUBLE, left, RIGHTWARD, comm, &requests[0]);
        MPIX_Irecv_enqueue(&u[POINTS + 1], 1, MPI_DOUBLE, right, LEFTWARD, comm, &requests[1]);
        MPIX_Isend_enqueue(&u[1], 1, MPI_DOUBLE, left, LEFTWARD, comm, &requests[2]);
        MPIX_Isend_enqueue(&u[POINTS], 1, MPI_DOUBLE, right, RIGHTWARD, comm, &requests[3]);
        MPIX_Host_enqueue(stream, advance_interior, u); /* while the halo travels */
        MPIX_Waitall_enqueue(4, requests, MPI_STATUSES_IGNORE);
        MPIX_Host_enqueue(stream, advance_ends, u);
    }
    /* This thread is free for other work until it needs the result. */
    MPIX_Stream_synchronize(stream);
    MPI_Comm_free(&comm);
    MPIX_Stream_free(&stream);

    int wrong = 0;
    for (int i = 1; i <= POINTS; i++)
        wrong += !(fabs(fields[steps % 2][i] - exact(rank, ranks, i, steps)) < TOLERANCE);
    MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0) printf("%d steps on %d ranks (%s)\n", steps, ranks, wrong ? "WRONG" : "correct");
    MPI_Finalize();
    return wrong ? 1 : 0;
}
