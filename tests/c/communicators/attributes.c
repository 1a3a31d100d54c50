/* Keys and attributes of communicators. */
#include "members.h"

#include <pthread.h>

/* Values are letters, and the callbacks log them: deleted ones in capitals. */
static char calls[64];
static bool failing;

#define LETTER(letter) ((void *)(intptr_t)(letter))
#define CHECK_CALLS(want) (note("calls: %s", calls), CHECK(!strcmp(calls, want)), *calls = 0)

static void log_call(int letter) { strcat(calls, (char[]){letter, 0}); }

/* Gives the next letter, unless the key has no extra state. */
static int copy_next(MPI_Comm comm, int key, void *state, void *in, void *out, int *flag) {
    (void)comm, (void)key;
    log_call((intptr_t)in);
    *(void **)out = (char *)in + 1;
    *flag = state != NULL;
    return failing ? MPI_ERR_OTHER : MPI_SUCCESS;
}

static int log_delete(MPI_Comm comm, int key, void *value, void *state) {
    (void)key, (void)state;
    int size, finalized;
    MPI_Finalized(&finalized);
    CHECK(!finalized && MPI_Comm_size(comm, &size) == MPI_SUCCESS);
    log_call((intptr_t)value - 'a' + 'A');
    return failing && value == LETTER('z') ? MPI_ERR_OTHER : MPI_SUCCESS;
}

static int new_key(MPI_Comm_copy_attr_function *copy, void *state) {
    int key;
    MPI_Comm_create_keyval(copy, log_delete, &key, state);
    return key;
}

/* 0 if there is none. */
static int value_of(MPI_Comm comm, int key) {
    void *value;
    int flag;
    CHECK_CLASS(MPI_Comm_get_attr(comm, key, &value, &flag), MPI_SUCCESS);
    return flag ? (intptr_t)value : 0;
}

CASE(attributes_follow_their_callbacks, RANKS(1)) {
    int keys[] = {new_key(copy_next, calls), new_key(copy_next, NULL),
                  new_key(MPI_COMM_DUP_FN, NULL), new_key(MPI_COMM_NULL_COPY_FN, NULL)};
    MPI_Comm comm = duplicate(WORLD), copies[2], part;
    MPI_Request request;
    for (int i = 0; i < 4; i++) MPI_Comm_set_attr(comm, keys[i], LETTER("aeim"[i]));
    copies[0] = duplicate(comm);
    MPI_Comm_idup(comm, &copies[1], &request);
    MPI_Comm_set_attr(comm, keys[2], LETTER('q'));
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    part = split(comm, 0, 0);
    CHECK_EQ(strlen(calls), 5);
    *calls = 0;
    for (int i = 0; i < 4; i++) {
        CHECK_EQ(value_of(comm, keys[i]), "aeqm"[i]);
        for (int copy = 0; copy < 2; copy++) CHECK_EQ(value_of(copies[copy], keys[i]), "b\0i"[i]);
        CHECK_EQ(value_of(part, keys[i]), 0);
    }
    MPI_Comm_delete_attr(comm, keys[1]);
    CHECK_CALLS("E");
    /* The keys live on in the attributes. */
    for (int i = 0; i < 4; i++) MPI_Comm_free_keyval(&keys[i]);
    CHECK_EQ(keys[0], MPI_KEYVAL_INVALID);
    MPI_Comm_free(&part);
    MPI_Comm_free(&comm);
    for (int copy = 0; copy < 2; copy++) MPI_Comm_free(&copies[copy]);
    CHECK_EQ(strlen(calls), 7);
    if (on_flint) CHECK_CALLS("QMAIBIB");
}

CASE(finalize_deletes_in_reverse_order, RANKS(2), OWN_INIT) {
    start_mpi(MPI_THREAD_SINGLE);
    int keys[3];
    for (int i = 0; i < 3; i++) keys[i] = new_key(MPI_COMM_NULL_COPY_FN, NULL);
    for (int i = 0; i < 3; i++) MPI_Comm_set_attr(MPI_COMM_SELF, keys[i * 2 % 3], LETTER('a' + i));
    MPI_Comm_set_attr(WORLD, keys[0], LETTER('w'));
    for (int i = 0; i < 3; i++) MPI_Comm_free_keyval(&keys[i]);
    MPI_Finalize();
    CHECK_CALLS("CBAW");
}

