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

static inline void fill(unsigned char *message, size_t size, uint64_t stamp)
{
    uint64_t word = stamp * SPREAD;
    size_t words = size / 8;
    for (size_t i = 0; i < words; i++, word += STRIDE)
        memcpy(message + 8 * i, &word, 8);
    for (size_t i = 0; i < size % 8; i++, word >>= 8)
        message[8 * words + i] = (unsigned char)word;
}

static inline void check(const unsigned char *message, size_t size, uint64_t stamp)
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

#endif
