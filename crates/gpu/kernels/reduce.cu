// Reductions, with the bits that flint-op gives. src/reduction.rs has the other half of the struct.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;

enum Operation : u32 { MAX, MIN, SUM, PROD, LAND, LOR, LXOR, BAND, BOR, BXOR };
enum Format : u32 { I8, I16, I32, I64, U8, U16, U32, U64, F16, BF16, F32, F64, C32, C64 };

struct Reduce {
    u64 left, right, out, bytes;
    Operation operation;
    Format format;
    // The sign of the NaN that the host's CPU makes of an invalid operation.
    u64 invalid_sign;
};

template <class T> struct __align__(16) Vector {
    T lanes[16 / sizeof(T)];
};

// Takes 16 bytes at a time as far as the operands' alignment allows.
template <class T, class Rule> __device__ inline void sweep(const Reduce &task, Rule rule) {
    const u64 lanes = 16 / sizeof(T), threads = (u64)gridDim.x * blockDim.x;
    const u64 first = (u64)blockIdx.x * blockDim.x + threadIdx.x;
    const u64 vectors = (task.left | task.right | task.out) % 16 ? 0 : task.bytes / 16;
#pragma unroll 1
    for (u64 i = first; i < vectors; i += threads) {
        Vector<T> a = ((const Vector<T> *)task.left)[i], b = ((const Vector<T> *)task.right)[i];
#pragma unroll
        for (u64 lane = 0; lane < lanes; lane++) a.lanes[lane] = rule(a.lanes[lane], b.lanes[lane]);
        ((Vector<T> *)task.out)[i] = a;
    }
#pragma unroll 1
    for (u64 i = vectors * lanes + first; i < task.bytes / sizeof(T); i += threads)
        ((T *)task.out)[i] = rule(((const T *)task.left)[i], ((const T *)task.right)[i]);
}

#define RULE(T, result) sweep<T>(task, [=](T a, T b) -> T { return result; })

template <class T> __device__ inline void extreme(const Reduce &task) {
    task.operation == MAX ? RULE(T, a > b ? a : b) : RULE(T, a < b ? a : b);
}

// `T` is unsigned. The host sends signed types here for all but their extremes.
template <class T> __device__ inline void integer(const Reduce &task) {
    switch (task.operation) {
    case SUM: return RULE(T, a + b);
    case PROD: return RULE(T, 1u * a * b);
    case LAND: return RULE(T, a && b);
    case LOR: return RULE(T, a || b);
    case LXOR: return RULE(T, !a != !b);
    case BAND: return RULE(T, a & b);
    case BOR: return RULE(T, a | b);
    case BXOR: return RULE(T, a ^ b);
    default: return extreme<T>(task);
    }
}

// Reals are held as bits, since a GPU keeps no payload of a NaN.
template <class Held, Held infinity, Held quiet> struct Layout {
    typedef Held Bits;
    static const Bits SIGN = (Bits)1 << (8 * sizeof(Bits) - 1), QUIET = quiet, PLAIN_NAN = infinity | quiet;
    __device__ static bool is_nan(Bits bits) { return (Bits)(bits & ~SIGN) > infinity; }
};

struct Double : Layout<u64, 0x7ffull << 52, 1ull << 51> {
    __device__ static double value(u64 bits) { return __longlong_as_double(bits); }
    __device__ static u64 bits(double value) { return __double_as_longlong(value); }
};

struct Single : Layout<u32, 0xffu << 23, 1u << 22> {
    __device__ static float value(u32 bits) { return __uint_as_float(bits); }
    __device__ static u32 bits(float value) { return __float_as_uint(value); }
};

struct Brain : Layout<u16, 0x7f80, 0x40> {
    __device__ static float value(u16 bits) { return __uint_as_float((u32)bits << 16); }
    __device__ static u16 bits(float value) {
        u32 wide = __float_as_uint(value);
        return (wide + 0x7fff + (wide >> 16 & 1)) >> 16;
    }
};

struct Half : Layout<u16, 0x7c00, 0x200> {
#ifdef __CUDA_ARCH__
    __device__ static float value(u16 bits) {
        float wide;
        asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(bits));
        return wide;
    }
    __device__ static u16 bits(float value) {
        u16 narrow;
        asm("cvt.rn.f16.f32 %0, %1;" : "=h"(narrow) : "f"(value));
        return narrow;
    }
#else
    static float value(u16 bits) { return __builtin_bit_cast(_Float16, bits); }
    static u16 bits(float value) { return __builtin_bit_cast(u16, (_Float16)value); }
#endif
};

template <class R, class Bits = typename R::Bits>
__device__ inline Bits pick(Bits a, Bits b, bool a_beats_b) {
    return R::is_nan(a) || a_beats_b ? a : b;
}

template <class R, class Value, class Bits = typename R::Bits>
__device__ inline Bits settle(Bits a, Bits b, Value result, Bits invalid) {
    if (result == result) return R::bits(result);
    return R::is_nan(a) ? a | R::QUIET : R::is_nan(b) ? b | R::QUIET : invalid;
}

template <class R> __device__ inline void real(const Reduce &task) {
    typedef typename R::Bits T;
    const T invalid = R::PLAIN_NAN | (task.invalid_sign ? R::SIGN : 0);
    switch (task.operation) {
    case MAX: return RULE(T, pick<R>(a, b, R::value(a) > R::value(b)));
    case MIN: return RULE(T, pick<R>(a, b, R::value(a) < R::value(b)));
    case SUM: return RULE(T, settle<R>(a, b, R::value(a) + R::value(b), invalid));
    default: return RULE(T, settle<R>(a, b, R::value(a) * R::value(b), invalid));
    }
}

template <class Bits> struct Complex {
    Bits re, im;
};

// The build forbids fused operations.
template <class R> __device__ inline void complex_product(const Reduce &task) {
    typedef Complex<typename R::Bits> T;
    sweep<T>(task, [](T left, T right) {
        auto a = R::value(left.re), b = R::value(left.im);
        auto c = R::value(right.re), d = R::value(right.im);
        auto re = a * c - b * d, im = a * d + b * c;
        const typename R::Bits nan = R::PLAIN_NAN;
        return T{re == re ? R::bits(re) : nan, im == im ? R::bits(im) : nan};
    });
}

extern "C" __global__ void __launch_bounds__(256) flint_reduce(Reduce task) {
    switch (task.format) {
    case I8: return extreme<signed char>(task);
    case I16: return extreme<short>(task);
    case I32: return extreme<int>(task);
    case I64: return extreme<long long>(task);
    case U8: return integer<u8>(task);
    case U16: return integer<u16>(task);
    case U32: return integer<u32>(task);
    case U64: return integer<u64>(task);
    case F16: return real<Half>(task);
    case BF16: return real<Brain>(task);
    case F32: return real<Single>(task);
    case F64: return real<Double>(task);
    case C32: return complex_product<Single>(task);
    case C64: return complex_product<Double>(task);
    }
}
