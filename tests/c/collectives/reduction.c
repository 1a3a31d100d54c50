/* Particular programs that combine data. */
#include <complex.h>
#include <math.h>

#include "forms.h"

struct matrix {
    unsigned a, b, c, d;
};

static struct matrix times(struct matrix x, struct matrix y) {
    return (struct matrix){x.a * y.a + x.b * y.c, x.a * y.b + x.b * y.d, x.c * y.a + x.d * y.c,
                           x.c * y.b + x.d * y.d};
}

static void multiply(void *in, void *inout, MPI_Count *count, MPI_Datatype *type) {
    MPI_Aint offset, extent;
    MPI_Type_get_true_extent(*type, &offset, &extent);
    struct matrix *left = (void *)((char *)in + offset), *right = (void *)((char *)inout + offset);
    for (MPI_Count i = 0; i < *count; i++) right[i] = times(left[i], right[i]);
}

static struct matrix factor(int rank, int index) {
    return (struct matrix){rank + 2, index + 1, 1, rank * rank};
}

static void check_products(const struct matrix *got, int first, int count) {
    for (int i = 0; i < count; i++) {
        struct matrix want = factor(0, first + i);
        for (int rank = 1; rank < world_size; rank++) want = times(want, factor(rank, first + i));
        CHECK(memcmp(&got[i], &want, sizeof want) == 0);
    }
}

static void multiply_in_every_way(enum form form, MPI_Op op, int count, MPI_Aint offset) {
    MPI_Datatype type;
    MPI_Type_create_hindexed_block(1, 4, &offset, MPI_UNSIGNED, &type);
    MPI_Type_commit(&type);
    size_t bytes = count * sizeof(struct matrix);
    struct matrix *mine = guarded(bytes), *result = guarded(bytes);
    char *from = (char *)mine - offset, *to = (char *)result - offset;
    for (int i = 0; i < count; i++) mine[i] = factor(world_rank, i);
    for (int root = 0; root < world_size; root++) {
        RUN(form, Reduce, reduce, from, to, count, type, op, root, WORLD);
        if (root == world_rank) check_products(result, 0, count);
    }
    memset(result, BLANK, bytes);
    RUN(form, Allreduce, allreduce, from, to, count, type, op, WORLD);
    check_products(result, 0, count);
    int share = count / world_size;
    RUN(form, Reduce_scatter_block, reduce_scatter_block, from, to, share, type, op, WORLD);
    check_products(result, world_rank * share, share);
    release(mine);
    release(result);
    MPI_Type_free(&type);
}

CASE(matrices_multiply_in_rank_order, RANKS(1, 2, 3, 5, 7)) {
    MPI_Op op;
    int commutes;
    MPI_Op_create_c(multiply, false, &op);
    MPI_Op_commutative(op, &commutes);
    CHECK(!commutes);
    const int counts[] = {1, 9, 30001};
    for (int i = 0; i < COUNT_OF(counts); i++)
        for (MPI_Aint offset = 0; offset >= -4096; offset -= 4096) {
            note("%d matrices at offset %ld", counts[i], (long)offset);
            EACH_FORM(form) multiply_in_every_way(form, op, counts[i], offset);
        }
    MPI_Op_free(&op);
    CHECK(op == MPI_OP_NULL);
}

CASE(unsigned_extremes, RANKS(2, 3)) {
    const MPI_Datatype types[] = {MPI_UNSIGNED_CHAR, MPI_UNSIGNED_SHORT,     MPI_UNSIGNED,
                                  MPI_UNSIGNED_LONG, MPI_UNSIGNED_LONG_LONG, MPI_UINT8_T,
                                  MPI_UINT16_T,      MPI_UINT32_T,           MPI_UINT64_T};
    for (int i = 0; i < COUNT_OF(types); i++) {
        int size;
        MPI_Type_size(types[i], &size);
        uint64_t mine[2] = {0}, result[2];
        memset((char *)mine + world_rank % 2 * size, 0xff, size);
        EACH_FORM(form) {
            RUN(form, Allreduce, allreduce, mine, result, 2, types[i], MPI_MIN, WORLD);
            check_all(__FILE__, __LINE__, result, 2 * size, 0);
            RUN(form, Allreduce, allreduce, mine, result, 2, types[i], MPI_MAX, WORLD);
            check_all(__FILE__, __LINE__, result, 2 * size, 0xff);
        }
    }
}

CASE(byte_sums_wrap, RANKS(2)) {
    for (int count = 1; count <= 130; count++) {
        char *mine = guarded(count + 1), *result = guarded(count + 3);
        memset(mine + 1, world_rank ? 253 : 5, count);
        EACH_FORM(form) {
            RUN(form, Allreduce, allreduce, mine + 1, result + 3, count, MPI_UINT8_T, MPI_SUM,
                WORLD);
            check_all(__FILE__, __LINE__, result + 3, count, 2);
            memset(result + 3, world_rank ? 5 : 253, count);
        }
        MPI_Reduce_local(mine + 1, result + 3, count, MPI_UINT8_T, MPI_SUM);
        check_all(__FILE__, __LINE__, result + 3, count, 2);
        release(mine);
        release(result);
    }
}

