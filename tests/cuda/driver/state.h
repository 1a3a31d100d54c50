// What the stand-in's files share. One lock guards all of it. A call fails by throwing its result.
#pragma once

#include "../driver_api.h"
#include "../kernel_host.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#define EXPORTED extern "C" __attribute__((visibility("default")))
#define DECLARE_CALL(name, suffix, ...) EXPORTED CUresult name##suffix(__VA_ARGS__);
DRIVER_CALLS(DECLARE_CALL)

// The body of a driver call, as a lambda that runs under the lock.
#define CALL(...) return enter(__func__, [&] { __VA_ARGS__; })
// For state that the stand-in's threads may still use while the process exits.
#define IMMORTAL(name, ...) inline __VA_ARGS__ &name = *new __VA_ARGS__

using Clock = std::chrono::steady_clock;
constexpr size_t PAGE = 1 << 16; // a multiple of every system's page size
constexpr int MULTIPROCESSORS = 2, THREADS_PER_MULTIPROCESSOR = 2048;
constexpr size_t DEVICE_BYTES = 8ull << 30, MAX_PITCH = INT32_MAX;

// calls.cpp

struct Settings {
    long devices, one_queue, no_64_bit, lag_us, seed, fail_at, quiet;
};
inline Settings settings;
inline thread_local bool in_host_function;
IMMORTAL(counts, std::map<std::string, long long>);

CUresult enter(const char *name, const std::function<void()> &body);
void lock();
void unlock();
// Sleeps with the lock released until `ready`, which is tested after each `announce_progress`.
void wait_until(const std::function<bool()> &ready);
void announce_progress();
uint64_t new_id();

inline void require(bool condition, CUresult error = CUDA_ERROR_INVALID_VALUE) {
    if (!condition) throw error;
}

// The live objects of one kind. The address of a dead one is never valid again.
template <class Object> struct Handles : std::set<Object *> {
    Object *add(Object *object) { return *this->insert(object).first; }
    Object &operator[](Object *handle) {
        require(this->count(handle), CUDA_ERROR_INVALID_HANDLE);
        return *handle;
    }
    void remove(Object *handle) { require(this->erase(handle), CUDA_ERROR_INVALID_HANDLE); }
};

// contexts.cpp

struct CUctx_st {
    int device;
    uint64_t id = 0;
    int references = 0;
    CUresult sticky = CUDA_SUCCESS;
    CUstream legacy = nullptr;
    std::set<CUcontext> peers = {};
};

CUcontext current_context_or_null();
// Fails if the context is missing, destroyed or broken.
CUcontext usable(CUcontext context);
inline CUcontext current_context() { return usable(current_context_or_null()); }

// engine.cpp

enum class Step { done, busy, waiting };
// Called on the engine's thread until it is done. A copy of unstarted work can be run again.
using Work = std::function<Step()>;

// Thrown by work. It breaks the context for good.
struct Fault {
    CUresult error;
    const char *what;
    CUdeviceptr address;
};

struct Operation {
    Work work;
    std::vector<std::shared_ptr<Operation>> after;
    Clock::time_point due = {}, finished = {};
    bool first_in_line = false, done = false;
};
using Ticket = std::shared_ptr<Operation>;

void start_engine();
Ticket submit(CUstream stream, Work work, Ticket after = nullptr);
void wait_for(CUcontext context, Ticket ticket);
// Waits for all the context's work.
void drain(CUcontext context);
// Runs a user's function on the one thread that all streams share.
Ticket call_on_host(CUhostFn function, void *argument);

// streams.cpp

// How many nodes of each stream of a capture come before some point.
using Frontier = std::map<CUstream, size_t>;
struct Capture;

struct CUstream_st {
    CUcontext context;
    unsigned flags;
    uint64_t id = new_id();
    std::deque<Ticket> pending = {};
    std::shared_ptr<Capture> capture = nullptr;
    Frontier frontier = {};
};
struct CUevent_st {
    CUcontext context;
    unsigned flags;
    Ticket recorded = nullptr;
    std::shared_ptr<Capture> capture = nullptr;
    Frontier frontier = {};
};
IMMORTAL(streams, Handles<CUstream_st>);
IMMORTAL(events, Handles<CUevent_st>);

