#include "rows.h"

enum { WORD_BYTES = sizeof(uint32_t), BELOW = -4096 };

int words_per_item(enum layout layout, int block) {
    if (layout == WHOLE_BLOCK && block > 0) return block;
    bool tens = layout == TEN_WORDS || layout == TEN_SPREAD_WORDS || layout == BELOW_ADDRESS;
    return tens && block % 10 == 0 ? 10 : 1;
}

static MPI_Datatype item_type(MPI_Datatype word, int words, int spread, MPI_Aint offset) {
    MPI_Datatype vector, moved, item;
    MPI_Type_vector(words, 1, spread, word, &vector);
    MPI_Type_create_hindexed_block(1, 1, &offset, vector, &moved);
    MPI_Type_create_resized(moved, offset, (MPI_Aint)WORD_BYTES * words * spread, &item);
    MPI_Type_commit(&item);
    MPI_Type_free(&vector);
    MPI_Type_free(&moved);
    return item;
}

struct row new_row(enum layout layout, MPI_Datatype word, int block, int length) {
    struct row row = {.length = length,
                      .spread = layout == SPREAD_WORD || layout == TEN_SPREAD_WORDS ? 2 : 1,
                      .per_item = words_per_item(layout, block),
                      .type = word,
                      .single = word,
                      .owns_types = layout != WORD};
    row.words = guarded((size_t)WORD_BYTES * length * row.spread);
    MPI_Aint offset = layout == BELOW_ADDRESS ? BELOW : 0;
    if (layout == FROM_BOTTOM) MPI_Get_address(row.words, &offset);
    row.address = layout == FROM_BOTTOM ? MPI_BOTTOM : (void *)((intptr_t)row.words - offset);
    if (row.owns_types) {
        row.type = item_type(word, row.per_item, row.spread, offset);
        row.single = item_type(word, 1, row.spread, offset);
    }
    return row;
}

void free_row_types(struct row *row) {
    if (!row->owns_types) return;
    MPI_Type_free(&row->type);
    MPI_Type_free(&row->single);
    row->owns_types = false;
}

void free_row(struct row *row) {
    free_row_types(row);
    release(row->words);
}

void check_blank_row(const struct row *row) {
    CHECK_BLANK(row->words, (size_t)WORD_BYTES * row->length * row->spread);
}
