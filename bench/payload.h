/* Message contents: written before every send and checked after every receive.
 *
 * Word i of a message is stamp * SPREAD + i * STRIDE, so stale, shifted and swapped data all
 * show. Both loops are simple enough for the compiler to vectorise. */
#ifndef PAYLOAD_H
#define PAYLOAD_H

#include <stdint.h>
#include <string.h>

#include "harness.h"

#define SPREAD UINT64_C(0x9e3779b97f4a7c15)
#define STRIDE UINT64_C(0x0d0b070503011311)

/* Rust cannot inline these. So its rows and their twins in C call the same machine code, and differ
 * only in how they reach MPI. */
#ifdef CALLED_PAYLOAD
#define PAYLOAD __attribute__((weak, noinline, aligned(64)))
#else
#define PAYLOAD static inline __attribute__((always_inline))
#endif

PAYLOAD void fill(unsigned char *message, size_t size, uint64_t stamp)
{
    uint64_t word = stamp * SPREAD;
    size_t words = size / 8;
    for (size_t i = 0; i < words; i++, word += STRIDE)
        memcpy(message + 8 * i, &word, 8);
    for (size_t i = 0; i < size % 8; i++, word >>= 8)
        message[8 * words + i] = (unsigned char)word;
}

PAYLOAD void check(const unsigned char *message, size_t size, uint64_t stamp)
{
    uint64_t word = stamp * SPREAD, wrong = 0;
    size_t words = size / 8;
    for (size_t i = 0; i < words; i++, word += STRIDE) {
        uint64_t found;
        memcpy(&found, message + 8 * i, 8);
        wrong |= found ^ word;
    }
    for (size_t i = 0; i < size % 8; i++, word >>= 8)
        wrong |= message[8 * words + i] ^ (unsigned char)word;
    if (wrong)
        fail("a message of %zu bytes arrived with wrong contents", size);
}

/* Term i of rank r is first + i + r: whole numbers, whose sums are exact in any order. */
PAYLOAD void fill_terms(unsigned char *bytes, int count, double first)
{
    double *terms = (double *)bytes;
    for (int i = 0; i < count; i++)
        terms[i] = first + rank + i;
}

/* Checks the sums over the lowest `addends` ranks. */
PAYLOAD void check_sums(const unsigned char *bytes, int count, double first, int addends)
{
    const double *sums = (const double *)bytes;
    double lowest = addends * first + addends * (addends - 1) / 2, step = addends;
    uint64_t wrong = 0;
    for (int i = 0; i < count; i++)
        wrong |= sums[i] != lowest + step * i;
    if (wrong)
        fail("a reduction of %d doubles gave a wrong sum", count);
}

#endif
