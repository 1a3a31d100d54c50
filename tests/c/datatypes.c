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
