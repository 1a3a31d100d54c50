/* Rows of 32-bit words that each rank may describe with a different datatype. */
#ifndef ROWS_H
#define ROWS_H

#include "check.h"

/* What an item of the datatype is. Spread words have a blank word after each. */
enum layout {
    WORD,
    TEN_WORDS,
    SPREAD_WORD,
    TEN_SPREAD_WORDS,
    WHOLE_BLOCK,
    BELOW_ADDRESS, /* ten words, at a negative offset */
    FROM_BOTTOM,   /* a word, at its absolute address */
    LAYOUTS
};

struct row {
    uint32_t *words;
    void *address; /* the buffer argument */
    int length, spread, per_item;
    /* `single` has one word to an item, and finds it in the same way. */
    MPI_Datatype type, single;
    bool owns_types;
};

/* The words in an item, where blocks are multiples of `block` words. */
int words_per_item(enum layout layout, int block);
/* Blank words of the predefined type `word`. */
struct row new_row(enum layout layout, MPI_Datatype word, int block, int length);
void free_row_types(struct row *row);
void free_row(struct row *row);
void check_blank_row(const struct row *row);

#endif
