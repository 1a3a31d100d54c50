/* How long types live, what they cost, and their names and attributes. */
#include "check.h"

CASE(a_freed_type_serves_its_requests, RANKS(2)) {
    for (int count = 3; count < 1 << 21; count *= 50) {
        MPI_Datatype inner, type, other;
        MPI_Request request;
        int *ints = guarded(2 * sizeof(int) * count);
        for (int i = 0; i < 2 * count; i++) ints[i] = world_rank ? -1 : i;
        MPI_Type_create_resized(MPI_INT, 0, 8, &inner);
        MPI_Type_contiguous(count, inner, &type);
        MPI_Type_free(&inner);
        MPI_Type_commit(&type);
        if (world_rank) MPI_Irecv(ints, 1, type, 0, 0, MPI_COMM_WORLD, &request);
        else MPI_Send_init(ints, 1, type, 1, 0, MPI_COMM_WORLD, &request);
        MPI_Type_free(&type);
        /* Takes the memory, if it was given up. */
        MPI_Type_vector(count, 1, 1, MPI_INT, &other);
        MPI_Barrier(MPI_COMM_WORLD);
        if (!world_rank) MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        if (!world_rank) MPI_Request_free(&request);
        for (int i = 0; i < 2 * count; i++) CHECK_EQ(ints[i], world_rank && i % 2 ? -1 : i);
        MPI_Type_free(&other);
        release(ints);
    }
}

static void cycle(int key, bool with_extras) {
    MPI_Datatype fields[2] = {MPI_DOUBLE}, type;
    MPI_Aint places[2] = {0, 64};
    MPI_Type_vector(3, 1, 2, MPI_INT, &fields[1]);
    MPI_Type_create_struct(2, (int[]){1, 2}, places, fields, &type);
    MPI_Type_free(&fields[1]);
    MPI_Type_commit(&type);
    if (with_extras) {
        MPI_Type_set_name(type, "a name");
        MPI_Type_set_attr(type, key, NULL);
        MPI_Type_get_contents(type, 3, 2, 2, (int[3]){0}, places, fields);
        MPI_Type_free(&fields[1]);
    }
    MPI_Type_free(&type);
}

CASE(a_million_types_leak_nothing, RANKS(1), FLINT_ONLY("it measures Flint's memory")) {
    int key;
    size_t before = 0;
    MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &key, NULL);
    for (int round = -10000; round < 1000000; round++) {
        if (round == 0) before = memory_use("VmRSS");
        cycle(key, round % 8 == 0);
    }
    CHECK(memory_use("VmRSS") < before + (1 << 20));
    MPI_Type_free_keyval(&key);
}

CASE(billions_of_blocks_take_no_memory, RANKS(1), FLINT_ONLY("it measures Flint's memory")) {
    MPI_Datatype types[3];
    int cyclic[] = {MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_CYCLIC};
    size_t before = memory_use("VmHWM");
    MPI_Type_vector(1000000000, 1, 2, MPI_INT, &types[0]);
    MPI_Type_create_subarray(3, (int[]){50000, 50000, 9}, (int[]){40000, 25000, 2},
                             (int[]){1, 2, 3}, MPI_ORDER_C, MPI_INT, &types[1]);
    MPI_Type_create_darray(4, 0, 2, (int[]){79997, 99997}, cyclic, (int[]){2, 2}, (int[]){2, 2},
                           MPI_ORDER_C, MPI_INT, &types[2]);
    /* In the third, each row's last item touches the next row's first, in 19999 pairs of rows. */
    MPI_Count want[] = {1000000000, 1000000000, 39999LL * 25000 - 19999}, segments, bytes;
    for (int i = 0; i < 3; i++) {
        MPI_Type_commit(&types[i]);
        MPIX_Type_iov_len(types[i], -1, &segments, &bytes);
        CHECK_EQ(segments, want[i]);
    }
    CHECK(memory_use("VmHWM") < before + (4 << 20));
    for (int i = 0; i < 3; i++) MPI_Type_free(&types[i]);
}

CASE(a_long_chain_is_freed, RANKS(1), FLINT_ONLY("MPICH recurses")) {
    MPI_Datatype type, inner;
    MPI_Type_vector(2, 1, 2, MPI_INT, &type);
    for (int level = 0; level < 300000; level++) {
        MPI_Type_create_struct(1, &(int){1}, &(MPI_Aint){0}, (inner = type, &inner), &type);
        MPI_Type_free(&inner);
    }
    int got[2], position = 0;
    MPI_Type_commit(&type);
    MPI_Pack((int[]){5, 6, 7}, 1, type, got, sizeof got, &position, MPI_COMM_SELF);
    CHECK(got[0] == 5 && got[1] == 7);
    MPI_Type_free(&type);
}

static void check_name(MPI_Datatype type, const char *want) {
    char name[MPI_MAX_OBJECT_NAME];
    int length;
    MPI_Type_get_name(type, name, &length);
    CHECK(strcmp(name, want) == 0 && length == (int)strlen(want));
}

CASE(names, RANKS(1)) {
    MPI_Datatype type;
    char name[2 * MPI_MAX_OBJECT_NAME] = {0};
    check_name(MPI_DATATYPE_NULL, "MPI_DATATYPE_NULL");
    check_name(MPI_2INT, "MPI_2INT");
    MPI_Type_set_name(MPI_INT, "whole");
    MPI_Type_dup(MPI_INT, &type);
    check_name(MPI_INT, "whole");
    check_name(type, "");
    MPI_Type_set_name(type, memset(name, 'n', sizeof name - 1));
    name[MPI_MAX_OBJECT_NAME - 1] = 0;
    check_name(type, name);
    MPI_Type_free(&type);
}

static int refusal;

static int copy_next(MPI_Datatype type, int key, void *state, void *in, void *out, int *flag) {
    (void)type, (void)key, (void)state;
    *(int **)out = (int *)in + 1;
    *flag = 1;
    return refusal;
}

/* Leaves the type's size in the attribute, which shows that the handle still works. */
static int delete_sized(MPI_Datatype type, int key, void *value, void *state) {
    (void)key, (void)state;
    return refusal ? refusal : MPI_Type_size(type, value);
}

CASE(attributes, RANKS(1)) {
    MPI_Datatype type, failed;
    int key, flag, sizes[2] = {0}, *value;
    MPI_Type_create_keyval(copy_next, delete_sized, &key, NULL);
    MPI_Type_set_attr(MPI_DOUBLE, key, sizes);
    MPI_Type_get_attr(MPI_INT, key, &value, &flag);
    CHECK(!flag);
    MPI_Type_dup(MPI_DOUBLE, &type);
    MPI_Type_get_attr(type, key, &value, &flag);
    CHECK(flag && value == sizes + 1);
    if (on_flint) {
        return_errors();
        refusal = MPI_ERR_OTHER;
        CHECK_CLASS(MPI_Type_dup(type, &failed), MPI_ERR_OTHER);
        CHECK_CLASS(MPI_Type_free(&type), MPI_ERR_OTHER);
        CHECK(failed == MPI_DATATYPE_NULL && type != MPI_DATATYPE_NULL);
        refusal = MPI_SUCCESS;
        CHECK_CLASS(MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL), MPI_ERR_KEYVAL);
    }
    MPI_Type_delete_attr(MPI_DOUBLE, key);
    MPI_Type_free_keyval(&key);
    CHECK(sizes[0] == 8 && sizes[1] == 0);
    MPI_Type_free(&type);
    CHECK_EQ(sizes[1], 8);
}
