// Checks each access of a kernel. Kernels are compiled for the thread and alignment sanitisers,
// which makes the compiler call the hooks below; the sanitisers' own libraries are not linked.
#include "grid.h"

#include <sys/mman.h>

// The linker's bounds of this library, which holds the kernels' constants.
extern "C" __attribute__((visibility("hidden"))) char __ehdr_start[], _end[];

namespace {

struct Span {
    CUdeviceptr start, end;
    bool on_device;
};
// What the running kernel has been allowed to touch in this slice.
IMMORTAL(allowed, std::vector<Span>);

bool reaches(CUcontext context, const Region &region) {
    switch (region.kind) {
    case Kind::device: return region.context == context || context->peers.count(region.context);
    case Kind::pooled: return region.device == context->device;
    case Kind::mapped: return region.mapped_on >> context->device & 1;
    case Kind::imported: return region.context == context;
    default: return true;
    }
}

void allow(CUdeviceptr start, size_t bytes) {
    Fault fault{CUDA_ERROR_ILLEGAL_ADDRESS, "a kernel touched another context's memory", start};
    try {
        for (CUdeviceptr end = start + bytes;
             reaches(running_context, touch(start, end - start));) {
            Region &region = *region_at(start);
            if (region.on_device())
                mprotect((void *)region.start, region.bytes, PROT_READ | PROT_WRITE);
            allowed.push_back({region.start, region.end(), region.on_device()});
            if ((start = region.end()) >= end) return;
        }
    } catch (const Fault &caught) {
        fault = caught;
    }
    abandon(fault);
}

bool private_to_kernel(const void *address) {
    return size_t((const char *)address - running_stack) < STACK_BYTES ||
           (address >= __ehdr_start && address < _end);
}

void check(const void *address, size_t bytes, bool stores) {
    if (private_to_kernel(address) || bytes == 0) return;
    kernel_stores += stores;
    CUdeviceptr start = (CUdeviceptr)address;
    for (const Span &span : allowed)
        if (start >= span.start && start + bytes <= span.end) return;
    allow(start, bytes);
}

void before_access(const void *address, size_t bytes, bool stores) {
    // To copy a struct the compiler checks both ends and then touches both, so the access before
    // this one may be yet to come, and memory may have been closed during the preemption.
    if (--accesses_left < 0) {
        auto [earlier, earlier_bytes] = last_access;
        preempt();
        check(earlier, earlier_bytes, false);
    }
    last_access = {address, bytes};
    check(address, bytes, stores);
}

void before_load(const void *address, size_t bytes) { before_access(address, bytes, false); }
void before_store(const void *address, size_t bytes) { before_access(address, bytes, true); }

} // namespace

void close_device_memory() {
    for (const Span &span : allowed)
        if (span.on_device) mprotect((void *)span.start, span.end - span.start, PROT_NONE);
    allowed.clear();
}

void standin::before_atomic(const volatile void *address, size_t bytes) {
    before_load((const void *)address, bytes);
}

void *standin::copy(void *to, const void *from, size_t bytes) {
    before_load(from, bytes);
    before_store(to, bytes);
    return memmove(to, from, bytes);
}

#define HOOKS(bytes)                                                                               \
    void __tsan_read##bytes(void *address) { before_load(address, bytes); }                        \
    void __tsan_write##bytes(void *address) { before_store(address, bytes); }                      \
    void __tsan_unaligned_read##bytes(void *address) { before_load(address, bytes); }              \
    void __tsan_unaligned_write##bytes(void *address) { before_store(address, bytes); }

extern "C" {
HOOKS(1) HOOKS(2) HOOKS(4) HOOKS(8) HOOKS(16)
void __tsan_read_range(void *address, size_t bytes) { before_load(address, bytes); }
void __tsan_write_range(void *address, size_t bytes) { before_store(address, bytes); }
void __tsan_init() {}
void __tsan_func_entry(void *) {}
void __tsan_func_exit(void *) {}

void __ubsan_handle_type_mismatch_v1(void *, void *address) {
    abandon(
        {CUDA_ERROR_MISALIGNED_ADDRESS, "a kernel's access is misaligned", (CUdeviceptr)address});
}
}
