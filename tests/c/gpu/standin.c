/* The ways in which the stand-in is stricter than a GPU need be. */
#include "gpu.h"

#include <pthread.h>

#define STRICTER STANDIN_ONLY("a GPU may forgive this")

static void check_kernel_faults(CUresult error, const char *kernel, void *parameters) {
    gpu_launch(NULL, kernel, 1, parameters);
    CU_GIVES(cuCtxSynchronize(), error);
    CU_GIVES(cuMemAlloc(&(CUdeviceptr){0}, 8), error);
    CU(cuDevicePrimaryCtxReset(0));
    gpu_start(0);
}

static void check_fill_faults(void *memory, size_t bytes) {
    struct pattern_parameters parameters = {.data = memory, .bytes = bytes};
    check_kernel_faults(CUDA_ERROR_ILLEGAL_ADDRESS, "test_fill", &parameters);
}

CASE(standin_checks_what_kernels_touch, RANKS(1), STRICTER) {
    setenv("STANDIN_QUIET", "1", true);
    gpu_start(1);
    char pageable[8], *on_other_device = gpu_alloc(8);
    gpu_start(0);
    check_fill_faults(pageable, 8);
    check_fill_faults(on_other_device, 8);
    check_fill_faults(gpu_alloc(100), 101);
    char *freed = gpu_alloc(8);
    gpu_free(freed);
    check_fill_faults(freed, 8);
    struct word_parameters odd = {(void *)((char *)gpu_alloc(16) + 4), 1};
    check_kernel_faults(CUDA_ERROR_MISALIGNED_ADDRESS, "test_add", &odd);
    CU(standin_fail(NULL));
    CU_GIVES(cuStreamSynchronize(NULL), CUDA_ERROR_LAUNCH_FAILED);
}

CASE(standin_reuses_addresses_and_leaves_garbage, RANKS(1), STRICTER) {
    gpu_start(0);
    unsigned long long ids[2], contents;
    char *addresses[2];
    for (int i = 0; i < 2; i++) {
        addresses[i] = gpu_alloc(8);
        CU(cuPointerGetAttribute(&ids[i], CU_POINTER_ATTRIBUTE_BUFFER_ID,
                                 DEVICE_POINTER(addresses[i])));
        gpu_copy(&contents, addresses[i], 8);
        CHECK(contents != 0);
        CU(cuMemsetD8(DEVICE_POINTER(addresses[i]), 0, 8));
        gpu_free(addresses[i]);
    }
    CHECK(addresses[0] == addresses[1] && ids[0] != ids[1]);
    CHECK_COUNT("cuMemAlloc", 2);
    CHECK_COUNT("live device", 0);
}

static void *free_on_a_thread(void *memory) {
    pthread_setname_np(pthread_self(), "freeing");
    gpu_start(0);
    gpu_free(memory);
    return NULL;
}

CASE(standin_stalls_behind_a_waiting_stream, RANKS(1), STRICTER) {
    gpu_start(0);
    CUstream waiting = gpu_stream(), other = gpu_stream();
    volatile unsigned long long *gate = gpu_pinned(16), *written = gate + 1;
    CU(cuStreamWaitValue64(waiting, DEVICE_POINTER(gate), 1, CU_STREAM_WAIT_VALUE_GEQ));
    CU(cuStreamWriteValue64(other, DEVICE_POINTER(written), 1, 0));
    if (!one_queue()) CU(cuStreamSynchronize(other));
    CHECK_COUNT("thread freeing", 0);
    pthread_t thread;
    CHECK_EQ(pthread_create(&thread, NULL, free_on_a_thread, gpu_alloc(8)), 0);
    while (standin_count("cuMemFree") == 0) sleep_ms(1);
    sleep_ms(20);
    CHECK_EQ(*written, !one_queue());
    CHECK_COUNT("live device", 1);
    *gate = 1;
    pthread_join(thread, NULL);
    CHECK_EQ(*written, 1);
    CHECK_COUNT("live device", 0);
    CHECK(standin_count("thread freeing") > 0);
}

CASE(standin_lags, RANKS(1), STRICTER) {
    setenv("STANDIN_LAG_US", "100000", true);
    gpu_start(0);
    volatile unsigned long long *word = gpu_pinned(8);
    double start = MPI_Wtime();
    CU(cuStreamWriteValue64(NULL, DEVICE_POINTER(word), 1, 0));
    while (*word == 0) sleep_ms(1);
    CHECK(MPI_Wtime() - start >= 0.05);
}

CASE(standin_takes_away_what_its_modes_say, RANKS(1), STRICTER) {
    setenv("STANDIN_DEVICES", "0", true);
    gpu_load();
    CU_GIVES(cuInit(0), CUDA_ERROR_NO_DEVICE);
    setenv("STANDIN_DEVICES", "1", true);
    setenv("STANDIN_NO_64_BIT", "1", true);
    setenv("STANDIN_FAIL_AT", "2", true);
    gpu_start(0);
    CU_GIVES(cuDeviceGet(&(CUdevice){0}, 1), CUDA_ERROR_INVALID_DEVICE);
    uint32_t *word = gpu_pinned(8);
    CU_GIVES(cuStreamWriteValue64(NULL, DEVICE_POINTER(word), 1, 0), CUDA_ERROR_NOT_SUPPORTED);
    for (uint32_t value = 1; value <= 2; value++)
        CU(cuStreamWriteValue32(NULL, DEVICE_POINTER(word), value, 0));
    CU_GIVES(cuStreamSynchronize(NULL), CUDA_ERROR_LAUNCH_FAILED);
    CHECK_EQ(*word, 1);

    void *found;
    CU(cuGetProcAddress("cuMemAlloc", &found, 12000, 0, NULL));
    CHECK(found == cuMemAlloc);
}
