/* The parameters of the kernels in test_kernels.cu. */
#ifndef TEST_KERNELS_H
#define TEST_KERNELS_H

/* For `test_fill` and `test_check`. The seed is `seed` plus `*epoch`, if that is given. */
struct pattern_parameters {
    unsigned char *data;
    unsigned long long bytes, seed;
    const unsigned long long *epoch;
    unsigned long long *mismatches; /* `test_check` adds the number of wrong bytes */
};

/* to[i] = (from[i - 1] + from[i] + from[i + 1]) / 3, for i from 1 to `cells`. */
struct stencil_parameters {
    double *to;
    const double *from;
    unsigned long long cells;
};

/* `test_delay` takes `value` nanoseconds, `test_await` spins until `*word >= value`, and
 * `test_add` adds `value` to `*word`. */
struct word_parameters {
    unsigned long long *word, value;
};

/* `test_step` checks that each word of `in` is `expected` plus its index, and sets each word of
 * `out` to `next` plus its index. */
struct step_parameters {
    const unsigned long long *in;
    unsigned long long *out, words, expected, next, *mismatches;
};

#ifdef __cplusplus
__host__ __device__
#endif
static inline unsigned char pattern_byte(unsigned long long seed, unsigned long long index) {
    unsigned long long mixed = (seed * 0x9e3779b97f4a7c15ull + index) * 0xbf58476d1ce4e5b9ull;
    return (mixed ^ mixed >> 29) * 0x94d049bb133111ebull >> 56;
}

#endif
