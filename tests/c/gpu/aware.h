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

/* Random bits, among which many numbers of any width are zeros, infinities, NaNs or tiny. */
static inline unsigned char *operands(size_t bytes, size_t width, uint64_t seed) {
    static const unsigned short tops[] = {0,      0x8000, 0x7c00, 0xfc00, 0x7f80,
                                          0xff80, 0x7ff0, 0xfff0, 0x3c00, 0x3ff0};
    unsigned char *all = payload(bytes, seed);
    for (size_t at = 0; at + width <= bytes; at += width) {
        uint64_t dice = next_random(&seed) >> 16;
        if (dice % 3 == 0) continue;
        if (dice % 5 > 1) memset(all + at, 0, width);
        if (width > 1) memcpy(all + at + width - 2, &tops[dice / 15 % COUNT_OF(tops)], 2);
        if (dice % 7 == 0) all[at] |= 1;
    }
    return all;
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
