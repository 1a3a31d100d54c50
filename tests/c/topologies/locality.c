/* Reordering, and splitting by hardware, on cache domains that a setting makes up. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <sched.h>

#include "check.h"

#define WORLD MPI_COMM_WORLD
#define INTS(...) ((int[]){__VA_ARGS__})
#define HARDWARE "mpi_hw_resource_type"

/* Undoes the binding, so that the ranks differ in nothing else on any machine. */
static void start_with_domains(const char *domains) {
    cpu_set_t all;
    memset(&all, 0xff, sizeof all);
    CHECK_EQ(sched_setaffinity(0, sizeof all, &all), 0);
    setenv("FLINT_CACHE_DOMAINS", domains, 1);
    start_mpi(MPI_THREAD_SINGLE);
}

static int rank_in(MPI_Comm comm) {
    int rank;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

/* Keeps this process on one CPU, as an application may after MPI_Init. */
static int pin(int choice) {
    cpu_set_t set;
    int cpu = -1;
    CHECK_EQ(sched_getaffinity(0, sizeof set, &set), 0);
    for (choice %= CPU_COUNT(&set); choice >= 0; choice -= CPU_ISSET(cpu, &set) != 0) cpu++;
    CPU_ZERO(&set);
    CPU_SET(cpu, &set);
    CHECK_EQ(sched_setaffinity(0, sizeof set, &set), 0);
    return cpu;
}

/* A 4 x 4 mesh on 4 domains, dealt round robin, in which node n's neighbours are these. */
static int mesh_neighbours(int node, int *neighbours) {
    int count = 0;
    for (int other = 0; other < 16; other++)
        if (abs(other / 4 - node / 4) + abs(other % 4 - node % 4) == 1) neighbours[count++] = other;
    return count;
}

/* Counts the edges between domains, by who really answers, and frees the communicator. */
static int cut_of(MPI_Comm mesh) {
    int neighbours[4], count = mesh_neighbours(rank_in(mesh), neighbours), cut = 0, peer;
    for (int i = 0; i < count; i++) MPI_Send(&world_rank, 1, MPI_INT, neighbours[i], 0, mesh);
    for (int i = 0; i < count; i++) {
        MPI_Recv(&peer, 1, MPI_INT, neighbours[i], 0, mesh, MPI_STATUS_IGNORE);
        cut += peer % 4 != world_rank % 4;
    }
    MPI_Allreduce(MPI_IN_PLACE, &cut, 1, MPI_INT, MPI_SUM, mesh);
    MPI_Comm_free(&mesh);
    return cut / 2;
}

static void check_meshes(bool reorder, int cut) {
    int index[16], edges[64], own[4], got[2][4], count = 0, rank;
    MPI_Comm mesh;
    for (int node = 0; node < 16; node++)
        index[node] = count += mesh_neighbours(node, edges + count);

    MPI_Cart_create(WORLD, 2, INTS(4, 4), INTS(0, 0), reorder, &mesh);
    MPI_Cart_map(WORLD, 2, INTS(4, 4), INTS(0, 0), &rank);
    CHECK_EQ(rank_in(mesh), reorder ? rank : world_rank);
    CHECK_EQ(cut_of(mesh), cut);

    MPI_Graph_create(WORLD, 16, index, edges, reorder, &mesh);
    MPI_Graph_map(WORLD, 16, index, edges, &rank);
    CHECK_EQ(rank_in(mesh), reorder ? rank : world_rank);
    CHECK_EQ(cut_of(mesh), cut);

    count = mesh_neighbours(world_rank, own);
    MPI_Dist_graph_create_adjacent(WORLD, count, own, MPI_UNWEIGHTED, count, own, MPI_UNWEIGHTED,
                                   MPI_INFO_NULL, reorder, &mesh);
    count = mesh_neighbours(rank_in(mesh), own);
    MPI_Dist_graph_neighbors(mesh, 4, got[0], MPI_UNWEIGHTED, 4, got[1], MPI_UNWEIGHTED);
    CHECK(!memcmp(got[0], own, count * sizeof(int)) && !memcmp(got[1], own, count * sizeof(int)));
    CHECK_EQ(cut_of(mesh), cut);
}

CASE(reordering_puts_neighbours_in_one_domain, RANKS(16), OWN_INIT,
     ONE_HOST("a rank knows the caches of its own host only"),
     FLINT_ONLY("MPICH never reorders")) {
    start_with_domains("0,1,2,3");
    check_meshes(false, 12);
    check_meshes(true, 8);

    /* Each node has a light edge into its own domain, and a heavy one out of it. */
    int ends[] = {world_rank ^ 4, world_rank ^ 1}, peer;
    MPI_Comm pairs;
    MPI_Dist_graph_create(WORLD, 1, &world_rank, INTS(2), ends, INTS(1, 100), MPI_INFO_NULL, true,
                          &pairs);
    int partner = rank_in(pairs) ^ 1;
    MPI_Sendrecv(&world_rank, 1, MPI_INT, partner, 0, &peer, 1, MPI_INT, partner, 0, pairs,
                 MPI_STATUS_IGNORE);
    CHECK_EQ(peer % 4, world_rank % 4);
    MPI_Comm_free(&pairs);
    MPI_Finalize();
}

CASE(a_setting_forbids_reordering, RANKS(16), OWN_INIT, FLINT_ONLY("MPICH never reorders")) {
    setenv("FLINT_REORDER", "0", 1);
    start_with_domains("0,1,2,3");
    check_meshes(true, 12);
    MPI_Finalize();
}

static MPI_Comm guided(int type, const char *key, const char *value) {
    MPI_Info info;
    MPI_Comm part;
    note("%s is %s", key, value);
    MPI_Info_create(&info);
    MPI_Info_set(info, key, value);
    MPI_Comm_split_type(WORLD, type, -world_rank, info, &part);
    MPI_Info_free(&info);
    return part;
}

/* Checks that `part` holds the ranks with this `color`, highest first, and frees it. */
static void check_part(MPI_Comm part, int color) {
    MPI_Comm want;
    int likeness;
    MPI_Comm_split(WORLD, color, -world_rank, &want);
    CHECK_EQ(part == MPI_COMM_NULL, want == MPI_COMM_NULL);
    if (want == MPI_COMM_NULL) return;
    MPI_Comm_compare(part, want, &likeness);
    CHECK_EQ(likeness, MPI_CONGRUENT);
    MPI_Comm_free(&want);
    MPI_Comm_free(&part);
}

CASE(ranks_of_a_host_share_memory, RANKS(1, 3),
     ONE_HOST("it expects one host's hardware")) {
    MPI_Comm part;
    MPI_Comm_split_type(WORLD, world_rank == 1 ? MPI_UNDEFINED : MPI_COMM_TYPE_SHARED, -world_rank,
                        MPI_INFO_NULL, &part);
    check_part(part, world_rank == 1 ? MPI_UNDEFINED : 0);
    check_part(guided(MPI_COMM_TYPE_HW_GUIDED, HARDWARE, "mpi_shared_memory"), 0);
    check_part(guided(MPI_COMM_TYPE_RESOURCE_GUIDED, HARDWARE, "mpi_shared_memory"), 0);
    check_part(guided(MPI_COMM_TYPE_HW_GUIDED, "another key", "core"), MPI_UNDEFINED);
    check_part(guided(MPI_COMM_TYPE_HW_GUIDED, HARDWARE, "no such thing"), MPI_UNDEFINED);
    return_errors();
    CHECK_CLASS(MPI_Comm_split_type(WORLD, 12345, 0, MPI_INFO_NULL, &part), MPI_ERR_ARG);
}

CASE(splits_follow_the_hardware, RANKS(5), OWN_INIT, FLINT_ONLY("it uses Flint's setting"),
     ONE_HOST("it expects one host's hardware")) {
    char value[64];
    int found;
    MPI_Info info;
    MPI_Comm part, smaller;
    start_with_domains("3");
    check_part(guided(MPI_COMM_TYPE_HW_GUIDED, HARDWARE, "l3cache"), world_rank / 3);
    check_part(guided(MPI_COMM_TYPE_RESOURCE_GUIDED, HARDWARE, "hwloc://L3Cache"), world_rank / 3);
    check_part(guided(world_rank ? MPI_COMM_TYPE_HW_GUIDED : MPI_UNDEFINED, HARDWARE, "L3Cache"),
               world_rank ? world_rank / 3 : MPI_UNDEFINED);
    check_part(guided(MPI_COMM_TYPE_HW_GUIDED, HARDWARE, world_rank % 2 ? "l3cache" : "machine"),
               world_rank % 2 ? world_rank : 0);

    int cpu = pin(world_rank);
    check_part(guided(MPI_COMM_TYPE_HW_GUIDED, HARDWARE, "hwthread"), cpu);
    MPI_Get_hw_resource_info(&info);
    MPI_Info_get_string(info, "hwloc://PU", INTS(sizeof value), value, &found);
    CHECK(found && !strcmp(value, "true"));

    /* Unguided splits end with the ranks that share a CPU, and name each step. */
    MPI_Comm_dup(WORLD, &part);
    for (int size, before = world_size;; before = size) {
        MPI_Info_set(info, HARDWARE, "unset");
        MPI_Comm_split_type(part, MPI_COMM_TYPE_HW_UNGUIDED, -world_rank, info, &smaller);
        if (smaller == MPI_COMM_NULL) break;
        MPI_Comm_size(smaller, &size);
        MPI_Info_get_string(info, HARDWARE, INTS(sizeof value), value, &found);
        CHECK(size < before && !strncmp(value, "hwloc://", 8));
        MPI_Comm_free(&part);
        part = smaller;
    }
    check_part(part, 2 * cpu + world_rank / 3);
    MPI_Info_free(&info);
    MPI_Finalize();
}

CASE(both_sides_of_an_intercommunicator_split, RANKS(5), OWN_INIT,
     FLINT_ONLY("it uses Flint's setting"),
     ONE_HOST("it expects one host's hardware")) {
    int size, remote_size;
    MPI_Comm side, both, part;
    MPI_Info info;
    start_with_domains("2");
    MPI_Comm_split(WORLD, world_rank % 2, 0, &side);
    MPI_Intercomm_create(side, 0, WORLD, 1 - world_rank % 2, 0, &both);
    MPI_Info_create(&info);
    MPI_Info_set(info, HARDWARE, "l3cache");
    int types[] = {MPI_COMM_TYPE_SHARED, MPI_COMM_TYPE_HW_GUIDED, MPI_COMM_TYPE_HW_UNGUIDED};
    for (int i = 0; i < COUNT_OF(types); i++) {
        MPI_Comm_split_type(both, types[i], 0, info, &part);
        /* Rank 4 has nobody of the other side in its domain. */
        CHECK_EQ(part == MPI_COMM_NULL, i > 0 && world_rank == 4);
        if (part == MPI_COMM_NULL) continue;
        MPI_Comm_size(part, &size);
        MPI_Comm_remote_size(part, &remote_size);
        CHECK_EQ(size + remote_size, i ? 2 : 5);
        MPI_Comm_free(&part);
    }
    MPI_Comm_set_errhandler(both, MPI_ERRORS_RETURN);
    CHECK_CLASS(MPI_Cart_create(both, 1, INTS(1), INTS(0), false, &part), MPI_ERR_COMM);
    MPI_Info_free(&info);
    MPI_Finalize();
}

CASE(a_session_splits_by_process_set, RANKS(3), FLINT_ONLY("MPICH gives MPI_COMM_NULL")) {
    const char *names[] = {"mpi://WORLD", "mpi://SELF", "mpi://no such set"};
    int colors[] = {0, world_rank, MPI_UNDEFINED};
    MPI_Session session;
    MPI_Group group;
    MPI_Comm all, line, part;
    MPI_Info info;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &all);
    /* A grid stays in the session, even one that leaves a rank out. */
    MPI_Cart_create(all, 1, INTS(2), INTS(0), false, &line);
    MPI_Info_create(&info);
    for (int i = 0; i < COUNT_OF(names); i++) {
        MPI_Info_set(info, "mpi_pset_name", names[i]);
        part = MPI_COMM_NULL;
        if (world_rank < 2)
            MPI_Comm_split_type(line, MPI_COMM_TYPE_RESOURCE_GUIDED, -world_rank, info, &part);
        check_part(part, world_rank < 2 ? colors[i] : MPI_UNDEFINED);
    }
    check_part(guided(MPI_COMM_TYPE_RESOURCE_GUIDED, "mpi_pset_name", names[0]), MPI_UNDEFINED);
    if (world_rank < 2) MPI_Comm_free(&line);
    MPI_Comm_free(&all);
    MPI_Group_free(&group);
    MPI_Info_free(&info);
    MPI_Session_finalize(&session);
}

