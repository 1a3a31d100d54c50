/* What a type says of how it was made. */
#include "check.h"

/* The arguments of a constructor, as MPI_Type_get_contents_c must report them. */
struct arguments {
    bool large;
    int combiner, ints[32];
    MPI_Aint addresses[8];
    MPI_Count counts[16];
    MPI_Datatype types[4];
    MPI_Count used[4];
};

static uint64_t seed = 1;

static int between(int low, int high) { return low + (int)(next_random(&seed) % (high - low + 1)); }

static void add_int(struct arguments *a, int value) { a->ints[a->used[0]++] = value; }

static void add_counts(struct arguments *a, int number, int low, int high) {
    while (number--) {
        if (a->large) a->counts[a->used[2]++] = between(low, high);
        else add_int(a, between(low, high));
    }
}

static void add_offsets(struct arguments *a, int number, bool in_bytes) {
    if (a->large || !in_bytes) add_counts(a, number, -40, 40);
    else
        while (number--) a->addresses[a->used[1]++] = between(-40, 40);
}

static void choose(struct arguments *a) {
    int n = between(1, 3), combiner = a->combiner, processes = 1 << n;
    int order = between(0, 1) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
    a->used[3] = combiner == MPI_COMBINER_STRUCT ? n : 1;
    switch (combiner) {
    case MPI_COMBINER_CONTIGUOUS: add_counts(a, 1, 0, 5); break;
    case MPI_COMBINER_RESIZED: add_offsets(a, 2, true); break;
    case MPI_COMBINER_VECTOR:
    case MPI_COMBINER_HVECTOR:
        add_counts(a, 2, 0, 3);
        add_offsets(a, 1, combiner == MPI_COMBINER_HVECTOR);
        break;
    case MPI_COMBINER_INDEXED:
    case MPI_COMBINER_HINDEXED:
    case MPI_COMBINER_STRUCT:
        add_counts(a, 1, n, n);
        add_counts(a, n, 0, 3);
        add_offsets(a, n, combiner != MPI_COMBINER_INDEXED);
        break;
    case MPI_COMBINER_INDEXED_BLOCK:
    case MPI_COMBINER_HINDEXED_BLOCK:
        add_counts(a, 1, n, n);
        add_counts(a, 1, 0, 3);
        add_offsets(a, n, combiner == MPI_COMBINER_HINDEXED_BLOCK);
        break;
    case MPI_COMBINER_SUBARRAY:
        add_int(a, n);
        add_counts(a, n, 5, 7);
        add_counts(a, n, 1, 3);
        add_counts(a, n, 0, 2);
        add_int(a, order);
        break;
    case MPI_COMBINER_DARRAY:
        add_int(a, processes);
        add_int(a, between(0, processes - 1));
        add_int(a, n);
        add_counts(a, n, 2, 8);
        for (int i = 0; i < n; i++)
            add_int(a, between(0, 1) ? MPI_DISTRIBUTE_BLOCK : MPI_DISTRIBUTE_CYCLIC);
        for (int i = 0; i < n; i++) add_int(a, between(0, 1) ? MPI_DISTRIBUTE_DFLT_DARG : 4);
        for (int i = 0; i < n; i++) add_int(a, 2);
        add_int(a, order);
    }
}

