// The kernels of the tests and the benchmark, for nvcc and for the stand-in.
#include "test_kernels.h"

#define EACH_INDEX(i, count)                                                                       \
    for (unsigned long long i = 1ull * blockIdx.x * blockDim.x + threadIdx.x,                      \
                            stride = 1ull * gridDim.x * blockDim.x;                                \
         i < (count); i += stride)

static __device__ unsigned long long seed_of(const pattern_parameters &p) {
    return p.seed + (p.epoch ? *p.epoch : 0);
}

static __device__ unsigned long long nanoseconds() {
#ifdef __CUDA_ARCH__
    unsigned long long time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
#else
    return clock64();
#endif
}

extern "C" __global__ void test_fill(pattern_parameters p) {
    unsigned long long seed = seed_of(p);
    EACH_INDEX(i, p.bytes) p.data[i] = pattern_byte(seed, i);
}

extern "C" __global__ void test_check(pattern_parameters p) {
    unsigned long long seed = seed_of(p), wrong = 0;
    EACH_INDEX(i, p.bytes) wrong += p.data[i] != pattern_byte(seed, i);
    if (wrong) atomicAdd(p.mismatches, wrong);
}

extern "C" __global__ void test_stencil(stencil_parameters p) {
    EACH_INDEX(i, p.cells) p.to[i + 1] = (p.from[i] + p.from[i + 1] + p.from[i + 2]) / 3;
}

extern "C" __global__ void test_step(step_parameters p) {
    unsigned long long wrong = 0;
    EACH_INDEX(i, p.words) {
        if (p.in) wrong += p.in[i] != p.expected + i;
        p.out[i] = p.next + i;
    }
    if (wrong) atomicAdd(p.mismatches, wrong);
}

extern "C" __global__ void test_delay(word_parameters p) {
    for (unsigned long long end = nanoseconds() + p.value; nanoseconds() < end;) __nanosleep(1000);
}

// The last thread of each block watches the word, and the others wait for that thread.
extern "C" __global__ void test_await(word_parameters p) {
    if (threadIdx.x == blockDim.x - 1)
        while (*(volatile unsigned long long *)p.word < p.value) __nanosleep(100);
    __syncthreads();
    if (*(volatile unsigned long long *)p.word < p.value) __trap();
}

extern "C" __global__ void test_add(word_parameters p) {
    __threadfence_system();
    *(volatile unsigned long long *)p.word = *(volatile unsigned long long *)p.word + p.value;
}
