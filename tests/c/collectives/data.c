/* What a call's blocks hold. Checking a block blanks it, so what remains is a stray write. */
#include "call.h"

static const uint32_t BLANK_WORD = BLANK * 0x01010101u;

static uint32_t first_word(const struct call *call, int edge) {
    uint64_t state = (uint64_t)call->trial.seed << 32 ^ (uint64_t)call->round << 20 ^ edge;
    return next_random(&state);
}

/* As a float, a word is normal and has any sign; as an affine map, it has an odd factor. */
static inline uint32_t word_at(uint32_t first, int index) {
    return ((first + index * 0x9e3779b1u) & 0x87ffffff) | 0x38010000;
}

/* A word is the map x -> upper half * x + lower half, modulo 2^16. */
static inline uint32_t combine(enum operation operation, uint32_t left, uint32_t right) {
    if (operation == COMPOSITION)
        return (left >> 16) * (right >> 16) << 16 | (((left >> 16) * right + left) & 0xffff);
    if (operation != FLOAT_SUM) return left + right;
    union {
        uint32_t bits;
        float value;
    } a = {left}, b = {right};
    a.value += b.value;
    return a.bits;
}

/* Learns the layout from the datatype, and so calls MPI inside the operation. */
static void apply(enum operation operation, void *in, void *inout, MPI_Count count,
                  MPI_Datatype type) {
    int size;
    MPI_Aint offset, extent;
    MPI_Type_size(type, &size);
    MPI_Type_get_extent(type, &offset, &extent);
    uint32_t *left = (void *)((intptr_t)in + offset), *right = (void *)((intptr_t)inout + offset);
    for (MPI_Count i = 0; i < count * extent / (MPI_Count)sizeof *left; i += extent / size)
        right[i] = combine(operation, left[i], right[i]);
}

static void add(void *in, void *inout, int *count, MPI_Datatype *type) {
    apply(USER_SUM, in, inout, *count, *type);
}

static void compose(void *in, void *inout, MPI_Count *count, MPI_Datatype *type) {
    apply(COMPOSITION, in, inout, *count, *type);
}

MPI_Op new_operation(struct trial trial) {
    MPI_Op op = MPI_SUM;
    if (trial.operation == USER_SUM) MPI_Op_create(add, true, &op);
    if (trial.operation == COMPOSITION) MPI_Op_create_c(compose, false, &op);
    return op;
}

static uint32_t *words_of(const struct side *side, int block) {
    return side->row.words + (size_t)side->block[block].start * side->row.spread;
}

static void write_block(const struct call *call, const struct side *side, int block, int edge) {
    uint32_t *at = words_of(side, block), first = first_word(call, edge);
    for (int i = 0, length = side->block[block].length; i < length; i++, at += side->row.spread)
        *at = word_at(first, i);
}

static inline void take(uint32_t *at, uint32_t want, int block, int index) {
    if (*at != want) FAIL("word %d of block %d is %#x, not %#x", index, block, *at, want);
    *at = BLANK_WORD;
}

static void take_blocks(const struct call *call, const struct side *side) {
    for (int block = 0; block < side->blocks; block++) {
        if (side->block[block].edge == NO_EDGE) continue;
        uint32_t *at = words_of(side, block), first = first_word(call, side->block[block].edge);
        for (int i = 0, length = side->block[block].length; i < length; i++, at += side->row.spread)
            take(at, word_at(first, i), block, i);
    }
}

/* Reduces along the aligned binary tree: ((0 1) (2 3)) ((4 5) 6). */
static void take_result(const struct call *call, const struct side *side) {
    uint32_t firsts[MAX_BLOCKS], terms[MAX_BLOCKS] = {0}, *at = side->row.words;
    int addends = call->addends;
    for (int rank = 0; rank < addends; rank++) firsts[rank] = first_word(call, call->peer[rank]);
    for (int i = 0; i < call->receive.block[0].length; i++, at += side->row.spread) {
        for (int rank = 0; rank < addends; rank++)
            terms[rank] = word_at(firsts[rank], call->first_word + i);
        for (int width = 1; width < addends; width *= 2)
            for (int rank = 0; rank + width < addends; rank += 2 * width)
                terms[rank] = combine(call->trial.operation, terms[rank], terms[rank + width]);
        take(at, terms[0], 0, i);
    }
}

/* In place, reductions and scatters use only the send row, and the others only the receive row. */
static bool sends_from_receive_row(const struct call *call) {
    return call->trial.in_place && has(call->trial.collective, RECEIVES_BLOCKS);
}

void write_data(struct call *call) {
    call->round++;
    const struct side *send = &call->send;
    for (int i = 0; i < send->blocks; i++) {
        int edge = send->block[i].edge;
        if (edge == NO_EDGE) continue;
        if (!sends_from_receive_row(call)) write_block(call, send, i, edge);
        else if (has(call->trial.collective, SENDS_BLOCKS))
            write_block(call, &call->receive, i, edge);
        else write_block(call, &call->receive, call->rank, edge);
    }
}

/* Blanks the words that MPI leaves undefined. */
static void ignore(const struct row *row) {
    for (int i = 0; i < row->length; i++) row->words[(size_t)i * row->spread] = BLANK_WORD;
}

static void check_reduction(const struct call *call) {
    bool in_place = call->trial.in_place, has_result = call->receive.blocks && call->addends;
    if (has_result) take_result(call, in_place ? &call->send : &call->receive);
    else if (!on_flint) ignore(&call->receive.row);
    if (in_place && (has_result || !on_flint)) ignore(&call->send.row);
    else take_blocks(call, &call->send);
}

void check_data(struct call *call) {
    if (has(call->trial.collective, REDUCES)) {
        check_reduction(call);
    } else {
        if (!call->trial.in_place || sends_from_receive_row(call))
            take_blocks(call, &call->receive);
        if (!sends_from_receive_row(call)) take_blocks(call, &call->send);
    }
    check_blank_row(&call->send.row);
    check_blank_row(&call->receive.row);
}
