/* How the tests and the benchmark use a CUDA driver, real or stand-in. They load it at run time. */
#ifndef CLIENT_H
#define CLIENT_H

#include "driver_api.h"
#include "test_kernels.h"

#include <stdbool.h>

/* The driver's calls, under their usual names. They are null until `gpu_load`. */
#define DECLARE_POINTER(name, suffix, ...)                                                         \
    extern __attribute__((visibility("hidden"))) CUresult (*name)(__VA_ARGS__);
DRIVER_CALLS(DECLARE_POINTER)

/* Ends the process unless the call gives that result. */
#define CU(call) CU_GIVES(call, CUDA_SUCCESS)
#define CU_GIVES(call, want) gpu_expect(__FILE__, __LINE__, #call, call, want)
void gpu_expect(const char *file, int line, const char *text, CUresult got, CUresult want);
const char *gpu_error_name(CUresult result);

#define DEVICE_POINTER(pointer) ((CUdeviceptr)(uintptr_t)(pointer))

/* Loads libcuda.so.1, and does not initialise it. */
void gpu_load(void);
/* Loads and initialises the driver, makes the device's primary context current on this thread,
 * and loads the test kernels there, from the PTX file that CHECK_KERNELS names. */
CUcontext gpu_start(int device);

/* Fresh memory holds garbage. */
void *gpu_alloc(size_t bytes);
void gpu_free(void *memory);
/* Zeroed host memory that the device can use too. */
void *gpu_pinned(size_t bytes);
/* A non-blocking stream. */
CUstream gpu_stream(void);
/* Copies any kind of memory, after all blocking streams, and waits until the data has arrived. */
void gpu_copy(void *to, const void *from, size_t bytes);

/* Launches a test kernel in the current context, with enough threads for `items` items. */
void gpu_launch(CUstream stream, const char *kernel, size_t items, void *parameters);
/* Keeps the stream busy. */
void gpu_delay(CUstream stream, unsigned microseconds);

/* Only on the stand-in: see README.md. */
extern bool on_standin;
extern long long (*standin_count)(const char *what);
extern CUresult (*standin_fail)(CUstream stream);

#endif
