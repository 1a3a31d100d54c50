/* A million of each object, one after another, take no memory. */
#include "environment.h"

static void on_comm(MPI_Comm *comm, int *code, ...) { (void)comm, (void)code; }
static void add(void *in, void *inout, int *count, MPI_Datatype *type) {
    (void)in, (void)inout, (void)count, (void)type;
}

static void cycle_info(void) {
    MPI_Info copy, info = info_with("key", "value");
    MPI_Info_dup(info, &copy);
    MPI_Info_free(&info);
    MPI_Info_free(&copy);
}

static void cycle_errhandler(void) {
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(on_comm, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Errhandler_free(&handler);
}

static void cycle_session(void) {
    MPI_Session session;
    MPI_Group group;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://SELF", &group);
    MPI_Group_free(&group);
    MPI_Session_finalize(&session);
}

static void cycle_error_code(void) {
    int class, code;
    MPI_Add_error_class(&class);
    MPI_Add_error_code(class, &code);
    MPI_Add_error_string(code, "text");
    MPI_Remove_error_string(code);
    MPI_Remove_error_code(code);
    MPI_Remove_error_class(class);
}

static void cycle_op(void) {
    MPI_Op op;
    MPI_Op_create(add, 1, &op);
    MPI_Op_free(&op);
}

static void cycle_memory(void) {
    char *memory;
    MPI_Alloc_mem(100, MPI_INFO_NULL, &memory);
    *memory = 1;
    MPI_Free_mem(memory);
}

CASE(a_million_cycles_leak_nothing, RANKS(1), FLINT_ONLY("it measures Flint")) {
    void (*cycles[])(void) = {cycle_info,       cycle_errhandler, cycle_session,
                              cycle_error_code, cycle_op,         cycle_memory};
    for (int kind = 0; kind < COUNT_OF(cycles); kind++) {
        for (int round = 0; round < 10000; round++) cycles[kind]();
        size_t before = memory_use("RssAnon");
        for (int round = 0; round < 1000000; round++) cycles[kind]();
        note("kind %d: %zu bytes, then %zu", kind, before, memory_use("RssAnon"));
        CHECK(memory_use("RssAnon") < before + (256 << 10));
    }
}
