/* The program for threads, streams, queues and partitions. */
#include "workloads.h"

const struct workload workloads[] = {
#ifdef MPIX_STREAM_NULL
    {"stream-pingpong", stream_pingpong},
    {"stream-rate", stream_rate},
#endif
    {"threads-pingpong", threads_pingpong},
    {"threads-rate", threads_rate},
    {"queue-pingpong", queue_pingpong},
    {"queue-pingpong-each", queue_pingpong_each},
    {"queue-pingpong-ready", queue_pingpong_ready},
    {"queue-halo", queue_halo},
    {"queue-halo-each", queue_halo_each},
    {"queue-halo-ready", queue_halo_ready},
    {"queue-stream", queue_stream},
    {"queue-stream-each", queue_stream_each},
#ifdef FLINT_VERSION
    {"enqueue-cost", enqueue_cost},
    {"enqueue-allocations", enqueue_allocations},
#endif
    {"partitioned-4", partitioned_few},
    {"partitioned-1024", partitioned_many},
    {"partitioned-4-arrived", partitioned_few_arrived},
    {"partitioned-1024-arrived", partitioned_many_arrived},
    {0},
};
