/* Buffers whose every byte can be checked. */
#include "check.h"

enum { GUARD = 0xa5, GUARD_BYTES = 80, HEADER_BYTES = 16 };

/* SplitMix64. */
uint64_t next_random(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return bits ^ bits >> 31;
}

/* The payload's words step by this odd number, so none repeats within a message. */
static const uint64_t STEP = 0xd1342543de82ef95u;

void fill(void *buffer, size_t bytes, uint64_t seed) {
    unsigned char *at = buffer;
    uint64_t word = next_random(&seed);
    for (; bytes >= 8; bytes -= 8, at += 8, word += STEP) memcpy(at, &word, 8);
    memcpy(at, &word, bytes);
}

void check_payload(const char *file, int line, const void *buffer, size_t bytes, uint64_t seed) {
    const unsigned char *got = buffer;
    uint64_t word = next_random(&seed);
    size_t at = 0;
    for (uint64_t found; at + 8 <= bytes; at += 8, word += STEP) {
        memcpy(&found, got + at, 8);
        if (found != word) break;
    }
    unsigned char want[8];
    memcpy(want, &word, 8);
    for (int i = 0; i < 8 && at < bytes; i++, at++)
        if (got[at] != want[i])
            fail_at(file, line, "byte %zu of %zu is %#x, not %#x", at, bytes, got[at], want[i]);
}

void check_all(const char *file, int line, const void *buffer, size_t bytes, int value) {
    const unsigned char *got = buffer;
    if (bytes == 0 || (got[0] == value && memcmp(got, got + 1, bytes - 1) == 0)) return;
    size_t at = 0;
    while (got[at] == value) at++;
    fail_at(file, line, "byte %zu of %zu that nobody may write is now %#x", at, bytes, got[at]);
}

void *guarded(size_t bytes) {
    unsigned char *block = malloc(HEADER_BYTES + bytes + 2 * GUARD_BYTES);
    CHECK(block);
    unsigned char *buffer = block + HEADER_BYTES + GUARD_BYTES;
    memcpy(block, &bytes, sizeof bytes);
    memset(buffer - GUARD_BYTES, GUARD, GUARD_BYTES);
    memset(buffer, BLANK, bytes);
    memset(buffer + bytes, GUARD, GUARD_BYTES);
    return buffer;
}

void *payload(size_t bytes, uint64_t seed) {
    void *buffer = guarded(bytes);
    fill(buffer, bytes, seed);
    return buffer;
}

void release(void *buffer) {
    unsigned char *start = buffer, *block = start - GUARD_BYTES - HEADER_BYTES;
    size_t bytes;
    memcpy(&bytes, block, sizeof bytes);
    check_all(__FILE__, __LINE__, start - GUARD_BYTES, GUARD_BYTES, GUARD);
    check_all(__FILE__, __LINE__, start + bytes, GUARD_BYTES, GUARD);
    /* A library that still reads the buffer must not find the right bytes there. */
    explicit_bzero(buffer, bytes);
    free(block);
}

size_t next_size(size_t bytes) {
    if (bytes < 66) return bytes + 1;
    size_t power = 64;
    while (2 * power <= bytes) power *= 2;
    size_t sizes[] = {power + 1, (power + power / 3) | 1, 2 * power - 1};
    for (int i = 0; i < COUNT_OF(sizes); i++)
        if (sizes[i] > bytes) return sizes[i];
    return 2 * power;
}
