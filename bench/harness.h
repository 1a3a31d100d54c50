/* What the MPI benchmark and the bare one share. Nothing here calls MPI.
 *
 * `cargo xtask bench` starts a job of each library and asks them for samples in turn. Every rank
 * connects to its socket and sleeps there between samples, so a waiting job takes no CPU time:
 *
 *   rank:   RANK PID LIBRARY-VERSION
 *   driver: WORKLOAD SIZE WARM-UP COUNT
 *   rank:   FIGURE DISTANCE-BEFORE DISTANCE-AFTER
 */
#ifndef HARNESS_H
#define HARNESS_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

enum { RATE_WINDOW = 64, BANDWIDTH_WINDOW = 16 };

/* Does at least `count` operations of `size`. A timed workload returns seconds per operation. */
struct workload {
    const char *name;
    double (*run)(size_t size, long count);
};

struct half {
    _Atomic uint64_t turn;
    unsigned char payload[24];
};

/* One cache line, of which each of two ranks writes a half. The alignment keeps the next line,
 * which processors fetch along with it, out of use. */
struct line {
    _Alignas(128) struct half half[2];
};

struct buffers {
    unsigned char *send, *receive;
};

extern int rank, ranks;

/* A line shared by all ranks, free for workloads to use. */
extern struct line *spare_line;

/* Runs workloads until the driver hangs up. The arguments are SOCKET SHARED-FILE CPU CPU.
 * `workloads` ends with an empty entry. */
void serve(char **arguments, const char *version, const struct workload *workloads);

/* Two buffers from malloc. They stay while the size does, so that samples take no page faults. */
struct buffers buffers(size_t size);

/* The first of `count` stamps that no message has had yet. All ranks ask for the same counts. */
uint64_t take_stamps(uint64_t count);

void *allocate(size_t size);
double now(void);
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

static inline void announce(struct half *own, uint64_t turn)
{
    atomic_store_explicit(&own->turn, turn, memory_order_release);
}

static inline int announced(struct half *other, uint64_t turn)
{
    return atomic_load_explicit(&other->turn, memory_order_acquire) >= turn;
}

/* Leaving a spin without this costs a pipeline flush. */
static inline void relax(void)
{
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

static inline void await(struct half *other, uint64_t turn)
{
    while (!announced(other, turn))
        relax();
}

#endif
