// What the driver tells about an address.
#include "state.h"

namespace {

template <class Value> void put(void *place, Value value) { memcpy(place, &value, sizeof value); }

// Writes the attribute, or its default if there is none. Returns whether there is one.
bool pointer_attribute(void *place, int attribute, CUdeviceptr address) {
    static const Region pageable{Kind::registered, 0, 0, nullptr, -2, 0};
    const Region *found = region_at(address);
    const Region &region = found ? *found : pageable;
    // Memory from a pool or from cuMemCreate belongs to a device, and to no context.
    bool has_context = region.kind != Kind::pooled && region.kind != Kind::mapped;
    std::pair<CUdeviceptr, size_t> range{region.start, region.bytes};
    if (region.kind == Kind::mapped) range = *std::prev(reservations.upper_bound(address));

    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT: put(place, has_context ? region.context : nullptr); break;
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        put<int>(place, !found ? 0 : region.on_host() ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
        break;
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: put(place, found ? address : 0); break;
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        put(place, region.on_device() ? 0 : address);
        return found && !region.on_device();
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS: put<int>(place, region.sync_memops); break;
    case CU_POINTER_ATTRIBUTE_BUFFER_ID: put(place, region.id); break;
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: put<int>(place, region.kind == Kind::managed); break;
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: put(place, region.device); break;
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
        put<int>(place, region.kind == Kind::device);
        break;
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: put(place, range.first); break;
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE: put(place, range.second); break;
    case CU_POINTER_ATTRIBUTE_MAPPED: put<int>(place, found != nullptr); break;
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
        put<uintptr_t>(place, region.kind == Kind::pooled ? 0x1000 + region.device : 0);
        break;
    default: throw CUDA_ERROR_INVALID_VALUE;
    }
    return found;
}

} // namespace

CUresult cuPointerGetAttribute(void *place, int attribute, CUdeviceptr address) {
    CALL({
        if (attribute == CU_POINTER_ATTRIBUTE_DEVICE_POINTER) current_context();
        require(region_at(address) && pointer_attribute(place, attribute, address));
    });
}

CUresult cuPointerGetAttributes(unsigned count, int *attributes, void **places,
                                CUdeviceptr address) {
    CALL(for (unsigned i = 0; i < count; i++) pointer_attribute(places[i], attributes[i], address));
}

CUresult cuPointerSetAttribute(const void *value, int attribute, CUdeviceptr address) {
    CALL({
        Region *region = region_at(address);
        require(region && attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS);
        require(region->kind != Kind::mapped, CUDA_ERROR_NOT_SUPPORTED);
        region->sync_memops = *(const unsigned *)value;
    });
}

CUresult cuMemGetAddressRange_v2(CUdeviceptr *start, size_t *bytes, CUdeviceptr address) {
    CALL({
        current_context();
        Region *region = region_at(address);
        require(region, CUDA_ERROR_NOT_FOUND);
        if (start) *start = region->start;
        if (bytes) *bytes = region->bytes;
    });
}