static MPI_Datatype construct(const struct arguments *a) {
    const int *i = a->ints;
    const MPI_Aint *b = a->addresses;
    const MPI_Count *c = a->counts;
    MPI_Datatype old = a->types[0], type;
#define LIST(...) __VA_ARGS__
#define MAKE(combiner, name, plain, large_)                                                        \
    case MPI_COMBINER_##combiner:                                                                  \
        if (a->large) MPI_Type_##name##_c(LIST large_, &type);                                     \
        else MPI_Type_##name(LIST plain, &type);                                                   \
        return type
    switch (a->combiner) {
        MAKE(CONTIGUOUS, contiguous, (*i, old), (*c, old));
        MAKE(RESIZED, create_resized, (old, *b, b[1]), (old, *c, c[1]));
        MAKE(VECTOR, vector, (*i, i[1], i[2], old), (*c, c[1], c[2], old));
        MAKE(HVECTOR, create_hvector, (*i, i[1], *b, old), (*c, c[1], c[2], old));
        MAKE(INDEXED, indexed, (*i, i + 1, i + 1 + *i, old), (*c, c + 1, c + 1 + *c, old));
        MAKE(HINDEXED, create_hindexed, (*i, i + 1, b, old), (*c, c + 1, c + 1 + *c, old));
        MAKE(STRUCT, create_struct, (*i, i + 1, b, a->types), (*c, c + 1, c + 1 + *c, a->types));
        MAKE(INDEXED_BLOCK, create_indexed_block, (*i, i[1], i + 2, old), (*c, c[1], c + 2, old));
        MAKE(HINDEXED_BLOCK, create_hindexed_block, (*i, i[1], b, old), (*c, c[1], c + 2, old));
        MAKE(SUBARRAY, create_subarray, (*i, i + 1, i + 1 + *i, i + 1 + 2 * *i, i[1 + 3 * *i], old),
             (*i, c, c + *i, c + 2 * *i, i[1], old));
        MAKE(DARRAY, create_darray,
             (*i, i[1], i[2], i + 3, i + 3 + i[2], i + 3 + 2 * i[2], i + 3 + 3 * i[2],
              i[3 + 4 * i[2]], old),
             (*i, i[1], i[2], c, i + 3, i + 3 + i[2], i + 3 + 2 * i[2], i[3 + 3 * i[2]], old));
    }
    MPI_Type_dup(old, &type);
    return type;
}

static struct arguments decode(MPI_Datatype type, bool large) {
    struct arguments a = {0};
    MPI_Count *n = a.used;
    int narrow[3];
    if (large) {
        MPI_Type_get_envelope_c(type, n, n + 1, n + 2, n + 3, &a.combiner);
        MPI_Type_get_contents_c(type, *n, n[1], n[2], n[3], a.ints, a.addresses, a.counts, a.types);
    } else {
        MPI_Type_get_envelope(type, narrow, narrow + 1, narrow + 2, &a.combiner);
        n[0] = narrow[0], n[1] = narrow[1], n[3] = narrow[2];
        MPI_Type_get_contents(type, *n, n[1], n[3], a.ints, a.addresses, a.types);
    }
    return a;
}

#define SAME(field) CHECK(memcmp(got.field, given.field, sizeof got.field) == 0)

CASE(contents_are_the_arguments, RANKS(1)) {
    const int combiners[] = {
        MPI_COMBINER_DUP,      MPI_COMBINER_CONTIGUOUS,    MPI_COMBINER_RESIZED,
        MPI_COMBINER_VECTOR,   MPI_COMBINER_HVECTOR,       MPI_COMBINER_INDEXED,
        MPI_COMBINER_HINDEXED, MPI_COMBINER_INDEXED_BLOCK, MPI_COMBINER_HINDEXED_BLOCK,
        MPI_COMBINER_STRUCT,   MPI_COMBINER_SUBARRAY,      MPI_COMBINER_DARRAY};
    for (int round = 0; round < 1000; round++) {
        note("round %d", round);
        struct arguments given = {between(0, 1), .combiner = combiners[round % 12]};
        choose(&given);
        int lengths[4];
        for (int i = 0; i < given.used[3]; i++) {
            given.types[i] = MPI_SHORT;
            if ((lengths[i] = between(0, 3))) MPI_Type_contiguous(lengths[i], MPI_INT, &given.types[i]);
        }
        MPI_Datatype type = construct(&given);
        for (int i = 0; i < given.used[3]; i++)
            if (lengths[i]) MPI_Type_free(&given.types[i]);

        struct arguments got = decode(type, given.large || between(0, 1));
        MPI_Type_free(&type);
        CHECK_EQ(got.combiner, given.combiner);
        SAME(used), SAME(ints), SAME(addresses), SAME(counts);
        for (int i = 0; i < got.used[3]; i++) {
            CHECK(lengths[i] ? decode(got.types[i], false).ints[0] == lengths[i]
                             : got.types[i] == MPI_SHORT);
            if (lengths[i]) MPI_Type_free(&got.types[i]);
        }
    }
}

