#include "transfer.h"

#include <ctype.h>
#include <limits.h>

enum { SIGNAL_TAG = 32767 };

const size_t protocol_sizes[PROTOCOLS] = {
    0, 1, 16, 17, 49, 1000, 4 * KB + 1, 16 * KB + 1, 40001, 256 * KB - 1, 300001, MB + 4099,
};

struct message bytes_at(void *buffer, size_t bytes, int peer, int tag) {
    return (struct message){buffer, bytes, MPI_BYTE, peer, tag, WORLD};
}

#define BY_MODE(standard, synchronous, buffered, ready)                                            \
    (mode == STANDARD      ? standard                                                              \
     : mode == SYNCHRONOUS ? synchronous                                                           \
     : mode == BUFFERED    ? buffered                                                              \
                           : ready)
#define ARGUMENTS m.buffer, m.count, m.type, m.peer, m.tag, m.comm

/* Odd tags and huge counts take the large-count twin of a call, so that both twins are used. */
static bool use_large_twin(struct message m) { return m.tag % 2 == 1 || m.count > INT_MAX; }

struct transfer begin_send(enum mode mode, enum form form, struct message m) {
    struct transfer t = {.form = form, .request = MPI_REQUEST_NULL};
    bool large = use_large_twin(m);
    if (form == BLOCKING) {
        t.error = large ? BY_MODE(MPI_Send_c, MPI_Ssend_c, MPI_Bsend_c, MPI_Rsend_c)(ARGUMENTS)
                        : BY_MODE(MPI_Send, MPI_Ssend, MPI_Bsend, MPI_Rsend)(ARGUMENTS);
    } else if (form == NONBLOCKING && large) {
        t.error =
            BY_MODE(MPI_Isend_c, MPI_Issend_c, MPI_Ibsend_c, MPI_Irsend_c)(ARGUMENTS, &t.request);
    } else if (form == NONBLOCKING) {
        t.error = BY_MODE(MPI_Isend, MPI_Issend, MPI_Ibsend, MPI_Irsend)(ARGUMENTS, &t.request);
    } else if (large) {
        t.error = BY_MODE(MPI_Send_init_c, MPI_Ssend_init_c, MPI_Bsend_init_c,
                          MPI_Rsend_init_c)(ARGUMENTS, &t.request);
    } else {
        t.error = BY_MODE(MPI_Send_init, MPI_Ssend_init, MPI_Bsend_init,
                          MPI_Rsend_init)(ARGUMENTS, &t.request);
    }
    if (form == PERSISTENT && !t.error) t.error = MPI_Start(&t.request);
    return t;
}

#define TWIN(call, ...) (use_large_twin(m) ? call##_c(__VA_ARGS__) : call(__VA_ARGS__))

struct transfer begin_receive(enum form form, struct message m) {
    struct transfer t = {.form = form, .request = MPI_REQUEST_NULL};
    MPI_Message matched;
    if (form == BLOCKING) {
        t.error = TWIN(MPI_Recv, ARGUMENTS, &t.status);
    } else if (form == NONBLOCKING) {
        t.error = TWIN(MPI_Irecv, ARGUMENTS, &t.request);
    } else if (form == PERSISTENT) {
        t.error = TWIN(MPI_Recv_init, ARGUMENTS, &t.request);
        if (!t.error) t.error = MPI_Start(&t.request);
    } else if (form == MATCHED) {
        t.error = MPI_Mprobe(m.peer, m.tag, m.comm, &matched, MPI_STATUS_IGNORE);
        if (!t.error) t.error = TWIN(MPI_Mrecv, m.buffer, m.count, m.type, &matched, &t.status);
    } else {
        for (int found = false; !found && !t.error;)
            t.error = MPI_Improbe(m.peer, m.tag, m.comm, &found, &matched, MPI_STATUS_IGNORE);
        if (!t.error) t.error = TWIN(MPI_Imrecv, m.buffer, m.count, m.type, &matched, &t.request);
    }
    if (form >= MATCHED && !t.error) CHECK(matched == MPI_MESSAGE_NULL);
    return t;
}

