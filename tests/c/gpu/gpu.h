/* What the GPU cases share. They run on the stand-in for the driver, and unchanged on a GPU.
 *
 *     CASE(send_from_the_device, RANKS(2)) {
 *         gpu_start(0);
 *         void *buffer = world_rank == 0 ? device_payload(100, 7) : device_guarded(100);
 *         ...
 *         CHECK_DEVICE_PAYLOAD(buffer, 100, 7);
 *         device_release(buffer);
 *     }
 *
 * The driver's calls and the test kernels are in tests/cuda/client.h. A function here that takes
 * no stream waits for the blocking streams and for its own work, and for no other.
 */
#ifndef GPU_H
#define GPU_H

#include "check.h"
#include "client.h"

/* For CASE. By default a case runs on MPICH's ABI with no settings, in both queue modes. */
#define BOTH_ABIS .both_abis = true
#define ALSO_WITH(...) .also_with = {__VA_ARGS__} /* such as "FLINT_GPU_KERNELS=1" */
#define STANDIN_ONLY(why) .standin_only = why     /* not run on a GPU */

/* Device twins of `guarded`, `payload`, `fill` and `release`. A buffer starts 256 bytes into its
 * allocation. Releasing one synchronises the device. */
void *device_guarded(size_t bytes);
void *device_payload(size_t bytes, uint64_t seed);
void device_fill(void *buffer, size_t bytes, uint64_t seed);
void device_release(void *buffer);

#define CHECK_DEVICE_PAYLOAD(buffer, bytes, seed)                                                  \
    check_device_payload(__FILE__, __LINE__, buffer, bytes, seed)
#define CHECK_DEVICE_BLANK(buffer, bytes) check_device_all(__FILE__, __LINE__, buffer, bytes, BLANK)
void check_device_payload(const char *file, int line, const void *buffer, size_t bytes,
                          uint64_t seed);
void check_device_all(const char *file, int line, const void *buffer, size_t bytes, int value);

/* In stream order, by kernels. The pattern is `pattern_byte`, which is not that of `fill`. */
void enqueue_fill(CUstream stream, void *buffer, size_t bytes, uint64_t seed);
/* Adds the number of wrong bytes to `*mismatches`, which `gpu_pinned` may provide. */
void enqueue_check(CUstream stream, void *buffer, size_t bytes, uint64_t seed,
                   unsigned long long *mismatches);

enum memory_kind { PAGEABLE, PINNED, REGISTERED, MANAGED, DEVICE, POOLED, VIRTUAL, MEMORY_KINDS };
extern const char *const memory_kind_names[MEMORY_KINDS];
void *alloc_of_kind(enum memory_kind kind, size_t bytes);
void free_of_kind(enum memory_kind kind, void *memory, size_t bytes);

/* Whether all streams share one hardware queue, so that none can overtake another. */
bool one_queue(void);

/* Checks one of the stand-in's counts; on a GPU it does nothing. */
#define CHECK_COUNT(what, want)                                                                    \
    (on_standin ? check_equal(__FILE__, __LINE__, what, standin_count(what), want) : (void)0)

#endif
