/* The trials that MPICH 5.0.2 fails. */
#include "call.h"

void spare_mpich(struct trial *trial, bool is_inter) {
    enum collective it = trial->collective;
    /* It truncates a large MPI_Allgatherv whose receive types differ between ranks. */
    if (it == ALLGATHERV) trial->mixed = false;
    /* It gets a reduce-scatter of items with gaps wrong if the operation does not commute. */
    bool has_gaps = trial->layout == SPREAD_WORD || trial->layout == TEN_SPREAD_WORDS;
    if (it == REDUCE_SCATTER_BLOCK && trial->operation == COMPOSITION && has_gaps)
        trial->layout = TEN_WORDS;
    /* A reduce-scatter on one rank corrupts the heap when it is started again. */
    if (has(it, REDUCES) && has(it, SENDS_BLOCKS) && world_size == 1 && trial->form == PERSISTENT)
        trial->form = NONBLOCKING;
    /* MPI_Reduce frees a wrong pointer if the type's lower bound is not 0. */
    if (it == REDUCE && trial->layout >= BELOW_ADDRESS) trial->layout = TEN_WORDS;
    /* Between groups, it loses data where the ranks' datatypes differ. */
    if (is_inter) trial->mixed = false;
    /* Unless it blocks, its broadcast between groups works only from a group's first rank. */
    if (is_inter && it == BCAST && trial->form != BLOCKING) trial->root %= 2;
}
