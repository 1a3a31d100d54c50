/* The collectives that move data, with datatypes that differ between ranks. */
#include <time.h>

#include "ints.h"

/* The first int of the block that goes from one rank to another. */
static int stamp(int from, int to) { return (from * MAX_RANKS + to) << 24; }

/* One block for each rank. Irregular blocks differ in length, and lie backwards with gaps. */
struct blocks {
    struct row row;
    int start[MAX_RANKS], length[MAX_RANKS], gap;
    int counts[MAX_RANKS], displs[MAX_RANKS];
    MPI_Count counts_c[MAX_RANKS];
    MPI_Aint displs_c[MAX_RANKS];
};

static bool irregular;

static int block_length(struct trial trial, int key) {
    return irregular ? trial.length / 10 * ((key + 1) % 3) / 2 * 10 : trial.length;
}

static struct blocks new_blocks(struct trial trial, int layout, int key) {
    struct blocks blocks = {.gap = irregular ? 10 : 0};
    int pitch = trial.length + blocks.gap;
    blocks.row = new_row(layout, world_size * pitch);
    for (int rank = 0; rank < world_size; rank++) {
        blocks.start[rank] = (irregular ? world_size - 1 - rank : rank) * pitch;
        blocks.length[rank] = block_length(trial, key + rank);
        blocks.counts_c[rank] = blocks.counts[rank] = items(blocks.row, blocks.length[rank]);
        blocks.displs_c[rank] = blocks.displs[rank] = items(blocks.row, blocks.start[rank]);
    }
    return blocks;
}

static void set_block(const struct blocks *blocks, int rank, int first) {
    set_ints(blocks->row, blocks->start[rank], blocks->length[rank], first, 1);
}

static void check_arrivals(const struct blocks *blocks, int to) {
    for (int from = 0; from < world_size; from++) {
        int start = blocks->start[from], length = blocks->length[from];
        check_ints(blocks->row, start, length, stamp(from, to), 1);
        check_blank_ints(blocks->row, start + length, blocks->gap);
    }
}

/* The arguments that describe a row, and blocks in each of three forms. */
#define ROW(buffer, row) buffer, items(row, row.length), row.type
#define EVEN(buffer, blocks) buffer, blocks.counts[0], blocks.row.type
#define V(buffer, blocks) buffer, blocks.counts, blocks.displs, blocks.row.type
#define V_C(buffer, blocks) buffer, blocks.counts_c, blocks.displs_c, blocks.row.type

static void bcast(struct trial trial) {
    struct row row = new_row(trial.send_layout, trial.length);
    if (world_rank == trial.root) set_ints(row, 0, row.length, trial.root, 3);
    CALL(trial, MPI_Bcast, ROW(row.ints, row), trial.root, WORLD);
    check_ints(row, 0, row.length, trial.root, 3);
    free_row(row);
}

static void gather_to(struct trial trial, bool everyone) {
    bool receives = everyone || world_rank == trial.root;
    /* MPICH 5.0.2 truncates a large MPI_Allgatherv whose receive types differ between ranks. */
    if (everyone && irregular && !on_flint) trial.receive_layout = trial.shared_layout;
    struct row mine = new_row(trial.send_layout, block_length(trial, world_rank));
    struct blocks all = new_blocks(trial, trial.receive_layout, 0);
    void *from = trial.in_place && receives ? MPI_IN_PLACE : mine.ints;
    void *to = receives ? all.row.ints : NULL;
    if (from == MPI_IN_PLACE) set_block(&all, world_rank, stamp(world_rank, 0));
    else set_ints(mine, 0, mine.length, stamp(world_rank, 0), 1);

    if (everyone) {
        if (!irregular) CALL(trial, MPI_Allgather, ROW(from, mine), EVEN(to, all), WORLD);
        else if (trial.large_count) MPI_Allgatherv_c(ROW(from, mine), V_C(to, all), WORLD);
        else MPI_Allgatherv(ROW(from, mine), V(to, all), WORLD);
    } else {
        if (!irregular) CALL(trial, MPI_Gather, ROW(from, mine), EVEN(to, all), trial.root, WORLD);
        else if (trial.large_count) MPI_Gatherv_c(ROW(from, mine), V_C(to, all), trial.root, WORLD);
        else MPI_Gatherv(ROW(from, mine), V(to, all), trial.root, WORLD);
    }
    if (receives) check_arrivals(&all, 0);
    free_row(mine);
    free_row(all.row);
}

static void gather(struct trial trial) { gather_to(trial, false); }
static void allgather(struct trial trial) { gather_to(trial, true); }

