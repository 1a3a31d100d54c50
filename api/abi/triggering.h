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
