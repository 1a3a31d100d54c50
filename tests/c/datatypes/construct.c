/* Type constructors, their bounds, and packing. */
#include <limits.h>

#include "check.h"

#define WORLD MPI_COMM_WORLD

static const int DIGITS[10] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};

static void check_bounds(MPI_Datatype type, MPI_Aint lower, MPI_Aint extent, MPI_Aint true_lower,
                         MPI_Aint true_extent) {
    MPI_Aint got[4];
    MPI_Count got_c[4], want[4] = {lower, extent, true_lower, true_extent};
    MPI_Type_get_extent(type, &got[0], &got[1]);
    MPI_Type_get_true_extent(type, &got[2], &got[3]);
    MPI_Type_get_extent_c(type, &got_c[0], &got_c[1]);
    MPI_Type_get_true_extent_c(type, &got_c[2], &got_c[3]);
    for (int i = 0; i < 4; i++) {
        CHECK_EQ(got[i], want[i]);
        CHECK_EQ(got_c[i], want[i]);
    }
}

/* Checks that one item at `base` packs and sends as these ints, and frees the type. */
static void check_ints(MPI_Datatype *type, const void *base, const int *want, int count) {
    int size, room, position = 0, got[64];
    MPI_Type_commit(type);
    MPI_Type_size(*type, &size);
    CHECK_EQ(size, count * sizeof(int));
    MPI_Pack_size(1, *type, WORLD, &room);
    char *packed = guarded(room);
    MPI_Pack(base, 1, *type, packed, room, &position, WORLD);
    MPI_Count end = 0;
    MPI_Unpack_c(packed, position, &end, got, count, MPI_INT, WORLD);
    CHECK(end == position && memcmp(got, want, size) == 0);
    release(packed);

    memset(got, BLANK, sizeof got);
    MPI_Sendrecv(base, 1, *type, 0, 0, got, 64, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    CHECK(memcmp(got, want, size) == 0);
    MPI_Type_free(type);
    CHECK(*type == MPI_DATATYPE_NULL);
}

#define SELECTS(constructor, ...)                                                                  \
    do {                                                                                           \
        const int want[] = {__VA_ARGS__};                                                          \
        note("%s", #constructor);                                                                  \
        constructor;                                                                               \
        check_ints(&type, DIGITS, want, COUNT_OF(want));                                           \
    } while (0)

CASE(constructors, RANKS(1)) {
    MPI_Datatype type, ints[] = {MPI_INT, MPI_INT};
    int lengths[] = {2, 1}, places[] = {5, 1};
    MPI_Aint bytes[] = {20, 4};
    MPI_Count lengths_c[] = {2, 1}, places_c[] = {5, 1}, bytes_c[] = {20, 4};
    SELECTS(MPI_Type_dup(MPI_INT, &type), 0);
    SELECTS(MPI_Type_contiguous(3, MPI_INT, &type), 0, 1, 2);
    SELECTS(MPI_Type_contiguous_c(3, MPI_INT, &type), 0, 1, 2);
    SELECTS(MPI_Type_vector(2, 2, 3, MPI_INT, &type), 0, 1, 3, 4);
    SELECTS(MPI_Type_vector_c(2, 2, 3, MPI_INT, &type), 0, 1, 3, 4);
    SELECTS(MPI_Type_create_hvector(3, 1, 16, MPI_INT, &type), 0, 4, 8);
    SELECTS(MPI_Type_create_hvector_c(3, 1, 16, MPI_INT, &type), 0, 4, 8);
    SELECTS(MPI_Type_indexed(2, lengths, places, MPI_INT, &type), 5, 6, 1);
    SELECTS(MPI_Type_indexed_c(2, lengths_c, places_c, MPI_INT, &type), 5, 6, 1);
    SELECTS(MPI_Type_create_hindexed(2, lengths, bytes, MPI_INT, &type), 5, 6, 1);
    SELECTS(MPI_Type_create_hindexed_c(2, lengths_c, bytes_c, MPI_INT, &type), 5, 6, 1);
    SELECTS(MPI_Type_create_indexed_block(2, 2, places, MPI_INT, &type), 5, 6, 1, 2);
    SELECTS(MPI_Type_create_indexed_block_c(2, 2, places_c, MPI_INT, &type), 5, 6, 1, 2);
    SELECTS(MPI_Type_create_hindexed_block(2, 2, bytes, MPI_INT, &type), 5, 6, 1, 2);
    SELECTS(MPI_Type_create_hindexed_block_c(2, 2, bytes_c, MPI_INT, &type), 5, 6, 1, 2);
    SELECTS(MPI_Type_create_struct(2, lengths, bytes, ints, &type), 5, 6, 1);
    SELECTS(MPI_Type_create_struct_c(2, lengths_c, bytes_c, ints, &type), 5, 6, 1);
}

CASE(negative_extent, RANKS(1)) {
    MPI_Datatype types[3];
    MPI_Type_contiguous(4, MPI_BYTE, &types[0]);
    MPI_Type_create_resized(types[0], 6, -9, &types[1]);
    MPI_Type_contiguous(3, types[1], &types[2]);
    check_bounds(types[2], -12, 9, -18, 22);
    for (int i = 0; i < 3; i++) MPI_Type_free(&types[i]);
}

CASE(odd_strides_and_empty_blocks, RANKS(1)) {
    MPI_Datatype type, fields[2] = {MPI_DATATYPE_NULL, MPI_INT};
    int ints[64], reversed[64];
    for (int i = 0; i < 64; i++) ints[i] = reversed[63 - i] = i;
    MPI_Type_vector(64, 1, -1, MPI_INT, &type);
    check_ints(&type, &ints[63], reversed, 64);

    MPI_Type_vector(3, 1, 0, MPI_INT, &fields[0]);
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 12}, fields, &type);
    MPI_Type_free(&fields[0]);
    check_ints(&type, &ints[10], (int[]){10, 10, 10, 13}, 4);

    MPI_Type_indexed(1, (int[]){0}, (int[]){5}, MPI_INT, &type);
    check_bounds(type, 0, 0, 0, 0);
    check_ints(&type, ints, ints, 0);
}

