/* Flint's stream-triggering header. Licence: MIT OR Apache-2.0.
 * Written by `cargo xtask generate` from the table in api/. Do not edit. */

#ifndef MPIS_INCLUDED
#define MPIS_INCLUDED

#include "mpi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Queues of matched requests, as in MPI Advance's library. The symbols are in the MPI library. */

typedef uintptr_t MPIS_Queue;
typedef struct MPIS_Request_struct *MPIS_Request;

/* Both are 0. */
extern const MPIS_Queue MPIS_QUEUE_NULL;
extern const MPIS_Request MPIS_REQUEST_NULL;

/* A call returns one of these or a positive MPI error code. MPI_Error_string gives the cause. */
enum {
    MPIS_SUCCESS = 0,
    MPIS_NOT_READY = -1,
    MPIS_INVALID_REQUEST_STATE = -2,
    MPIS_UNSUPPORTED_BEHAVIOR = -3
};

typedef enum MPIS_Queue_type { THREAD = 0, GPU_MEM_OPS = 3, CXI = 4 } MPIS_Queue_type;
/* MPI Advance's spelling. */
typedef MPIS_Queue_type MPS_Queue_type;

/* Stream triggering */
int MPIS_Alloc_mem(MPI_Aint size, MPI_Info info, void **baseptr);
int MPIS_Enqueue_host(MPIS_Queue queue, MPIX_Host_function *function, void *arg);
int MPIS_Enqueue_start(MPIS_Queue queue, MPIS_Request *request);
int MPIS_Enqueue_startall(MPIS_Queue queue, int count, MPIS_Request requests[]);
int MPIS_Enqueue_waitall(MPIS_Queue queue);
int MPIS_Free_mem(void *base);
void MPIS_Hello_world(void);
int MPIS_Imatch(MPIS_Request *request, MPIS_Request *matching);
int MPIS_Is_matched(MPIS_Request *request, int *flag);
int MPIS_Match(MPIS_Request *request, MPI_Status *status);
int MPIS_Matchall(int count, MPIS_Request requests[], MPI_Status *statuses);
int MPIS_Queue_fence(MPIS_Queue queue);
int MPIS_Queue_free(MPIS_Queue *queue);
int MPIS_Queue_init(MPIS_Queue *queue, MPIS_Queue_type queue_type, void *stream);
int MPIS_Queue_match(MPIS_Queue queue, MPIS_Request *request, MPI_Status *status);
int MPIS_Queue_wait(MPIS_Queue queue);
int MPIS_Recv_init(void *buf, MPI_Count count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm, MPI_Info info, MPIS_Request *request);
int MPIS_Request_free(MPIS_Request *request);
int MPIS_Request_freeall(int count, MPIS_Request requests[]);
int MPIS_Rsend_init(const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm, MPI_Info info, MPIS_Request *request);
int MPIS_Send_init(const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm, MPI_Info info, MPIS_Request *request);
int MPIS_Wait(MPIS_Request *request, MPI_Status *status);
int MPIS_Waitall(int count, MPIS_Request requests[], MPI_Status *statuses);

/* Stream triggering */
int PMPIS_Alloc_mem(MPI_Aint size, MPI_Info info, void **baseptr);
int PMPIS_Enqueue_host(MPIS_Queue queue, MPIX_Host_function *function, void *arg);
int PMPIS_Enqueue_start(MPIS_Queue queue, MPIS_Request *request);
int PMPIS_Enqueue_startall(MPIS_Queue queue, int count, MPIS_Request requests[]);
int PMPIS_Enqueue_waitall(MPIS_Queue queue);
int PMPIS_Free_mem(void *base);
void PMPIS_Hello_world(void);
int PMPIS_Imatch(MPIS_Request *request, MPIS_Request *matching);
int PMPIS_Is_matched(MPIS_Request *request, int *flag);
int PMPIS_Match(MPIS_Request *request, MPI_Status *status);
int PMPIS_Matchall(int count, MPIS_Request requests[], MPI_Status *statuses);
int PMPIS_Queue_fence(MPIS_Queue queue);
int PMPIS_Queue_free(MPIS_Queue *queue);
int PMPIS_Queue_init(MPIS_Queue *queue, MPIS_Queue_type queue_type, void *stream);
int PMPIS_Queue_match(MPIS_Queue queue, MPIS_Request *request, MPI_Status *status);
int PMPIS_Queue_wait(MPIS_Queue queue);
int PMPIS_Recv_init(void *buf, MPI_Count count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm, MPI_Info info, MPIS_Request *request);
int PMPIS_Request_free(MPIS_Request *request);
int PMPIS_Request_freeall(int count, MPIS_Request requests[]);
int PMPIS_Rsend_init(const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm, MPI_Info info, MPIS_Request *request);
int PMPIS_Send_init(const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm, MPI_Info info, MPIS_Request *request);
int PMPIS_Wait(MPIS_Request *request, MPI_Status *status);
int PMPIS_Waitall(int count, MPIS_Request requests[], MPI_Status *statuses);

#ifdef __cplusplus
}
#endif

#endif
