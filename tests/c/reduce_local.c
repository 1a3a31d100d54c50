/* MPI_Reduce_local against C's own arithmetic. */
#include <float.h>
#include <math.h>

#include "check.h"

enum { COUNT = 20011 };

typedef unsigned __int128 bits_t;

/* Random numbers of 16 bytes, mostly with sparse or dense fractions and with exponents that are
 * near each other or near the ends. That gives ties, cancellation, subnormals and overflow. */
static void *wide_numbers(int count, bool x87, uint64_t seed) {
    const int exponents[] = {0, 0, 1, 0x1fc0, 0x3fc0, 0x3fc0, 0x3fff, 0x5fc0, 0x7ffe, 0x7fff};
    bits_t *numbers = guarded(count * sizeof *numbers);
    for (int i = 0; i < count; i++) {
        uint64_t choice = next_random(&seed), high = next_random(&seed);
        bits_t fraction = (bits_t)high << 64 | next_random(&seed);
        if (choice & 1) fraction &= (bits_t)1 << (choice >> 8 & 127) | ~(bits_t)0 << 124;
        if (choice & 2) fraction = ~fraction;
        if ((choice & 28) == 0) fraction = 0;
        bits_t exponent = exponents[(choice >> 16 & 0xffff) % COUNT_OF(exponents)];
        if (exponent < 0x7000 && choice & 32) exponent += choice >> 32 & 127;
        bits_t top = exponent | (choice & 0x8000);
        bits_t number = x87 ? (bits_t)high << 80 | top << 64 | (bits_t)(exponent != 0) << 63 |
                                  fraction >> 65
                            : top << 112 | fraction >> 16;
        memcpy(&numbers[i], &number, sizeof number);
    }
    return numbers;
}

static void check_padding(const long double *result) {
    if (on_flint && LDBL_MANT_DIG == 64) check_all(__FILE__, __LINE__, (char *)result + 10, 6, 0);
}
static void no_padding(const _Float128 *result) { (void)result; }

#define SAME(a, b) ((a) != (a) ? (b) != (b) : (a) == (b) && !signbit(a) == !signbit(b))

