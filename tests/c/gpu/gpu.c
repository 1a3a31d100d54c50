#include "gpu.h"

enum { GUARD = 0xa5, GUARD_BYTES = 256, GRANULE = 2 << 20 };

void *device_guarded(size_t bytes) {
    char *block = gpu_alloc(bytes + 2 * GUARD_BYTES);
    CU(cuMemsetD8(DEVICE_POINTER(block), GUARD, bytes + 2 * GUARD_BYTES));
    CU(cuMemsetD8(DEVICE_POINTER(block + GUARD_BYTES), BLANK, bytes));
    gpu_copy(block, &bytes, sizeof bytes);
    return block + GUARD_BYTES;
}

void device_fill(void *buffer, size_t bytes, uint64_t seed) {
    void *copy = payload(bytes, seed);
    gpu_copy(buffer, copy, bytes);
    release(copy);
}

void *device_payload(size_t bytes, uint64_t seed) {
    void *buffer = device_guarded(bytes);
    device_fill(buffer, bytes, seed);
    return buffer;
}

static void *download(const void *buffer, size_t bytes) {
    void *copy = guarded(bytes);
    gpu_copy(copy, buffer, bytes);
    return copy;
}

void check_device_payload(const char *file, int line, const void *buffer, size_t bytes,
                          uint64_t seed) {
    void *copy = download(buffer, bytes);
    check_payload(file, line, copy, bytes, seed);
    release(copy);
}

void check_device_all(const char *file, int line, const void *buffer, size_t bytes, int value) {
    void *copy = download(buffer, bytes);
    check_all(file, line, copy, bytes, value);
    release(copy);
}

void device_release(void *buffer) {
    char *block = (char *)buffer - GUARD_BYTES;
    size_t bytes;
    CU(cuCtxSynchronize());
    gpu_copy(&bytes, block, sizeof bytes);
    check_device_all(__FILE__, __LINE__, block + sizeof bytes, GUARD_BYTES - sizeof bytes, GUARD);
    check_device_all(__FILE__, __LINE__, (char *)buffer + bytes, GUARD_BYTES, GUARD);
    gpu_free(block);
}

void enqueue_fill(CUstream stream, void *buffer, size_t bytes, uint64_t seed) {
    struct pattern_parameters parameters = {.data = buffer, .bytes = bytes, .seed = seed};
    gpu_launch(stream, "test_fill", bytes, &parameters);
}

void enqueue_check(CUstream stream, void *buffer, size_t bytes, uint64_t seed,
                   unsigned long long *mismatches) {
    struct pattern_parameters parameters = {buffer, bytes, seed, .mismatches = mismatches};
    gpu_launch(stream, "test_check", bytes, &parameters);
}

const char *const memory_kind_names[MEMORY_KINDS] = {"pageable", "pinned", "registered", "managed",
                                                     "device",   "pooled", "virtual"};

static size_t whole_granules(size_t bytes) { return (bytes + GRANULE - 1) / GRANULE * GRANULE; }

/* One mapping for each granule, as in a framework's growing arena. */
static CUdeviceptr map_virtual(size_t bytes) {
    CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                      .location.type = CU_MEM_LOCATION_TYPE_DEVICE};
    CU(cuCtxGetDevice(&properties.location.id));
    CUdeviceptr start;
    CU(cuMemAddressReserve(&start, bytes, 0, 0, 0));
    for (size_t at = 0; at < bytes; at += GRANULE) {
        CUmemGenericAllocationHandle handle;
        CU(cuMemCreate(&handle, GRANULE, &properties, 0));
        CU(cuMemMap(start + at, GRANULE, 0, handle, 0));
        CU(cuMemRelease(handle));
    }
    CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CU(cuMemSetAccess(start, bytes, &access, 1));
    return start;
}

void *alloc_of_kind(enum memory_kind kind, size_t bytes) {
    CUdeviceptr start = 0;
    bytes += bytes == 0;
    if (kind == PAGEABLE) return malloc(bytes);
    if (kind == PINNED) return gpu_pinned(bytes);
    if (kind == DEVICE) return gpu_alloc(bytes);
    if (kind == REGISTERED) {
        void *memory = aligned_alloc(GRANULE, whole_granules(bytes));
        CU(cuMemHostRegister(memory, bytes, CU_MEMHOSTREGISTER_DEVICEMAP));
        return memory;
    }
    if (kind == MANAGED) CU(cuMemAllocManaged(&start, bytes, CU_MEM_ATTACH_GLOBAL));
    if (kind == VIRTUAL) start = map_virtual(whole_granules(bytes));
    if (kind == POOLED) {
        CU(cuMemAllocAsync(&start, bytes, NULL));
        CU(cuStreamSynchronize(NULL));
    }
    return (void *)(uintptr_t)start;
}

void free_of_kind(enum memory_kind kind, void *memory, size_t bytes) {
    CUdeviceptr start = DEVICE_POINTER(memory);
    bytes += bytes == 0;
    CU(cuCtxSynchronize());
    if (kind == REGISTERED) CU(cuMemHostUnregister(memory));
    if (kind == PAGEABLE || kind == REGISTERED) free(memory);
    if (kind == PINNED) CU(cuMemFreeHost(memory));
    if (kind == MANAGED || kind == DEVICE || kind == POOLED) gpu_free(memory);
    if (kind == VIRTUAL) {
        CU(cuMemUnmap(start, whole_granules(bytes)));
        CU(cuMemAddressFree(start, whole_granules(bytes)));
    }
}

bool one_queue(void) {
    return getenv("STANDIN_ONE_QUEUE") || getenv("CUDA_DEVICE_MAX_CONNECTIONS");
}
