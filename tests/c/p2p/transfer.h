/* One message sent or received in any of MPI's ways, behind one interface. */
#ifndef TRANSFER_H
#define TRANSFER_H

#include "check.h"

#define WORLD MPI_COMM_WORLD
enum { KB = 1024, MB = 1024 * KB };

enum mode { STANDARD, SYNCHRONOUS, BUFFERED, READY, MODES };
/* A send has the first FORMS forms. A receive also has the two that use a matched probe. */
enum form { BLOCKING, NONBLOCKING, PERSISTENT, FORMS, MATCHED = FORMS, IMATCHED, RECEIVE_FORMS };

#define EACH(variable, end) for (int variable = 0; variable < (end); variable++)

/* One size from each range in which a library may use a protocol of its own. */
enum { PROTOCOLS = 12 };
extern const size_t protocol_sizes[PROTOCOLS];

struct message {
    void *buffer;
    MPI_Count count;
    MPI_Datatype type;
    int peer, tag;
    MPI_Comm comm;
};

/* Bytes on MPI_COMM_WORLD. */
struct message bytes_at(void *buffer, size_t bytes, int peer, int tag);

struct transfer {
    enum form form;
    MPI_Request request;
    MPI_Status status;
    int error;
};

/* A blocking form has done its work when these return. */
struct transfer begin_send(enum mode mode, enum form form, struct message message);
struct transfer begin_receive(enum form form, struct message message);
/* Completes the transfer, frees its request, sets its status and returns its error code. */
int finish(struct transfer *transfer);

/* A blocking send or a checked receive, of a payload on MPI_COMM_WORLD. */
void send_payload(size_t bytes, uint64_t seed, int peer, int tag);
void receive_payload(size_t bytes, uint64_t seed, int peer, int tag);

/* Orders two ranks with an empty message under a tag that nothing else uses. */
void signal_to(int peer);
void signal_from(int peer);

/* Standard sends of payloads on MPI_COMM_WORLD that are begun one by one and finished together. */
void begin_payload(size_t bytes, uint64_t seed, int peer, int tag);
void finish_payloads(void);

bool was_cancelled(const MPI_Status *status);
/* Fails unless the code's text holds each word, and not just as a part of a longer number. */
#define CHECK_MESSAGE(code, ...) check_message(code, (const char *[]){__VA_ARGS__, NULL})
void check_message(int error_code, const char *words[]);

void attach_buffer(size_t bytes);
void detach_buffer(void);
void check_no_message(MPI_Comm comm);

#endif
