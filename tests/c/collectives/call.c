/* A call's blocks, and its life. */
#include "call.h"

enum { EXCHANGES = SENDS_BLOCKS | RECEIVES_BLOCKS };

const struct description descriptions[COLLECTIVES] = {
    {"barrier", 0},
    {"bcast", ROOTED},
    {"gather", ROOTED | RECEIVES_BLOCKS},
    {"gatherv", ROOTED | RECEIVES_BLOCKS | IRREGULAR},
    {"scatter", ROOTED | SENDS_BLOCKS},
    {"scatterv", ROOTED | SENDS_BLOCKS | IRREGULAR},
    {"allgather", RECEIVES_BLOCKS},
    {"allgatherv", RECEIVES_BLOCKS | IRREGULAR},
    {"alltoall", EXCHANGES},
    {"alltoallv", EXCHANGES | IRREGULAR},
    {"alltoallw", EXCHANGES | IRREGULAR},
    {"reduce", REDUCES | ROOTED},
    {"allreduce", REDUCES},
    {"reduce_scatter", REDUCES | SENDS_BLOCKS | IRREGULAR},
    {"reduce_scatter_block", REDUCES | SENDS_BLOCKS},
    {"scan", REDUCES | PREFIX},
    {"exscan", REDUCES | PREFIX},
    {"neighbor_allgather", NEIGHBOURLY | RECEIVES_BLOCKS},
    {"neighbor_allgatherv", NEIGHBOURLY | RECEIVES_BLOCKS | IRREGULAR},
    {"neighbor_alltoall", NEIGHBOURLY | EXCHANGES},
    {"neighbor_alltoallv", NEIGHBOURLY | EXCHANGES | IRREGULAR},
    {"neighbor_alltoallw", NEIGHBOURLY | EXCHANGES | IRREGULAR},
};

bool expects_aligned_tree = true;

bool offers(MPI_Comm comm, enum collective collective) {
    int inter, topology = MPI_UNDEFINED;
    MPI_Comm_test_inter(comm, &inter);
    if (!inter) MPI_Topo_test(comm, &topology);
    if (has(collective, NEIGHBOURLY)) return topology != MPI_UNDEFINED;
    return !inter || !has(collective, PREFIX);
}

struct trial random_trial(uint64_t *state, enum collective collective, enum form form, int length) {
    struct trial trial = {.collective = collective, .form = form, .length = length};
    /* Plain buffers have paths of their own, so they get a third of the trials. */
    bool plain = next_random(state) % 3 == 0;
    trial.layout = plain ? WORD : next_random(state) % LAYOUTS;
    trial.mixed = !plain && next_random(state) % 4;
    trial.root = next_random(state) % 1000;
    trial.operation = next_random(state) % OPERATIONS;
    trial.in_place = next_random(state) % 2;
    trial.large_count = next_random(state) % 3 == 0;
    trial.seed = next_random(state);
    if (trial.operation == FLOAT_SUM && !(on_flint && expects_aligned_tree))
        trial.operation = COMPOSITION;
    /* MPI defines MPI_SUM on predefined types only. */
    if (trial.operation == SUM && trial.layout != WORD && !on_flint) trial.operation = USER_SUM;
    return trial;
}

static int world_ranks(int (*group_of)(MPI_Comm, MPI_Group *), MPI_Comm comm, int *found) {
    MPI_Group group, world;
    int size;
    group_of(comm, &group);
    MPI_Comm_group(WORLD, &world);
    MPI_Group_size(group, &size);
    CHECK(size <= MAX_BLOCKS);
    for (int rank = 0; rank < size; rank++)
        MPI_Group_translate_ranks(group, 1, &rank, world, &found[rank]);
    MPI_Group_free(&group);
    MPI_Group_free(&world);
    return size;
}

static void find_ranks(struct call *call) {
    int inter, local[MAX_BLOCKS];
    MPI_Comm_test_inter(call->comm, &inter);
    MPI_Comm_rank(call->comm, &call->rank);
    call->is_inter = inter;
    call->size = world_ranks(MPI_Comm_group, call->comm, local);
    call->peers =
        world_ranks(inter ? MPI_Comm_remote_group : MPI_Comm_group, call->comm, call->peer);

    bool root_is_local = inter && (local[0] < call->peer[0]) == call->trial.root % 2;
    call->root = call->trial.root / 2 % (root_is_local ? call->size : call->peers);
    call->root_in_world = (root_is_local ? local : call->peer)[call->root];
    call->is_root = call->root_in_world == world_rank;
    if (root_is_local) call->root = call->is_root ? MPI_ROOT : MPI_PROC_NULL;
}

