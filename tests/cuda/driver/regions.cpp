// The address space. Device memory is a file that is mapped twice: with no access at the address
// that the program sees, and WINDOW bytes higher for the engine.
#include "state.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace {

constexpr size_t WINDOW = 2 * DEVICE_BYTES;
constexpr int UNUSED = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

CUdeviceptr window_start;
size_t file_bytes;

void *map(CUdeviceptr at, size_t bytes, int access, int flags, int file = -1, size_t offset = 0) {
    void *memory = mmap((void *)at, bytes, access, flags | (at ? MAP_FIXED : 0), file, offset);
    require(memory != MAP_FAILED, CUDA_ERROR_OUT_OF_MEMORY);
    return memory;
}

CUdeviceptr round_up(CUdeviceptr value, size_t unit) { return (value + unit - 1) / unit * unit; }

} // namespace

void start_memory() {
    memory_file = memfd_create("standin-device", MFD_CLOEXEC);
    require(memory_file >= 0, CUDA_ERROR_OUT_OF_MEMORY);
    window_start = round_up((CUdeviceptr)map(0, 2 * WINDOW + PAGE, PROT_NONE, UNUSED), PAGE);
}

size_t whole_pages(size_t bytes) { return round_up(bytes, PAGE); }
bool in_device_window(CUdeviceptr address) { return address - window_start < WINDOW; }

// Only the ends of a huge allocation are filled, so that it stays sparse.
void fill_with_garbage(void *memory, size_t bytes) {
    size_t end = std::min<size_t>(bytes, 4 << 20);
    int garbage = 0xa1 + new_id() % 32;
    memset(memory, garbage, end);
    memset((char *)memory + bytes - end, garbage, end);
}

// Offsets are never reused, so a stale IPC handle finds a header of zeros.
Physical::Physical(size_t bytes) : bytes(bytes), offset(file_bytes + PAGE) {
    require(bytes <= DEVICE_BYTES - device_bytes_used, CUDA_ERROR_OUT_OF_MEMORY);
    file_bytes = offset + whole_pages(bytes);
    require(ftruncate(memory_file, file_bytes) == 0, CUDA_ERROR_OUT_OF_MEMORY);
    header = (Header *)map(0, PAGE + bytes, PROT_READ | PROT_WRITE, MAP_SHARED, memory_file,
                           offset - PAGE);
    header->id = new_id();
    fill_with_garbage((char *)header + PAGE, bytes);
    device_bytes_used += bytes;
}

Physical::~Physical() {
    if (__atomic_load_n(&header->importers, __ATOMIC_SEQ_CST)) counts["freed while imported"]++;
    munmap(header, PAGE + bytes);
    fallocate(memory_file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset - PAGE,
              PAGE + whole_pages(bytes));
    device_bytes_used -= bytes;
}

// The lowest gap, so that a freed address comes back at once.
CUdeviceptr reserve_addresses(size_t bytes, size_t alignment) {
    CUdeviceptr start = round_up(window_start, alignment);
    for (auto [taken, length] : reservations) {
        if (start + bytes < taken) break;
        start = round_up(taken + length + 1, alignment);
    }
    require(bytes < WINDOW && start + bytes <= window_start + WINDOW, CUDA_ERROR_OUT_OF_MEMORY);
    reservations[start] = bytes;
    return start;
}

void map_device_memory(CUdeviceptr start, size_t bytes, int file, size_t offset) {
    map(start, bytes, PROT_NONE, MAP_SHARED, file, offset);
    map(start + WINDOW, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, offset);
}

Region &add_region(Region region) { return regions.emplace(region.start, region).first->second; }

void remove_region(CUdeviceptr start) {
    Region &region = regions.at(start);
    if (region.on_device()) {
        map(start, region.bytes, PROT_NONE, UNUSED);
        map(start + WINDOW, region.bytes, PROT_NONE, UNUSED);
        if (region.kind != Kind::mapped) reservations.erase(start);
    } else if (region.kind != Kind::registered) {
        munmap((void *)start, region.bytes);
    }
    regions.erase(start);
}

Region *region_at(CUdeviceptr address) {
    auto above = regions.upper_bound(address);
    if (above == regions.begin()) return nullptr;
    Region &region = std::prev(above)->second;
    return address < region.end() ? &region : nullptr;
}

bool overlaps_region(CUdeviceptr start, size_t bytes) {
    return region_at(start) || regions.lower_bound(start) != regions.lower_bound(start + bytes);
}

bool allocated(CUdeviceptr start, size_t bytes) {
    Region *region = region_at(start);
    while (region && bytes > region->end() - start)
        region = region->kind == Kind::mapped ? region_at(region->end()) : nullptr;
    return region;
}

Region &touch(CUdeviceptr start, size_t bytes) {
    auto forbid = [&](bool wrong, const char *what) {
        if (wrong) throw Fault{CUDA_ERROR_ILLEGAL_ADDRESS, what, start};
    };
    forbid(!allocated(start, bytes), "the device touched pageable, freed or out-of-bounds memory");
    Region &region = *region_at(start);
    forbid(!region.ready, "the device touched memory before its stream or cuMemSetAccess allowed");
    forbid(region.owner_freed && region.owner_freed(), "the device touched freed IPC memory");
    return region;
}

char *engine_view(CUdeviceptr start, size_t bytes) {
    return (char *)start + (touch(start, bytes).on_device() ? WINDOW : 0);
}