CASE(contents_that_cannot_be_given, RANKS(1), FLINT_ONLY("MPICH asserts on a named type")) {
    MPI_Datatype type, part;
    int n[4] = {0};
    return_errors();
    CHECK_CLASS(MPI_Type_get_contents(MPI_2INT, 4, 0, 1, n, NULL, &part), MPI_ERR_TYPE);
    MPI_Type_contiguous_c(2, MPI_INT, &type);
    CHECK_CLASS(MPI_Type_get_envelope(type, n, n + 1, n + 2, n + 3), MPI_ERR_TYPE);
    CHECK_CLASS(MPI_Type_get_contents(type, 4, 0, 1, n, NULL, &part), MPI_ERR_TYPE);
    MPI_Type_free(&type);
    MPI_Type_vector(1, 2, 3, MPI_INT, &type);
    CHECK_CLASS(MPI_Type_get_contents(type, 2, 0, 1, n, NULL, &part), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Type_get_contents(type, 3, 0, 0, n, NULL, &part), MPI_ERR_ARG);
    CHECK_EQ(n[0], 0);
    MPI_Type_free(&type);
}

static int size_of(MPI_Datatype type) {
    int size;
    MPI_Type_size(type, &size);
    return size;
}

CASE(types_by_their_properties, RANKS(1)) {
    MPI_Datatype type, again, pair;
    MPI_Type_create_f90_integer(5, &type);
    CHECK(size_of(type) == 4 && decode(type, false).ints[0] == 5);
    MPI_Type_create_f90_complex(MPI_UNDEFINED, 37, &type);
    CHECK(size_of(type) == 8 && decode(type, false).combiner == MPI_COMBINER_F90_COMPLEX);
    MPI_Type_create_f90_real(7, MPI_UNDEFINED, &type);
    MPI_Type_create_f90_real(7, MPI_UNDEFINED, &again);
    struct arguments got = decode(type, false);
    CHECK(type == again && got.used[0] == 2 && got.ints[0] == 7 && got.ints[1] == MPI_UNDEFINED);
    double sum = 1.5;
    MPI_Reduce_local(&(double){2}, &sum, 1, type, MPI_SUM);
    CHECK(sum == 3.5);
    MPI_Type_contiguous(2, type, &pair);
    CHECK(decode(pair, false).types[0] == type);
    MPI_Type_free(&pair);

    MPI_Type_get_value_index(MPI_DOUBLE, MPI_INT, &pair);
    CHECK(pair == MPI_DOUBLE_INT);
    MPI_Type_get_value_index(MPI_DOUBLE, MPI_FLOAT, &pair);
    CHECK(pair == MPI_DATATYPE_NULL);
    MPI_Type_match_size(MPI_TYPECLASS_COMPLEX, 16, &again);
    CHECK(again == MPI_COMPLEX16);

    return_errors();
    CHECK_CLASS(MPI_Type_match_size(MPI_TYPECLASS_REAL, 3, &again), MPI_ERR_ARG);
    if (!on_flint) return;
    CHECK_CLASS(MPI_Type_free(&type), MPI_ERR_TYPE);
    CHECK_CLASS(MPI_Type_create_f90_real(34, 1, &type), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Type_create_f90_integer(39, &type), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Type_create_f90_real(MPI_UNDEFINED, MPI_UNDEFINED, &type), MPI_ERR_ARG);
#ifdef MPIX_BFLOAT16
    CHECK(size_of(MPIX_C_FLOAT16) == 2 && size_of(MPIX_BFLOAT16) == 2);
#endif
}