/* The block that goes between two ranks of MPI_COMM_WORLD. `key` tells repeated edges apart. */
static struct block block_between(const struct call *call, int from, int to, int key) {
    struct trial trial = call->trial;
    if (!has(trial.collective, SENDS_BLOCKS)) to = key = 0;
    /* An exchange in place needs the same length in both directions. */
    bool symmetric = trial.in_place && has(trial.collective, RECEIVES_BLOCKS);
    int lengths = (from + (symmetric ? 1 : 2) * to + key + trial.seed % 3) % 3;
    return (struct block){.length = trial.length * (has(trial.collective, IRREGULAR) ? lengths : 1),
                          .edge = (key * MAX_BLOCKS + to) * MAX_BLOCKS + from};
}

static void add(struct side *side, struct block block) { side->block[side->blocks++] = block; }

static void list_movement(struct call *call) {
    enum collective collective = call->trial.collective;
    int me = world_rank, root = call->root_in_world;
    bool rooted = has(collective, ROOTED), is_hub = !rooted || call->is_root;
    bool is_leaf = !rooted || (call->root >= 0 && call->root < call->peers);
    if (collective == BCAST) {
        if (call->is_root || is_leaf)
            add(call->is_root ? &call->send : &call->receive, block_between(call, root, 0, 0));
        return;
    }
    for (int i = 0; is_hub && i < call->peers; i++) {
        if (has(collective, SENDS_BLOCKS))
            add(&call->send, block_between(call, me, call->peer[i], 0));
        if (has(collective, RECEIVES_BLOCKS))
            add(&call->receive, block_between(call, call->peer[i], me, 0));
    }
    if (is_leaf && !has(collective, SENDS_BLOCKS)) add(&call->send, block_between(call, me, 0, 0));
    if (is_leaf && !has(collective, RECEIVES_BLOCKS))
        add(&call->receive, block_between(call, root, me, 0));
}

/* Gives the number of neighbours. */
static int neighbours(const struct call *call, int topology, bool outgoing, int *ranks) {
    int count, counts[2], weighted, lists[2][MAX_BLOCKS], weights[MAX_BLOCKS];
    if (topology == MPI_CART) {
        MPI_Cartdim_get(call->comm, &count);
        for (int i = 0; i < count; i++)
            MPI_Cart_shift(call->comm, i, 1, &ranks[2 * i], &ranks[2 * i + 1]);
        return 2 * count;
    }
    if (topology == MPI_GRAPH) {
        MPI_Graph_neighbors_count(call->comm, call->rank, &count);
        MPI_Graph_neighbors(call->comm, call->rank, count, ranks);
        return count;
    }
    MPI_Dist_graph_neighbors_count(call->comm, &counts[0], &counts[1], &weighted);
    MPI_Dist_graph_neighbors(call->comm, counts[0], lists[0], weights, counts[1], lists[1],
                             weights);
    memcpy(ranks, lists[outgoing], counts[outgoing] * sizeof *ranks);
    return counts[outgoing];
}

/* On a grid, sent block s lands in block s xor 1. On a graph, repeated edges match in order. */
static void list_neighbours(struct call *call, bool outgoing) {
    struct side *side = outgoing ? &call->send : &call->receive;
    if (outgoing && !has(call->trial.collective, SENDS_BLOCKS)) {
        add(side, block_between(call, world_rank, 0, 0));
        return;
    }
    int topology, ranks[MAX_BLOCKS], seen[MAX_BLOCKS] = {0};
    MPI_Topo_test(call->comm, &topology);
    for (int i = 0, count = neighbours(call, topology, outgoing, ranks); i < count; i++) {
        if (ranks[i] == MPI_PROC_NULL) {
            add(side, (struct block){.length = call->trial.length, .edge = NO_EDGE});
            continue;
        }
        int key = topology == MPI_CART ? i ^ !outgoing : seen[ranks[i]]++;
        int peer = call->peer[ranks[i]];
        add(side, outgoing ? block_between(call, world_rank, peer, key)
                           : block_between(call, peer, world_rank, key));
    }
}

static void list_reduction(struct call *call) {
    struct trial trial = call->trial;
    int operand = trial.length, result = trial.length;
    if (has(trial.collective, SENDS_BLOCKS)) {
        /* Both groups of an intercommunicator must have the same total. */
        int share = trial.length * (call->is_inter ? call->peers : 1);
        operand = 0;
        for (int i = 0; i < call->size; i++) {
            bool is_paired = has(trial.collective, IRREGULAR) && (i ^ 1) < call->size;
            int length = !is_paired ? share : (i + trial.seed) % 2 ? 2 * share : 0;
            call->shares_c[i] = call->shares[i] =
                length / words_per_item(trial.layout, trial.length);
            if (i == call->rank) call->first_word = operand, result = length;
            operand += length;
        }
    }
    call->addends =
        has(trial.collective, PREFIX) ? call->rank + (trial.collective == SCAN) : call->peers;
    bool rooted = trial.collective == REDUCE;
    if (!rooted || (call->root >= 0 && call->root < call->peers))
        add(&call->send, (struct block){.length = operand, .edge = world_rank});
    if (!rooted || call->is_root) add(&call->receive, (struct block){.length = result});
}