CASE(absolute_addresses, RANKS(1)) {
    MPI_Datatype type;
    MPI_Aint places[2];
    MPI_Get_address(&DIGITS[7], &places[0]);
    places[1] = MPI_Aint_add(places[0], -8);
    CHECK_EQ(MPI_Aint_diff(places[0], places[1]), 8);
    MPI_Type_create_hindexed_block(2, 1, places, MPI_INT, &type);
    check_ints(&type, MPI_BOTTOM, (int[]){7, 5}, 2);
}

CASE(partial_items_have_elements_but_no_count, RANKS(1)) {
    struct record {
        double real;
        char letter;
    } got[2];
    MPI_Datatype type, fields[] = {MPI_DOUBLE, MPI_CHAR};
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 8}, fields, &type);
    MPI_Type_commit(&type);
    check_bounds(type, 0, sizeof(struct record), 0, 9);

    char packed[64];
    int position = 0, count;
    MPI_Count elements;
    MPI_Status status;
    MPI_Pack(&(struct record){1.5, 'x'}, 1, type, packed, 64, &position, WORLD);
    MPI_Pack(&(double){2.5}, 1, MPI_DOUBLE, packed, 64, &position, WORLD);
    MPI_Sendrecv(packed, position, MPI_PACKED, 0, 0, got, 2, type, 0, 0, WORLD, &status);
    CHECK(got[0].real == 1.5 && got[0].letter == 'x' && got[1].real == 2.5);
    MPI_Get_count(&status, type, &count);
    CHECK_EQ(count, MPI_UNDEFINED);
    MPI_Get_elements(&status, type, &count);
    MPI_Get_elements_c(&status, type, &elements);
    CHECK(count == 3 && elements == 3);
    MPI_Type_free(&type);
}

CASE(sizes_beyond_int, RANKS(1)) {
    MPI_Datatype type;
    MPI_Count size_c;
    int size;
    MPI_Type_vector(INT_MAX, 1, 2, MPI_INT, &type);
    MPI_Type_size(type, &size);
    MPI_Type_size_c(type, &size_c);
    CHECK(size == MPI_UNDEFINED && size_c == 4LL * INT_MAX);
    MPI_Type_free(&type);
}

