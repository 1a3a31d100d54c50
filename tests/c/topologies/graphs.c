/* Graphs and distributed graphs. */
#include "check.h"

#define WORLD MPI_COMM_WORLD
#define INTS(...) ((int[]){__VA_ARGS__})

CASE(a_graph_keeps_repeated_edges_and_loops, RANKS(4, 5)) {
    int index[] = {3, 3, 5, 6}, edges[] = {2, 0, 2, 0, 0, 3}, got[2][6], nodes, count, kind;
    MPI_Comm graph;
    MPI_Graph_create(WORLD, 0, NULL, NULL, true, &graph);
    CHECK(graph == MPI_COMM_NULL);
    MPI_Graph_map(WORLD, 4, index, edges, &count);
    CHECK_EQ(count == MPI_UNDEFINED, world_rank == 4);
    MPI_Graph_create(WORLD, 4, index, edges, false, &graph);
    CHECK_EQ(graph == MPI_COMM_NULL, world_rank == 4);
    if (world_rank == 4) return;
    MPI_Topo_test(graph, &kind);
    MPI_Graphdims_get(graph, &nodes, &count);
    CHECK(kind == MPI_GRAPH && nodes == 4 && count == 6);
    MPI_Graph_get(graph, 6, 6, got[0], got[1]);
    CHECK(!memcmp(got[0], index, sizeof index) && !memcmp(got[1], edges, sizeof edges));
    for (int node = 0, start = 0; node < 4; start = index[node++]) {
        MPI_Graph_neighbors_count(graph, node, &count);
        CHECK_EQ(count, index[node] - start);
        MPI_Graph_neighbors(graph, node, count, got[0]);
        CHECK(!memcmp(got[0], edges + start, count * sizeof(int)));
    }
    MPI_Comm_free(&graph);
}

static void check_degrees(MPI_Comm graph, int in, int out, bool weighted) {
    int got[3], kind;
    MPI_Topo_test(graph, &kind);
    CHECK_EQ(kind, MPI_DIST_GRAPH);
    MPI_Dist_graph_neighbors_count(graph, &got[0], &got[1], &got[2]);
    CHECK_EQ(got[0], in);
    CHECK_EQ(got[1], out);
    CHECK_EQ(got[2], weighted);
}

CASE(adjacent_edges_keep_their_order, RANKS(1, 3)) {
    int next = (world_rank + 1) % world_size, last = (world_rank + world_size - 1) % world_size;
    int want[4][4] = {{last, world_rank, last, MPI_PROC_NULL},
                      {5, 0, 6, 1},
                      {next, next, MPI_PROC_NULL, world_rank},
                      {5, 6, 1, 0}};
    int got[4][4];
    MPI_Comm graph;
    MPI_Dist_graph_create_adjacent(WORLD, 4, want[0], want[1], 4, want[2], want[3], MPI_INFO_NULL,
                                   false, &graph);
    check_degrees(graph, 4, 4, true);
    MPI_Dist_graph_neighbors(graph, 4, got[0], got[1], 4, got[2], got[3]);
    CHECK(!memcmp(got, want, sizeof got));
    MPI_Dist_graph_neighbors(graph, 4, got[0], MPI_UNWEIGHTED, 4, got[2], MPI_UNWEIGHTED);
    if (on_flint) { /* MPICH refuses short arrays, which the standard allows. */
        memset(got, BLANK, sizeof got);
        MPI_Dist_graph_neighbors(graph, 1, got[0], got[1], 0, got[2], MPI_WEIGHTS_EMPTY);
        CHECK(got[0][0] == last && got[1][0] == 5);
        CHECK_BLANK(&got[0][1], 3 * sizeof(int));
        CHECK_BLANK(&got[1][1], 3 * sizeof(int));
    }
    MPI_Comm_free(&graph);

    MPI_Dist_graph_create_adjacent(WORLD, 1, &last, MPI_UNWEIGHTED, 1, &next, MPI_UNWEIGHTED,
                                   MPI_INFO_NULL, false, &graph);
    check_degrees(graph, 1, 1, false);
    memset(got, BLANK, sizeof got);
    MPI_Dist_graph_neighbors(graph, 1, got[0], got[1], 1, got[2], got[3]);
    CHECK(got[0][0] == last && got[2][0] == next);
    CHECK_BLANK(got[1], sizeof got[1]);
    MPI_Comm_free(&graph);

    MPI_Dist_graph_create_adjacent(WORLD, 0, NULL, MPI_WEIGHTS_EMPTY, 0, NULL, MPI_WEIGHTS_EMPTY,
                                   MPI_INFO_NULL, true, &graph);
    check_degrees(graph, 0, 0, true);
    MPI_Comm_free(&graph);
}