CASE(neighbours_share_a_directory, RANKS(5), FLINT_ONLY("MPICH wants one name on all ranks"),
     ONE_HOST("each host has its own /proc")) {
#ifdef MPIX_COMM_TYPE_NEIGHBORHOOD
    const char *paths[] = {"/", "/proc", "/proc/..", "/no such directory", "/proc/."};
    check_part(guided(MPIX_COMM_TYPE_NEIGHBORHOOD, "nbhd_common_dirname", paths[world_rank]),
               INTS(0, 1, 0, MPI_UNDEFINED, 1)[world_rank]);
#else
    MPI_Comm part;
    return_errors();
    CHECK_CLASS(MPI_Comm_split_type(WORLD, 5, 0, MPI_INFO_NULL, &part), MPI_ERR_ARG);
#endif
}

CASE(a_rank_that_may_move_has_no_cpu_of_its_own, RANKS(1), FLINT_ONLY("MPICH reports nothing")) {
    char value[8];
    int found;
    cpu_set_t set;
    MPI_Info info;
    sched_getaffinity(0, sizeof set, &set);
    MPI_Get_hw_resource_info(&info);
    MPI_Info_get_string(info, "hwloc://PU", INTS(sizeof value), value, &found);
    CHECK(found && !strcmp(value, CPU_COUNT(&set) == 1 ? "true" : "false"));
    check_part(guided(MPI_COMM_TYPE_HW_GUIDED, HARDWARE, "pu"),
               CPU_COUNT(&set) == 1 ? 0 : MPI_UNDEFINED);
    MPI_Info_free(&info);
}