CASE(pairs_and_complex_numbers, RANKS(1, 2, 5)) {
    enum { PAIRS = 40000 };
    static struct {
        double value;
        int rank;
    } pairs[PAIRS];
    for (int count = 1; count <= PAIRS; count *= 200) {
        for (int i = 0; i < count; i++) {
            pairs[i].value = world_rank >= i % world_size ? i : -1;
            pairs[i].rank = world_rank;
        }
        MPI_Allreduce(MPI_IN_PLACE, pairs, count, MPI_DOUBLE_INT, MPI_MAXLOC, WORLD);
        for (int i = 0; i < count; i++)
            CHECK(pairs[i].value == i && pairs[i].rank == i % world_size);
    }
    double complex product = 1 + I, want = 1;
    for (int rank = 0; rank < world_size; rank++) want *= 1 + I;
    MPI_Allreduce(MPI_IN_PLACE, &product, 1, MPI_C_DOUBLE_COMPLEX, MPI_PROD, WORLD);
    CHECK(product == want);
}

static void check_same_bits(const double *mine, int count, MPI_Op op) {
    size_t bytes = count * sizeof(double);
    double *result = guarded(bytes), *first = guarded(bytes);
    MPI_Allreduce(mine, first, count, MPI_DOUBLE, op, WORLD);
    MPI_Bcast(first, count, MPI_DOUBLE, 0, WORLD);
    EACH_FORM(form) {
        memset(result, BLANK, bytes);
        RUN(form, Allreduce, allreduce, mine, result, count, MPI_DOUBLE, op, WORLD);
        CHECK(memcmp(result, first, bytes) == 0);
    }
    release(result);
    release(first);
}

CASE(every_rank_gets_the_same_bits, RANKS(2, 3, 4, 5, 6, 7),
     FLINT_ONLY("MPICH's ranks disagree on the sign of zero")) {
    enum { MOST = 90000 };
    static double mine[MOST];
    uint64_t state = world_rank;
    for (int i = 0; i < MOST; i += 3) {
        mine[i] = (world_rank + i) % 2 ? 0.0 : -0.0;
        mine[i + 1] = ldexp((int32_t)next_random(&state), next_random(&state) % 60);
        uint64_t nan = 0x7ff8000000000000u | next_random(&state);
        memcpy(&mine[i + 2], &nan, sizeof nan);
    }
    for (int count = 9; count <= MOST; count *= 100) {
        check_same_bits(mine, count, MPI_SUM);
        check_same_bits(mine, count, MPI_MAX);
    }
}

struct tally {
    double sum;
    int count;
};

/* Assigns whole structs, padding included, and runs a collective of its own. */
static void add_tallies(void *in, void *inout, int *count, MPI_Datatype *type) {
    MPI_Aint lower, extent;
    MPI_Type_get_extent(*type, &lower, &extent);
    for (int i = 0; i < *count; i++) {
        struct tally *a = (void *)((char *)in + i * extent),
                     *b = (void *)((char *)inout + i * extent);
        CHECK((uintptr_t)a % _Alignof(struct tally) == 0 &&
              (uintptr_t)b % _Alignof(struct tally) == 0);
        *b = (struct tally){a->sum + b->sum, a->count + b->count};
    }
    int copy;
    MPI_Allreduce(count, &copy, 1, MPI_INT, MPI_SUM, MPI_COMM_SELF);
    CHECK_EQ(copy, *count);
}

CASE(user_operations_get_their_own_layout, RANKS(2, 3),
     FLINT_ONLY("MPI does not promise room for padding")) {
    MPI_Op op;
    MPI_Datatype fields, type;
    int rank_sum = world_size * (world_size - 1) / 2;
    MPI_Op_create(add_tallies, true, &op);
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 8},
                           (MPI_Datatype[]){MPI_DOUBLE, MPI_INT}, &fields);
    for (int step = -1; step <= 1; step += 2) {
        MPI_Type_create_resized(fields, 0, step * (MPI_Aint)sizeof(struct tally), &type);
        MPI_Type_commit(&type);
        for (int count = 1; count <= 40000; count *= 200) {
            struct tally *all = guarded(count * sizeof *all),
                         *first = step < 0 ? all + count - 1 : all;
            EACH_FORM(form) {
                for (int i = 0; i < count; i++) all[i] = (struct tally){world_rank + i, 1};
                RUN(form, Allreduce, allreduce, MPI_IN_PLACE, first, count, type, op, WORLD);
                for (int i = 0; i < count; i++)
                    CHECK(all[i].sum == rank_sum + i * world_size && all[i].count == world_size);
            }
            release(all);
        }
        MPI_Type_free(&type);
    }
    MPI_Type_free(&fields);
    MPI_Op_free(&op);
}
