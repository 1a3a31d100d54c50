/* Heat flow in a ring, on GPUs: kernel, exchange, kernel, and one synchronisation at the end.
 *
 *     nvcc -O2 -ccbin mpicxx halo_cuda.cu -o halo_cuda
 *     mpiexec -n 2 ./halo_cuda [STEPS]
 */
#include <cuda_runtime.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "%s\n", cudaGetErrorString(error));
    MPI_Abort(MPI_COMM_WORLD, 1);
}

constexpr double PI = 3.14159265358979323846;
constexpr double RATE = 0.25; /* diffusivity * dt / dx^2 */
constexpr double TOLERANCE = 1e-11;

constexpr int POINTS = 1024; /* of each rank */
constexpr int THREADS = 256;
enum { LEFTWARD, RIGHTWARD };

/* The first and last elements are the halo. */
__global__ void advance(const double *u, double *next) {
    int i = 1 + blockIdx.x * blockDim.x + threadIdx.x;
    next[i] = u[i] + RATE * (u[i - 1] - 2 * u[i] + u[i + 1]);
}

/* Each step only scales a wave. */
static double exact(int rank, int ranks, int i, int steps) {
    double angle = 2 * PI * 7 / (ranks * POINTS);
    return pow(1 + RATE * (2 * cos(angle) - 2), steps) * sin(angle * (rank * POINTS + i) + 1);
}

int main(int argc, char **argv) {
    int rank, ranks, devices, steps = argc > 1 ? atoi(argv[1]) : 1000;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
    check(cudaGetDeviceCount(&devices));
    check(cudaSetDevice(rank % devices));

    /* CUDA loads a kernel at its first use, and may wait for the device to do so. */
    cudaFuncAttributes attributes;
    check(cudaFuncGetAttributes(&attributes, advance));

    cudaStream_t stream;
    double *fields[2], host[POINTS + 2] = {0};
    for (int i = 1; i <= POINTS; i++) host[i] = exact(rank, ranks, i, 0);
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    for (int field = 0; field < 2; field++) check(cudaMalloc(&fields[field], sizeof host));
    check(cudaMemcpyAsync(fields[0], host, sizeof host, cudaMemcpyHostToDevice, stream));

    /* A communicator whose enqueued calls take their place in the CUDA stream. */
    MPI_Info info;
    MPIX_Stream mpi_stream;
    MPI_Comm comm;
    MPI_Info_create(&info);
    MPI_Info_set(info, "type", "cudaStream_t");
    MPIX_Info_set_hex(info, "value", &stream, sizeof stream);
    MPIX_Stream_create(info, &mpi_stream);
    MPI_Info_free(&info);
    MPIX_Stream_comm_create(MPI_COMM_WORLD, mpi_stream, &comm);

    for (int step = 0; step < steps; step++) {
        double *u = fields[step % 2];
        MPI_Request requests[4];
        MPIX_Irecv_enqueue(&u[0], 1, MPI_DOUBLE, left, RIGHTWARD, comm, &requests[0]);
        MPIX_Irecv_enqueue(&u[POINTS + 1], 1, MPI_DOUBLE, right, LEFTWARD, comm, &requests[1]);
        MPIX_Isend_enqueue(&u[1], 1, MPI_DOUBLE, left, LEFTWARD, comm, &requests[2]);
        MPIX_Isend_enqueue(&u[POINTS], 1, MPI_DOUBLE, right, RIGHTWARD, comm, &requests[3]);
        MPIX_Waitall_enqueue(4, requests, MPI_STATUSES_IGNORE);
        advance<<<POINTS / THREADS, THREADS, 0, stream>>>(u, fields[1 - step % 2]);
    }
    check(cudaGetLastError());
    check(cudaStreamSynchronize(stream));
    check(cudaMemcpy(host, fields[steps % 2], sizeof host, cudaMemcpyDeviceToHost));

    MPI_Comm_free(&comm);
    MPIX_Stream_free(&mpi_stream);
    for (int field = 0; field < 2; field++) check(cudaFree(fields[field]));
    check(cudaStreamDestroy(stream));

    int wrong = 0;
    for (int i = 1; i <= POINTS; i++)
        wrong += !(fabs(host[i] - exact(rank, ranks, i, steps)) < TOLERANCE);
    MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0) printf("%d steps on %d ranks (%s)\n", steps, ranks, wrong ? "WRONG" : "correct");
    MPI_Finalize();
    return wrong ? 1 : 0;
}
