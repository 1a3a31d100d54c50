// Packs and unpacks. src/items.rs has the other half of each struct.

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

__device__ inline const Patch *patch_of(const Patch *table, u64 count, u64 word) {
    while (count > 1) {
        u64 half = count / 2;
        if (table[half].words_before <= word) table += half;
        count -= half;
    }
    return table;
}

template <class Word> __device__ inline void copy_words(const Copy &copy) {
    u64 end = copy.length ? copy.start + *copy.length : ~0ull;
    u64 threads = (u64)gridDim.x * blockDim.x;
    for (u64 word = (u64)blockIdx.x * blockDim.x + threadIdx.x; word < copy.words; word += threads) {
        Patch patch = copy.only;
        if (copy.table) patch = *patch_of(copy.table, copy.patches, word);
        u64 index = word - patch.words_before;
        u64 row = index / patch.row_words;
        u64 within = (index - row * patch.row_words) * sizeof(Word);
        u64 from = patch.from + row * patch.from_pitch + within;
        u64 to = patch.to + row * patch.to_pitch + within;
        if (from + sizeof(Word) <= end) {
            *(Word *)to = *(const Word *)from;
        } else {
#pragma unroll 1
            for (; from < end; from++, to++) *(char *)to = *(const char *)from;
        }
    }
}

extern "C" __global__ void __launch_bounds__(256) flint_copy(Copy copy) {
    switch (copy.word_bytes) {
    case 16: return copy_words<uint4>(copy);
    case 8: return copy_words<u64>(copy);
    case 4: return copy_words<unsigned>(copy);
    case 2: return copy_words<unsigned short>(copy);
    default: return copy_words<unsigned char>(copy);
    }
}
