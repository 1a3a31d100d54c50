/* Control and performance variables, and their categories. */
#include "tools.h"

CASE(tools_list_what_they_offer, RANKS(1), OWN_INIT) {
    int count, index, len;
    CHECK_EQ(MPI_T_cvar_get_num(&count), MPI_T_ERR_NOT_INITIALIZED);
    open_tools();
    open_tools();
    OK(MPI_T_finalize());

    int cvars, pvars, events, categories;
    OK(MPI_T_cvar_get_num(&cvars));
    OK(MPI_T_pvar_get_num(&pvars));
    OK(MPI_T_event_get_num(&events));
    OK(MPI_T_category_get_num(&categories));
    CHECK(cvars > 0 && categories > 0);
    char name[256];
    for (int i = 0; i < cvars; i++) {
        len = sizeof name;
        OK(MPI_T_cvar_get_info(i, name, &len, NULL, NULL, NULL, NULL, NULL, NULL, NULL));
        CHECK_EQ(len, strlen(name) + 1);
        OK(MPI_T_cvar_get_index(name, &index));
        CHECK_EQ(index, i);
    }
    len = 3;
    memset(name, 'x', 8);
    OK(MPI_T_category_get_info(0, name, &len, NULL, &index, &count, &count, &count));
    CHECK(strlen(name) == 2 && name[3] == 'x');
    len = 0;
    OK(MPI_T_category_get_info(0, name, &len, NULL, &index, &count, &count, &count));
    CHECK(len > 3 && strlen(name) == 2);
    CHECK_EQ(MPI_T_cvar_get_index("no such thing", &index), MPI_T_ERR_INVALID_NAME);

    start_mpi(MPI_THREAD_SINGLE);
    /* Flint has each thing in exactly one category. */
    int seen[4][64] = {{0}}, totals[4] = {cvars, pvars, categories, events};
    int (*const list[4])(int, int, int *) = {MPI_T_category_get_cvars, MPI_T_category_get_pvars,
                                             MPI_T_category_get_categories,
                                             MPI_T_category_get_events};
    for (int i = 0; on_flint && i < categories; i++) {
        int counts[4], members[64];
        OK(MPI_T_category_get_info(i, NULL, NULL, NULL, NULL, counts, counts + 1, counts + 2));
        OK(MPI_T_category_get_num_events(i, counts + 3));
        for (int kind = 0; kind < 4; kind++) {
            OK(list[kind](i, COUNT_OF(members), members));
            for (int at = 0; at < counts[kind]; at++) seen[kind][members[at]]++;
        }
    }
    for (int kind = 0; on_flint && kind < 4; kind++) {
        for (int at = 0; at < totals[kind]; at++) CHECK_EQ(seen[kind][at], kind != 2 || at > 0);
    }
    if (on_flint) {
        CHECK_EQ(MPI_T_cvar_get_num(NULL), MPI_T_ERR_INVALID);
        CHECK_EQ(MPI_T_category_get_num_events(categories, &count), MPI_T_ERR_INVALID_INDEX);
    }
    MPI_Finalize();
    OK(MPI_T_cvar_get_num(&count));
    OK(MPI_T_finalize());
    if (on_flint) CHECK_EQ(MPI_T_finalize(), MPI_T_ERR_NOT_INITIALIZED);
}

static MPI_T_cvar_handle control(const char *name, MPI_Datatype want) {
    int index, count, scope;
    MPI_Datatype type;
    MPI_T_cvar_handle handle;
    OK(MPI_T_cvar_get_index(name, &index));
    OK(MPI_T_cvar_get_info(index, NULL, NULL, NULL, &type, NULL, NULL, NULL, NULL, &scope));
    OK(MPI_T_cvar_handle_alloc(index, NULL, &handle, &count));
    CHECK(type == want && scope == MPI_T_SCOPE_ALL_EQ && count == (type == MPI_INT ? 1 : 1024));
    return handle;
}

