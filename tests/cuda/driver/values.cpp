// Stream memory operations: waiting for a value and writing one.
#include "state.h"

namespace {

using MemoryOperation = CUstreamBatchMemOpParams;

template <class Word> bool satisfies(Word found, Word value, unsigned flags) {
    switch (flags) {
    case CU_STREAM_WAIT_VALUE_GEQ: return std::make_signed_t<Word>(found - value) >= 0;
    case CU_STREAM_WAIT_VALUE_EQ: return found == value;
    case CU_STREAM_WAIT_VALUE_AND: return found & value;
    default: return Word(~(found | value));
    }
}

template <class Word> Work on_word(const MemoryOperation &operation, bool waits) {
    CUdeviceptr address = operation.address;
    Word value = operation.value;
    unsigned flags = operation.flags;
    require(sizeof value == 4 || !settings.no_64_bit, CUDA_ERROR_NOT_SUPPORTED);
    require(!(flags & CU_STREAM_WAIT_VALUE_FLUSH), CUDA_ERROR_NOT_SUPPORTED);
    require(flags <= (waits ? CU_STREAM_WAIT_VALUE_NOR : 1));
    require(address % sizeof value == 0 && allocated(address, sizeof value));
    require(region_at(address)->kind != Kind::managed);
    return [=] {
        Word *word = (Word *)engine_view(address, sizeof value);
        if (!waits) __atomic_store_n(word, value, __ATOMIC_SEQ_CST);
        bool done = !waits || satisfies(__atomic_load_n(word, __ATOMIC_SEQ_CST), value, flags);
        return done ? Step::done : Step::waiting;
    };
}

Work work_of(const MemoryOperation &operation) {
    switch (operation.operation) {
    case CU_STREAM_MEM_OP_WAIT_VALUE_32: return on_word<uint32_t>(operation, true);
    case CU_STREAM_MEM_OP_WAIT_VALUE_64: return on_word<uint64_t>(operation, true);
    case CU_STREAM_MEM_OP_WRITE_VALUE_32: return on_word<uint32_t>(operation, false);
    case CU_STREAM_MEM_OP_WRITE_VALUE_64: return on_word<uint64_t>(operation, false);
    case CU_STREAM_MEM_OP_BARRIER: return [] { return Step::done; };
    default: throw CUDA_ERROR_NOT_SUPPORTED;
    }
}

void enqueue_one(CUstream stream, int kind, CUdeviceptr address, uint64_t value, unsigned flags) {
    stream = stream_for_work(stream);
    enqueue(stream, work_of({kind, address, value, flags, {}}));
}

} // namespace

CUresult cuStreamWaitValue32_v2(CUstream stream, CUdeviceptr at, uint32_t value, unsigned flags) {
    CALL(enqueue_one(stream, CU_STREAM_MEM_OP_WAIT_VALUE_32, at, value, flags));
}

CUresult cuStreamWaitValue64_v2(CUstream stream, CUdeviceptr at, uint64_t value, unsigned flags) {
    CALL(enqueue_one(stream, CU_STREAM_MEM_OP_WAIT_VALUE_64, at, value, flags));
}

CUresult cuStreamWriteValue32_v2(CUstream stream, CUdeviceptr at, uint32_t value, unsigned flags) {
    CALL(enqueue_one(stream, CU_STREAM_MEM_OP_WRITE_VALUE_32, at, value, flags));
}

CUresult cuStreamWriteValue64_v2(CUstream stream, CUdeviceptr at, uint64_t value, unsigned flags) {
    CALL(enqueue_one(stream, CU_STREAM_MEM_OP_WRITE_VALUE_64, at, value, flags));
}

CUresult cuStreamBatchMemOp_v2(CUstream stream, unsigned count, MemoryOperation *operations,
                               unsigned flags) {
    CALL({
        stream = stream_for_work(stream);
        require(count > 0 && count < 256 && flags == 0);
        std::vector<Work> batch;
        for (unsigned i = 0; i < count; i++) batch.push_back(work_of(operations[i]));
        for (Work &work : batch) enqueue(stream, work);
    });
}

// The first versions need an option of the kernel module, which is off by default.
#define FIRST_VERSION(name)                                                                        \
    EXPORTED CUresult name() { CALL(throw CUDA_ERROR_NOT_SUPPORTED); }
FIRST_VERSION(cuStreamWaitValue32)
FIRST_VERSION(cuStreamWaitValue64)
FIRST_VERSION(cuStreamWriteValue32)
FIRST_VERSION(cuStreamWriteValue64)
FIRST_VERSION(cuStreamBatchMemOp)
