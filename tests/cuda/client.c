#include "client.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFINE_POINTER(name, suffix, ...) CUresult (*name)(__VA_ARGS__);
DRIVER_CALLS(DEFINE_POINTER)

bool on_standin;
long long (*standin_count)(const char *what);
CUresult (*standin_fail)(CUstream stream);

enum { MOST_DEVICES = 16, BLOCK = 256, BLOCKS_PER_MULTIPROCESSOR = 8 };
static const char *const kernel_names[] = {"test_fill",  "test_check", "test_stencil", "test_step",
                                           "test_delay", "test_await", "test_add"};
enum { KERNELS = sizeof kernel_names / sizeof *kernel_names };

static struct {
    unsigned long long context_id;
    int multiprocessors;
    CUfunction kernels[KERNELS];
} devices[MOST_DEVICES];

static _Noreturn void give_up(const char *what, const char *why) {
    fprintf(stderr, "%s: %s\n", what, why);
    _exit(1);
}

const char *gpu_error_name(CUresult result) {
    const char *name;
    return cuGetErrorName(result, &name) == CUDA_SUCCESS ? name : "an unknown error";
}

void gpu_expect(const char *file, int line, const char *text, CUresult got, CUresult want) {
    if (got == want) return;
    fprintf(stderr, "%s:%d: %s gives %s, not %s\n", file, line, text, gpu_error_name(got),
            gpu_error_name(want));
    _exit(1);
}

void gpu_load(void) {
    if (cuInit) return;
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (!driver) give_up("there is no CUDA driver", dlerror());
#define LOAD_POINTER(name, suffix, ...)                                                            \
    if (!(name = dlsym(driver, #name #suffix))) give_up("the driver lacks", #name #suffix);
    DRIVER_CALLS(LOAD_POINTER)
    standin_count = dlsym(driver, "standin_count");
    standin_fail = dlsym(driver, "standin_fail");
    on_standin = standin_count != NULL;
}

/* All at once, since loading a kernel later could wait for a stream that waits for this thread. */
static void load_kernels(int device) {
    const char *path = getenv("CHECK_KERNELS");
    if (!path) give_up("CHECK_KERNELS", "it must name the PTX of test_kernels.cu");
    CUmodule module;
    CU(cuModuleLoad(&module, path));
    for (int i = 0; i < KERNELS; i++)
        CU(cuModuleGetFunction(&devices[device].kernels[i], module, kernel_names[i]));
    CU(cuDeviceGetAttribute(&devices[device].multiprocessors,
                            CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device));
}

CUcontext gpu_start(int device) {
    CUcontext context;
    unsigned long long id;
    gpu_load();
    CU(cuInit(0));
    CU(cuDevicePrimaryCtxRetain(&context, device));
    CU(cuCtxSetCurrent(context));
    CU(cuCtxGetId(context, &id));
    if (devices[device].context_id != id + 1) load_kernels(device);
    devices[device].context_id = id + 1;
    return context;
}

void *gpu_alloc(size_t bytes) {
    CUdeviceptr memory;
    CU(cuMemAlloc(&memory, bytes ? bytes : 1));
    return (void *)(uintptr_t)memory;
}

void gpu_free(void *memory) { CU(cuMemFree(DEVICE_POINTER(memory))); }

void *gpu_pinned(size_t bytes) {
    void *memory;
    CU(cuMemHostAlloc(&memory, bytes ? bytes : 1,
                      CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP));
    return memset(memory, 0, bytes);
}

CUstream gpu_stream(void) {
    CUstream stream;
    CU(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    return stream;
}

void gpu_copy(void *to, const void *from, size_t bytes) {
    CU(cuMemcpy(DEVICE_POINTER(to), DEVICE_POINTER(from), bytes));
    CU(cuStreamSynchronize(NULL));
}

void gpu_launch(CUstream stream, const char *kernel, size_t items, void *parameters) {
    int device, index = 0;
    CU(cuCtxGetDevice(&device));
    while (strcmp(kernel_names[index], kernel) != 0)
        if (++index == KERNELS) give_up(kernel, "client.c lists no such kernel");
    size_t threads = items == 0 ? 1 : items < BLOCK ? items : BLOCK;
    size_t blocks = items == 0 ? 1 : (items + BLOCK - 1) / BLOCK;
    size_t most = devices[device].multiprocessors * BLOCKS_PER_MULTIPROCESSOR;
    CU(cuLaunchKernel(devices[device].kernels[index], blocks < most ? blocks : most, 1, 1, threads,
                      1, 1, 0, stream, &parameters, NULL));
}

void gpu_delay(CUstream stream, unsigned microseconds) {
    gpu_launch(stream, "test_delay", 1, &(struct word_parameters){.value = microseconds * 1000ull});
}