/* Every rank knows all edges, and brings a run of them. An edge's weight is its number. */
static void scatter_edges(int count, uint64_t seed, bool reorder) {
    int *from = calloc(8 * (count + 1), sizeof(int)), *to = from + count, *weights = to + count,
        *ones = weights + count;
    int *got[4] = {ones + count, ones + 2 * count, ones + 3 * count, ones + 4 * count};
    int rank, in = 0, out = 0, bringers = world_size / 2 + 1,
              share = world_rank < bringers ? world_rank : 0;
    int first = count * share / bringers,
        own = world_rank < bringers ? count * (share + 1) / bringers - first : 0;
    MPI_Comm graph;
    note("%d edges", count);
    for (int i = 0; i < count; i++) {
        from[i] = next_random(&seed) % world_size, to[i] = next_random(&seed) % world_size;
        weights[i] = i, ones[i] = 1;
    }
    MPI_Dist_graph_create(WORLD, own, from + first, ones, to + first,
                          own ? weights + first : MPI_WEIGHTS_EMPTY, MPI_INFO_NULL, reorder,
                          &graph);
    MPI_Comm_rank(graph, &rank);
    for (int i = 0; i < count; i++) in += to[i] == rank, out += from[i] == rank;
    check_degrees(graph, in, out, true);
    MPI_Dist_graph_neighbors(graph, in, got[0], got[1], out, got[2], got[3]);
    for (int i = 0; i < in; i++) CHECK(to[got[1][i]] == rank && from[got[1][i]] == got[0][i]);
    for (int i = 0; i < out; i++) CHECK(from[got[3][i]] == rank && to[got[3][i]] == got[2][i]);
    /* Both ends list repeated edges in one order, so their messages pair up. */
    for (int i = 1; on_flint && i < in; i++) CHECK(got[1][i - 1] < got[1][i]);
    for (int i = 1; on_flint && i < out; i++) CHECK(got[3][i - 1] < got[3][i]);

    /* Nothing of the making is left for a wildcard to find, and early messages are safe from it. */
    MPI_Sendrecv(&rank, 1, MPI_INT, (rank + 1) % world_size, 0, &in, 1, MPI_INT, MPI_ANY_SOURCE,
                 MPI_ANY_TAG, graph, MPI_STATUS_IGNORE);
    CHECK_EQ((in + 1) % world_size, rank);
    MPI_Comm_free(&graph);
    free(from);
}

CASE(any_rank_may_bring_any_edge, RANKS(1, 3, 8), OWN_INIT) {
    setenv("FLINT_CACHE_DOMAINS", "0,1", 1);
    start_mpi(MPI_THREAD_SINGLE);
    for (int count = 0; count < (on_flint ? 40 : 4); count++)
        scatter_edges(count, count + 1, count % 2);
    scatter_edges(100000, 7, true);
    MPI_Finalize();
}

