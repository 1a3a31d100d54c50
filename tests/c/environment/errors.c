/* Error codes and error handlers. */
#include "environment.h"

static int last_used_code(void) {
    int *value, found;
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_LASTUSEDCODE, &value, &found);
    CHECK(found);
    return *value;
}

CASE(classes_and_codes_come_and_go, RANKS(1)) {
    int class, code, standard_code, before = last_used_code();
    return_errors();
    MPI_Add_error_class(&class);
    MPI_Add_error_code(class, &code);
    MPI_Add_error_code(MPI_ERR_IO, &standard_code);
    CHECK(class > MPI_ERR_LASTCODE && last_used_code() == class);
    CHECK(class_of(class) == class && class_of(code) == class);
    CHECK_EQ(class_of(standard_code), MPI_ERR_IO);
    CHECK_TEXT(string_of(code), "");
    /* MPICH cannot remove a code whose string was replaced. */
    if (on_flint) MPI_Add_error_string(code, "old");
    MPI_Add_error_string(code, "the mesh is tangled");
    CHECK_TEXT(string_of(code), "the mesh is tangled");
    CHECK_TEXT(string_of(class), "");

    CHECK(MPI_Remove_error_class(class) != MPI_SUCCESS);
    CHECK(MPI_Remove_error_code(code) != MPI_SUCCESS);
    CHECK_EQ(MPI_Remove_error_string(code), MPI_SUCCESS);
    CHECK_EQ(MPI_Remove_error_code(code), MPI_SUCCESS);
    CHECK_EQ(MPI_Remove_error_class(class), MPI_SUCCESS);
    if (!on_flint) return;
    CHECK_EQ(last_used_code(), before);
    CHECK_CLASS(MPI_Error_class(code, &code), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Add_error_code(class, &code), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Add_error_code(standard_code, &code), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Remove_error_class(standard_code), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Remove_error_string(standard_code), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Add_error_string(MPI_ERR_IO, "mine"), MPI_ERR_ARG);
    CHECK_TEXT(string_of(MPI_ERR_RANK), "invalid rank (MPI_ERR_RANK)");
}

static int calls, heard_class;
static MPI_Comm heard_comm;
static MPI_Session heard_session;
static MPI_File heard_file;

static void hear(int code) { calls++, heard_class = class_of(code); }
static void on_comm(MPI_Comm *comm, int *code, ...) { heard_comm = *comm, hear(*code); }
static void on_session(MPI_Session *session, int *code, ...) { heard_session = *session, hear(*code); }
static void on_file(MPI_File *file, int *code, ...) { heard_file = *file, hear(*code); }
static void on_win(MPI_Win *win, int *code, ...) { FAIL("no window %p has error %d", (void *)win, *code); }

#define CHECK_HEARD(call, class) (calls = 0, call, CHECK_EQ(calls, 1), CHECK_EQ(heard_class, class))

CASE(a_freed_handler_lives_while_it_is_attached, RANKS(1)) {
    MPI_Errhandler made, got, again;
    MPI_Comm parent, child;
    MPI_Comm_dup(MPI_COMM_WORLD, &parent);
    MPI_Comm_create_errhandler(on_comm, &made);
    MPI_Comm_set_errhandler(parent, made);
    MPI_Comm_get_errhandler(parent, &got);
    CHECK(got == made);
    MPI_Errhandler_free(&made);
    MPI_Comm_set_errhandler(parent, got);
    MPI_Errhandler_free(&got);
    MPI_Comm_dup(parent, &child);
    MPI_Comm_free(&parent);
    CHECK_HEARD(MPI_Send(NULL, 0, MPI_INT, 99, 0, child), MPI_ERR_RANK);
    CHECK(heard_comm == child);

    MPI_Comm_get_errhandler(child, &again);
    MPI_Comm_free(&child);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, again);
    MPI_Errhandler_free(&again);
    CHECK_HEARD(MPI_Comm_call_errhandler(MPI_COMM_SELF, MPI_ERR_IO), MPI_ERR_IO);
    CHECK(heard_comm == MPI_COMM_SELF);
}

