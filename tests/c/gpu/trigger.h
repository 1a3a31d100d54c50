/* What the cases of stream triggering share. */
#ifndef TRIGGER_H
#define TRIGGER_H

#include <stream-triggering.h>

#include "gpu.h"

#define EACH(variable, end) for (int variable = 0; variable < (end); variable++)
#define LEFT ((world_rank + world_size - 1) % world_size)
#define RIGHT ((world_rank + 1) % world_size)

/* Fails with the code's message unless the call succeeds. */
#define OK(call) expect_code(__FILE__, __LINE__, call, NULL)
/* Fails unless the call does, with this text in its message. */
#define FAILS(call, text) expect_code(__FILE__, __LINE__, call, text)
void expect_code(const char *file, int line, int code, const char *text);

/* A CUDA stream with both interfaces on it. Its communicator returns errors. */
struct driven {
    CUstream cuda;
    MPIX_Stream stream;
    MPI_Comm comm;
    MPIS_Queue queue;
};
int create_cuda_stream(CUstream cuda, MPIX_Stream *stream);
struct driven drive(CUstream cuda, MPI_Comm parent);
void stop_driving(struct driven *on);
/* Turns the direct path on, starts device 0, and drives a new stream. */
struct driven drive_directly(MPI_Comm parent);

/* Keeps the thread of the MPIS queue from running, once that queue is idle. */
void stop_proxy(struct driven *on);
void resume_proxy(void);

/* One side of an exchange. */
struct side {
    void *buffer;
    int count;
    MPI_Datatype type;
};
#define BYTES(buffer, count) ((struct side){buffer, count, MPI_BYTE})

/* A receive from the left and a send to the right, matched. */
void match_sides(struct side in, struct side out, MPIS_Request requests[2]);
void enqueue_matched(struct driven *on, MPIS_Request requests[2]);
/* The same as Irecv, Isend and Waitall. */
void enqueue_sides(struct driven *on, struct side in, struct side out, MPI_Status *statuses);

#endif
