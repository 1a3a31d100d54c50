// Packs and unpacks. src/items.rs and src/transfer.rs have the other half of each struct.

typedef unsigned long long u64;

// Equal rows that lie evenly apart on both sides. Addresses and pitches are in bytes, and may wrap.
struct Patch {
    u64 words_before, row_words;
    u64 from, from_pitch;
    u64 to, to_pitch;
};

struct Copy {
    // The only patch, unless there is a table.
    Patch only;
    const Patch *table;
    u64 patches, words;
    // If not null, how many bytes from `start` on are there to be read.
    const u64 *length;
    u64 start;
    u64 word_bytes;
};

struct Shifts {
    u64 from, to;
};

struct Task {
    Copy copy;
    Shifts shifts;
    // If not null, the copy begins when this has reached the threshold.
    const volatile u64 *counter;
    u64 threshold;
};

struct Tasks {
    unsigned count;
    // Whether any has a counter.
    unsigned polls;
    Task tasks[31];
};

__device__ inline const Patch *patch_of(const Patch *table, u64 count, u64 word) {
    while (count > 1) {
        u64 half = count / 2;
        if (table[half].words_before <= word) table += half;
        count -= half;
    }
    return table;
}

template <class Word> __device__ inline void copy_words(const Copy &copy, Shifts shifts) {
    u64 end = copy.length ? copy.start + *copy.length : ~0ull;
    u64 threads = (u64)gridDim.x * blockDim.x;
    for (u64 word = (u64)blockIdx.x * blockDim.x + threadIdx.x; word < copy.words; word += threads) {
        Patch patch = copy.only;
        if (copy.table) patch = *patch_of(copy.table, copy.patches, word);
        u64 index = word - patch.words_before;
        u64 row = index / patch.row_words;
        u64 within = (index - row * patch.row_words) * sizeof(Word);
        u64 from = shifts.from + patch.from + row * patch.from_pitch + within;
        u64 to = shifts.to + patch.to + row * patch.to_pitch + within;
        if (from + sizeof(Word) <= end) {
            *(Word *)to = *(const Word *)from;
        } else {
#pragma unroll 1
            for (; from < end; from++, to++) *(char *)to = *(const char *)from;
        }
    }
}

__device__ inline void copy_share(const Copy &copy, Shifts shifts) {
    switch (copy.word_bytes) {
    case 16: return copy_words<uint4>(copy, shifts);
    case 8: return copy_words<u64>(copy, shifts);
    case 4: return copy_words<unsigned>(copy, shifts);
    case 2: return copy_words<unsigned short>(copy, shifts);
    default: return copy_words<unsigned char>(copy, shifts);
    }
}

extern "C" __global__ void __launch_bounds__(256) flint_copy(Copy copy) { copy_share(copy, {0, 0}); }

// Thread i of each block watches task i. Blocks never wait for each other, so they need not all be resident.
extern "C" __global__ void __launch_bounds__(256) flint_transfer(Tasks all) {
    const unsigned own = threadIdx.x;
    for (unsigned pending = (1u << all.count) - 1; pending;) {
        bool is_ready = false;
        if (all.polls) {
            if (own < all.count && pending >> own & 1) {
                const volatile u64 *counter = all.tasks[own].counter;
                is_ready = !counter || *counter >= all.tasks[own].threshold;
                // With the barrier, this orders the block's reads after the writer's fence.
                if (is_ready) __threadfence_system();
            }
            if (!__syncthreads_or(is_ready)) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
                __nanosleep(100);
#endif
                continue;
            }
        }
#pragma unroll 1
        for (unsigned i = 0; i < all.count; i++) {
            if (!(pending >> i & 1) || (all.polls && !__syncthreads_or(is_ready && own == i))) continue;
            const Task task = all.tasks[i];
            copy_share(task.copy, task.shifts);
            pending &= ~(1u << i);
        }
    }
}
