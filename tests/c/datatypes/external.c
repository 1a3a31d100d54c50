/* The portable representation, external32. */
#include <limits.h>
#include <math.h>

#include "check.h"

#define EXTERNAL "external32"

static int from_hex(const char *hex, unsigned char *bytes) {
    int size = 0;
    while (*hex) sscanf(hex, "%2hhx", &bytes[size++]), hex += 2;
    return size;
}

/* Checks that one item converts to these bytes, and that they convert back and forth again. */
static void check_external(MPI_Datatype type, const void *item, const char *hex) {
    unsigned char want[32];
    long double back[2];
    MPI_Aint size, position = 0;
    MPI_Count end = 0;
    note("%s", hex);
    MPI_Pack_external_size(EXTERNAL, 1, type, &size);
    CHECK_EQ(size, from_hex(hex, want));
    unsigned char *got = guarded(size);
    MPI_Pack_external(EXTERNAL, item, 1, type, got, size, &position);
    CHECK(position == size && memcmp(got, want, size) == 0);
    memset(back, BLANK, sizeof back);
    MPI_Unpack_external_c(EXTERNAL, want, size, &end, back, 1, type);
    CHECK_EQ(end, size);
    end = 0;
    MPI_Pack_external_c(EXTERNAL, back, 1, type, got, size, &end);
    CHECK(memcmp(got, want, size) == 0);
    release(got);
}

CASE(external_values, RANKS(1)) {
    check_external(MPI_CHAR, "A", "41");
    check_external(MPI_SHORT, &(short){-2}, "fffe");
    check_external(MPI_INT, &(int){0x01020304}, "01020304");
    check_external(MPI_LONG, &(long){INT_MIN}, "80000000");
    check_external(MPI_UNSIGNED_LONG, &(unsigned long){UINT_MAX}, "ffffffff");
    check_external(MPI_AINT, &(MPI_Aint){1L << 40}, "0000010000000000");
    check_external(MPI_FLOAT, &(float){1.5}, "3fc00000");
    check_external(MPI_DOUBLE, &(double){-2}, "c000000000000000");
    check_external(MPI_C_FLOAT_COMPLEX, (float[]){1, 2}, "3f80000040000000");
    if (!on_flint) return;
    check_external(MPI_WCHAR, &(wchar_t){0xfe01}, "fe01");
    check_external(MPI_COMPLEX, (float[]){1, 2}, "3f80000040000000");
    check_external(MPI_COMPLEX4, (short[]){1, 2}, "00010002");
    check_external(MPI_LONG_INT, (long[]){-1, 2}, "ffffffff00000002");
    check_external(MPI_INTEGER16, (long[]){1, 2}, "00000000000000020000000000000001");
    check_external(MPI_C_LONG_DOUBLE_COMPLEX, (long double[]){-1.5, INFINITY},
                   "bfff8000000000000000000000000000"
                   "7fff0000000000000000000000000000");
}

static void reverse(void *bytes, size_t size) {
    for (char *low = bytes, *high = low + size - 1; low < high; low++, high--) {
        char kept = *low;
        *low = *high, *high = kept;
    }
}

/* The compiler's conversions are the model. */
CASE(long_double_rounds_as_the_compiler_does, RANKS(1), FLINT_ONLY("MPICH only swaps bytes")) {
    uint64_t seed = 1;
    const uint64_t exponents[] = {0, 1, 0x3fff, 0x7ffe, 0x7fff};
    const uint64_t highs[] = {0, ~0ULL, 1}, lows[] = {0, 1, 1ULL << 48, 3ULL << 48, ~0ULL};
    return_errors();
    for (int round = 0; round < 20000; round++) {
        uint64_t choice = next_random(&seed), words[2] = {next_random(&seed), next_random(&seed)};
        if (choice & 1) words[0] = lows[(choice >> 8) % 5];
        if (choice & 2) words[1] = highs[(choice >> 16) % 3];
        if (choice & 4) words[1] = (words[1] & ~(0x7fffULL << 48)) | exponents[(choice >> 24) % 5] << 48;
        note("%016llx%016llx", (long long)words[1], (long long)words[0]);
        __extension__ _Float128 wide;
        memcpy(&wide, words, 16);
        long double want = wide, got;
        reverse(words, 16);
        MPI_Aint position = 0;
        int code = MPI_Unpack_external(EXTERNAL, words, 16, &position, &got, 1, MPI_LONG_DOUBLE);
        bool overflows = isinf(want) && want != wide;
        CHECK_CLASS(code, overflows ? MPI_ERR_CONVERSION : MPI_SUCCESS);
        if (overflows) continue;
        CHECK(isnan(want) ? isnan(got) : got == want && !signbit(got) == !signbit(want));

        position = 0;
        MPI_Pack_external(EXTERNAL, &got, 1, MPI_LONG_DOUBLE, &wide, 16, &position);
        reverse(&wide, 16);
        CHECK(isnan(want) ? wide != wide : wide == want);
    }
}

CASE(external_errors, RANKS(1), FLINT_ONLY("MPICH cuts off what does not fit")) {
    char out[8192], text[MPI_MAX_ERROR_STRING];
    long longs[1000] = {[700] = INT_MAX + 1L};
    MPI_Aint at = 0;
    int length;
    return_errors();
    MPI_Error_string(MPI_Pack_external(EXTERNAL, longs, 1000, MPI_LONG, out, 8192, &at), text, &length);
    CHECK(strstr(text, "MPI_ERR_CONVERSION") && strstr(text, "element 700, an MPI_LONG"));
    CHECK_CLASS(MPI_Pack_external(EXTERNAL, &(long){-1}, 1, MPI_UNSIGNED_LONG, out, 8, &at),
                MPI_ERR_CONVERSION);
    CHECK_CLASS(MPI_Pack_external(EXTERNAL, &(wchar_t){0x10000}, 1, MPI_WCHAR, out, 8, &at),
                MPI_ERR_CONVERSION);
    CHECK_CLASS(MPI_Pack_external(EXTERNAL, longs, 3, MPI_LONG, out, 11, &at), MPI_ERR_TRUNCATE);
    CHECK_CLASS(MPI_Unpack_external(EXTERNAL, out, 11, &at, longs, 3, MPI_LONG), MPI_ERR_TRUNCATE);
    CHECK_CLASS(MPI_Pack_external_size("native", 1, MPI_INT, &at), MPI_ERR_UNSUPPORTED_DATAREP);
    CHECK_EQ(at, 0);

    int truths[2];
    MPI_Unpack_external(EXTERNAL, "\0\2\0\0\0\0\0", 8, &at, truths, 2, MPI_LOGICAL);
    CHECK(truths[0] == 1 && truths[1] == 0);
}