CASE(bad_arguments, RANKS(1), FLINT_ONLY("MPICH does not catch all of these")) {
    MPI_Datatype type = MPI_INT, stale;
    int position = 0, size, *room = guarded(8);
    return_errors();
    CHECK_CLASS(MPI_Type_free(&type), MPI_ERR_TYPE);
    CHECK_CLASS(MPI_Type_contiguous(-1, MPI_INT, &type), MPI_ERR_COUNT);
    CHECK_CLASS(MPI_Type_contiguous_c(LLONG_MAX, MPI_INT, &type), MPI_ERR_VALUE_TOO_LARGE);
    CHECK_CLASS(MPI_Type_indexed(1, NULL, &position, MPI_INT, &type), MPI_ERR_ARG);
    char text[MPI_MAX_ERROR_STRING];
    MPI_Error_string(MPI_Type_indexed(2, (int[]){1, -5}, DIGITS, MPI_INT, &type), text, &size);
    CHECK(strstr(text, "array_of_blocklengths[1] is -5") && strstr(text, "MPI_ERR_ARG"));
    CHECK_CLASS(MPI_Pack(DIGITS, 3, MPI_INT, room, 8, &position, WORLD), MPI_ERR_TRUNCATE);
    CHECK_CLASS(MPI_Unpack(DIGITS, 4, &position, room, 2, MPI_INT, WORLD), MPI_ERR_TRUNCATE);
    CHECK_BLANK(room, 8);
    CHECK_EQ(position, 0);
    MPI_Type_contiguous(2, MPI_INT, &type);
    CHECK_CLASS(MPI_Pack(DIGITS, 1, type, room, 8, &position, WORLD), MPI_ERR_TYPE);
    stale = type;
    MPI_Type_free(&type);
    CHECK_CLASS(MPI_Type_size(stale, &size), MPI_ERR_TYPE);
    release(room);
}

CASE(arrays, RANKS(1)) {
    MPI_Datatype type;
    int sizes[] = {2, 5}, subsizes[] = {2, 2}, starts[] = {0, 1}, grid[] = {1, 2};
    int deals[] = {MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_CYCLIC};
    int blocks[] = {MPI_DISTRIBUTE_DFLT_DARG, 2};
    SELECTS(MPI_Type_create_subarray(2, sizes, subsizes, starts, MPI_ORDER_C, MPI_INT, &type), 1, 2,
            6, 7);
    SELECTS(MPI_Type_create_subarray(2, sizes, subsizes, starts, MPI_ORDER_FORTRAN, MPI_INT, &type),
            2, 3, 4, 5);
    SELECTS(MPI_Type_create_darray(2, 0, 2, sizes, deals, blocks, grid, MPI_ORDER_C, MPI_INT, &type),
            0, 1, 4, 5, 6, 9);
    MPI_Type_create_darray(2, 1, 2, sizes, deals, blocks, grid, MPI_ORDER_FORTRAN, MPI_INT, &type);
    check_bounds(type, 0, 40, 16, 16);
    check_ints(&type, DIGITS, (int[]){4, 5, 6, 7}, 4);
}

CASE(bad_arrays, RANKS(1), FLINT_ONLY("MPICH does not catch all of these")) {
    MPI_Datatype type;
    const int c = MPI_ORDER_C, *n = DIGITS;
    const int block = MPI_DISTRIBUTE_BLOCK, cyclic = MPI_DISTRIBUTE_CYCLIC;
    const int none = MPI_DISTRIBUTE_NONE;
    MPI_Count huge[] = {1LL << 40, 1LL << 40}, ones[] = {1, 1};
    return_errors();
#define SUBARRAY(...) CHECK_CLASS(MPI_Type_create_subarray(__VA_ARGS__, MPI_INT, &type), MPI_ERR_ARG)
    SUBARRAY(0, n, n, n, c);
    SUBARRAY(1, n + 4, n + 5, n, c);
    SUBARRAY(1, n + 4, n + 2, n + 3, c);
    SUBARRAY(1, n + 4, n + 2, &(int){-1}, c);
    SUBARRAY(1, n + 4, n + 2, n, -1);
#define DARRAY(...) CHECK_CLASS(MPI_Type_create_darray(__VA_ARGS__, c, MPI_INT, &type), MPI_ERR_ARG)
    DARRAY(2, 2, 1, n + 9, &cyclic, n + 1, n + 2);
    DARRAY(2, 0, 1, n + 9, &cyclic, n + 1, n + 3);
    DARRAY(2, 0, 1, n + 9, &cyclic, n, n + 2);
    DARRAY(2, 0, 1, n + 9, &block, n + 4, n + 2);
    DARRAY(2, 0, 1, n + 9, &none, n + 1, n + 2);
    DARRAY(2, 0, 1, n + 9, n, n + 1, n + 2);
    CHECK_CLASS(MPI_Type_create_subarray_c(2, huge, ones, ones, c, MPI_INT, &type),
                MPI_ERR_VALUE_TOO_LARGE);
}

