/* Heat flow in a ring, with requests that are matched once and started from a queue.
 *
 *     mpicc -O2 halo_queue.c -o halo_queue -lm
 *     mpiexec -n 4 ./halo_queue [STEPS]
 *
 * Every step's halo exchange and computation is enqueued before the caller waits for any of them.
 */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <stream-triggering.h>

/* MPIS calls return their errors, whatever the error handler. */
static void check(int code) {
    char text[MPI_MAX_ERROR_STRING];
    int length;
    if (code == MPIS_SUCCESS) return;
    MPI_Error_string(code, text, &length);
    fprintf(stderr, "%s\n", text);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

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

    MPI_Comm comm = MPI_COMM_WORLD;
    MPI_Info info = MPI_INFO_NULL;
    MPIS_Queue queue;
    MPIS_Request halos[2][4];
    check(MPIS_Queue_init(&queue, THREAD, NULL));
    for (int field = 0; field < 2; field++) {
        double *u = fields[field];
        MPIS_Request *halo = halos[field];
        check(MPIS_Recv_init(&u[0], 1, MPI_DOUBLE, left, RIGHTWARD, comm, info, &halo[0]));
        check(MPIS_Recv_init(&u[POINTS + 1], 1, MPI_DOUBLE, right, LEFTWARD, comm, info, &halo[1]));
        check(MPIS_Send_init(&u[1], 1, MPI_DOUBLE, left, LEFTWARD, comm, info, &halo[2]));
        check(MPIS_Send_init(&u[POINTS], 1, MPI_DOUBLE, right, RIGHTWARD, comm, info, &halo[3]));
        check(MPIS_Matchall(4, halo, MPI_STATUSES_IGNORE));
    }

    for (int step = 0; step < steps; step++) {
        double *u = fields[step % 2];
        check(MPIS_Enqueue_startall(queue, 4, halos[step % 2]));
        check(MPIS_Enqueue_host(queue, advance_interior, u)); /* while the halo travels */
        check(MPIS_Enqueue_waitall(queue));
        check(MPIS_Enqueue_host(queue, advance_ends, u));
    }
    /* This thread is free for other work until it needs the result. */
    check(MPIS_Queue_wait(queue));
    for (int field = 0; field < 2; field++) check(MPIS_Request_freeall(4, halos[field]));
    check(MPIS_Queue_free(&queue));

    int wrong = 0;
    for (int i = 1; i <= POINTS; i++)
        wrong += !(fabs(fields[steps % 2][i] - exact(rank, ranks, i, steps)) < TOLERANCE);
    MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0) printf("%d steps on %d ranks (%s)\n", steps, ranks, wrong ? "WRONG" : "correct");
    MPI_Finalize();
    return wrong ? 1 : 0;
}
