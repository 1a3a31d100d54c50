// Copies and fills, which block the caller exactly where the driver's documentation allows.
#include "state.h"

namespace {

// An asynchronous copy of more pageable memory than this waits for its stream.
constexpr size_t STAGING_BYTES = 64 << 10;

enum Side { HOST = CU_MEMORYTYPE_HOST, DEVICE = CU_MEMORYTYPE_DEVICE, ANY = CU_MEMORYTYPE_UNIFIED };
enum Blocking { ASYNCHRONOUS, SYNCHRONOUS };

struct Rows {
    CUdeviceptr start;
    size_t pitch, width, height;
    bool pageable = false, host = false;

    size_t span() const { return pitch * (height - 1) + width; }
    char *view() const { return pageable ? (char *)start : engine_view(start, span()); }
};

Rows classified(Rows rows, int side) {
    Region *region = region_at(rows.start);
    rows.pageable = !region;
    rows.host = !region || region->on_host();
    require(rows.start && (side == HOST || side == DEVICE || side == ANY));
    require(region ? allocated(rows.start, rows.span()) : side != DEVICE);
    require(side != HOST || !region || !region->on_device());
    // Such as device memory that has been freed.
    require(region || !in_device_window(rows.start));
    return rows;
}

void copy_rows(const Rows &to, const Rows &from) {
    char *target = to.view(), *source = from.view();
    for (size_t row = 0; row < to.height; row++)
        memmove(target + row * to.pitch, source + row * from.pitch, to.width);
}

void transfer(Rows to, int to_side, Rows from, int from_side, CUstream stream, Blocking blocking) {
    stream = stream_for_work(stream);
    if (to.width == 0 || to.height == 0) return;
    to = classified(to, to_side), from = classified(from, from_side);
    Work work = [=] { return copy_rows(to, from), Step::done; };
    if (stream->capture) return void(enqueue(stream, work));

    size_t bytes = to.width * to.height;
    if (from.pageable && !to.host) {
        // The call returns once the source is staged, which is before the device has the data.
        if (blocking == SYNCHRONOUS || bytes > STAGING_BYTES)
            wait_for(stream->context, submit(stream, [] { return Step::done; }));
        std::shared_ptr<char[]> staging(new char[bytes]);
        Rows staged{(CUdeviceptr)staging.get(), to.width, to.width, to.height, true};
        copy_rows(staged, from);
        submit(stream, [to, staged, staging] { return copy_rows(to, staged), Step::done; });
        return;
    }
    Ticket ticket = submit(stream, work);
    if (to.pageable || (to.host && from.host) ||
        (blocking == SYNCHRONOUS && (to.host || from.host)))
        wait_for(stream->context, ticket);
}

template <class To, class From>
void copy(To to, Side to_side, From from, Side from_side, size_t bytes, CUstream stream = nullptr,
          Blocking blocking = SYNCHRONOUS) {
    transfer({(CUdeviceptr)to, bytes, bytes, 1}, to_side, {(CUdeviceptr)from, bytes, bytes, 1},
             from_side, stream, blocking);
}

void copy_2d(const CUDA_MEMCPY2D &copy, CUstream stream, Blocking blocking) {
    auto rows = [&](const copy_end &end) {
        require(end.pitch <= MAX_PITCH && end.pitch >= end.x_bytes + copy.width_bytes);
        CUdeviceptr base = end.memory_type == HOST ? (CUdeviceptr)end.host : end.device;
        return Rows{base + end.y * end.pitch + end.x_bytes, end.pitch, copy.width_bytes,
                    copy.height};
    };
    transfer(rows(copy.to), copy.to.memory_type, rows(copy.from), copy.from.memory_type, stream,
             blocking);
}

template <class Word>
void fill(CUdeviceptr start, Word value, size_t count, CUstream stream, Blocking blocking) {
    stream = stream_for_work(stream);
    if (count == 0) return;
    require(start % sizeof value == 0 && allocated(start, count * sizeof value));
    bool waits = blocking == SYNCHRONOUS && region_at(start)->on_host();
    Ticket ticket = enqueue(stream, [=] {
        std::fill_n((Word *)engine_view(start, count * sizeof value), count, value);
        return Step::done;
    });
    if (waits) wait_for(stream->context, ticket);
}

} // namespace

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
    CALL(copy(to, ANY, from, ANY, bytes));
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    CALL(copy(to, ANY, from, ANY, bytes, stream, ASYNCHRONOUS));
}

CUresult cuMemcpyHtoD_v2(CUdeviceptr to, const void *from, size_t bytes) {
    CALL(copy(to, DEVICE, from, HOST, bytes));
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
    CALL(copy(to, DEVICE, from, HOST, bytes, stream, ASYNCHRONOUS));
}

CUresult cuMemcpyDtoH_v2(void *to, CUdeviceptr from, size_t bytes) {
    CALL(copy(to, HOST, from, DEVICE, bytes));
}

CUresult cuMemcpyDtoHAsync_v2(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
    CALL(copy(to, HOST, from, DEVICE, bytes, stream, ASYNCHRONOUS));
}

CUresult cuMemcpyDtoD_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
    CALL(copy(to, DEVICE, from, DEVICE, bytes));
}

CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    CALL(copy(to, DEVICE, from, DEVICE, bytes, stream, ASYNCHRONOUS));
}

CUresult cuMemcpy2D_v2(const CUDA_MEMCPY2D *copy) { CALL(copy_2d(*copy, nullptr, SYNCHRONOUS)); }

CUresult cuMemcpy2DAsync_v2(const CUDA_MEMCPY2D *copy, CUstream stream) {
    CALL(copy_2d(*copy, stream, ASYNCHRONOUS));
}

CUresult cuMemsetD8_v2(CUdeviceptr start, unsigned char value, size_t count) {
    CALL(fill(start, value, count, nullptr, SYNCHRONOUS));
}

CUresult cuMemsetD8Async(CUdeviceptr start, unsigned char value, size_t count, CUstream stream) {
    CALL(fill(start, value, count, stream, ASYNCHRONOUS));
}

CUresult cuMemsetD32_v2(CUdeviceptr start, unsigned value, size_t count) {
    CALL(fill(start, value, count, nullptr, SYNCHRONOUS));
}

CUresult cuMemsetD32Async(CUdeviceptr start, unsigned value, size_t count, CUstream stream) {
    CALL(fill(start, value, count, stream, ASYNCHRONOUS));
}