static void scatter(struct trial trial) {
    struct blocks all = new_blocks(trial, trial.send_layout, 0);
    struct row mine = new_row(trial.receive_layout, block_length(trial, world_rank));
    void *from = world_rank == trial.root ? all.row.ints : NULL;
    void *to = trial.in_place && from ? MPI_IN_PLACE : mine.ints;
    for (int rank = 0; from && rank < world_size; rank++) set_block(&all, rank, stamp(rank, 0));

    if (!irregular) CALL(trial, MPI_Scatter, EVEN(from, all), ROW(to, mine), trial.root, WORLD);
    else if (trial.large_count) MPI_Scatterv_c(V_C(from, all), ROW(to, mine), trial.root, WORLD);
    else MPI_Scatterv(V(from, all), ROW(to, mine), trial.root, WORLD);
    if (from) check_arrivals(&all, 0);
    if (to != MPI_IN_PLACE) check_ints(mine, 0, mine.length, stamp(world_rank, 0), 1);
    free_row(mine);
    free_row(all.row);
}

static void alltoall(struct trial trial) {
    struct blocks out = new_blocks(trial, trial.send_layout, world_rank);
    struct blocks in = new_blocks(trial, trial.receive_layout, world_rank);
    void *from = trial.in_place ? MPI_IN_PLACE : out.row.ints, *to = in.row.ints;
    for (int rank = 0; rank < world_size; rank++)
        set_block(trial.in_place ? &in : &out, rank, stamp(world_rank, rank));

    if (!irregular) CALL(trial, MPI_Alltoall, EVEN(from, out), EVEN(to, in), WORLD);
    else if (trial.large_count) MPI_Alltoallv_c(V_C(from, out), V_C(to, in), WORLD);
    else MPI_Alltoallv(V(from, out), V(to, in), WORLD);
    check_arrivals(&in, world_rank);
    free_row(out.row);
    free_row(in.row);
}

static void regular_and_irregular(int longest, void (*run)(struct trial)) {
    each_trial(longest, run);
    irregular = true;
    each_trial(longest, run);
}

CASE(bcast, ALL_SIZES) { each_trial(1000010, bcast); }
CASE(gather, RANKS(1, 2, 3, 7)) { regular_and_irregular(100010, gather); }
CASE(scatter, RANKS(1, 2, 3, 7)) { regular_and_irregular(100010, scatter); }
CASE(allgather, RANKS(1, 2, 3, 7)) { regular_and_irregular(70010, allgather); }
CASE(alltoall, RANKS(1, 2, 3, 7)) { regular_and_irregular(70010, alltoall); }

/* Ranks on one host read one clock. */
static long long nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

CASE(barrier_holds_every_rank, RANKS(1, 2, 3, 5)) {
    for (int late = 0; late < world_size; late++) {
        if (world_rank == late) sleep_ms(20);
        long long entered = nanoseconds();
        MPI_Barrier(WORLD);
        long long left = nanoseconds();
        MPI_Bcast(&entered, 1, MPI_LONG_LONG, late, WORLD);
        CHECK(left >= entered);
    }
}

CASE(empty_type_matches_zero_count, RANKS(2, 3)) {
    MPI_Datatype empty;
    MPI_Type_contiguous(0, MPI_INT, &empty);
    MPI_Type_commit(&empty);
    int out[MAX_RANKS], in[MAX_RANKS], odd = world_rank % 2;
    int counts[MAX_RANKS] = {odd, odd, odd}, displs[MAX_RANKS] = {0};
    MPI_Datatype type = odd ? empty : MPI_INT;
    for (int rank = 0; rank < world_size; rank++) out[rank] = stamp(world_rank, rank);
    MPI_Alltoallv(out, counts, displs, type, in, counts, displs, type, WORLD);
    MPI_Alltoall(out, 1, MPI_INT, in, 1, MPI_INT, WORLD);
    for (int rank = 0; rank < world_size; rank++) CHECK_EQ(in[rank], stamp(rank, world_rank));
    MPI_Type_free(&empty);
}

CASE(wildcard_receive_sees_no_collective, RANKS(2, 3)) {
    int got = -1, sum, done;
    MPI_Request request;
    MPI_Irecv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
    MPI_Allreduce(&world_rank, &sum, 1, MPI_INT, MPI_SUM, WORLD);
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    CHECK(!done);
    MPI_Barrier(WORLD);
    MPI_Send(&sum, 1, MPI_INT, (world_rank + 1) % world_size, 0, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_EQ(got, sum);
}

CASE(senders_do_not_flood_a_slow_root, RANKS(3), FLINT_ONLY("it measures Flint's memory")) {
    size_t before = memory_use("VmHWM");
    int all[3], arrived;
    for (int round = 0; round < 200000; round++) {
        /* The root waits for rank 2 inside MPI, where it takes in whatever rank 1 sends. */
        if (world_rank == 2 && round == 0) sleep_ms(300);
        MPI_Gather(&round, 1, MPI_INT, all, 1, MPI_INT, 0, WORLD);
        if (world_rank == 0) CHECK(all[1] == round && all[2] == round);
    }
    CHECK(memory_use("VmHWM") < before + (4 << 20));

    /* Programs rely on a small broadcast not waiting for its receivers. */
    for (int round = 0; round < 2500; round++) {
        if (world_rank == 1) MPI_Recv(&arrived, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Bcast(all, 1, MPI_INT, 0, WORLD);
        if (world_rank == 0) MPI_Send(&round, 1, MPI_INT, 1, 0, WORLD);
    }
}
