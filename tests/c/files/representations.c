/* external32, and the application's own data representations. */
#include "files.h"

CASE(external32_is_big_endian, RANKS(2)) {
    MPI_File file = open_on(MPI_COMM_WORLD, "data", FRESH);
    OK(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "external32", MPI_INFO_NULL));
    int value = 0x01020304 + world_rank, got;
    OK(MPI_File_write_at_all(file, world_rank, &value, 1, MPI_INT, MPI_STATUS_IGNORE));
    settle(file);
    CHECK_FILE("data", "\1\2\3\4\1\2\3\5", 8);
    OK(MPI_File_read_at(file, world_rank, &got, 1, MPI_INT, MPI_STATUS_IGNORE));
    CHECK_EQ(got, value);
    OK(MPI_File_close(&file));
}

CASE(external32_scales_views_and_counts_memory, RANKS(2), FLINT_ONLY("MPICH keeps native sizes")) {
    MPI_File file = open_on(MPI_COMM_WORLD, "data", FRESH);
    MPI_Datatype column, four;
    MPI_Type_create_subarray(1, (int[]){2}, (int[]){1}, &world_rank, MPI_ORDER_C, MPI_LONG, &column);
    MPI_Type_vector(4, 1, 2, MPI_LONG, &four);
    MPI_Type_commit(&column);
    MPI_Type_commit(&four);
    OK(MPI_File_set_view(file, 0, MPI_LONG, column, "external32", MPI_INFO_NULL));
    MPI_Aint extent;
    OK(MPI_File_get_type_extent(file, four, &extent));
    CHECK_EQ(extent, 28);

    /* The ranks stage different numbers of pieces. */
    int count = world_rank ? 3 : 2200000, elements;
    long *data = malloc(count * sizeof *data), got[7] = {0};
    for (int i = 0; i < count; i++) data[i] = world_rank ? 7 + i : -i;
    MPI_Status status;
    OK(MPI_File_write_all(file, data, count, MPI_LONG, &status));
    CHECK_EQ(count_of(&status, MPI_LONG), count);
    CHECK_EQ(size_of(file), 8 * 2200000 - 4);
    memset(data, 0, count * sizeof *data);
    OK(MPI_File_read_at_all(file, 0, data, count, MPI_LONG, &status));
    for (int i = 0; i < count; i++) CHECK_EQ(data[i], world_rank ? 7 + i : -i);

    OK(MPI_File_set_size(file, 18));
    CHECK_FILE("data", "\0\0\0\0\0\0\0\7\xff\xff\xff\xff\0\0\0\10\xff\xff", 18);
    OK(MPI_File_read_at_all(file, 0, got, 1, four, &status));
    MPI_Get_elements(&status, four, &elements);
    CHECK_EQ(elements, 2);
    CHECK(!memcmp(got, (long[7]){data[0], 0, data[1]}, sizeof got));

    data[0] = world_rank ? 1l << 40 : 0;
    CHECK_ERROR(MPI_File_write_all(file, data, 1, MPI_LONG, &status), MPI_ERR_CONVERSION, "MPI_LONG");
    free(data);
    MPI_Type_free(&column);
    MPI_Type_free(&four);
    OK(MPI_File_close(&file));
}

/* An int is three decimal digits. */
static int digits_extent(MPI_Datatype type, MPI_Aint *extent, void *state) {
    *extent = 3;
    return type == MPI_INT && state == &world_rank ? MPI_SUCCESS : MPI_ERR_TYPE;
}

static int from_digits(void *memory, MPI_Datatype type, MPI_Count count, void *file,
                       MPI_Offset position, void *state) {
    int size;
    MPI_Type_size(type, &size);
    CHECK(size == 2 * sizeof(int) && state == &world_rank);
    for (char *digit = file; count--; digit += 3)
        ((int *)memory)[position++] = 100 * digit[0] + 10 * digit[1] + digit[2] - 111 * '0';
    return MPI_SUCCESS;
}

static int to_digits(void *memory, MPI_Datatype type, MPI_Count count, void *file,
                     MPI_Offset position, void *state) {
    (void)type, (void)state;
    for (char *digit = file; count--; digit += 3) {
        int value = ((int *)memory)[position++];
        if (value > 999) return MPI_ERR_OTHER;
        memcpy(digit, (char[]){'0' + value / 100, '0' + value / 10 % 10, '0' + value % 10}, 3);
    }
    return MPI_SUCCESS;
}

static int to_few_digits(void *memory, MPI_Datatype type, int count, void *file,
                         MPI_Offset position, void *state) {
    return to_digits(memory, type, count, file, position, state);
}

CASE(a_registered_representation_converts, RANKS(1), FLINT_ONLY("MPICH has no conversions")) {
    OK(MPI_Register_datarep_c("digits", from_digits, to_digits, digits_extent, &world_rank));
    OK(MPI_Register_datarep("out", MPI_CONVERSION_FN_NULL, to_few_digits, digits_extent, &world_rank));
    CHECK_CLASS(MPI_Register_datarep("digits", NULL, NULL, digits_extent, NULL), MPI_ERR_DUP_DATAREP);
    MPI_File file = open_on(MPI_COMM_WORLD, "data", FRESH);
    MPI_Datatype pair;
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_commit(&pair);
    MPI_Status status;
    int got[6] = {0};
    OK(MPI_File_set_view(file, 0, MPI_INT, pair, "out", MPI_INFO_NULL));
    OK(MPI_File_write(file, (int[]){1, 23, 456}, 3, MPI_INT, &status));
    CHECK_FILE("data", "001023456", 9);
    CHECK_CLASS(MPI_File_write(file, (int[]){1000}, 1, MPI_INT, &status), MPI_ERR_CONVERSION);
    CHECK_CLASS(MPI_File_read_at(file, 0, got, 1, MPI_INT, &status), MPI_ERR_CONVERSION);
    CHECK_CLASS(MPI_File_set_view(file, 0, MPI_FLOAT, MPI_FLOAT, "out", MPI_INFO_NULL),
                MPI_ERR_CONVERSION);

    OK(MPI_File_set_view(file, 0, MPI_INT, pair, "digits", MPI_INFO_NULL));
    OK(MPI_File_read_at(file, 0, got, 3, pair, &status));
    CHECK_EQ(count_of(&status, MPI_INT), 3);
    CHECK(!memcmp(got, (int[6]){1, 23, 456}, sizeof got));

    /* So much is converted in several calls. */
    enum { MANY = 3000000 };
    int *data = malloc(MANY * sizeof *data);
    for (int i = 0; i < MANY; i++) data[i] = i % 997;
    OK(MPI_File_write_at(file, 0, data, MANY / 2, pair, &status));
    memset(data, 0, MANY * sizeof *data);
    OK(MPI_File_read_at(file, 0, data, MANY / 2, pair, &status));
    for (int i = 0; i < MANY; i++) CHECK_EQ(data[i], i % 997);
    free(data);
    MPI_Type_free(&pair);
    OK(MPI_File_close(&file));
}
