/* Reduction kernels in cache, through MPI_Reduce_local. */
#include <stdlib.h>

#include "workloads.h"

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif
#ifndef MPIX_C_FLOAT16
#define MPIX_C_FLOAT16 MPI_DATATYPE_NULL
#endif
#ifndef MPIX_BFLOAT16
#define MPIX_BFLOAT16 MPI_DATATYPE_NULL
#endif

enum number {
    UINT8, INT16, INT, INT64, HALF, BRAIN, FLOAT, DOUBLE, COMPLEX, INT_INT, FLOAT_INT, DOUBLE_INT
};

enum { LONGEST_ITEM = 16 };

/* Values are 1 or -1, so that repeated sums and products stay normal. Only pairs have an index. */
struct item {
    int value, index;
};

static MPI_Datatype datatype(enum number number)
{
    return (MPI_Datatype[]){MPI_UINT8_T, MPI_INT16_T, MPI_INT, MPI_INT64_T, MPIX_C_FLOAT16,
                            MPIX_BFLOAT16, MPI_FLOAT, MPI_DOUBLE, MPI_C_DOUBLE_COMPLEX, MPI_2INT,
                            MPI_FLOAT_INT, MPI_DOUBLE_INT}[number];
}

#define PUT(type, value) (memcpy(at, &(type){value}, sizeof(type)), sizeof(type))

/* Writes a value from -2 to 2, and returns its size. */
static size_t put_value(unsigned char *at, enum number number, int value)
{
    int sign = (value < 0) << 15, doubled = abs(value) - 1;
    switch (number) {
    case UINT8: return PUT(uint8_t, value);
    case INT16: return PUT(int16_t, value);
    case INT: case INT_INT: return PUT(int, value);
    case INT64: return PUT(int64_t, value);
    case HALF: return PUT(uint16_t, value ? sign | (0x3c00 + 0x400 * doubled) : 0);
    case BRAIN: return PUT(uint16_t, value ? sign | (0x3f80 + 0x80 * doubled) : 0);
    case FLOAT: case FLOAT_INT: return PUT(float, value);
    default: return PUT(double, value);
    }
}

/* Returns the bytes that count, which leave out a complex number's signed zero. */
static size_t put(unsigned char *at, enum number number, struct item item)
{
    size_t size = put_value(at, number, item.value);
    at += size;
    return number >= INT_INT ? size + PUT(int, item.index) : size;
}

static struct item item_at(int index, int side)
{
    uint64_t bits = (2 * index + side + 1) * SPREAD;
    bits = (bits ^ bits >> 29) * SPREAD;
    return (struct item){bits >> 63 ? 1 : -1, bits >> 32 & 0xffff};
}

static struct item combine(MPI_Op op, struct item a, struct item b)
{
    if (op == MPI_SUM || op == MPI_PROD || op == MPI_BXOR)
        a.value = op == MPI_SUM ? a.value + b.value : op == MPI_PROD ? a.value * b.value
                                                                     : a.value ^ b.value;
    else if (a.value == b.value ? b.index < a.index : (a.value < b.value) != (op == MPI_MINLOC))
        return b;
    return a;
}

/* Returns whether the library takes the operation on this type. */
static int reduce_once(MPI_Op op, enum number number, struct buffers buffer, int items, int extent)
{
    memset(buffer.send, 0, items * extent);
    memset(buffer.receive, 0, items * extent);
    for (int i = 0; i < items; i++) {
        put(buffer.send + i * extent, number, item_at(i, 0));
        put(buffer.receive + i * extent, number, item_at(i, 1));
    }
    MPI_Comm raising[] = {MPI_COMM_WORLD, MPI_COMM_SELF};
    for (int i = 0; i < 2; i++)
        MPI_Comm_set_errhandler(raising[i], MPI_ERRORS_RETURN);
    int refused = MPI_Reduce_local(buffer.send, buffer.receive, items, datatype(number), op);
    for (int i = 0; i < 2; i++)
        MPI_Comm_set_errhandler(raising[i], MPI_ERRORS_ARE_FATAL);
    for (int i = 0; !refused && i < items; i++) {
        unsigned char right[LONGEST_ITEM];
        size_t size = put(right, number, combine(op, item_at(i, 0), item_at(i, 1)));
        if (memcmp(buffer.receive + i * extent, right, size))
            fail("MPI_Reduce_local got item %d of %d wrong", i, items);
    }
    return !refused;
}

static double kernel(MPI_Op op, enum number number, size_t size, long count)
{
    MPI_Datatype type = datatype(number);
    if (type == MPI_DATATYPE_NULL)
        return 0;
    MPI_Aint lower, extent;
    MPI_Type_get_extent(type, &lower, &extent);
    struct buffers buffer = buffers(size);
    int items = size / extent;
    if (!reduce_once(op, number, buffer, items, extent))
        return 0;
    double start = start_clock();
    for (long i = 0; i < count; i++)
        MPI_Reduce_local(buffer.send, buffer.receive, items, type, op);
    return stop_clock(start, count);
}

#define DEFINE_KERNEL(op, type, name) \
    double kernel_##op##_##type(size_t size, long count) \
    { \
        return kernel(MPI_##op, type, size, count); \
    }
KERNELS(DEFINE_KERNEL)
