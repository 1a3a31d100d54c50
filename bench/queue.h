/* The queue that a library is timed with: Flint's own, and for a peer the one in worker.c. */
#ifndef QUEUE_H
#define QUEUE_H

#include "workloads.h"

typedef void host_function(void *argument);

#ifdef FLINT_VERSION
#include <stream-triggering.h>

/* A stream, with calls of bytes on its communicator. */
struct stream {
    MPIX_Stream stream;
    MPI_Comm comm;
};

static inline struct stream stream_open(void)
{
    struct stream it;
    MPIX_Stream_create(MPI_INFO_NULL, &it.stream);
    MPIX_Stream_comm_create(MPI_COMM_WORLD, it.stream, &it.comm);
    return it;
}

static inline void stream_close(struct stream it)
{
    MPI_Comm_free(&it.comm);
    MPIX_Stream_free(&it.stream);
}

static inline void stream_send(struct stream it, void *message, int size, int peer)
{
    MPIX_Send_enqueue(message, size, MPI_BYTE, peer, 0, it.comm);
}

static inline void stream_receive(struct stream it, void *message, int size, int peer)
{
    MPIX_Recv_enqueue(message, size, MPI_BYTE, peer, 0, it.comm, MPI_STATUS_IGNORE);
}

static inline void stream_host(struct stream it, host_function *function, void *argument)
{
    MPIX_Host_enqueue(it.stream, function, argument);
}

static inline void stream_synchronize(struct stream it) { MPIX_Stream_synchronize(it.stream); }

#else
/* As much of stream-triggering.h as the workloads use. */
typedef struct queue *MPIS_Queue;
typedef MPI_Request MPIS_Request;
enum { MPIS_SUCCESS };
enum queue_type { THREAD };

int MPIS_Queue_init(MPIS_Queue *queue, enum queue_type type, void *unused);
int MPIS_Queue_wait(MPIS_Queue queue);
int MPIS_Queue_free(MPIS_Queue *queue);
int MPIS_Enqueue_startall(MPIS_Queue queue, int count, MPIS_Request *requests);
int MPIS_Enqueue_waitall(MPIS_Queue queue);
int MPIS_Enqueue_host(MPIS_Queue queue, host_function *function, void *argument);
int MPIS_Request_freeall(int count, MPIS_Request *requests);

#define MPIS_Send_init(buffer, count, type, peer, tag, comm, info, request) \
    MPI_Send_init(buffer, count, type, peer, tag, comm, request)
#define MPIS_Recv_init(buffer, count, type, peer, tag, comm, info, request) \
    MPI_Recv_init(buffer, count, type, peer, tag, comm, request)
/* A queue's ready send needs only a free buffer, and MPI's a started receive. */
#define MPIS_Rsend_init MPIS_Send_init
/* MPI matches at every start. */
#define MPIS_Matchall(count, requests, statuses) ((void)(statuses), MPIS_SUCCESS)

struct stream {
    MPIS_Queue queue;
};

struct stream stream_open(void);
void stream_close(struct stream it);
void stream_send(struct stream it, void *message, int size, int peer);
void stream_receive(struct stream it, void *message, int size, int peer);
void stream_host(struct stream it, host_function *function, void *argument);
void stream_synchronize(struct stream it);
#endif

/* These calls have no error handler that would end the job. */
#define MUST(call) ((call) == MPIS_SUCCESS ? (void)0 : fail("%s failed", #call))

#endif
