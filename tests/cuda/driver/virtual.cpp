// Virtual memory management: addresses and memory that the program joins itself.
#include "state.h"

namespace {

constexpr size_t GRANULE = 2 << 20;

struct Created {
    std::shared_ptr<Physical> physical;
    int device;
};
IMMORTAL(created, std::map<CUmemGenericAllocationHandle, Created>);

bool whole_granules(size_t bytes) { return bytes > 0 && bytes % GRANULE == 0; }

int device_of(const CUmemLocation &location) {
    require(location.type == CU_MEM_LOCATION_TYPE_DEVICE);
    require(location.id >= 0 && location.id < settings.devices, CUDA_ERROR_INVALID_DEVICE);
    return location.id;
}

// The mappings that make up exactly this range.
std::vector<Region *> mappings(CUdeviceptr start, size_t bytes) {
    std::vector<Region *> found;
    for (CUdeviceptr at = start; at < start + bytes; at = found.back()->end()) {
        Region *region = region_at(at);
        require(region && region->kind == Kind::mapped && region->start == at);
        require(region->end() <= start + bytes);
        found.push_back(region);
    }
    return found;
}

} // namespace

CUresult cuMemGetAllocationGranularity(size_t *bytes, const CUmemAllocationProp *properties, int) {
    CALL(device_of(properties->location); *bytes = GRANULE);
}

CUresult cuMemAddressReserve(CUdeviceptr *start, size_t bytes, size_t alignment, CUdeviceptr,
                             unsigned long long flags) {
    CALL(require(whole_granules(bytes) && flags == 0);
         *start = reserve_addresses(bytes, std::max(alignment, GRANULE)));
}

CUresult cuMemAddressFree(CUdeviceptr start, size_t bytes) {
    CALL({
        require(reservations.count(start) && reservations[start] == bytes);
        require(!overlaps_region(start, bytes));
        reservations.erase(start);
    });
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t bytes,
                     const CUmemAllocationProp *properties, unsigned long long flags) {
    CALL({
        require(whole_granules(bytes) && flags == 0);
        require(properties->type == CU_MEM_ALLOCATION_TYPE_PINNED);
        Created memory{std::make_shared<Physical>(bytes), device_of(properties->location)};
        created[*handle = new_id()] = memory;
    });
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) { CALL(require(created.erase(handle))); }

CUresult cuMemMap(CUdeviceptr start, size_t bytes, size_t offset,
                  CUmemGenericAllocationHandle handle, unsigned long long flags) {
    CALL({
        require(created.count(handle) && offset == 0 && flags == 0 && start % GRANULE == 0);
        auto [physical, device] = created[handle];
        auto above = reservations.upper_bound(start);
        require(bytes == physical->bytes && above != reservations.begin());
        auto [reserved, length] = *std::prev(above);
        require(start + bytes <= reserved + length && !overlaps_region(start, bytes));
        map_device_memory(start, bytes, memory_file, physical->offset);
        add_region({.kind = Kind::mapped, .start = start, .bytes = bytes, .context = nullptr,
                    .device = device, .ready = false, .physical = physical});
    });
}

CUresult cuMemUnmap(CUdeviceptr start, size_t bytes) {
    CALL(for (Region *region : mappings(start, bytes)) remove_region(region->start));
}

CUresult cuMemSetAccess(CUdeviceptr start, size_t bytes, const CUmemAccessDesc *access,
                        size_t count) {
    CALL(for (Region *region : mappings(start, bytes)) {
        for (size_t i = 0; i < count; i++) {
            unsigned device = 1 << device_of(access[i].location);
            region->mapped_on = (region->mapped_on & ~device) | (access[i].flags ? device : 0);
        }
        region->ready = region->mapped_on;
    });
}
