// Device memory of another process. The importer opens the owner's file through /proc.
#include "state.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace {

constexpr uint64_t IPC_MAGIC = 0x6e69646e617473;

struct Exported {
    uint64_t magic, id;
    CUdeviceptr start;
    size_t bytes, offset;
    int process, file, device;
};
static_assert(sizeof(Exported) <= sizeof(CUipcMemHandle));

struct Import {
    Exported from;
    Header *header;
    int references = 1;
};
IMMORTAL(imports, std::map<CUdeviceptr, Import>);

CUdeviceptr import_memory(const Exported &from, CUcontext context) {
    std::string path = "/proc/" + std::to_string(from.process) + "/fd/" + std::to_string(from.file);
    int file = open(path.c_str(), O_RDWR | O_CLOEXEC);
    require(file >= 0, CUDA_ERROR_INVALID_HANDLE);
    std::shared_ptr<void> closer(nullptr, [file](void *) { close(file); });
    uint64_t id = 0;
    require(pread(file, &id, sizeof id, from.offset - PAGE) > 0 && id == from.id,
            CUDA_ERROR_INVALID_HANDLE);

    auto *header =
        (Header *)mmap(nullptr, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, file, from.offset - PAGE);
    require(header != MAP_FAILED, CUDA_ERROR_MAP_FAILED);
    CUdeviceptr start = reserve_addresses(from.bytes);
    map_device_memory(start, from.bytes, file, from.offset);
    __atomic_add_fetch(&header->importers, 1, __ATOMIC_SEQ_CST);
    imports[start] = {from, header};
    auto freed = [=] { return __atomic_load_n(&header->id, __ATOMIC_SEQ_CST) != id; };
    add_region({.kind = Kind::imported, .start = start, .bytes = from.bytes, .context = context,
                .device = from.device, .owner_freed = freed});
    return start;
}

void unmap_import(CUdeviceptr start) {
    Header *header = imports.at(start).header;
    __atomic_sub_fetch(&header->importers, 1, __ATOMIC_SEQ_CST);
    remove_region(start);
    munmap(header, PAGE);
    imports.erase(start);
}

} // namespace

void close_imports(CUcontext context) {
    for (auto &[start, import] : std::map(imports))
        if (region_at(start)->context == context) unmap_import(start);
}

// The handle stands for the whole allocation, wherever in it the address lies.
CUresult cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr address) {
    CALL({
        current_context();
        Region *region = region_at(address);
        require(region && region->kind == Kind::device);
        *handle = {};
        Exported exported;
        memset(&exported, 0, sizeof exported);
        exported.magic = IPC_MAGIC, exported.id = region->physical->header->id;
        exported.start = region->start, exported.bytes = region->bytes;
        exported.offset = region->physical->offset;
        exported.process = getpid(), exported.file = memory_file, exported.device = region->device;
        memcpy(handle, &exported, sizeof exported);
    });
}

CUresult cuIpcOpenMemHandle_v2(CUdeviceptr *result, CUipcMemHandle handle, unsigned flags) {
    CALL({
        CUcontext context = current_context();
        refuse_if_unsafe_in_capture();
        Exported from;
        memcpy(&from, &handle, sizeof from);
        require(from.magic == IPC_MAGIC && flags <= CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
        require(from.process != getpid(), CUDA_ERROR_INVALID_CONTEXT);
        require(from.device == context->device || flags);
        for (auto &[start, open] : imports) {
            if (open.from.process != from.process || region_at(start)->context != context) continue;
            if (open.from.id == from.id) return open.references++, void(*result = start);
            // The owner has reused the addresses of memory that is still open here.
            require(open.from.start + open.from.bytes <= from.start ||
                        from.start + from.bytes <= open.from.start,
                    CUDA_ERROR_ALREADY_MAPPED);
        }
        *result = import_memory(from, context);
    });
}

CUresult cuIpcCloseMemHandle(CUdeviceptr start) {
    CALL({
        synchronise_implicitly(current_context());
        require(imports.count(start));
        require(region_at(start)->context == current_context(), CUDA_ERROR_INVALID_CONTEXT);
        if (--imports[start].references == 0) unmap_import(start);
    });
}
