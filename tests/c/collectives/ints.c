#include "ints.h"

struct row new_row(int layout, int length) {
    struct row row = {.length = length,
                      .spread = layout >= SPREAD_INT ? 2 : 1,
                      .per_item = layout == TEN_INTS || layout == TEN_SPREAD_INTS ? 10 : 1,
                      .type = MPI_INT};
    row.ints = guarded(sizeof(int) * length * row.spread);
    if (layout != INT) {
        MPI_Datatype item;
        MPI_Type_vector(row.per_item, 1, row.spread, MPI_INT, &item);
        MPI_Type_create_resized(item, 0, sizeof(int) * row.per_item * row.spread, &row.type);
        MPI_Type_free(&item);
        MPI_Type_commit(&row.type);
    }
    return row;
}

void free_row(struct row row) {
    for (int i = 0; i < row.length && row.spread > 1; i++) CHECK_BLANK(at(row, i) + 1, sizeof(int));
    if (row.type != MPI_INT) MPI_Type_free(&row.type);
    release(row.ints);
}

void set_ints(struct row row, int start, int length, int first, int step) {
    for (int i = 0; i < length; i++) *at(row, start + i) = first + i * step;
}

void check_ints(struct row row, int start, int length, int first, int step) {
    for (int i = 0; i < length; i++)
        if (*at(row, start + i) != first + i * step)
            FAIL("int %d is %d, not %d", start + i, *at(row, start + i), first + i * step);
}

void check_blank_ints(struct row row, int start, int length) {
    CHECK_BLANK(at(row, start), sizeof(int) * length * row.spread);
}

void each_trial(int longest, void (*run)(struct trial)) {
    const int lengths[] = {0, 10, 30, 1010, 20010, longest};
    int serial = 0;
    for (int size = 0; size < COUNT_OF(lengths); size++)
        for (int layout = 0; layout < LAYOUTS; layout++)
            for (int in_place = 0; in_place < 2; in_place++, serial++) {
                /* The longest rows take most of the time, so job sizes share their trials. */
                if (lengths[size] == longest && (layout + in_place + world_size) % 2) continue;
                struct trial trial = {.length = lengths[size],
                                      .root = serial % world_size,
                                      .send_layout = (layout + world_rank) % LAYOUTS,
                                      .receive_layout = (layout + world_rank / 2 + size) % LAYOUTS,
                                      .shared_layout = layout,
                                      .in_place = in_place,
                                      .large_count = serial % 3 == 0};
                note("%d ints, root %d, layout %d, in place %d, large count %d", trial.length,
                     trial.root, layout, in_place, trial.large_count);
                run(trial);
            }
}