CASE(tools_write_settings_before_init, RANKS(1), OWN_INIT, FLINT_ONLY("its own variables")) {
    open_tools();
    MPI_T_cvar_handle handler = control("FLINT_INITIAL_ERRHANDLER", MPI_CHAR);
    MPI_T_cvar_handle reorder = control("FLINT_REORDER", MPI_INT), stale = reorder;
    char text[1024];
    int number = -1;
    OK(MPI_T_cvar_read(handler, text));
    OK(MPI_T_cvar_read(reorder, &number));
    CHECK(strcmp(text, "mpi_errors_are_fatal") == 0 && number == 1);
    OK(MPI_T_cvar_write(handler, "mpi_errors_return"));
    OK(MPI_T_cvar_write(reorder, &(int){0}));

    start_mpi(MPI_THREAD_SINGLE);
    CHECK_CLASS(MPI_Send(NULL, 0, MPI_INT, 5, 0, MPI_COMM_WORLD), MPI_ERR_RANK);
    CHECK_EQ(MPI_T_cvar_write(reorder, &(int){1}), MPI_T_ERR_CVAR_SET_NEVER);
    MPI_Finalize();

    OK(MPI_T_cvar_read(reorder, &number));
    CHECK_EQ(number, 0);
    OK(MPI_T_cvar_handle_free(&reorder));
    CHECK(reorder == MPI_T_CVAR_HANDLE_NULL);
    CHECK_EQ(MPI_T_cvar_read(stale, &number), MPI_T_ERR_INVALID_HANDLE);
    OK(MPI_T_finalize());
}

static MPI_T_pvar_session session;

static MPI_T_pvar_handle meter(const char *name, int class) {
    int index, count;
    MPI_T_pvar_handle handle;
    OK(MPI_T_pvar_get_index(name, class, &index));
    OK(MPI_T_pvar_handle_alloc(session, index, NULL, &handle, &count));
    CHECK_EQ(count, 1);
    return handle;
}

static long long value_of(MPI_T_pvar_handle handle) {
    unsigned long long value;
    OK(MPI_T_pvar_read(session, handle, &value));
    return (long long)value;
}

/* Leaves this many messages of 100 bytes, with tag 1, in the unexpected queue. */
static void send_to_self(int messages) {
    static const char data[100];
    for (int i = 0; i < messages; i++) MPI_Send(data, sizeof data, MPI_CHAR, 0, 1, MPI_COMM_SELF);
    MPI_Request last;
    MPI_Irecv(NULL, 0, MPI_CHAR, 0, 2, MPI_COMM_SELF, &last);
    MPI_Send(NULL, 0, MPI_CHAR, 0, 2, MPI_COMM_SELF);
    MPI_Wait(&last, MPI_STATUS_IGNORE);
}

