/* Every collective in every form, over lengths, with random layouts, roots and operations. */
#include "call.h"

/* In words: around 8, 48, 4096 and 32768 bytes, with multiples of ten for the larger items. */
static const int LENGTHS[] = {0,    1,    2,    3,    10,   11,   12,   13,   30,
                              250,  1020, 1024, 1025, 1030, 8190, 8192, 8193, 8200};
static const int FEW_LENGTHS[] = {0, 1, 10, 13, 1030, 8200};

static uint64_t state;

/* Small calls run in each form, and larger ones in the next form. */
static void try_length(MPI_Comm comm, enum collective collective, int length) {
    static int turn;
    int trials = length * world_size <= 5000 ? FORMS : 1;
    if (on_flint) trials *= long_run ? 12 : world_size <= 3 ? 3 : 1;
    for (int i = 0; i < trials; i++)
        run_trial(random_trial(&state, collective, turn++ % FORMS, length), comm);
}

/* Buffers of over 1 MB outlast both a window of scratch memory and a turn of the slots. */
static int longest(enum collective collective) {
    bool has_blocks = has(collective, SENDS_BLOCKS | RECEIVES_BLOCKS);
    int blocks = !has_blocks ? 1 : has(collective, NEIGHBOURLY) ? 4 : world_size;
    return (long_run ? 150000 : 28000) / blocks * 10 + 10;
}

static void sweep_briefly(MPI_Comm comm, enum collective collective) {
    if (!offers(comm, collective)) return;
    for (int i = 0; i < COUNT_OF(FEW_LENGTHS); i++) try_length(comm, collective, FEW_LENGTHS[i]);
}

static void sweep_and_free(MPI_Comm comm, enum collective first, bool with_longest) {
    for (enum collective it = first; it < COLLECTIVES; it++) {
        sweep_briefly(comm, it);
        if (with_longest && offers(comm, it)) try_length(comm, it, longest(it));
    }
    MPI_Comm_free(&comm);
}

CASE(every_collective, ALL_SIZES) {
    MPI_Comm ring = new_ring();
    state = world_size;
    EACH_COLLECTIVE(it) {
        MPI_Comm comm = has(it, NEIGHBOURLY) ? ring : WORLD;
        for (int i = 0; i < COUNT_OF(LENGTHS); i++) try_length(comm, it, LENGTHS[i]);
        if (on_flint || world_size < 3) try_length(comm, it, longest(it));
    }
    MPI_Comm_free(&ring);
}

CASE(many_ranks, RANKS(13, 35), FLINT_ONLY("MPICH is too slow on a crowded host")) {
    MPI_Comm ring = new_ring();
    int turn = 0;
    EACH_COLLECTIVE(it)
        for (int length = 1; length * world_size <= 50000; length *= 10)
            run_trial(random_trial(&state, it, turn++ % FORMS, length), ring);
    MPI_Comm_free(&ring);
}

/* The parts share a context, and their ranks are not in the world's order. */
CASE(parts_of_a_split, RANKS(5)) {
    MPI_Comm part;
    MPI_Comm_split(WORLD, world_rank % 2, -world_rank, &part);
    sweep_and_free(part, BARRIER, false);
}

CASE(intercommunicators, RANKS(2, 3, 5, 8)) {
    state = world_size;
    sweep_and_free(new_intercomm(1), BARRIER, world_size < 5);
    if (world_size >= 5) sweep_and_free(new_intercomm(3), BARRIER, world_size == 5);
}

/* A repeated call finds the plan of its last window, which needs less scratch than its first. */
CASE(a_call_with_a_short_last_window_may_repeat, RANKS(3), FLINT_ONLY("windows are Flint's")) {
    MPI_Comm comms[] = {new_ring(), new_intercomm(1)};
    for (int i = 0; i < COUNT_OF(comms); i++) {
        for (enum collective it = REDUCE; it <= EXSCAN && offers(comms[i], it); it++)
            for (enum form form = BLOCKING; form <= NONBLOCKING; form++)
                run_trial((struct trial){it, form, (1 << 18) + 1, .seed = 1}, comms[i]);
        MPI_Comm_free(&comms[i]);
    }
}

CASE(grids, RANKS(1, 2, 4, 6)) {
    int sizes[3] = {0, 0, 1};
    MPI_Dims_create(world_size, 3, sizes);
    for (int periodic = 0; periodic < 2; periodic++) {
        MPI_Comm grid;
        MPI_Cart_create(WORLD, 3, sizes, (int[]){periodic, true, periodic}, false, &grid);
        sweep_and_free(grid, NEIGHBOR_ALLGATHER, false);
    }
}

/* From 0 to 3 edges. The last of several ranks has none, and the others have loops. */
static int edges(int from, int to, bool symmetric) {
    if (world_size > 2 && (from == world_size - 1 || to == world_size - 1)) return 0;
    return (2 + from + (symmetric ? 1 : 3) * to) % 4;
}

/* Repeated edges are not next to each other. */
static int list_edges(int rank, bool outgoing, bool symmetric, int *ranks) {
    int count = 0;
    for (int pass = 0; pass < 3; pass++)
        for (int other = 0; other < world_size; other++)
            if (pass < (outgoing ? edges(rank, other, symmetric) : edges(other, rank, symmetric)))
                ranks[count++] = other;
    return count;
}

CASE(graphs_with_repeated_edges, RANKS(1, 2, 3, 5)) {
    int sources[MAX_BLOCKS], destinations[MAX_BLOCKS], weights[MAX_BLOCKS] = {0};
    int in = list_edges(world_rank, false, false, sources);
    int out = list_edges(world_rank, true, false, destinations);
    MPI_Comm graph;
    MPI_Dist_graph_create_adjacent(WORLD, in, sources, weights, out, destinations, weights,
                                   MPI_INFO_NULL, false, &graph);
    sweep_and_free(graph, NEIGHBOR_ALLGATHER, false);

    int ends[MAX_BLOCKS], all[MAX_BLOCKS * MAX_BLOCKS];
    for (int rank = 0, count = 0; rank < world_size; rank++)
        ends[rank] = count += list_edges(rank, true, true, all + count);
    MPI_Graph_create(WORLD, world_size, ends, all, false, &graph);
    sweep_and_free(graph, NEIGHBOR_ALLGATHER, false);
}

static bool is_argument(const char *name, bool or_its_start) {
    for (char **word = case_arguments; *word; word++)
        if (strncmp(name, *word, strlen(*word) + !or_its_start) == 0) return true;
    return false;
}

/* The arguments are the starts of collectives' names, "inter" for an intercommunicator, "large"
 * to add the longest buffers, and "any-tree" if reductions may bracket as they like. */
CASE(chosen_collectives, DRIVEN) {
    MPI_Comm comm = is_argument("inter", false) ? new_intercomm(world_size / 3 + 1) : new_ring();
    expects_aligned_tree = !is_argument("any-tree", false);
    int swept = 0;
    state = world_size;
    EACH_COLLECTIVE(it) {
        if (!is_argument(descriptions[it].name, true) || !offers(comm, it)) continue;
        sweep_briefly(comm, it);
        if (is_argument("large", false)) try_length(comm, it, longest(it));
        swept++;
    }
    CHECK(swept > 0);
    MPI_Comm_free(&comm);
}
