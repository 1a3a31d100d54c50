/* Bad arguments and stale handles: the class, the message, the handler, and no other effect. */
#include "transfer.h"

/* The words are the call, the argument by the standard's name, and its value. */
#define REFUSED(call, class, ...)                                                                  \
    do {                                                                                           \
        note("%s", #call);                                                                         \
        int error = call;                                                                          \
        CHECK_CLASS(error, class);                                                                 \
        CHECK_MESSAGE(error, __VA_ARGS__);                                                         \
    } while (0)

static const char *const SENDS[FORMS][MODES] = {
    {"MPI_Send", "MPI_Ssend", "MPI_Bsend", "MPI_Rsend"},
    {"MPI_Isend", "MPI_Issend", "MPI_Ibsend", "MPI_Irsend"},
    {"MPI_Send_init", "MPI_Ssend_init", "MPI_Bsend_init", "MPI_Rsend_init"},
};
static const char *const RECEIVES[FORMS] = {"MPI_Recv", "MPI_Irecv", "MPI_Recv_init"};

/* Gives the message to every call that sends, or to every call that receives. */
static void all_refuse(bool sends, struct message m, int class, const char *argument, const char *value) {
    EACH(form, FORMS) EACH(mode, sends ? MODES : 1) {
        const char *call = sends ? SENDS[form][mode] : RECEIVES[form];
        note("%s with %s = %s", call, argument, value);
        int error = (sends ? begin_send(mode, form, m) : begin_receive(form, m)).error;
        CHECK_CLASS(error, class);
        CHECK_MESSAGE(error, call, argument, value);
    }
}

static void check_still_works(void) {
    check_no_message(WORLD);
    begin_payload(100, 1, world_rank, 0);
    receive_payload(100, 1, world_rank, 0);
    finish_payloads();
}

CASE(bad_arguments_to_sends_and_receives, RANKS(2)) {
    int words[4];
    MPI_Datatype uncommitted;
    MPI_Type_vector(2, 1, 2, MPI_INT, &uncommitted);
    return_errors();
    attach_buffer(KB);
    /* Tags 0 and 1 choose between a call and its large-count twin. */
    EACH(sends, 2) EACH(tag, 2) {
        const char *peer = sends ? "dest" : "source";
#define BAD(field, value)                                                                          \
    (m = (struct message){words, 1, MPI_INT, 0, tag, WORLD}, m.field = value, m)
        struct message m;
        all_refuse(sends, BAD(peer, 2), MPI_ERR_RANK, peer, "2");
        all_refuse(sends, BAD(peer, 7654), MPI_ERR_RANK, peer, "7654");
        all_refuse(sends, BAD(peer, -77), MPI_ERR_RANK, peer, "-77");
        all_refuse(sends, BAD(tag, -78), MPI_ERR_TAG, "tag", "-78");
        all_refuse(sends, BAD(count, -79), MPI_ERR_COUNT, "count", "-79");
        all_refuse(sends, BAD(buffer, NULL), MPI_ERR_BUFFER, "buf", "buf");
        all_refuse(sends, BAD(type, MPI_DATATYPE_NULL), MPI_ERR_TYPE, "datatype", "NULL");
        all_refuse(sends, BAD(type, uncommitted), MPI_ERR_TYPE, "datatype", "commit");
        all_refuse(sends, BAD(comm, MPI_COMM_NULL), MPI_ERR_COMM, "comm", "NULL");
        if (sends) all_refuse(sends, BAD(peer, MPI_ANY_SOURCE), MPI_ERR_RANK, "dest", "dest");
        if (sends) all_refuse(sends, BAD(tag, MPI_ANY_TAG), MPI_ERR_TAG, "tag", "tag");
    }
    MPI_Type_free(&uncommitted);
    detach_buffer();
    check_still_works();
}

CASE(bad_arguments_to_other_calls, RANKS(1)) {
    int in = 0, out = 0, flag;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Message message = MPI_MESSAGE_NULL;
    MPI_Status status;
    return_errors();
    REFUSED(MPI_Probe(33, 0, WORLD, &status), MPI_ERR_RANK, "MPI_Probe", "source", "33");
    REFUSED(MPI_Iprobe(0, -34, WORLD, &flag, &status), MPI_ERR_TAG, "MPI_Iprobe", "tag", "-34");
    REFUSED(MPI_Iprobe(0, 0, WORLD, NULL, &status), MPI_ERR_ARG, "MPI_Iprobe", "flag");
    REFUSED(MPI_Mprobe(35, 0, WORLD, &message, &status), MPI_ERR_RANK, "MPI_Mprobe", "source", "35");
    REFUSED(MPI_Isend(&out, 1, MPI_INT, 0, 0, WORLD, NULL), MPI_ERR_ARG, "MPI_Isend", "request");
    REFUSED(MPI_Irecv(&in, 1, MPI_INT, 0, 0, WORLD, NULL), MPI_ERR_ARG, "MPI_Irecv", "request");
    REFUSED(MPI_Test(&request, NULL, &status), MPI_ERR_ARG, "MPI_Test", "flag");
    REFUSED(MPI_Waitall(-36, &request, &status), MPI_ERR_COUNT, "MPI_Waitall", "count", "-36");
    REFUSED(MPI_Start(&request), MPI_ERR_REQUEST, "MPI_Start", "request");
    REFUSED(MPI_Cancel(&request), MPI_ERR_REQUEST, "MPI_Cancel", "request");
    REFUSED(MPI_Request_free(&request), MPI_ERR_REQUEST, "MPI_Request_free", "request");
    /* The good half of a refused call must not happen. */
    REFUSED(MPI_Sendrecv(&out, 1, MPI_INT, 0, 0, &in, 1, MPI_INT, 37, 0, WORLD, &status), MPI_ERR_RANK, "MPI_Sendrecv", "source", "37");
    REFUSED(MPI_Sendrecv(&out, 1, MPI_INT, 38, 0, &in, 1, MPI_INT, 0, 0, WORLD, &status), MPI_ERR_RANK, "MPI_Sendrecv", "dest", "38");
    REFUSED(MPI_Sendrecv_replace(&in, 1, MPI_INT, 0, 0, 0, -39, WORLD, &status), MPI_ERR_TAG, "MPI_Sendrecv_replace", "recvtag", "-39");
    REFUSED(MPI_Isendrecv(&out, -40, MPI_INT, 0, 0, &in, 1, MPI_INT, 0, 0, WORLD, &request), MPI_ERR_COUNT, "MPI_Isendrecv", "sendcount", "-40");

    MPI_Irecv(&in, 1, MPI_INT, 0, 5, WORLD, &request);
    REFUSED(MPI_Start(&request), MPI_ERR_REQUEST, "MPI_Start", "persistent");
    MPI_Send(&out, 1, MPI_INT, 0, 5, WORLD);
    CHECK_CLASS(MPI_Wait(&request, &status), MPI_SUCCESS);
    check_still_works();
}

CASE(misuse_that_mpich_does_not_catch, RANKS(1), FLINT_ONLY("MPICH hangs")) {
    int word = 0, *bound, found;
    MPI_Request request;
    return_errors();
    REFUSED(MPI_Send_c(&word, INT64_MAX / 2, MPI_DOUBLE, 0, 0, WORLD), MPI_ERR_COUNT, "MPI_Send_c", "count", "4611686018427387903");
    MPI_Comm_get_attr(WORLD, MPI_TAG_UB, &bound, &found);
    if (*bound < INT32_MAX) REFUSED(MPI_Send(&word, 1, MPI_INT, 0, *bound + 1, WORLD), MPI_ERR_TAG, "MPI_Send", "tag");

    MPI_Recv_init(&word, 1, MPI_INT, 0, 5, WORLD, &request);
    MPI_Start(&request);
    REFUSED(MPI_Start(&request), MPI_ERR_REQUEST, "MPI_Start", "active");
    MPI_Send(&world_size, 1, MPI_INT, 0, 5, WORLD);
    CHECK_CLASS(MPI_Wait(&request, MPI_STATUS_IGNORE), MPI_SUCCESS);
    CHECK_EQ(word, 1);
    MPI_Request_free(&request);
    check_still_works();
}

/* A handle's bits, in either ABI, as a message shows them. */
#define SHOWN(text, handle) (sprintf(text, "%lx", (unsigned long)(uintptr_t)(handle) & (sizeof(handle) == 4 ? 0xffffffff : ~0ul)), text)

CASE(stale_and_wild_handles, RANKS(1), FLINT_ONLY("MPICH does not notice them all")) {
    int word = 0, flag;
    char text[32];
    MPI_Status status;
    return_errors();
    MPI_Comm comm, stale_comm;
    MPI_Datatype type, stale_type;
    MPI_Request request, stale_request;
    MPI_Message message, stale_message;
    /* The second time, new objects have taken the place of the freed ones. */
    EACH(reused, 2) {
        MPI_Comm_dup(WORLD, &comm);
        MPI_Type_contiguous(1, MPI_INT, &type);
        MPI_Type_commit(&type);
        MPI_Irecv(&word, 1, MPI_INT, 0, 1, WORLD, &request);
        begin_payload(sizeof word, 0, 0, 2);
        MPI_Mprobe(0, 2, WORLD, &message, &status);
        EACH(step, 2) {
            if (step == 1) {
                if (!reused) stale_comm = comm, stale_type = type, stale_request = request, stale_message = message;
                MPI_Comm_free(&comm);
                MPI_Type_free(&type);
                MPI_Send(&world_size, 1, MPI_INT, 0, 1, WORLD);
                CHECK_CLASS(MPI_Wait(&request, &status), MPI_SUCCESS);
                CHECK_CLASS(MPI_Mrecv(&word, sizeof word, MPI_BYTE, &message, &status), MPI_SUCCESS);
                finish_payloads();
            } else if (!reused) {
                continue;
            }
            REFUSED(MPI_Send(&word, 1, MPI_INT, 0, 0, stale_comm), MPI_ERR_COMM, "MPI_Send", "comm", SHOWN(text, stale_comm));
            REFUSED(MPI_Recv(&word, 1, stale_type, 0, 0, WORLD, &status), MPI_ERR_TYPE, "MPI_Recv", "datatype", SHOWN(text, stale_type));
            REFUSED(MPI_Test(&stale_request, &flag, &status), MPI_ERR_REQUEST, "MPI_Test", "request", SHOWN(text, stale_request));
            REFUSED(MPI_Wait(&stale_request, &status), MPI_ERR_REQUEST, "MPI_Wait", "request");
            REFUSED(MPI_Cancel(&stale_request), MPI_ERR_REQUEST, "MPI_Cancel", "request");
            REFUSED(MPI_Request_free(&stale_request), MPI_ERR_REQUEST, "MPI_Request_free", "request");
            CHECK(MPI_Waitall(1, &stale_request, &status) != MPI_SUCCESS);
            CHECK(MPI_Mrecv(&word, 1, MPI_INT, &stale_message, &status) != MPI_SUCCESS);
        }
    }

    REFUSED(MPI_Send(&word, 1, MPI_INT, 0, 0, (MPI_Comm)MPI_INT), MPI_ERR_COMM, "MPI_Send", "comm");
    REFUSED(MPI_Send(&word, 1, (MPI_Datatype)WORLD, 0, 0, WORLD), MPI_ERR_TYPE, "MPI_Send", "datatype");
    uint64_t random = 1;
    EACH(i, 2000) {
        uint64_t bits = i == 0 ? 0 : next_random(&random);
        memcpy(&comm, &bits, sizeof comm);
        memcpy(&type, &bits, sizeof type);
        memcpy(&request, &bits, sizeof request);
        REFUSED(MPI_Send(&word, 1, MPI_INT, 0, 0, comm), MPI_ERR_COMM, "comm");
        REFUSED(MPI_Send(&word, 1, type, 0, 0, WORLD), MPI_ERR_TYPE, "datatype");
        REFUSED(MPI_Test(&request, &flag, &status), MPI_ERR_REQUEST, "request");
    }
    check_still_works();
}

static struct {
    int calls, class;
    MPI_Comm comm;
} handled;

static void record_error(MPI_Comm *comm, int *error, ...) {
    handled.calls++;
    handled.class = class_of(*error);
    handled.comm = *comm;
    /* A handler may use MPI. */
    int word = 0;
    MPI_Sendrecv_replace(&word, 1, MPI_INT, 0, 9, 0, 9, *comm, MPI_STATUS_IGNORE);
}

static void check_handled(int error, int class, MPI_Comm comm) {
    /* MPICH returns success once a handler has run. */
    if (on_flint) CHECK_CLASS(error, class);
    CHECK(handled.calls == 1 && handled.class == class && handled.comm == comm);
    handled.calls = 0;
}

CASE(errors_go_to_the_communicators_handler, RANKS(1)) {
    MPI_Comm parent, comm;
    MPI_Errhandler handler;
    MPI_Request request;
    int words[2] = {0};
    MPI_Comm_create_errhandler(record_error, &handler);
    MPI_Comm_dup(WORLD, &parent);
    MPI_Comm_set_errhandler(parent, handler);
    MPI_Comm_dup(parent, &comm);
    check_handled(MPI_Send(words, 1, MPI_INT, 5, 0, comm), MPI_ERR_RANK, comm);

    if (on_flint) {
        /* An error in a request goes to its communicator, and one without any to MPI_COMM_SELF. */
        MPI_Irecv(&words[0], 0, MPI_INT, 0, 0, comm, &request);
        MPI_Send(&words[1], 1, MPI_INT, 0, 0, comm);
        check_handled(MPI_Wait(&request, MPI_STATUS_IGNORE), MPI_ERR_TRUNCATE, comm);
        MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
        check_handled(MPI_Send(words, 1, MPI_INT, 0, 0, MPI_COMM_NULL), MPI_ERR_COMM, MPI_COMM_SELF);
    }
    MPI_Errhandler_free(&handler);
    MPI_Comm_free(&comm);
    MPI_Comm_free(&parent);
}
