/* The one-sided workloads, each on an allocated window and on one that is created over malloc's memory. */
#ifndef WINDOWS_H
#define WINDOWS_H

#include <stddef.h>

#define WINDOW_WORKLOADS(each)                                                                     \
    each("put", put) each("put-rate", put_rate) each("get", get) each("accumulate", accumulate)    \
    each("fetch-op", fetch_op) each("swap", swap) each("lock", lock) each("fence", fence)          \
    each("pscw", pscw)

#define DECLARE_WINDOW(label, name)                                                                \
    double allocated_##name(size_t size, long count);                                              \
    double created_##name(size_t size, long count);
#define WINDOW_ENTRIES(label, name)                                                                \
    {"win-allocated-" label, allocated_##name}, {"win-created-" label, created_##name},

WINDOW_WORKLOADS(DECLARE_WINDOW)

/* windows-bare.c */
double bare_copy(size_t size, long count);
double bare_copy_rate(size_t size, long count);
double bare_accumulate(size_t size, long count);
double bare_atomics(size_t size, long count);

#endif
