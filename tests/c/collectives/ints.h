/* Rows of ints that each rank may describe with a different datatype. */
#ifndef INTS_H
#define INTS_H

#include "check.h"

#define WORLD MPI_COMM_WORLD
#define ALL_SIZES RANKS(1, 2, 3, 4, 5, 6, 7)
enum { MAX_RANKS = 7 };

/* An item is one int or ten. Spread ints have a blank int after each. */
enum layout { INT, TEN_INTS, SPREAD_INT, TEN_SPREAD_INTS, LAYOUTS };

struct row {
    int *ints;
    int length, spread, per_item;
    MPI_Datatype type;
};

/* Blank ints. The length is a multiple of ten, or else the layout has one int to an item. */
struct row new_row(int layout, int length);
/* Checks that the gaps and guards are still blank. */
void free_row(struct row row);
static inline int items(struct row row, int ints) { return ints / row.per_item; }
static inline int *at(struct row row, int index) { return row.ints + index * row.spread; }

/* The ints from `start` hold first, first + step, and so on. */
void set_ints(struct row row, int start, int length, int first, int step);
void check_ints(struct row row, int start, int length, int first, int step);
void check_blank_ints(struct row row, int start, int length);

/* One call's parameters. Layouts differ between ranks; `shared_layout` does not. */
struct trial {
    int length, root, send_layout, receive_layout, shared_layout;
    bool in_place, large_count;
};

/* Runs lengths from 0 to `longest` ints, in place and not, over the layouts and the roots. */
void each_trial(int longest, void (*run)(struct trial));

/* Calls the `_c` twin if the trial says so. */
#define CALL(trial, function, ...)                                                                 \
    ((trial).large_count ? function##_c(__VA_ARGS__) : function(__VA_ARGS__))

#endif
