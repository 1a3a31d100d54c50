/* What every C test program shares: its cases, checks, payloads and ways to wait.
 *
 *     CASE(ping, RANKS(2, 5)) {
 *         CHECK_EQ(world_size > 1, true);
 *     }
 *
 * is a complete test. It runs between MPI_Init and MPI_Finalize, on each library and at each
 * job size. By hand: mpiexec -n 2 target/test/PROGRAM-flint ping
 */
#ifndef CHECK_H
#define CHECK_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct test_case {
    const char *name;
    void (*run)(void);
    int ranks[8];
    const char *flint_only, *one_host, *standin_only, *also_with[4];
    bool both_abis, driven, long_only, own_init, threaded;
    int thread_level;
    struct test_case *next;
};

/* Must begin its line, where the Rust harness finds it. Takes RANKS or DRIVEN, then any others. */
#define CASE(name_, ...)                                                                           \
    static void case_##name_(void);                                                                \
    __attribute__((constructor)) static void register_##name_(void) {                              \
        static struct test_case entry = {.name = #name_, .run = case_##name_, __VA_ARGS__};        \
        register_case(&entry);                                                                     \
    }                                                                                              \
    static void case_##name_(void)
#define RANKS(...) .ranks = {__VA_ARGS__} /* the job sizes to run at */
#define DRIVEN .driven = true             /* only a test in tests/tests starts it */
#define FLINT_ONLY(why) .flint_only = why /* not run on MPICH */
#define ONE_HOST(why) .one_host = why     /* kept on one host by `cargo xtask test --hosts` */
#define LONG_ONLY .long_only = true       /* run only by `cargo xtask test --long` */
#define OWN_INIT .own_init = true         /* it calls start_mpi and MPI_Finalize itself */
#define THREADS(level) .threaded = true, .thread_level = level

void register_case(struct test_case *entry);

extern int world_rank, world_size;
extern bool on_flint;         /* for the checks that go beyond the standard */
extern bool long_run;         /* set by --long */
extern char **case_arguments; /* what follows the case's name; ends with NULL */

/* MPI_Init_thread at exactly this level; sets the variables above. */
void start_mpi(int thread_level);
/* Whether all ranks share memory. All call it. */
bool world_is_one_host(void);
/* Reports that the case cannot run for want of a tool. The case then returns. */
void skip(const char *tool);

/* Checks. A failed one prints its place and the calling thread's last note, and ends the job. */

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))
#define FAIL(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)
#define CHECK(condition) ((condition) ? (void)0 : FAIL("%s is false", #condition))
#define CHECK_EQ(got, want) check_equal(__FILE__, __LINE__, #got, got, want)
/* The error class of a call's result; needs MPI_ERRORS_RETURN. */
#define CHECK_CLASS(call, want) check_equal(__FILE__, __LINE__, #call, class_of(call), want)
/* The same, and on Flint a part of its message. */
#define CHECK_ERROR(call, class, text) check_error(__FILE__, __LINE__, call, class, text)
#define CHECK_STATUS(status, source, tag, bytes)                                                   \
    check_status(__FILE__, __LINE__, status, source, tag, bytes)

__attribute__((format(printf, 1, 2))) void note(const char *format, ...);
__attribute__((format(printf, 3, 4), noreturn)) void fail_at(const char *file, int line,
                                                             const char *format, ...);
void check_equal(const char *file, int line, const char *text, long long got, long long want);
void check_status(const char *file, int line, const MPI_Status *status, int source, int tag,
                  size_t bytes);
void check_error(const char *file, int line, int code, int class, const char *text);
int class_of(int error_code);
/* Sets MPI_ERRORS_RETURN on MPI_COMM_WORLD and MPI_COMM_SELF. */
void return_errors(void);

/* Payloads. A seed stands for a byte sequence that differs from every other seed's. */

enum { BLANK = 0xee };

/* BLANK bytes between guard bytes, which `release` checks. */
void *guarded(size_t bytes);
/* Like `guarded`, but filled. */
void *payload(size_t bytes, uint64_t seed);
void release(void *buffer);
void fill(void *buffer, size_t bytes, uint64_t seed);
uint64_t next_random(uint64_t *state);

#define CHECK_PAYLOAD(buffer, bytes, seed) check_payload(__FILE__, __LINE__, buffer, bytes, seed)
#define CHECK_BLANK(buffer, bytes) check_all(__FILE__, __LINE__, buffer, bytes, BLANK)
void check_payload(const char *file, int line, const void *buffer, size_t bytes, uint64_t seed);
void check_all(const char *file, int line, const void *buffer, size_t bytes, int value);

/* The next message size to try: all up to 66, then 2^k - 1, 2^k, 2^k + 1 and an odd one between. */
size_t next_size(size_t bytes);
#define EACH_SIZE(bytes, most) for (size_t bytes = 0; bytes <= (most); bytes = next_size(bytes))

/* Waiting outside MPI. */

void sleep_ms(int milliseconds);
/* Makes a file of this name, which holds the process id, in the job's folder. */
__attribute__((format(printf, 1, 2))) void announce(const char *format, ...);
/* Waits until some process has announced the name, and fails after 20 s. */
__attribute__((format(printf, 1, 2))) void await(const char *format, ...);
/* A field of /proc/self/status in bytes, such as "VmRSS". */
size_t memory_use(const char *field);

#endif