CASE(failing_callbacks_and_bad_keys, RANKS(1), FLINT_ONLY("the standard leaves the state open")) {
    int kept = new_key(MPI_COMM_DUP_FN, NULL), key = new_key(copy_next, calls), stale = key, flag;
    void *value;
    return_errors();
    MPI_Comm comm = duplicate(WORLD), copy;
    MPI_Comm_set_attr(comm, kept, LETTER('k'));
    MPI_Comm_set_attr(comm, key, LETTER('z'));
    failing = true;
    CHECK_CLASS(MPI_Comm_dup(comm, &copy), MPI_ERR_OTHER);
    CHECK(copy == MPI_COMM_NULL);
    CHECK_CALLS("zK");
    CHECK_CLASS(MPI_Comm_set_attr(comm, key, LETTER('y')), MPI_ERR_OTHER);
    CHECK_CLASS(MPI_Comm_delete_attr(comm, key), MPI_ERR_OTHER);
    CHECK_CLASS(MPI_Comm_free(&comm), MPI_ERR_OTHER);
    CHECK_CALLS("ZZZ");
    failing = false;

    MPI_Comm_free_keyval(&key);
    CHECK_EQ(value_of(comm, stale), 'z');
    CHECK_CLASS(MPI_Comm_free_keyval((int[]){stale}), MPI_SUCCESS);
    CHECK_CLASS(MPI_Comm_free(&comm), MPI_SUCCESS);
    CHECK_CALLS("ZK");
    int foreign;
    MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &foreign, NULL);
    int bad[] = {stale, foreign, MPI_KEYVAL_INVALID, MPI_WIN_BASE, MPI_TAG_UB};
    for (int i = 0; i < COUNT_OF(bad); i++) {
        CHECK_CLASS(MPI_Comm_set_attr(WORLD, bad[i], NULL), MPI_ERR_KEYVAL);
        CHECK_CLASS(MPI_Comm_delete_attr(WORLD, bad[i]), MPI_ERR_KEYVAL);
        CHECK_CLASS(MPI_Comm_get_attr(WORLD, bad[i], &value, &flag),
                    bad[i] == MPI_TAG_UB ? MPI_SUCCESS : MPI_ERR_KEYVAL);
        CHECK_CLASS(MPI_Comm_free_keyval(&bad[i]), MPI_ERR_KEYVAL);
    }
}

/* As a library does that keeps a private communicator on the user's. */
static int free_private(MPI_Comm comm, int key, void *value, void *other_key) {
    CHECK(value_of(comm, key) != 0);
    MPI_Comm_delete_attr(comm, key);
    MPI_Comm_set_attr(comm, *(int *)other_key, LETTER('l'));
    MPI_Barrier(*(MPI_Comm *)value);
    return MPI_Comm_free(value);
}

CASE(callbacks_may_call_mpi, RANKS(2), FLINT_ONLY("MPICH recurses without end")) {
    int late = new_key(MPI_COMM_NULL_COPY_FN, NULL), key;
    MPI_Comm outer = duplicate(WORLD), private = duplicate(outer);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_private, &key, &late);
    MPI_Comm_set_attr(outer, key, &private);
    MPI_Comm_set_attr(private, late, LETTER('p'));
    MPI_Comm_free(&outer);
    CHECK(private == MPI_COMM_NULL);
    CHECK_CALLS("PL");
}

static int forget_comm(MPI_Comm comm, int key, void *variable, void *state) {
    (void)comm, (void)key, (void)state;
    *(MPI_Comm *)variable = MPI_COMM_NULL;
    return MPI_SUCCESS;
}

static int forget_type(MPI_Datatype type, int key, void *variable, void *state) {
    (void)type, (void)key, (void)state;
    *(MPI_Datatype *)variable = MPI_DATATYPE_NULL;
    return MPI_SUCCESS;
}

CASE(a_callback_may_clear_the_variable_being_freed, RANKS(1)) {
    MPI_Comm comm = duplicate(WORLD);
    MPI_Datatype type;
    int key;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget_comm, &key, NULL);
    MPI_Comm_set_attr(comm, key, &comm);
    CHECK_CLASS(MPI_Comm_free(&comm), MPI_SUCCESS);
    MPI_Type_dup(MPI_INT, &type);
    MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, forget_type, &key, NULL);
    MPI_Type_set_attr(type, key, &type);
    CHECK_CLASS(MPI_Type_free(&type), MPI_SUCCESS);
    CHECK(comm == MPI_COMM_NULL && type == MPI_DATATYPE_NULL);
}

enum { SETTINGS = 100000 };

static int count_delete(MPI_Comm comm, int key, void *value, void *count) {
    (void)comm, (void)key, (void)value;
    ++*(_Atomic int *)count;
    return MPI_SUCCESS;
}

static void *keep_setting(void *key) {
    for (int i = 0; i < SETTINGS; i++) {
        MPI_Comm_set_attr(WORLD, *(int *)key, LETTER('a'));
        CHECK_EQ(value_of(WORLD, *(int *)key), 'a');
    }
    return NULL;
}

CASE(threads_set_one_attribute, RANKS(1), THREADS(MPI_THREAD_MULTIPLE),
     FLINT_ONLY("it tests Flint's locking")) {
    _Atomic int deleted = 0;
    int key;
    pthread_t other;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, count_delete, &key, (void *)&deleted);
    CHECK_EQ(pthread_create(&other, NULL, keep_setting, &key), 0);
    keep_setting(&key);
    pthread_join(other, NULL);
    MPI_Comm_delete_attr(WORLD, key);
    CHECK_EQ(deleted, 2 * SETTINGS);
}
