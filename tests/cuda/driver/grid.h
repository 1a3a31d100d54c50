// What the scheduler of a grid's threads and the checks of their accesses share.
#pragma once

#include "state.h"

constexpr size_t STACK_BYTES = 1 << 17;

// Of the kernel thread that is running.
inline CUcontext running_context;
inline char *running_stack;
inline long accesses_left, kernel_stores;
inline std::pair<const void *, size_t> last_access;

// Lets the grid's other threads run.
void preempt();
// Ends the kernel.
[[noreturn]] void abandon(Fault fault);
// Makes the device memory that kernels have touched fault again.
void close_device_memory();
