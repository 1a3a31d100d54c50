// What the stand-in does for a kernel that is compiled for the host.
#pragma once

#include <stddef.h>

struct uint3 {
    unsigned x, y, z;
};

namespace standin {

using Entry = void (*)(const void *const *parameters);
void add_kernel(const char *name, Entry entry, const size_t *parameter_bytes, size_t count);

uint3 thread_index();
uint3 block_index();
uint3 block_size();
uint3 grid_size();
void sleep();
// Returns how many threads of the block voted.
int barrier(bool vote);
void fence();
long long nanoseconds();
[[noreturn]] void trap();
void before_atomic(const volatile void *address, size_t bytes);
void *copy(void *to, const void *from, size_t bytes);

} // namespace standin
