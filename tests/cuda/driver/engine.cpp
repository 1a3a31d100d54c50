// The thread that plays the device, and the thread that runs host functions.
#include "state.h"

#include <condition_variable>
#include <csignal>
#include <pthread.h>
#include <sys/prctl.h>

namespace {

using std::chrono::microseconds;

// The host blocks when a stream is this far behind, as it does on a GPU.
constexpr size_t QUEUE_DEPTH = 1024;
constexpr microseconds SHORTEST_NAP{20}, LONGEST_NAP{1000};

IMMORTAL(active, std::vector<CUstream>); // the streams with pending work, destroyed ones included
IMMORTAL(last_submitted, std::map<CUcontext, Ticket>);
IMMORTAL(host_calls, std::deque<Ticket>);
IMMORTAL(work_arrived, std::condition_variable_any);
IMMORTAL(host_call_arrived, std::condition_variable_any);

struct {
    void lock() { ::lock(); }
    void unlock() { ::unlock(); }
} the_lock;

uint64_t random_below(uint64_t bound) {
    static uint64_t state = settings.seed;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 33) % bound;
}

// An idle stream always starts late, and a busy one stalls now and then.
microseconds lag(bool was_idle) {
    if (!was_idle && random_below(16) != 0) return {};
    return microseconds(settings.lag_us / 2 + random_below(settings.lag_us / 2 + 1));
}

void finish(Operation &operation) {
    operation = {.work = nullptr, .after = {}, .finished = Clock::now(), .done = true};
    announce_progress();
}

Step run(CUcontext context, Operation &operation) try {
    return context->sticky ? Step::done : operation.work();
} catch (const Fault &fault) {
    if (fault.what && !settings.quiet)
        fprintf(stderr, "stand-in: %s at %#llx\n", fault.what, fault.address);
    context->sticky = fault.error;
    return Step::done;
}

// Returns when the stream next needs attention.
Clock::time_point advance(CUstream stream, microseconds &nap) {
    Operation &head = *stream->pending.front();
    std::erase_if(head.after, [](const Ticket &earlier) { return earlier->done; });
    if (!head.after.empty()) return Clock::time_point::max();
    auto now = Clock::now();
    if (!std::exchange(head.first_in_line, true)) head.due = std::max(head.due, now + lag(false));
    if (head.due > now) return head.due;

    Step step = run(stream->context, head);
    if (step == Step::waiting) return Clock::now() + nap;
    nap = SHORTEST_NAP;
    // A pause in long work lets callers take the lock.
    if (step == Step::busy) return Clock::now() + nap;
    finish(head);
    stream->pending.pop_front();
    return now;
}

void play_device() {
    prctl(PR_SET_TIMERSLACK, 1000);
    for (microseconds nap = SHORTEST_NAP;; nap = std::min(nap + nap / 8, LONGEST_NAP)) {
        auto next = Clock::time_point::max();
        if (!active.empty())
            std::swap(active.front(), active[random_below(active.size())]);
        for (CUstream stream : active) next = std::min(next, advance(stream, nap));
        std::erase_if(active, [](CUstream stream) { return stream->pending.empty(); });
        if (active.empty()) work_arrived.wait(the_lock);
        else work_arrived.wait_until(the_lock, next);
    }
}

void serve_host_calls() {
    in_host_function = true;
    for (;; host_calls.pop_front()) {
        host_call_arrived.wait(the_lock, [] { return !host_calls.empty(); });
        Ticket call = host_calls.front();
        unlock();
        call->work();
        lock();
        finish(*call);
        work_arrived.notify_one();
    }
}

void start_thread(const char *name, void (*body)()) {
    std::thread([=] {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, nullptr);
        prctl(PR_SET_NAME, name);
        lock();
        body();
    }).detach();
}

Step injected_failure() { throw Fault{CUDA_ERROR_LAUNCH_FAILED, nullptr, 0}; }

} // namespace

void start_engine() {
    start_thread("standin-device", play_device);
    start_thread("standin-host", serve_host_calls);
}

Ticket submit(CUstream stream, Work work, Ticket after) {
    wait_until([&] { return stream->pending.size() < QUEUE_DEPTH; });
    CUcontext context = stream->context;
    if (++counts["operations"] == settings.fail_at) work = injected_failure;
    auto ticket = std::make_shared<Operation>(Operation{std::move(work), {}});
    if (after) ticket->after.push_back(after);
    if (settings.one_queue)
        if (Ticket previous = std::exchange(last_submitted[context], ticket))
            ticket->after.push_back(previous);
    // The legacy stream and the blocking streams wait for each other.
    for (CUstream other : active)
        if (other->context == context && (stream == context->legacy || other == context->legacy) &&
            (stream->flags | other->flags) == CU_STREAM_DEFAULT)
            ticket->after.push_back(other->pending.back());

    if (stream->pending.empty()) {
        ticket->due = Clock::now() + lag(true);
        active.push_back(stream);
        work_arrived.notify_one();
    }
    stream->pending.push_back(ticket);
    return ticket;
}

void wait_for(CUcontext context, Ticket ticket) {
    wait_until([&] { return !ticket || ticket->done; });
    usable(context);
}

void drain(CUcontext context) {
    counts["synchronisations"]++;
    std::vector<Ticket> last;
    for (CUstream stream : active)
        if (stream->context == context) last.push_back(stream->pending.back());
    for (const Ticket &ticket : last) wait_until([&] { return ticket->done; });
}

Ticket call_on_host(CUhostFn function, void *argument) {
    Work call = [=] { return function(argument), Step::done; };
    host_calls.push_back(std::make_shared<Operation>(Operation{call, {}}));
    host_call_arrived.notify_one();
    return host_calls.back();
}

EXPORTED CUresult standin_fail(CUstream stream) {
    CALL(enqueue(stream_for_work(stream), injected_failure));
}