CASE(a_status_counts_basic_elements, RANKS(1)) {
    MPI_Datatype type, fields[] = {MPI_DOUBLE, MPI_CHAR};
    MPI_Type_create_struct(2, (int[]){1, 2}, (MPI_Aint[]){0, 8}, fields, &type);
    MPI_Type_commit(&type);
    MPI_Status status = {0};
    MPI_Status_set_cancelled(&status, 1);
    MPI_Count elements, items, first = on_flint ? 3LL << 40 : 3;
    int narrow;
    for (MPI_Count set = first; set <= first + 3; set++) {
        (set % 2 ? MPI_Status_set_elements_x : MPI_Status_set_elements_c)(&status, type, set);
        MPI_Get_elements_x(&status, type, &elements);
        MPI_Get_elements(&status, type, &narrow);
        MPI_Get_count_c(&status, type, &items);
        CHECK(elements == set && narrow == (on_flint ? MPI_UNDEFINED : set));
        CHECK_EQ(items, set % 3 ? MPI_UNDEFINED : set / 3);
    }
    MPI_Status_set_elements(&status, type, 5);
    MPI_Get_count(&status, MPI_BYTE, &narrow);
    CHECK_EQ(narrow, 19);
    MPI_Test_cancelled(&status, &narrow);
    CHECK_EQ(narrow, 1);
    return_errors();
    if (on_flint) CHECK_CLASS(MPI_Status_set_elements_c(&status, type, LLONG_MAX), MPI_ERR_COUNT);
    CHECK_CLASS(MPI_Status_set_elements(&status, type, -1), MPI_ERR_COUNT);
    MPI_Type_free(&type);
}

CASE(segments, RANKS(1)) {
    MPI_Datatype type;
    MPI_Count count, bytes;
    MPIX_Iov iov[4];
    /* MPICH does not join blocks that touch. */
    if (on_flint) MPI_Type_indexed(4, (int[]){1, 2, 1, 2}, (int[]){0, 1, 9, 5}, MPI_INT, &type);
    else MPI_Type_indexed(3, (int[]){3, 1, 2}, (int[]){0, 9, 5}, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPIX_Type_iov_len(type, on_flint ? -1 : 24, &count, &bytes);
    CHECK(count == 3 && bytes == 24);
    MPIX_Type_iov_len(type, 23, &count, &bytes);
    CHECK(count == 2 && bytes == 16);
    MPIX_Type_iov(type, 1, iov, 4, &count);
    CHECK(count == 2 && (MPI_Aint)iov[0].iov_base == 36 && iov[0].iov_len == 4);
    CHECK((MPI_Aint)iov[1].iov_base == 20 && iov[1].iov_len == 8);
    MPIX_Type_iov(type, 0, iov, 1, &count);
    CHECK(count == 1 && iov[0].iov_base == NULL && iov[0].iov_len == 12);
    MPI_Type_free(&type);
}

/* Only MPICH's ABI has them. */
CASE(removed_calls, RANKS(1)) {
#ifdef MPI_UB
    MPI_Datatype type, fields[] = {MPI_LB, MPI_INT, MPI_UB};
    MPI_Aint lower, upper, extent, address;
    SELECTS(MPI_Type_hvector(2, 2, 20, MPI_INT, &type), 0, 1, 5, 6);
    SELECTS(MPI_Type_hindexed(2, (int[]){2, 1}, (MPI_Aint[]){20, 4}, MPI_INT, &type), 5, 6, 1);
    MPI_Type_struct(3, (int[]){1, 1, 1}, (MPI_Aint[]){-3, 4, 6}, fields, &type);
    MPI_Type_lb(type, &lower);
    MPI_Type_ub(type, &upper);
    MPI_Type_extent(type, &extent);
    MPI_Address(&type, &address);
    CHECK(lower == -3 && upper == 6 && extent == 9 && address == (MPI_Aint)&type);
    check_ints(&type, DIGITS, DIGITS + 1, 1);
#endif
}