CASE(bad_graphs_are_refused_on_every_rank, RANKS(2),
     FLINT_ONLY("MPICH does not catch all of these")) {
    MPI_Comm graph, out;
    MPI_Info none = MPI_INFO_NULL;
    int one, *zero = INTS(0), *unit = INTS(1), *plain = MPI_UNWEIGHTED;
    return_errors();
    CHECK_CLASS(MPI_Graph_create(WORLD, 3, INTS(0, 0, 0), NULL, false, &out), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Graph_create(WORLD, 2, INTS(2, 1), INTS(0, 0), false, &out), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Graph_create(WORLD, 1, INTS(-1), zero, false, &out), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Graph_create(WORLD, 1, unit, unit, false, &out), MPI_ERR_RANK);
    CHECK_CLASS(MPI_Graph_create(WORLD, 1, unit, NULL, false, &out), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Dist_graph_create(WORLD, -1, zero, unit, zero, plain, none, false, &out),
                MPI_ERR_ARG);
    CHECK_CLASS(MPI_Dist_graph_create(WORLD, 1, INTS(2), unit, zero, plain, none, false, &out),
                MPI_ERR_RANK);
    CHECK_CLASS(MPI_Dist_graph_create(WORLD, 1, zero, unit, INTS(-9), plain, none, false, &out),
                MPI_ERR_RANK);
    CHECK_CLASS(MPI_Dist_graph_create(WORLD, 1, zero, INTS(-1), zero, plain, none, false, &out),
                MPI_ERR_ARG);
    CHECK_CLASS(MPI_Dist_graph_create(WORLD, 1, zero, unit, zero, INTS(-1), none, false, &out),
                MPI_ERR_ARG);
    CHECK_CLASS(
        MPI_Dist_graph_create(WORLD, 1, zero, unit, zero, MPI_WEIGHTS_EMPTY, none, false, &out),
        MPI_ERR_ARG);
    CHECK_CLASS(
        MPI_Dist_graph_create_adjacent(WORLD, 1, INTS(2), plain, 0, NULL, plain, none, false, &out),
        MPI_ERR_RANK);
    CHECK_CLASS(
        MPI_Dist_graph_create_adjacent(WORLD, 1, zero, plain, 1, zero, unit, none, false, &out),
        MPI_ERR_TOPOLOGY);
    CHECK_CLASS(
        MPI_Dist_graph_create_adjacent(WORLD, 1, zero, NULL, 1, zero, unit, none, false, &out),
        MPI_ERR_ARG);

    MPI_Graph_create(WORLD, 2, INTS(1, 2), INTS(1, 0), false, &graph);
    CHECK_CLASS(MPI_Graph_neighbors_count(graph, 2, &one), MPI_ERR_RANK);
    CHECK_CLASS(MPI_Graph_get(graph, 1, 1, &one, &one), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Dist_graph_neighbors_count(graph, &one, &one, &one), MPI_ERR_TOPOLOGY);
    MPI_Comm_free(&graph);
}

static size_t data_in_memory(void) { return memory_use("RssAnon") + memory_use("RssShmem"); }

CASE(topologies_leak_nothing, RANKS(2), FLINT_ONLY("it measures Flint's memory")) {
    int rounds = long_run ? 1000000 : 12000, peer = 1 - world_rank;
    size_t settled = 0;
    for (int round = 0; round < rounds; round++) {
        MPI_Comm made[6];
        if (round == 4000) settled = data_in_memory();
        MPI_Cart_create(WORLD, 2, INTS(2, 1), INTS(1, 0), true, &made[0]);
        MPI_Cart_sub(made[0], INTS(1, 0), &made[1]);
        MPI_Graph_create(WORLD, 2, INTS(1, 2), INTS(1, 0), true, &made[2]);
        MPI_Dist_graph_create(WORLD, 1, &peer, INTS(1), &world_rank, INTS(3), MPI_INFO_NULL, true,
                              &made[3]);
        MPI_Dist_graph_create_adjacent(WORLD, 1, &peer, INTS(3), 1, &peer, INTS(3), MPI_INFO_NULL,
                                       true, &made[4]);
        MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &made[5]);
        for (int i = 0; i < COUNT_OF(made); i++) MPI_Comm_free(&made[i]);
    }
    CHECK(data_in_memory() < settled + 128 * 1024);
}

static void check_ring(MPI_Comm graph) {
    int rank, got[2] = {-1, -1};
    MPI_Comm_rank(graph, &rank);
    MPI_Neighbor_allgather(&rank, 1, MPI_INT, got, 1, MPI_INT, graph);
    CHECK_EQ(got[0], (rank + world_size - 1) % world_size);
    CHECK_EQ(got[1], -1);
    MPI_Comm_free(&graph);
}

CASE(collectives_follow_the_new_graph, RANKS(3, 4), OWN_INIT) {
    setenv("FLINT_CACHE_DOMAINS", "0,1", 1);
    start_mpi(MPI_THREAD_SINGLE);
    int next = (world_rank + 1) % world_size, last = (world_rank + world_size - 1) % world_size;
    MPI_Comm parents[2] = {WORLD}, graph;
    MPI_Cart_create(WORLD, 1, &world_size, INTS(1), false, &parents[1]);
    for (int i = 0; i < 4; i++) {
        MPI_Dist_graph_create(parents[i / 2], 1, &world_rank, INTS(1), &next, INTS(1),
                              MPI_INFO_NULL, i % 2, &graph);
        check_ring(graph);
        MPI_Dist_graph_create_adjacent(parents[i / 2], 1, &last, INTS(1), 1, &next, INTS(1),
                                       MPI_INFO_NULL, i % 2, &graph);
        check_ring(graph);
    }
    MPI_Comm_free(&parents[1]);
    MPI_Finalize();
}
