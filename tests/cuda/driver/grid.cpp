// The threads of a grid, as fibres on the engine's thread. One fibre runs thread after thread
// until one of them must wait, so a kernel that never waits needs few.
#include "grid.h"

#include <csetjmp>
#include <list>
#include <optional>
#include <sys/mman.h>
#include <ucontext.h>

namespace {

constexpr long ACCESSES_PER_TURN = 4096;
constexpr std::chrono::milliseconds SLICE{2};

struct Block {
    uint3 index;
    unsigned unfinished, arrived = 0, generation = 0, votes = 0, result = 0;

    void open_barrier_if_full() {
        if (arrived == 0 || arrived < unfinished) return;
        arrived = 0, generation++, result = std::exchange(votes, 0);
    }
};

struct Fibre {
    jmp_buf registers;
    char *stack;
    uint3 thread;
    std::list<Block>::iterator block;
    enum { IDLE, PREEMPTED, ASLEEP, AT_BARRIER } state;
    unsigned generation;
};

uint64_t volume(uint3 size) { return uint64_t(size.x) * size.y * size.z; }

uint3 position(uint64_t index, uint3 size) {
    return {unsigned(index % size.x), unsigned(index / size.x % size.y),
            unsigned(index / size.x / size.y)};
}

struct Grid {
    Launch launch;
    bool backwards = new_id() % 2;
    uint64_t started = 0;
    std::list<Block> resident = {};
    std::deque<Fibre *> parked = {};

    // A block starts only when the multiprocessors have room for it.
    bool can_start() const {
        uint64_t threads = volume(launch.block);
        size_t room = MULTIPROCESSORS * std::min<size_t>(32, THREADS_PER_MULTIPROCESSOR / threads);
        return started < volume(launch.grid) * threads &&
               (started % threads != 0 || resident.size() < room);
    }
    void run_thread(Fibre &fibre);
    Step run_slice();
};

Grid *grid;
Fibre *fibre;
jmp_buf scheduler;
std::optional<Fault> fault;
IMMORTAL(idle_fibres, std::vector<Fibre *>);

void park(decltype(Fibre::state) state) {
    fibre->state = state;
    if (!_setjmp(fibre->registers)) _longjmp(scheduler, 1);
}

void fibre_main() {
    for (;;) {
        park(Fibre::IDLE);
        while (grid->can_start() && accesses_left-- > 0) grid->run_thread(*fibre);
    }
}

__attribute__((noinline)) void resume(Fibre *next, ucontext_t *first_entry = nullptr) {
    fibre = next, running_stack = next->stack, accesses_left = ACCESSES_PER_TURN;
    last_access = {};
    if (_setjmp(scheduler)) return;
    if (first_entry) setcontext(first_entry);
    _longjmp(fibre->registers, 1);
}

Fibre *new_fibre() {
    auto *fresh = new Fibre;
    fresh->stack = (char *)mmap(nullptr, STACK_BYTES, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    ucontext_t entry;
    getcontext(&entry);
    entry.uc_stack = {fresh->stack, 0, STACK_BYTES};
    makecontext(&entry, fibre_main, 0);
    resume(fresh, &entry);
    return fresh;
}

Fibre *idle_fibre() {
    if (idle_fibres.empty()) return new_fibre();
    Fibre *last = idle_fibres.back();
    idle_fibres.pop_back();
    return last;
}

void Grid::run_thread(Fibre &fibre) {
    uint64_t threads = volume(launch.block), first = started % threads == 0;
    uint64_t index = backwards ? volume(launch.grid) * threads - ++started : started++;
    if (first) resident.push_back({position(index / threads, launch.grid), unsigned(threads)});
    fibre.block = std::prev(resident.end());
    fibre.thread = position(index % threads, launch.block);

    const void *parameters[32];
    for (size_t i = 0; i < launch.parameters.size(); i++)
        parameters[i] = launch.parameters[i].data();
    launch.entry(parameters);

    fibre.block->unfinished--;
    fibre.block->open_barrier_if_full();
    if (fibre.block->unfinished == 0) resident.erase(fibre.block);
}

Step Grid::run_slice() {
    grid = this, running_context = launch.context;
    auto deadline = Clock::now() + SLICE;
    long stores_before = kernel_stores;
    // The turns since a thread last started, ended or used up its turn.
    size_t quiet_turns = 0;
    bool slept = false;
    for (unsigned turn = 1; can_start() || !parked.empty(); turn++) {
        if (slept && quiet_turns >= parked.size() && !can_start())
            return kernel_stores - stores_before < 64 ? Step::waiting : Step::busy;
        if (turn % 16 == 0 && Clock::now() > deadline) return Step::busy;
        if (can_start()) parked.push_front(idle_fibre());
        Fibre *next = parked.front();
        parked.pop_front();
        if (next->state != Fibre::AT_BARRIER || next->generation != next->block->generation)
            resume(next);
        if (fault) throw *std::exchange(fault, {});
        slept |= next->state == Fibre::ASLEEP;
        quiet_turns = next->state >= Fibre::ASLEEP ? quiet_turns + 1 : 0;
        if (next->state == Fibre::IDLE) idle_fibres.push_back(next);
        else parked.push_back(next);
    }
    return Step::done;
}

} // namespace

Work run_grid(Launch launch) {
    require(launch.parameters.size() <= 32, CUDA_ERROR_NOT_SUPPORTED);
    return [launch, started = std::shared_ptr<Grid>()]() mutable {
        if (!started) started.reset(new Grid{launch});
        std::shared_ptr<void> closer(nullptr, [](void *) { close_device_memory(); });
        return started->run_slice();
    };
}

void preempt() { park(Fibre::PREEMPTED); }

void abandon(Fault cause) {
    fault = cause;
    _longjmp(scheduler, 1);
}

uint3 standin::thread_index() { return fibre->thread; }
uint3 standin::block_index() { return fibre->block->index; }
uint3 standin::block_size() { return grid->launch.block; }
uint3 standin::grid_size() { return grid->launch.grid; }
void standin::sleep() { park(Fibre::ASLEEP); }
void standin::trap() { abandon({CUDA_ERROR_LAUNCH_FAILED, "a kernel trapped", 0}); }
void standin::fence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

long long standin::nanoseconds() {
    return std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
}

int standin::barrier(bool vote) {
    Block &block = *fibre->block;
    fibre->generation = block.generation;
    block.arrived++, block.votes += vote;
    block.open_barrier_if_full();
    park(Fibre::AT_BARRIER);
    return block.result;
}