CASE(a_session_hears_of_its_errors, RANKS(1), OWN_INIT, FLINT_ONLY("MPICH aborts in MPI_Session_init")) {
    MPI_Errhandler handler;
    MPI_Session session;
    MPI_Group group, part;
    MPI_Info bad = info_with("thread_level", "MPI_THREAD_PLENTY");
    MPI_Session_create_errhandler(on_session, &handler);
    CHECK_HEARD(MPI_Session_init(bad, handler, &session), MPI_ERR_ARG);
    CHECK(heard_session == MPI_SESSION_NULL);
    MPI_Info_free(&bad);
    MPI_Session_init(MPI_INFO_NULL, handler, &session);
    MPI_Errhandler_free(&handler);
    CHECK_HEARD(MPI_Group_from_session_pset(session, "mpi://MOON", &group), MPI_ERR_ARG);
    CHECK(heard_session == session);
    CHECK_HEARD(MPI_Session_call_errhandler(session, MPI_ERR_IO), MPI_ERR_IO);
    MPI_Group_from_session_pset(session, "mpi://SELF", &group);
    CHECK_HEARD(MPI_Group_incl(group, 1, (int[]){5}, &part), MPI_ERR_RANK);
    MPI_Group_free(&group);
    MPI_Session_finalize(&session);
}

CASE(handlers_suit_one_kind_of_object, RANKS(1), FLINT_ONLY("MPICH has other classes")) {
    MPI_Errhandler for_win, for_file, stale, got;
    MPI_Session session, ended;
    MPI_File file;
    return_errors();
    MPI_Win_create_errhandler(on_win, &for_win);
    MPI_File_create_errhandler(on_file, &for_file);
    CHECK_CLASS(MPI_Comm_set_errhandler(MPI_COMM_WORLD, for_win), MPI_ERR_ERRHANDLER);
    CHECK_CLASS(MPI_File_set_errhandler(MPI_FILE_NULL, for_win), MPI_ERR_ERRHANDLER);
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
    CHECK_CLASS(MPI_Session_set_errhandler(session, for_file), MPI_ERR_ERRHANDLER);
    ended = session, stale = for_win;
    MPI_Session_finalize(&session);
    MPI_Errhandler_free(&for_win);
    CHECK_CLASS(MPI_Errhandler_free(&stale), MPI_ERR_ERRHANDLER);
    CHECK_CLASS(MPI_Session_finalize(&ended), MPI_ERR_SESSION);

    MPI_File_get_errhandler(MPI_FILE_NULL, &got);
    CHECK(got == MPI_ERRORS_RETURN);
    MPI_File_set_errhandler(MPI_FILE_NULL, for_file);
    MPI_Errhandler_free(&for_file);
    heard_file = (MPI_File)-1, calls = 0;
    int code = MPI_File_open(MPI_COMM_SELF, "absent", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
    CHECK(calls == 1 && heard_class == class_of(code) && heard_file == MPI_FILE_NULL);
}

/* Started with mpi_errors_return. */
CASE(the_initial_handler_returns, DRIVEN, OWN_INIT) {
    MPI_Errhandler got;
    CHECK_CLASS(MPI_Barrier(MPI_COMM_WORLD), MPI_ERR_OTHER);
    start_mpi(MPI_THREAD_SINGLE);
    CHECK_TEXT(value_of(MPI_INFO_ENV, "mpi_initial_errhandler"), "mpi_errors_return");
    MPI_Comm_get_errhandler(MPI_COMM_WORLD, &got);
    CHECK(got == MPI_ERRORS_RETURN);
    CHECK_CLASS(MPI_Send(NULL, 0, MPI_INT, 99, 0, MPI_COMM_WORLD), MPI_ERR_RANK);
    MPI_Finalize();
    CHECK_CLASS(MPI_Finalize(), MPI_ERR_OTHER);
}

CASE(an_added_code_is_fatal, DRIVEN) {
    int class;
    MPI_Add_error_class(&class);
    MPI_Add_error_string(class, "the mesh is tangled");
    MPI_Comm_call_errhandler(MPI_COMM_WORLD, class);
}