int finish(struct transfer *t) {
    if (t->request == MPI_REQUEST_NULL) return t->error;
    if (!t->error) t->error = MPI_Wait(&t->request, &t->status);
    if (!t->error) CHECK_EQ(t->request != MPI_REQUEST_NULL, t->form == PERSISTENT);
    if (t->request != MPI_REQUEST_NULL) CHECK_EQ(MPI_Request_free(&t->request), MPI_SUCCESS);
    return t->error;
}

void send_payload(size_t bytes, uint64_t seed, int peer, int tag) {
    void *buffer = payload(bytes, seed);
    CHECK_EQ(MPI_Send_c(buffer, bytes, MPI_BYTE, peer, tag, WORLD), MPI_SUCCESS);
    release(buffer);
}

void receive_payload(size_t bytes, uint64_t seed, int peer, int tag) {
    MPI_Status status;
    void *buffer = guarded(bytes);
    CHECK_EQ(MPI_Recv_c(buffer, bytes, MPI_BYTE, peer, tag, WORLD, &status), MPI_SUCCESS);
    CHECK_STATUS(&status, peer, tag, bytes);
    CHECK_PAYLOAD(buffer, bytes, seed);
    release(buffer);
}

static struct begun {
    void *buffer;
    MPI_Request request;
    struct begun *next;
} *begun;

void begin_payload(size_t bytes, uint64_t seed, int peer, int tag) {
    struct begun *send = malloc(sizeof *send);
    CHECK(send);
    *send = (struct begun){payload(bytes, seed), MPI_REQUEST_NULL, begun};
    begun = send;
    MPI_Isend_c(send->buffer, bytes, MPI_BYTE, peer, tag, WORLD, &send->request);
}

void finish_payloads(void) {
    for (struct begun *send; (send = begun); free(send)) {
        CHECK_EQ(MPI_Wait(&send->request, MPI_STATUS_IGNORE), MPI_SUCCESS);
        release(send->buffer);
        begun = send->next;
    }
}

bool was_cancelled(const MPI_Status *status) {
    int flag;
    MPI_Test_cancelled(status, &flag);
    return flag;
}

static bool has_word(const char *text, const char *word) {
    for (const char *at = text; (at = strstr(at, word)); at++)
        if ((at == text || !isdigit(at[-1])) && !isdigit(at[strlen(word)])) return true;
    return false;
}

void check_message(int error_code, const char *words[]) {
    char text[MPI_MAX_ERROR_STRING];
    int length;
    CHECK_EQ(MPI_Error_string(error_code, text, &length), MPI_SUCCESS);
    CHECK_EQ(length, strlen(text));
    /* The standard leaves the wording open. */
    for (; on_flint && *words; words++)
        if (!has_word(text, *words)) FAIL("the message \"%s\" lacks \"%s\"", text, *words);
}

void signal_to(int peer) { MPI_Send(NULL, 0, MPI_BYTE, peer, SIGNAL_TAG, WORLD); }

void signal_from(int peer) {
    MPI_Recv(NULL, 0, MPI_BYTE, peer, SIGNAL_TAG, WORLD, MPI_STATUS_IGNORE);
}

void attach_buffer(size_t bytes) {
    CHECK_EQ(MPI_Buffer_attach_c(guarded(bytes), bytes), MPI_SUCCESS);
}

void detach_buffer(void) {
    void *buffer;
    MPI_Count bytes;
    CHECK_EQ(MPI_Buffer_detach_c(&buffer, &bytes), MPI_SUCCESS);
    release(buffer);
}

void check_no_message(MPI_Comm comm) {
    int found;
    MPI_Barrier(comm);
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &found, MPI_STATUS_IGNORE);
    CHECK(!found);
    MPI_Barrier(comm);
}