static void lay_out(struct side *side, struct trial trial, enum layout layout) {
    bool irregular = has(trial.collective, IRREGULAR) && !has(trial.collective, REDUCES);
    int gap = irregular ? words_per_item(layout, trial.length) : 0, length = 0;
    for (int i = 0; i < side->blocks; i++) {
        struct block *block = &side->block[irregular ? side->blocks - 1 - i : i];
        block->start = length;
        length += block->length + gap;
    }
    bool floats = has(trial.collective, REDUCES) && trial.operation == FLOAT_SUM;
    struct row row = new_row(layout, floats ? MPI_FLOAT : MPI_UNSIGNED, trial.length, length);
    bool is_w = trial.collective == ALLTOALLW || trial.collective == NEIGHBOR_ALLTOALLW;
    /* A rank with no blocks must still pass the count that the others do. */
    side->counts_c[0] = side->counts[0] = trial.length / row.per_item;
    for (int i = 0; i < side->blocks; i++) {
        struct block block = side->block[i];
        bool single = is_w && i % 2;
        side->types[i] = single ? row.single : row.type;
        side->counts_c[i] = side->counts[i] = block.length / (single ? 1 : row.per_item);
        side->places_c[i] = side->places[i] =
            is_w ? block.start * row.spread * (int)sizeof *row.words : block.start / row.per_item;
    }
    side->row = row;
}

static void describe(const struct call *call) {
    struct trial it = call->trial;
    note("%s, form %d, %d words, %d peers, inter %d, root %d, layout %d, mixed %d, operation %d, "
         "in place %d, large count %d, round %d",
         descriptions[it.collective].name, it.form, it.length, call->peers, call->is_inter,
         call->root, it.layout, it.mixed, it.operation, it.in_place, it.large_count, call->round);
}

struct call *prepare(struct trial wanted, MPI_Comm comm) {
    struct call *call = calloc(1, sizeof *call);
    CHECK(call);
    *call = (struct call){wanted, comm, .op = MPI_OP_NULL, .request = MPI_REQUEST_NULL};
    int is_inter;
    MPI_Comm_test_inter(comm, &is_inter);
    if (!on_flint) spare_mpich(&call->trial, is_inter);
    find_ranks(call);
    struct trial *trial = &call->trial;
    enum collective collective = trial->collective;
    if (call->is_inter || collective <= BCAST || has(collective, NEIGHBOURLY))
        trial->in_place = false;
    if (has(collective, REDUCES)) {
        /* One datatype describes both buffers, and can hold the address of only one. */
        if (trial->layout == FROM_BOTTOM && (!trial->in_place || collective == REDUCE))
            trial->layout = BELOW_ADDRESS;
        trial->mixed = false;
        call->op = new_operation(*trial);
        list_reduction(call);
    } else if (has(collective, NEIGHBOURLY)) {
        list_neighbours(call, true);
        list_neighbours(call, false);
    } else if (collective != BARRIER) {
        list_movement(call);
    }
    if (has(collective, ROOTED) && !call->is_root) trial->in_place = false;
    int shift = trial->mixed ? world_rank : 0;
    lay_out(&call->send, *trial, (trial->layout + shift) % LAYOUTS);
    lay_out(&call->receive, *trial, (trial->layout + shift / 2 + trial->mixed) % LAYOUTS);
    describe(call);
    if (trial->form == PERSISTENT) invoke(call);
    return call;
}

void begin(struct call *call) {
    write_data(call);
    describe(call);
    if (call->trial.form == PERSISTENT) MPI_Start(&call->request);
    else invoke(call);
}

void finish(struct call *call) {
    describe(call);
    if (call->trial.form != BLOCKING) MPI_Wait(&call->request, MPI_STATUS_IGNORE);
    CHECK_EQ(call->request != MPI_REQUEST_NULL, call->trial.form == PERSISTENT);
    check_data(call);
}

void free_handles(struct call *call) {
    free_row_types(&call->send.row);
    free_row_types(&call->receive.row);
    if (call->op != MPI_OP_NULL && call->op != MPI_SUM) MPI_Op_free(&call->op);
}

void discard(struct call *call) {
    if (call->request != MPI_REQUEST_NULL) MPI_Request_free(&call->request);
    free_handles(call);
    free_row(&call->send.row);
    free_row(&call->receive.row);
    free(call);
}

void run_trial(struct trial trial, MPI_Comm comm) {
    struct call *call = prepare(trial, comm);
    int rounds = trial.form == PERSISTENT || trial.seed % 4 == 1 ? 2 : 1;
    for (int round = 0; round < rounds; round++) {
        begin(call);
        finish(call);
    }
    discard(call);
}
