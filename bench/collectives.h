/* The workloads of collectives and of reduction kernels, and their floors. */
#ifndef COLLECTIVES_H
#define COLLECTIVES_H

#include <stddef.h>

/* X(kind, name) for every collective. */
#define COLLECTIVES(X) \
    X(BARRIER, "barrier") \
    X(BCAST, "bcast") \
    X(BCAST_FIXED, "bcast-fixed") \
    X(GATHER, "gather") \
    X(GATHERV, "gatherv") \
    X(SCATTER, "scatter") \
    X(SCATTERV, "scatterv") \
    X(ALLGATHER, "allgather") \
    X(ALLGATHERV, "allgatherv") \
    X(ALLTOALL, "alltoall") \
    X(ALLTOALLV, "alltoallv") \
    X(ALLTOALLW, "alltoallw") \
    X(REDUCE, "reduce") \
    X(REDUCE_FIXED, "reduce-fixed") \
    X(ALLREDUCE, "allreduce") \
    X(REDUCE_SCATTER, "reduce-scatter") \
    X(REDUCE_SCATTER_BLOCK, "reduce-scatter-block") \
    X(SCAN, "scan") \
    X(EXSCAN, "exscan") \
    X(NEIGHBOR_ALLGATHER, "neighbor-allgather") \
    X(NEIGHBOR_ALLGATHERV, "neighbor-allgatherv") \
    X(NEIGHBOR_ALLTOALL, "neighbor-alltoall") \
    X(NEIGHBOR_ALLTOALLV, "neighbor-alltoallv") \
    X(NEIGHBOR_ALLTOALLW, "neighbor-alltoallw")

/* Seconds per call, with blocks of `size` bytes. */
#define DECLARE_FORMS(kind, name) \
    double blocking_##kind(size_t size, long count), nonblocking_##kind(size_t size, long count), \
        persistent_##kind(size_t size, long count);
#define FORM_ENTRIES(kind, name) \
    {name, blocking_##kind}, {"i" name, nonblocking_##kind}, {name "-init", persistent_##kind},
COLLECTIVES(DECLARE_FORMS)

/* X(operation, type, name) for every kernel that is timed. */
#define KERNELS(X) \
    X(SUM, DOUBLE, "sum-double") \
    X(MAX, DOUBLE, "max-double") \
    X(SUM, FLOAT, "sum-float") \
    X(SUM, INT, "sum-int") \
    X(MAX, INT64, "max-int64") \
    X(PROD, INT16, "prod-int16") \
    X(BXOR, UINT8, "bxor-uint8") \
    X(PROD, COMPLEX, "prod-complex") \
    X(MAXLOC, INT_INT, "maxloc-2int") \
    X(MINLOC, FLOAT_INT, "minloc-float") \
    X(MAXLOC, DOUBLE_INT, "maxloc-double") \
    X(SUM, HALF, "sum-float16") \
    X(MAX, HALF, "max-float16") \
    X(SUM, BRAIN, "sum-bfloat16")

/* Seconds per MPI_Reduce_local of `size` bytes; 0 if the library lacks the type. */
#define DECLARE_KERNEL(op, type, name) double kernel_##op##_##type(size_t size, long count);
#define KERNEL_ENTRY(op, type, name) {"kernel-" name, kernel_##op##_##type},
KERNELS(DECLARE_KERNEL)

/* The floors, with no MPI. */
double bare_barrier(size_t size, long count);
double bare_allreduce(size_t size, long count);

#endif