CASE(tools_watch_the_queues, RANKS(1), OWN_INIT, FLINT_ONLY("its own variables")) {
    open_tools();
    OK(MPI_T_pvar_session_create(&session));
    MPI_T_pvar_handle posted = meter("posted_queue_length", MPI_T_PVAR_CLASS_LEVEL);
    MPI_T_pvar_handle waiting = meter("unexpected_queue_length", MPI_T_PVAR_CLASS_LEVEL);
    MPI_T_pvar_handle bytes = meter("unexpected_queue_bytes", MPI_T_PVAR_CLASS_LEVEL);
    MPI_T_pvar_handle requests = meter("requests", MPI_T_PVAR_CLASS_LEVEL);
    MPI_T_pvar_handle early = meter("unexpected_messages", MPI_T_PVAR_CLASS_COUNTER);
    MPI_T_pvar_handle late = meter("unexpected_messages", MPI_T_PVAR_CLASS_COUNTER);
    int index;
    CHECK_EQ(MPI_T_pvar_get_index("requests", MPI_T_PVAR_CLASS_COUNTER, &index),
             MPI_T_ERR_INVALID_NAME);
    CHECK_EQ(MPI_T_pvar_start(session, posted), MPI_T_ERR_PVAR_NO_STARTSTOP);
    CHECK_EQ(MPI_T_pvar_reset(session, posted), MPI_T_ERR_PVAR_NO_WRITE);
    OK(MPI_T_pvar_start(session, early));
    CHECK_EQ(value_of(waiting), 0);

    start_mpi(MPI_THREAD_SINGLE);
    send_to_self(3);
    CHECK(value_of(early) == 3 && value_of(late) == 0);
    OK(MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES));
    send_to_self(2);
    OK(MPI_T_pvar_stop(session, early));
    send_to_self(1);
    CHECK(value_of(early) == 5 && value_of(late) == 3);
    CHECK(value_of(waiting) == 6 && value_of(bytes) == 600);
    unsigned long long taken;
    OK(MPI_T_pvar_readreset(session, late, &taken));
    OK(MPI_T_pvar_write(session, early, &(unsigned long long){40}));
    CHECK(taken == 3 && value_of(late) == 0 && value_of(early) == 40);

    char room[8][100];
    MPI_Request receives[8];
    for (int i = 0; i < 8; i++) MPI_Irecv(room[i], 100, MPI_CHAR, 0, 1, MPI_COMM_SELF, receives + i);
    CHECK(value_of(waiting) == 0 && value_of(bytes) == 0);
    CHECK(value_of(posted) == 2 && value_of(requests) == 8);
    send_to_self(2);
    MPI_Waitall(8, receives, MPI_STATUSES_IGNORE);
    MPI_Finalize();

    CHECK(value_of(posted) == 0 && value_of(requests) == 0);
    OK(MPI_T_pvar_reset(session, MPI_T_PVAR_ALL_HANDLES));
    CHECK_EQ(value_of(early), 0);
    OK(MPI_T_pvar_handle_free(session, &early));
    CHECK_EQ(MPI_T_pvar_read(session, early, &taken), MPI_T_ERR_INVALID_HANDLE);
    MPI_T_pvar_session stale = session;
    OK(MPI_T_pvar_session_free(&session));
    CHECK_EQ(MPI_T_pvar_read(stale, late, &taken), MPI_T_ERR_INVALID_SESSION);
    OK(MPI_T_finalize());
}

/* Whichever way each message goes, the sums of both ranks show it once. */
CASE(tools_count_bytes_by_transport, RANKS(2), FLINT_ONLY("its own variables")) {
    enum { SHORT = 1000, LONG = 3000000, HEADERS = 8000 };
    const char *names[] = {"shared_memory_bytes_sent", "cross_process_bytes_read",
                           "fabric_bytes_received", "socket_bytes_received"};
    MPI_T_pvar_handle meters[COUNT_OF(names)];
    MPI_Comm host;
    int on_host;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &on_host);
    open_tools();
    OK(MPI_T_pvar_session_create(&session));
    for (int i = 0; i < COUNT_OF(names); i++) meters[i] = meter(names[i], MPI_T_PVAR_CLASS_AGGREGATE);
    OK(MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES));
    MPI_Barrier(MPI_COMM_WORLD);
    void *data = payload(LONG, 1);
    MPI_Sendrecv_replace(data, SHORT, MPI_BYTE, 1 - world_rank, 0, 1 - world_rank, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    if (world_rank == 0) MPI_Ssend(data, LONG, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    if (world_rank == 1) MPI_Recv(data, LONG, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    long long sums[3] = {value_of(meters[0]) + value_of(meters[1]), value_of(meters[2]),
                         value_of(meters[3])};
    MPI_Allreduce(MPI_IN_PLACE, sums, 3, MPI_LONG_LONG, MPI_SUM, MPI_COMM_WORLD);
    long long extra = sums[on_host == 2 ? 0 : 1] - (2 * SHORT + LONG);
    CHECK(extra >= 0 && extra <= (on_host == 2 ? 0 : HEADERS));
    CHECK(sums[on_host == 2 ? 1 : 0] == 0 && sums[2] == 0);
    release(data);
    MPI_Comm_free(&host);
    OK(MPI_T_finalize());
}
