// The part of CUDA C++ that kernels may use, for the host's compiler.
#pragma once

#include "kernel_host.h"

#include <math.h>
#include <stdint.h>
#include <string.h>
#include <utility>

#ifndef __global__
#define __global__
#endif
#define __device__
#define __host__
#define __constant__
#define __grid_constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

#define threadIdx (standin::thread_index())
#define blockIdx (standin::block_index())
#define blockDim (standin::block_size())
#define gridDim (standin::grid_size())
#define memcpy standin::copy
#define UNCHECKED __attribute__((no_sanitize("thread"), noinline))

struct __align__(8) uint2 {
    unsigned x, y;
};
struct __align__(16) uint4 {
    unsigned x, y, z, w;
};
struct __align__(16) ulonglong2 {
    unsigned long long x, y;
};

inline void __nanosleep(unsigned) { standin::sleep(); }
inline void __threadfence() { standin::fence(); }
inline void __threadfence_block() { standin::fence(); }
inline void __threadfence_system() { standin::fence(); }
inline void __syncthreads() { standin::barrier(false); }
inline int __syncthreads_count(int vote) { return standin::barrier(vote); }
inline int __syncthreads_or(int vote) { return standin::barrier(vote) > 0; }
inline int __syncthreads_and(int vote) { return standin::barrier(!vote) == 0; }
inline long long clock64() { return standin::nanoseconds(); }
[[noreturn]] inline void __trap() { standin::trap(); }

template <class T> T min(T a, T b) { return b < a ? b : a; }
template <class T> T max(T a, T b) { return a < b ? b : a; }
template <class T> T __ldg(const T *address) { return *address; }
template <class T> T __ldcg(const T *address) { return *address; }
template <class T> T __ldcv(const T *address) { return *address; }

// Kernels are compiled without contraction, so these round once, as on a GPU.
#define ROUNDED(name, operator)                                                                    \
    inline float __f##name##_rn(float a, float b) { return a operator b; }                         \
    inline double __d##name##_rn(double a, double b) { return a operator b; }
ROUNDED(add, +) ROUNDED(sub, -) ROUNDED(mul, *)

#define REINTERPRET(name, To, From)                                                                \
    inline To name(From value) { return __builtin_bit_cast(To, value); }
REINTERPRET(__float_as_int, int, float)
REINTERPRET(__float_as_uint, unsigned, float)
REINTERPRET(__int_as_float, float, int)
REINTERPRET(__uint_as_float, float, unsigned)
REINTERPRET(__double_as_longlong, long long, double)
REINTERPRET(__longlong_as_double, double, long long)

namespace standin {

template <class T> using Operand = std::type_identity_t<T>;

template <class T, class Change> UNCHECKED T update(T *address, Change change) {
    before_atomic(address, sizeof(T));
    T old = *(volatile T *)address, changed;
    do changed = change(old);
    while (!__atomic_compare_exchange(address, &old, &changed, false, __ATOMIC_SEQ_CST,
                                      __ATOMIC_SEQ_CST));
    return old;
}

template <class T> UNCHECKED T parameter(const void *const *all, size_t index) {
    union Bytes {
        Bytes() {}
        T value;
    } bytes;
    __builtin_memcpy((void *)&bytes, all[index], sizeof(T));
    return bytes.value;
}

template <auto kernel, class... Parameters, size_t... indices>
UNCHECKED void enter_kernel(const void *const *all, void (*)(Parameters...),
                            std::index_sequence<indices...>) {
    kernel(parameter<Parameters>(all, indices)...);
}

template <auto kernel, class... Parameters>
UNCHECKED bool register_kernel(const char *name, void (*)(Parameters...)) {
    static const size_t bytes[] = {sizeof(Parameters)..., 0};
    Entry entry = [](const void *const *all) {
        enter_kernel<kernel>(all, kernel, std::index_sequence_for<Parameters...>());
    };
    add_kernel(name, entry, bytes, sizeof...(Parameters));
    return true;
}

} // namespace standin

#define ATOMIC(name, result, ...)                                                                  \
    template <class T> T name(T *address, __VA_ARGS__) {                                           \
        return standin::update(address, [=]([[maybe_unused]] T old) -> T { return result; });      \
    }
#define ATOMICS(name, ...) ATOMIC(name, __VA_ARGS__) ATOMIC(name##_system, __VA_ARGS__)
ATOMICS(atomicAdd, old + value, standin::Operand<T> value)
ATOMICS(atomicSub, old - value, standin::Operand<T> value)
ATOMICS(atomicAnd, old & value, standin::Operand<T> value)
ATOMICS(atomicOr, old | value, standin::Operand<T> value)
ATOMICS(atomicMin, min(old, value), standin::Operand<T> value)
ATOMICS(atomicMax, max(old, value), standin::Operand<T> value)
ATOMICS(atomicExch, value, standin::Operand<T> value)
ATOMICS(atomicInc, old >= limit ? 0 : old + 1, standin::Operand<T> limit)
ATOMICS(atomicCAS, old == expected ? value : old, standin::Operand<T> expected,
        standin::Operand<T> value)

// The build appends one of these for each `__global__` function.
#define REGISTER_KERNEL(name)                                                                      \
    [[maybe_unused]] static bool name##_registered = standin::register_kernel<name>(#name, name);
