// Allocating device, managed and pinned memory.
#include "state.h"

#include <sys/mman.h>
#include <unistd.h>

namespace {

Region &allocate_on_device(Kind kind, size_t bytes, CUcontext context) {
    require(bytes > 0);
    auto physical = std::make_shared<Physical>(bytes);
    CUdeviceptr start = reserve_addresses(bytes);
    map_device_memory(start, bytes, memory_file, physical->offset);
    return add_region({.kind = kind, .start = start, .bytes = bytes, .context = context,
                       .physical = physical});
}

CUdeviceptr allocate_on_host(Kind kind, size_t bytes) {
    CUcontext context = current_context();
    require(bytes > 0);
    refuse_if_unsafe_in_capture();
    if (kind == Kind::pinned) synchronise_implicitly(context);
    void *memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(memory != MAP_FAILED, CUDA_ERROR_OUT_OF_MEMORY);
    fill_with_garbage(memory, bytes);
    return add_region({kind, (CUdeviceptr)memory, bytes, context}).start;
}

Region &allocation(CUdeviceptr start, std::set<Kind> kinds,
                   CUresult error = CUDA_ERROR_INVALID_VALUE) {
    Region *region = region_at(start);
    require(region && region->start == start && kinds.count(region->kind), error);
    return *region;
}

void free_now(CUdeviceptr start, std::set<Kind> kinds, CUresult error = CUDA_ERROR_INVALID_VALUE) {
    current_context();
    if (!start) return;
    synchronise_implicitly(allocation(start, kinds, error).context);
    // Another thread may have freed it meanwhile.
    remove_region(allocation(start, kinds, error).start);
}

CUstream stream_for_pool(CUstream handle) {
    CUstream stream = stream_for_work(handle);
    require(!stream->capture, CUDA_ERROR_NOT_SUPPORTED);
    return stream;
}

bool is_mapped(CUdeviceptr start, size_t bytes) {
    size_t skew = start % getpagesize();
    return msync((void *)(start - skew), bytes + skew, MS_ASYNC) == 0;
}

} // namespace

CUresult cuMemAlloc_v2(CUdeviceptr *start, size_t bytes) {
    CALL({
        CUcontext context = current_context();
        refuse_if_unsafe_in_capture();
        *start = allocate_on_device(Kind::device, bytes, context).start;
    });
}

CUresult cuMemAllocManaged(CUdeviceptr *start, size_t bytes, unsigned flags) {
    CALL(require(flags == 1 || flags == 2); *start = allocate_on_host(Kind::managed, bytes));
}

CUresult cuMemFree_v2(CUdeviceptr start) {
    CALL(free_now(start, {Kind::device, Kind::pooled, Kind::managed}));
}

CUresult cuMemAllocAsync(CUdeviceptr *result, size_t bytes, CUstream stream) {
    CALL({
        stream = stream_for_pool(stream);
        if (bytes == 0) return void(*result = 0);
        Region &region = allocate_on_device(Kind::pooled, bytes, stream->context);
        region.ready = false;
        submit(stream, [start = *result = region.start] {
            if (Region *region = region_at(start)) region->ready = true;
            return Step::done;
        });
    });
}

CUresult cuMemFreeAsync(CUdeviceptr start, CUstream stream) {
    CALL({
        stream = stream_for_pool(stream);
        if (!start) return;
        allocation(start, {Kind::pooled, Kind::device});
        submit(stream, [start] { return remove_region(touch(start, 1).start), Step::done; });
    });
}

CUresult cuMemGetInfo_v2(size_t *available, size_t *total) {
    CALL(current_context(); *available = DEVICE_BYTES - device_bytes_used; *total = DEVICE_BYTES);
}

CUresult cuMemHostAlloc(void **start, size_t bytes, unsigned flags) {
    CALL(require(flags < 8); *start = (void *)allocate_on_host(Kind::pinned, bytes));
}

CUresult cuMemAllocHost_v2(void **start, size_t bytes) {
    CALL(*start = (void *)allocate_on_host(Kind::pinned, bytes));
}

CUresult cuMemFreeHost(void *start) { CALL(free_now((CUdeviceptr)start, {Kind::pinned})); }

CUresult cuMemHostRegister_v2(void *memory, size_t bytes, unsigned flags) {
    CALL({
        CUcontext context = current_context();
        CUdeviceptr start = (CUdeviceptr)memory;
        require(bytes > 0 && flags < 16 && is_mapped(start, bytes));
        synchronise_implicitly(context);
        require(!region_at(start) || region_at(start)->kind == Kind::registered);
        require(!overlaps_region(start, bytes), CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
        add_region({Kind::registered, start, bytes, context});
    });
}

CUresult cuMemHostUnregister(void *start) {
    CALL(require(start);
         free_now((CUdeviceptr)start, {Kind::registered}, CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED));
}

CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr *address, void *host, unsigned flags) {
    CALL({
        current_context();
        Region *region = region_at((CUdeviceptr)host);
        require(region && region->on_host() && flags == 0);
        *address = (CUdeviceptr)host;
    });
}
