/* Events, their sources and their callbacks. */
#include "tools.h"

struct log {
    int calls, dropped, frees, elements[4];
    MPI_Count time;
    MPI_T_event_instance instance;
};

static void on_event(MPI_T_event_instance instance, MPI_T_event_registration registration,
                     MPI_T_cb_safety safety, void *data) {
    (void)registration, (void)safety;
    struct log *log = data;
    int second, source;
    OK(MPI_T_event_copy(instance, log->elements));
    OK(MPI_T_event_read(instance, 1, &second));
    OK(MPI_T_event_get_source(instance, &source));
    OK(MPI_T_event_get_timestamp(instance, &log->time));
    CHECK(second == log->elements[1] && source == 0);
    CHECK_EQ(MPI_T_event_read(instance, 4, &second), MPI_T_ERR_INVALID_INDEX);
    log->instance = instance;
    log->calls++;
}

static void on_drop(MPI_Count count, MPI_T_event_registration registration, int source,
                    MPI_T_cb_safety safety, void *data) {
    (void)registration, (void)source, (void)safety;
    ((struct log *)data)->dropped += (int)count;
}

static void on_free(MPI_T_event_registration registration, MPI_T_cb_safety safety, void *data) {
    (void)registration, (void)safety;
    ((struct log *)data)->frees++;
}

static MPI_T_event_registration listen_for(const char *name, MPI_T_cb_safety safety,
                                           struct log *log) {
    int index;
    MPI_T_event_registration registration;
    OK(MPI_T_event_get_index(name, &index));
    OK(MPI_T_event_handle_alloc(index, NULL, MPI_INFO_NULL, &registration));
    OK(MPI_T_event_register_callback(registration, safety, MPI_INFO_NULL, log, on_event));
    OK(MPI_T_event_set_dropped_handler(registration, on_drop));
    return registration;
}

CASE(tools_hear_of_events, RANKS(2), FLINT_ONLY("its own events")) {
    open_tools();
    int index, count = 3, len = 16, value;
    MPI_Datatype types[4] = {[3] = MPI_BYTE};
    MPI_Aint displacements[4];
    MPI_T_enum names;
    MPI_Info info;
    char name[16];
    OK(MPI_T_event_get_index("communicator_created", &index));
    OK(MPI_T_event_get_info(index, NULL, NULL, NULL, types, displacements, &count, &names, &info,
                            NULL, NULL, NULL));
    CHECK(count == 4 && types[2] == MPI_INT && displacements[2] == 8 && types[3] == MPI_BYTE);
    MPI_Info_free(&info);
    OK(MPI_T_enum_get_info(names, &count, NULL, NULL));
    OK(MPI_T_enum_get_item(names, 2, &value, name, &len));
    CHECK(count == 4 && value == 2 && strcmp(name, "size") == 0);

    struct log made = {0}, freed = {0}, errors = {0};
    MPI_T_event_registration first = listen_for("communicator_created", MPI_T_CB_REQUIRE_NONE, &made);
    listen_for("communicator_freed", MPI_T_CB_REQUIRE_THREAD_SAFE, &freed);
    listen_for("error_raised", MPI_T_CB_REQUIRE_NONE, &errors);
    MPI_Count before, after, ticks;
    MPI_Comm comm;
    OK(MPI_T_source_get_timestamp(0, &before));
    MPI_Comm_split(MPI_COMM_WORLD, 0, -world_rank, &comm);
    OK(MPI_T_source_get_timestamp(0, &after));
    OK(MPI_T_source_get_info(0, NULL, NULL, NULL, NULL, NULL, &ticks, NULL, NULL));
    CHECK(made.calls == 1 && before <= made.time && made.time <= after && ticks == 1000000000);
    int expected[4] = {MPI_Comm_toint(comm), 1 - world_rank, 2, 0};
    CHECK(memcmp(made.elements, expected, sizeof expected) == 0 && freed.calls == 0);
    CHECK_EQ(MPI_T_event_read(made.instance, 0, &value), MPI_T_ERR_INVALID_HANDLE);
    MPI_Comm_free(&comm);
    CHECK(freed.calls == 1 && memcmp(freed.elements, expected, sizeof expected) == 0);

    return_errors();
    int code = MPI_Send(NULL, 0, MPI_INT, 0, -5, MPI_COMM_WORLD);
    CHECK(errors.calls == 1 && errors.elements[0] == code && errors.elements[1] == MPI_ERR_TAG);

    OK(MPI_T_event_handle_free(first, &made, on_free));
    CHECK_EQ(MPI_T_event_handle_get_info(first, &info), MPI_T_ERR_INVALID_HANDLE);
    MPI_Comm_dup(MPI_COMM_SELF, &comm);
    CHECK(made.calls == 1 && made.frees == 1 && made.dropped == 0);
    OK(MPI_T_finalize());
    MPI_Comm_free(&comm);
    CHECK_EQ(freed.calls, 1);
}

CASE(tools_drop_events_for_callbacks_that_threads_may_not_run, RANKS(1),
     THREADS(MPI_THREAD_MULTIPLE), FLINT_ONLY("its own events")) {
    open_tools();
    struct log log = {0};
    MPI_T_event_registration registration = listen_for("error_raised", MPI_T_CB_REQUIRE_NONE, &log);
    return_errors();
    MPI_Barrier(MPI_COMM_NULL);
    MPI_Barrier(MPI_COMM_NULL);
    CHECK_EQ(log.calls, 0);
    OK(MPI_T_event_register_callback(registration, MPI_T_CB_REQUIRE_THREAD_SAFE, MPI_INFO_NULL, &log,
                                     on_event));
    MPI_Barrier(MPI_COMM_NULL);
    CHECK(log.calls == 1 && log.dropped == 2);
    OK(MPI_T_finalize());
}
