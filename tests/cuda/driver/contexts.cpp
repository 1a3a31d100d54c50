// Devices, contexts and each thread's stack of contexts.
#include "state.h"

namespace {

IMMORTAL(contexts, Handles<CUctx_st>);
IMMORTAL(primaries, std::map<int, CUcontext>);
// Plain data, so that it outlives the thread's destructors, which may call the driver.
thread_local struct {
    CUcontext entries[64];
    int depth;
} stack;

int valid_device(int device) {
    require(device >= 0 && device < settings.devices, CUDA_ERROR_INVALID_DEVICE);
    return device;
}

CUcontext known(CUcontext context) {
    require(contexts.count(context), CUDA_ERROR_INVALID_CONTEXT);
    return context;
}

CUcontext primary(int device) {
    CUcontext &context = primaries[valid_device(device)];
    return context ? context : context = contexts.add(new CUctx_st{device});
}

CUcontext retain(CUcontext context) {
    context->references++;
    if (!context->legacy) {
        context->id = new_id();
        context->legacy = streams.add(new CUstream_st{context, CU_STREAM_DEFAULT});
    }
    return context;
}

// Destroys all that the context owns.
void reset(CUcontext context) {
    drain(context);
    close_imports(context);
    for (auto &[start, region] : std::map(regions))
        if (region.context == context && region.kind != Kind::pooled && region.kind != Kind::mapped)
            remove_region(start);
    auto owned = [&](auto *object) { return object->context == context; };
    std::erase_if(streams, owned);
    std::erase_if(events, owned);
    std::erase_if(modules, owned);
    *context = {.device = context->device, .references = context->references};
}

void release(CUcontext context) {
    require(context->references > 0, CUDA_ERROR_INVALID_CONTEXT);
    if (--context->references == 0) reset(context);
}

void push(CUcontext context) {
    require(stack.depth < int(std::size(stack.entries)), CUDA_ERROR_OUT_OF_MEMORY);
    stack.entries[stack.depth++] = known(context);
}

int device_attribute(int attribute, int device) {
    require(attribute > 0 && attribute < 145);
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return 1024;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE: return 32;
    case CU_DEVICE_ATTRIBUTE_MAX_PITCH: return MAX_PITCH;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return MULTIPROCESSORS;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR: return THREADS_PER_MULTIPROCESSOR;
    case CU_DEVICE_ATTRIBUTE_PCI_BUS_ID: return device + 1;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return 9;
    case CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS: return !settings.no_64_bit;
    case CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY:
    case CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS:
    case CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING:
    case CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY:
    case CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM:
    case CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR: return 1;
    default: return 0;
    }
}

} // namespace

CUcontext current_context_or_null() {
    return stack.depth ? stack.entries[stack.depth - 1] : nullptr;
}

CUcontext usable(CUcontext context) {
    require(known(context)->legacy, CUDA_ERROR_CONTEXT_IS_DESTROYED);
    require(!context->sticky, context->sticky);
    return context;
}

CUresult cuDeviceGetCount(int *count) { CALL(*count = settings.devices); }
CUresult cuDeviceGet(CUdevice *device, int ordinal) { CALL(*device = valid_device(ordinal)); }

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
    CALL(snprintf(name, length, "stand-in %d", valid_device(device)));
}

CUresult cuDeviceGetAttribute(int *value, int attribute, CUdevice device) {
    CALL(*value = device_attribute(attribute, valid_device(device)));
}

CUresult cuDeviceGetUuid_v2(void *uuid, CUdevice device) {
    CALL(memset(uuid, 0x51 + valid_device(device), 16));
}

EXPORTED CUresult cuDeviceGetUuid(void *uuid, CUdevice device) {
    return cuDeviceGetUuid_v2(uuid, device);
}

CUresult cuDeviceGetPCIBusId(char *text, int length, CUdevice device) {
    CALL(snprintf(text, length, "0000:%02x:00.0", valid_device(device) + 1));
}

CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice device) {
    CALL(valid_device(device); *bytes = DEVICE_BYTES);
}

CUresult cuDeviceCanAccessPeer(int *can, CUdevice device, CUdevice peer) {
    CALL(*can = valid_device(device) != valid_device(peer));
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    CALL(*context = retain(primary(device)));
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) { CALL(release(primary(device))); }
CUresult cuDevicePrimaryCtxReset_v2(CUdevice device) { CALL(reset(primary(device))); }

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active) {
    CALL(*active = primary(device)->legacy != nullptr; *flags = 0);
}

CUresult cuCtxCreate_v2(CUcontext *context, unsigned, CUdevice device) {
    CALL(push(*context = retain(contexts.add(new CUctx_st{valid_device(device)}))));
}

CUresult cuCtxDestroy_v2(CUcontext context) {
    CALL({
        require(context != primary(known(context)->device), CUDA_ERROR_INVALID_CONTEXT);
        release(context);
        if (current_context_or_null() == context) stack.depth--;
    });
}

CUresult cuCtxGetCurrent(CUcontext *context) { CALL(*context = current_context_or_null()); }
CUresult cuCtxPushCurrent_v2(CUcontext context) { CALL(require(context); push(context)); }

CUresult cuCtxSetCurrent(CUcontext context) {
    CALL({
        if (context) known(context);
        if (stack.depth) stack.depth--;
        if (context) push(context);
    });
}

CUresult cuCtxPopCurrent_v2(CUcontext *context) {
    CALL({
        require(stack.depth, CUDA_ERROR_INVALID_CONTEXT);
        if (context) *context = current_context_or_null();
        stack.depth--;
    });
}

CUresult cuCtxGetDevice(CUdevice *device) { CALL(*device = current_context()->device); }

CUresult cuCtxGetId(CUcontext context, unsigned long long *id) {
    CALL({
        context = known(context ? context : current_context_or_null());
        require(context->legacy, CUDA_ERROR_CONTEXT_IS_DESTROYED);
        *id = context->id;
    });
}

CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest) {
    CALL(current_context(); if (least) *least = 0; if (greatest) *greatest = -5);
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
    CALL({
        CUcontext context = current_context();
        require(flags == 0);
        require(usable(peer)->device != context->device, CUDA_ERROR_INVALID_DEVICE);
        require(context->peers.insert(peer).second, CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
    });
}

CUresult cuCtxSynchronize() {
    CALL({
        CUcontext context = current_context();
        for (CUstream stream : streams)
            if (stream->context == context && stream->capture)
                invalidate(*stream->capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
        drain(context);
        usable(context);
    });
}
