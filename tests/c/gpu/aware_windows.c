/* Device buffers at the origin of one-sided accesses. */
#include "gpu.h"

static void access_from_the_device(MPI_Win win, unsigned char *own, int bytes) {
    int peer = 1 - world_rank;
    void *data = device_payload(bytes, peer), *got = device_guarded(bytes + 8);
    void *old = device_guarded(bytes);
    MPI_Win_fence(0, win);
    MPI_Put(data, bytes, MPI_BYTE, peer, 0, bytes, MPI_BYTE, win);
    MPI_Win_fence(0, win);
    CHECK_PAYLOAD(own, bytes, world_rank);
    MPI_Get(got, bytes + 8, MPI_BYTE, peer, 0, bytes, MPI_BYTE, win);
    MPI_Win_fence(0, win);
    CHECK_DEVICE_PAYLOAD(got, bytes, peer);
    CHECK_DEVICE_BLANK((char *)got + bytes, 8);
    /* A short origin updates the start, and all of the target is fetched. */
    void *whole = device_guarded(bytes);
    MPI_Get_accumulate(data, bytes / 2, MPI_BYTE, whole, bytes, MPI_BYTE, peer, 0, bytes, MPI_BYTE,
                       MPI_REPLACE, win);
    MPI_Win_fence(0, win);
    CHECK_DEVICE_PAYLOAD(whole, bytes, peer);
    device_release(whole);
    MPI_Get_accumulate(data, bytes, MPI_BYTE, old, bytes, MPI_BYTE, peer, 0, bytes, MPI_BYTE,
                       MPI_BXOR, win);
    MPI_Win_fence(0, win);
    CHECK_DEVICE_PAYLOAD(old, bytes, peer);
    check_all(__FILE__, __LINE__, own, bytes, 0);
    device_release(data), device_release(got), device_release(old);
}

CASE(windows_take_device_buffers_at_the_origin, RANKS(2)) {
    enum { BYTES = 100000 };
    gpu_start(0);
    return_errors();
    MPI_Win win;
    unsigned char *own, *private = guarded(BYTES), *device = device_guarded(8);
    CHECK_CLASS(MPI_Win_create(device, 8, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win),
                MPI_ERR_UNSUPPORTED_OPERATION);
    MPI_Win_allocate(BYTES, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &own, &win);
    access_from_the_device(win, own, BYTES);
    MPI_Win_free(&win);
    MPI_Win_create(private, BYTES, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    access_from_the_device(win, private, 8);
    access_from_the_device(win, private, BYTES);
    MPI_Win_free(&win);
    release(private), device_release(device);
}
