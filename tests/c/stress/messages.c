/* The steps that use messages, channels and queues. */
#include "stress.h"

enum { BURST = 40 };

static void start_send(const struct step *step, MPI_Request *request) {
    (draw(&step->worker->private, 3) ? MPI_Isend : MPI_Issend)(
        step->out, step->bytes, MPI_BYTE, RIGHT, step->worker->tag, step->comm, request);
}

void blocking(const struct step *step) {
    MPI_Request send;
    MPI_Status status;
    MPI_Message message;
    int way = draw(&step->worker->private, 3);
    start_send(step, &send);
    dawdle(step->worker);
    if (way == 0) MPI_Probe(step->source, step->tag, step->comm, MPI_STATUS_IGNORE);
    if (way == 1) {
        MPI_Mprobe(step->source, step->tag, step->comm, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(step->in, step->bytes, MPI_BYTE, &message, &status);
    } else {
        MPI_Recv(step->in, step->bytes, MPI_BYTE, step->source, step->tag, step->comm, &status);
    }
    CHECK_STATUS(&status, LEFT, step->worker->tag, step->bytes);
    MPI_Wait(&send, MPI_STATUS_IGNORE);
}

void buffered(const struct step *step) {
    MPI_Bsend(step->out, step->bytes, MPI_BYTE, RIGHT, step->worker->tag, step->comm);
    memset(step->out, 0, step->bytes);
    dawdle(step->worker);
    MPI_Recv(step->in, step->bytes, MPI_BYTE, step->source, step->tag, step->comm,
             MPI_STATUS_IGNORE);
}

/* In pieces, whose order nothing but matching keeps. */
void burst(const struct step *step) {
    MPI_Request requests[2 * BURST];
    EACH(i, BURST) {
        struct step piece = *step;
        size_t start = step->bytes * i / BURST;
        piece.bytes = step->bytes * (i + 1) / BURST - start;
        piece.out = (char *)step->out + start;
        start_send(&piece, &requests[2 * i]);
        MPI_Irecv((char *)step->in + start, piece.bytes, MPI_BYTE, step->source, step->tag,
                  step->comm, &requests[2 * i + 1]);
    }
    complete_all(step->worker, 2 * BURST, requests);
}

/* The receive can advance only while its thread waits on another communicator. */
void across_lanes(const struct step *step) {
    MPI_Request requests[2];
    MPI_Irecv(step->in, step->bytes, MPI_BYTE, step->source, step->tag, step->comm, &requests[0]);
    dawdle(step->worker);
    if (world_rank == 0)
        MPI_Ssend(step->out, step->bytes, MPI_BYTE, RIGHT, step->worker->tag, step->comm);
    MPI_Ibarrier(step->own_comm, &requests[1]);
    if (world_rank != 0) {
        MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
        start_send(step, &requests[1]);
    }
    complete_all(step->worker, 2, requests);
}

void on_a_new_communicator(const struct step *step) {
    struct step fresh = *step;
    MPIX_Stream stream = MPIX_STREAM_NULL;
    if (draw(&step->worker->private, 2)) MPIX_Stream_create(MPI_INFO_NULL, &stream);
    MPIX_Stream_comm_create(step->own_comm, stream, &fresh.comm);
    blocking(&fresh);
    MPI_Comm_free(&fresh.comm);
    if (stream != MPIX_STREAM_NULL) MPIX_Stream_free(&stream);
}

/* Deals the payload's words into two halves, by a type that is gone before the transfer ends. */
static MPI_Datatype unshuffling(const struct step *step) {
    MPI_Datatype half, narrow, both;
    MPI_Type_vector(step->bytes / 8, 4, 8, MPI_BYTE, &half);
    MPI_Type_create_resized(half, 0, 4, &narrow);
    MPI_Type_contiguous(2, narrow, &both);
    MPI_Type_commit(&both);
    MPI_Type_free(&half);
    MPI_Type_free(&narrow);
    return both;
}

void typed_and_persistent(const struct step *step) {
    MPI_Request requests[2];
    MPI_Datatype type = unshuffling(step);
    MPI_Recv_init(step->in, 1, type, step->source, step->tag, step->comm, &requests[0]);
    MPI_Send_init(step->out, 1, type, RIGHT, step->worker->tag, step->comm, &requests[1]);
    MPI_Type_free(&type);
    EACH(round, 2) {
        memset(step->in, BLANK, step->bytes);
        MPI_Startall(2, requests);
        complete_all(step->worker, 2, requests);
        CHECK_PAYLOAD(step->in, step->bytes, step->seed + LEFT);
    }
    EACH(i, 2) MPI_Request_free(&requests[i]);
}

/* The cancel races with the message, which must arrive once either way. */
void cancelled(const struct step *step) {
    MPI_Request send, receive;
    MPI_Status status;
    int is_cancelled;
    start_send(step, &send);
    MPI_Irecv(step->in, step->bytes, MPI_BYTE, step->source, step->tag, step->comm, &receive);
    dawdle(step->worker);
    MPI_Cancel(&receive);
    MPI_Wait(&receive, &status);
    MPI_Test_cancelled(&status, &is_cancelled);
    if (is_cancelled) {
        CHECK_BLANK(step->in, step->bytes);
        MPI_Recv(step->in, step->bytes, MPI_BYTE, step->source, step->tag, step->comm, &status);
    }
    CHECK_STATUS(&status, LEFT, step->worker->tag, step->bytes);
    MPI_Wait(&send, MPI_STATUS_IGNORE);
}

void partitioned(const struct step *step) {
    MPI_Request requests[2];
    int first = draw(&step->worker->private, PARTITIONS), tag = step->worker->tag;
    MPI_Precv_init(step->in, 2, step->bytes / 2, MPI_BYTE, LEFT, tag, step->comm, MPI_INFO_NULL,
                   &requests[0]);
    MPI_Psend_init(step->out, PARTITIONS, step->bytes / PARTITIONS, MPI_BYTE, RIGHT, tag,
                   step->comm, MPI_INFO_NULL, &requests[1]);
    EACH(round, 2) {
        memset(step->in, BLANK, step->bytes);
        MPI_Startall(2, requests);
        dawdle(step->worker);
        EACH(i, PARTITIONS) MPI_Pready((first + 3 * i) % PARTITIONS, requests[1]);
        complete_all(step->worker, 2, requests);
        CHECK_PAYLOAD(step->in, step->bytes, step->seed + LEFT);
    }
    EACH(i, 2) MPI_Request_free(&requests[i]);
}

static void check_and_blank(void *argument) {
    const struct step *step = argument;
    CHECK_PAYLOAD(step->in, step->bytes, step->seed + LEFT);
    memset(step->in, BLANK, step->bytes);
}

void queued(const struct step *step) {
    MPIS_Queue queue = step->worker->queue;
    MPIS_Request requests[2];
    int tag = step->worker->tag;
    OK(MPIS_Recv_init(step->in, step->bytes, MPI_BYTE, LEFT, tag, step->comm, MPI_INFO_NULL,
                      &requests[0]));
    OK(MPIS_Send_init(step->out, step->bytes, MPI_BYTE, RIGHT, tag, step->comm, MPI_INFO_NULL,
                      &requests[1]));
    OK(MPIS_Matchall(2, requests, MPI_STATUSES_IGNORE));
    EACH(round, 3) {
        if (round > 0) OK(MPIS_Enqueue_host(queue, check_and_blank, (void *)step));
        OK(MPIS_Enqueue_startall(queue, 2, requests));
        OK(MPIS_Enqueue_waitall(queue));
        dawdle(step->worker);
    }
    OK(MPIS_Queue_wait(queue));
    OK(MPIS_Request_freeall(2, requests));
}

void enqueued(const struct step *step) {
    MPI_Comm comm = step->worker->comms[2];
    MPI_Request requests[2];
    MPIX_Irecv_enqueue(step->in, step->bytes, MPI_BYTE, LEFT, step->worker->tag, comm,
                       &requests[0]);
    MPIX_Isend_enqueue(step->out, step->bytes, MPI_BYTE, RIGHT, step->worker->tag, comm,
                       &requests[1]);
    complete_all(step->worker, 2, requests);
}
