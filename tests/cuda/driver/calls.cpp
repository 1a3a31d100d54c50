// Entering the driver: the lock, initialisation, counts and look-up by name.
#include "state.h"

#include <condition_variable>
#include <dlfcn.h>
#include <mutex>
#include <pthread.h>
#include <sys/prctl.h>

namespace {

IMMORTAL(big_lock, std::mutex);
IMMORTAL(progress, std::condition_variable_any);
enum { FRESH, RUNNING, FORKED, EXITING } phase = FRESH;

long variable(const char *name, long otherwise) {
    const char *text = getenv(name);
    return text ? atol(text) : otherwise;
}

void count_call(const std::string &symbol) {
    char thread[16] = "";
    prctl(PR_GET_NAME, thread);
    counts["calls"]++;
    counts[symbol.substr(0, symbol.find('_'))]++;
    counts[std::string("thread ") + thread]++;
}

} // namespace

void lock() { big_lock.lock(); }
void unlock() { big_lock.unlock(); }
void wait_until(const std::function<bool()> &ready) { progress.wait(big_lock, ready); }
void announce_progress() { progress.notify_all(); }

uint64_t new_id() {
    static uint64_t last;
    return ++last;
}

CUresult enter(const char *name, const std::function<void()> &body) try {
    // Another thread may have held the lock at the fork.
    require(phase != FORKED, CUDA_ERROR_NOT_INITIALIZED);
    std::lock_guard guard(big_lock);
    count_call(name);
    require(!in_host_function, CUDA_ERROR_NOT_PERMITTED);
    require(phase != EXITING, CUDA_ERROR_DEINITIALIZED);
    require(phase == RUNNING || strcmp(name, "cuInit") == 0, CUDA_ERROR_NOT_INITIALIZED);
    body();
    return CUDA_SUCCESS;
} catch (CUresult error) {
    return error;
} catch (decltype(CUDA_SUCCESS) error) {
    return error;
}

static void initialise() {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    settings = {.devices = visible && !*visible ? 0 : variable("STANDIN_DEVICES", 2),
                .one_queue = variable("STANDIN_ONE_QUEUE", 0) ||
                             variable("CUDA_DEVICE_MAX_CONNECTIONS", 8) == 1,
                .no_64_bit = variable("STANDIN_NO_64_BIT", 0),
                .lag_us = variable("STANDIN_LAG_US", 200),
                .seed = variable("STANDIN_SEED", 1),
                .fail_at = variable("STANDIN_FAIL_AT", 0),
                .quiet = variable("STANDIN_QUIET", 0)};
    require(settings.devices > 0, CUDA_ERROR_NO_DEVICE);
    start_memory();
    start_engine();
    pthread_atfork(nullptr, nullptr, [] { phase = FORKED; });
    atexit([] { phase = phase == RUNNING ? EXITING : phase; });
    phase = RUNNING;
}

CUresult cuInit(unsigned flags) { CALL(require(flags == 0); if (phase == FRESH) initialise()); }

CUresult cuDriverGetVersion(int *version) {
    *version = 12090;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **name) {
#define ERROR_NAME(text, value) error == value ? "CUDA_ERROR_" #text:
    *name = CUDA_ERRORS(ERROR_NAME) error == CUDA_SUCCESS ? "CUDA_SUCCESS" : nullptr;
    return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char **text) { return cuGetErrorName(error, text); }

// Only the forms of CUDA 12 exist here, and none of those for per-thread default streams.
CUresult cuGetProcAddress_v2(const char *name, void **address, int version, uint64_t flags,
                             int *status) {
    *address = nullptr;
    if (version > 12090 || flags > 2) return CUDA_ERROR_INVALID_VALUE;
#define MATCH_CALL(call, suffix, ...)                                                              \
    if (strcmp(name, #call) == 0) *address = (void *)call##suffix;
    if (version >= 11070 && flags != 2) {
        DRIVER_CALLS(MATCH_CALL)
    }
    if (status) *status = *address ? 0 : 1;
    return CUDA_SUCCESS;
}

EXPORTED CUresult cuGetProcAddress(const char *name, void **address, int version, uint64_t flags) {
    CUresult result = cuGetProcAddress_v2(name, address, version, flags, nullptr);
    return result == CUDA_SUCCESS && !*address ? CUDA_ERROR_NOT_FOUND : result;
}

EXPORTED long long standin_count(const char *what) {
    static const char *const kinds[] = {"live device",  "live pooled", "live mapped",
                                        "live imported", "live managed", "live pinned",
                                        "live registered"};
    std::lock_guard guard(big_lock);
    for (const char *kind : kinds) counts[kind] = 0;
    for (auto &[start, region] : regions) counts[kinds[int(region.kind)]]++;
    counts["live device bytes"] = device_bytes_used;
    counts["live streams"] = std::count_if(streams.begin(), streams.end(), [](CUstream stream) {
        return stream != stream->context->legacy;
    });
    counts["live events"] = events.size();
    counts["live modules"] = modules.size();

    // A misspelt name must not pass for a count of zero.
    void *call;
    bool known = counts.count(what) || strncmp(what, "thread ", 7) == 0 ||
                 cuGetProcAddress(what, &call, 12090, 0) == CUDA_SUCCESS;
    for (const char *name : {"calls", "operations", "synchronisations", "freed while imported"})
        known |= strcmp(what, name) == 0;
    if (!known) {
        fprintf(stderr, "stand-in: there is no count of \"%s\"\n", what);
        abort();
    }
    return counts[what];
}