/* Reduces elements of `parts` numbers. Part `part` must be `want`, a function of arrays a and b. */
#define CHECK_WIDE(T, x87, type, op, parts, want)                                                  \
    do {                                                                                           \
        T *left = wide_numbers(COUNT * parts, x87, 1);                                             \
        T *right = wide_numbers(COUNT * parts, x87, 2);                                            \
        T *result = wide_numbers(COUNT * parts, x87, 2);                                           \
        MPI_Reduce_local(left, result, COUNT, type, op);                                           \
        for (int i = 0; i < COUNT * parts; i++) {                                                  \
            const int part = i % parts;                                                            \
            const T *a = left + i - part, *b = right + i - part, wanted = want;                    \
            if (!SAME(result[i], wanted)) FAIL(#op " of " #type " differs at number %d", i);       \
            _Generic(wanted, long double: check_padding, default: no_padding)(&result[i]);         \
        }                                                                                          \
        release(left), release(right), release(result);                                            \
    } while (0)

#define CHECK_ARITHMETIC(T, x87, real_type, complex_type)                                          \
    CHECK_WIDE(T, x87, real_type, MPI_SUM, 1, *a + *b);                                            \
    CHECK_WIDE(T, x87, real_type, MPI_PROD, 1, *a * *b);                                           \
    CHECK_WIDE(T, x87, complex_type, MPI_SUM, 2, a[part] + b[part])

/* Where MPI leaves the choice: NaNs, zeros of both signs, and infinite complex factors. */
#define CHECK_CHOICES(T, x87, real_type, complex_type)                                             \
    CHECK_WIDE(T, x87, real_type, MPI_MAX, 1, *a != *a || *a > *b ? *a : *b);                      \
    CHECK_WIDE(T, x87, real_type, MPI_MIN, 1, *a != *a || *a < *b ? *a : *b);                      \
    CHECK_WIDE(T, x87, complex_type, MPI_PROD, 2,                                                  \
               part ? a[0] * b[1] + a[1] * b[0] : a[0] * b[0] - a[1] * b[1])

CASE(wide_floats_match_c, RANKS(1)) {
    const bool x87 = LDBL_MANT_DIG == 64;
    CHECK_ARITHMETIC(long double, x87, MPI_LONG_DOUBLE, MPI_C_LONG_DOUBLE_COMPLEX);
    CHECK_ARITHMETIC(_Float128, false, MPI_REAL16, MPI_COMPLEX32);
    if (!on_flint) return;
    CHECK_CHOICES(long double, x87, MPI_LONG_DOUBLE, MPI_CXX_LONG_DOUBLE_COMPLEX);
    CHECK_CHOICES(_Float128, false, MPI_REAL16, MPI_COMPLEX32);
}

/* Values and indices come from -2 to 2, so that ties are common. */
#define CHECK_PAIRS(V, X, type)                                                                    \
    for (int count = 1; count < 700; count += count < 40 ? 1 : 217)                                \
        for (int max = 0; max < 2; max++) {                                                        \
            struct { V value; X index; } *in, *inout, *want;                                       \
            const size_t bytes = count * sizeof *in;                                               \
            in = payload(bytes, 3), inout = guarded(bytes), want = guarded(bytes);                 \
            for (int i = 0; i < count; i++) {                                                      \
                V a = in[i].value = small(&seed), b = inout[i].value = small(&seed);               \
                X j = in[i].index = small(&seed), k = inout[i].index = small(&seed);               \
                want[i].value = (max ? a > b : a < b) ? a : b;                                     \
                want[i].index = a == b ? (j < k ? j : k) : want[i].value == a ? j : k;             \
            }                                                                                      \
            note(#type ", count %d, max %d", count, max);                                          \
            MPI_Reduce_local(in, inout, count, type, max ? MPI_MAXLOC : MPI_MINLOC);               \
            for (int i = 0; i < count; i++) {                                                      \
                CHECK(inout[i].value == want[i].value && inout[i].index == want[i].index);         \
                char *gap = (char *)(&inout[i].value + 1), *end = (char *)(&inout[i].index + 1);   \
                if (!on_flint) continue;                                                           \
                CHECK_BLANK(gap, (char *)&inout[i].index - gap);                                   \
                CHECK_BLANK(end, (char *)&inout[i + 1] - end);                                     \
            }                                                                                      \
            release(in), release(inout), release(want);                                            \
        }

static int small(uint64_t *seed) { return (int)(next_random(seed) % 5) - 2; }

CASE(every_pair_type_locates, RANKS(1)) {
    uint64_t seed = 5;
    CHECK_PAIRS(short, int, MPI_SHORT_INT)
    CHECK_PAIRS(int, int, MPI_2INT)
    CHECK_PAIRS(long, int, MPI_LONG_INT)
    CHECK_PAIRS(float, int, MPI_FLOAT_INT)
    CHECK_PAIRS(double, int, MPI_DOUBLE_INT)
    CHECK_PAIRS(long double, int, MPI_LONG_DOUBLE_INT)
    CHECK_PAIRS(int, int, MPI_2INTEGER)
    CHECK_PAIRS(float, float, MPI_2REAL)
    CHECK_PAIRS(double, double, MPI_2DOUBLE_PRECISION)
}

/* The installed library is optimised apart from the kernels' own tests, so check its loops too. */
CASE(bits_do_not_depend_on_position, RANKS(1), FLINT_ONLY("MPI leaves NaNs open")) {
    const MPI_Datatype types[] = {MPI_REAL2,     MPI_FLOAT,    MPI_DOUBLE,
                                  MPI_COMPLEX4,  MPI_COMPLEX8, MPI_COMPLEX16,
                                  MPI_FLOAT_INT, MPI_2REAL,    MPI_2DOUBLE_PRECISION};
    const MPI_Op ops[] = {MPI_SUM, MPI_PROD, MPI_MAX, MPI_MIN, MPI_MAXLOC, MPI_MINLOC};
    const int first_op[] = {0, 0, 0, 0, 0, 0, 4, 4, 4}, end_op[] = {4, 4, 4, 2, 2, 2, 6, 6, 6};
    uint64_t seed = 7;
    for (int t = 0; t < COUNT_OF(types); t++)
        for (int op = first_op[t]; op < end_op[t]; op++)
            for (int count = 2, size; count < 1300; count += count < 130 ? 1 : 1111) {
                MPI_Type_size(types[t], &size);
                const size_t bytes = (size_t)count * (unsigned)size;
                unsigned char *in = guarded(bytes), *whole = guarded(bytes);
                unsigned char *singly = guarded(bytes);
                /* Many numbers are NaNs, with differing payloads. */
                for (size_t i = 0; i < 2 * bytes; i++) {
                    uint64_t random = next_random(&seed);
                    (i % 2 ? in : whole)[i / 2] = random & 0x100 ? random | 0x7f : random;
                }
                memcpy(singly, whole, bytes);
                MPI_Reduce_local(in, whole, count, types[t], ops[op]);
                for (size_t at = 0; at < bytes; at += size)
                    MPI_Reduce_local(in + at, singly + at, 1, types[t], ops[op]);
                note("type %d, operation %d, count %d", t, op, count);
                CHECK(memcmp(whole, singly, bytes) == 0);
                release(in), release(whole), release(singly);
            }
}

CASE(undefined_reductions_are_errors, RANKS(1)) {
    long double in[2] = {0}, inout[2] = {0};
    return_errors();
    CHECK_CLASS(MPI_Reduce_local(in, inout, 1, MPI_LONG_DOUBLE, MPI_BAND), MPI_ERR_OP);
    CHECK_CLASS(MPI_Reduce_local(in, inout, 1, MPI_COMPLEX32, MPI_MAX), MPI_ERR_OP);
    CHECK_CLASS(MPI_Reduce_local(in, inout, 1, MPI_DOUBLE_INT, MPI_SUM), MPI_ERR_OP);
    CHECK_CLASS(MPI_Reduce_local(in, inout, 1, MPI_INT, MPI_MAXLOC), MPI_ERR_OP);
    CHECK_CLASS(MPI_Reduce_local(in, inout, 1, MPI_LOGICAL, MPI_SUM), MPI_ERR_OP);
}
