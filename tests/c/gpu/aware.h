/* What the cases of GPU-aware calls share. Most do a call on host memory too, and compare. */
#ifndef AWARE_H
#define AWARE_H

#include "gpu.h"

#define WORLD MPI_COMM_WORLD

/* Sizes that are inline, eager, one piece, and more pieces than a send has in flight. */
enum { TINY = 8, EAGER = 20000, PIECE = 100001, LARGE = (3 << 20) + 5 };

static inline void *twin_on_device(const void *host, size_t bytes) {
    void *device = device_guarded(bytes);
    gpu_copy(device, host, bytes);
    return device;
}

static inline void check_twins(const void *device, const void *host, size_t bytes) {
    unsigned char *copy = guarded(bytes);
    gpu_copy(copy, device, bytes);
    for (size_t at = 0; at < bytes; at++) {
        int want = ((const unsigned char *)host)[at];
        if (copy[at] != want) FAIL("byte %zu is %#x on the device, not %#x", at, copy[at], want);
    }
    release(copy);
}

/* A type, a count, and where their base address is in a buffer of SPAN bytes. */
enum { SPAN = 2 << 20, SHAPES = 7 };
struct shape {
    MPI_Datatype type;
    int count;
    size_t base;
};

static inline struct shape make_shape(int which) {
    struct shape shape = {.count = 1};
    int lengths[60], starts[60];
    for (int i = 0; i < 60; i++) lengths[i] = 1 + i * i % 7, starts[i] = i * 37 % 60 * 8;
    switch (which) {
    case 0: MPI_Type_vector(300, 1, 50, MPI_DOUBLE, &shape.type); break;
    case 1: MPI_Type_vector(700, 251, 300, MPI_INT, &shape.type); break; /* two pieces */
    case 2: MPI_Type_indexed(60, lengths, starts, MPI_SHORT, &shape.type), shape.count = 2; break;
    case 3: MPI_Type_dup(MPI_SHORT_INT, &shape.type), shape.count = 9000; break;
    case 4: MPI_Type_vector(20, 3, -5, MPI_CHAR, &shape.type), shape.base = 1001; break;
    case 5:
        MPI_Type_create_subarray(3, (int[]){9, 20, 32}, (int[]){5, 11, 8}, (int[]){2, 3, 4},
                                 MPI_ORDER_C, MPI_DOUBLE, &shape.type);
        break;
    default: MPI_Type_contiguous(20001, MPI_INT, &shape.type), shape.base = 4;
    }
    MPI_Type_commit(&shape.type);
    return shape;
}

#endif