// Resolves the default streams' handles too.
CUstream find_stream(CUstream handle);
// Like `find_stream`, for a call that adds work.
CUstream stream_for_work(CUstream handle);
// Submits work, or captures it and returns null.
Ticket enqueue(CUstream stream, Work work, Ticket after = nullptr);

// graphs.cpp

struct CUgraph_st {
    std::vector<Work> nodes;
    std::vector<std::shared_ptr<void>> owned;
};
struct Capture {
    CUstream origin;
    CUgraph graph;
    int mode;
    uint64_t id = new_id();
    std::thread::id thread = std::this_thread::get_id();
    bool invalid = false, ended = false;
};

[[noreturn]] void invalidate(Capture &capture, CUresult error);
// For the calls that only the relaxed capture mode allows.
void refuse_if_unsafe_in_capture();
// For a use of the legacy stream, which would wait for captured work.
void refuse_legacy_use_in_capture(CUcontext context);
// What a call does that may synchronise the device.
void synchronise_implicitly(CUcontext context);

// regions.cpp

enum class Kind { device, pooled, mapped, imported, managed, pinned, registered };

// Precedes device memory in its file, where importers see it too. Zero once the memory is freed.
struct Header {
    uint64_t id;
    int importers;
};
// A piece of this process's file of device memory.
struct Physical {
    explicit Physical(size_t bytes);
    Physical(const Physical &) = delete;
    ~Physical();
    size_t bytes, offset;
    Header *header;
};
struct Region {
    Kind kind;
    CUdeviceptr start;
    size_t bytes;
    CUcontext context;
    int device = context->device;
    uint64_t id = new_id();
    bool ready = true, sync_memops = false;
    unsigned mapped_on = 0; // for `mapped`, a bit for each device with access
    std::shared_ptr<Physical> physical = nullptr;
    std::function<bool()> owner_freed = nullptr; // for `imported`

    bool on_device() const { return kind <= Kind::imported; }
    bool on_host() const { return kind >= Kind::pinned; }
    CUdeviceptr end() const { return start + bytes; }
};
IMMORTAL(regions, std::map<CUdeviceptr, Region>);
IMMORTAL(reservations, std::map<CUdeviceptr, size_t>);
inline int memory_file;
inline size_t device_bytes_used;

void start_memory();
size_t whole_pages(size_t bytes);
bool in_device_window(CUdeviceptr address);
CUdeviceptr reserve_addresses(size_t bytes, size_t alignment = PAGE);
void map_device_memory(CUdeviceptr start, size_t bytes, int file, size_t offset);
void fill_with_garbage(void *memory, size_t bytes);
Region &add_region(Region region);
void remove_region(CUdeviceptr start);
Region *region_at(CUdeviceptr address);
bool overlaps_region(CUdeviceptr start, size_t bytes);
// Whether the range lies in one allocation, or in adjacent mappings.
bool allocated(CUdeviceptr start, size_t bytes);
// The region that running work touches. Throws a `Fault` if it may not.
Region &touch(CUdeviceptr start, size_t bytes);
// Where the engine reads and writes a range that it may `touch`.
char *engine_view(CUdeviceptr start, size_t bytes);

// ipc.cpp

void close_imports(CUcontext context);

// modules.cpp and grid.cpp

struct Kernel {
    standin::Entry entry;
    std::vector<size_t> parameter_bytes;
};
struct CUmod_st {
    CUcontext context;
    std::string ptx;
    std::map<std::string, CUfunction> functions = {};
};
IMMORTAL(modules, Handles<CUmod_st>);

struct Launch {
    CUcontext context;
    standin::Entry entry;
    uint3 grid, block;
    std::vector<std::string> parameters;
};
Work run_grid(Launch launch);
