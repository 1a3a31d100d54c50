/* Programs whose ranks do not agree about a collective. */
#include "hangs.h"

// ranks: 2
// hosts
// says: rank 0 called MPI_Barrier
// says: rank 1 called MPI_Allreduce with MPI_SUM
CASE(a_barrier_meets_a_sum, DRIVEN) {
    if (world_rank == 0) MPI_Barrier(WORLD);
    else MPI_Allreduce(&word, results, 1, MPI_INT, MPI_SUM, WORLD);
}

// ranks: 2
// hosts
// says: rank 0 called MPI_Bcast with root 0
// says: rank 1 called MPI_Scatter with root 0
CASE(a_broadcast_meets_a_scatter, DRIVEN) {
    if (world_rank == 0) MPI_Bcast(&word, 1, MPI_INT, 0, WORLD);
    else MPI_Scatter(NULL, 0, MPI_INT, &word, 1, MPI_INT, 0, WORLD);
}

// ranks: 2
// says: rank 0 called MPI_Allgather
// says: rank 1 called MPI_Alltoall
CASE(an_allgather_meets_an_alltoall, DRIVEN) {
    (world_rank == 0 ? MPI_Allgather : MPI_Alltoall)(words, 100, MPI_INT, results, 100, MPI_INT, WORLD);
}

// ranks: 2
// says: rank 0 called MPI_Reduce with MPI_SUM and root 0
// says: rank 1 called MPI_Bcast with root 0
CASE(two_collectives_come_in_opposite_orders, DRIVEN) {
    if (world_rank == 0) MPI_Reduce(&word, results, 1, MPI_INT, MPI_SUM, 0, WORLD);
    MPI_Bcast(&word, 1, MPI_INT, 0, WORLD);
    if (world_rank == 1) MPI_Reduce(&word, results, 1, MPI_INT, MPI_SUM, 0, WORLD);
}

// ranks: 2
// hosts
// says: rank 0 called MPI_Bcast with root 1
// says: rank 1 called MPI_Bcast with root 0
CASE(each_takes_the_other_for_the_root, DRIVEN) { MPI_Bcast(&word, 1, MPI_INT, PEER, WORLD); }

// ranks: 2
// hosts
// says: MPI_Finalize
// says: rank 0 called MPI_Bcast with root 0
// says: rank 1 called MPI_Bcast with root 1
CASE(each_takes_itself_for_the_root, DRIVEN) {
    MPI_Bcast(&word, 1, MPI_INT, world_rank, WORLD);
    MPI_Barrier(WORLD);
}

// ranks: 3
// says: called MPI_Gather with root 0
// says: rank 2 called MPI_Gather with root 1
CASE(one_rank_gathers_to_another_root, DRIVEN) {
    MPI_Gather(&word, 1, MPI_INT, results, 1, MPI_INT, world_rank / 2, WORLD);
}

// ranks: 2
// hosts
// says: rank 0 called MPI_Allreduce with MPI_MIN
// says: rank 1 called MPI_Allreduce with MPI_MAX
CASE(a_minimum_meets_a_maximum, DRIVEN) {
    MPI_Allreduce(&word, results, 1, MPI_INT, world_rank == 0 ? MPI_MIN : MPI_MAX, WORLD);
}

static void keep(void *in, void *out, int *count, MPI_Datatype *type) { (void)in, (void)out, (void)count, (void)type; }

// ranks: 2
// says: rank 0 called MPI_Reduce with MPI_SUM and root 0
// says: rank 1 called MPI_Reduce with an operation of its own and root 0
CASE(a_sum_meets_a_users_operation, DRIVEN) {
    MPI_Op own;
    MPI_Op_create(keep, true, &own);
    MPI_Reduce(words, results, 1000, MPI_INT, world_rank == 0 ? MPI_SUM : own, 0, WORLD);
}

// ranks: 2
// says: rank 0 called MPI_Scan with MPI_SUM
// says: rank 1 called MPI_Scan with MPI_PROD
CASE(nonblocking_scans_have_two_operations, DRIVEN) {
    MPI_Request request;
    MPI_Iscan(&word, results, 1, MPI_INT, world_rank == 0 ? MPI_SUM : MPI_PROD, WORLD, &request);
    MPI_Wait(&request, IGNORE);
}

// ranks: 2
// hosts
// says: MPI_Bcast with root 0
// says: 400 bytes
// says: 40
CASE(a_broadcast_has_two_sizes, DRIVEN) { MPI_Bcast(words, world_rank == 0 ? 100 : 10, MPI_INT, 0, WORLD); }

// ranks: 2
// says: rank 0 called MPI_Allreduce with MPI_SUM (8 bytes)
// says: rank 1 called MPI_Allreduce with MPI_SUM (16 bytes)
CASE(a_sum_has_two_types, DRIVEN, ONE_HOST("messages give the sizes in other words")) {
    MPI_Allreduce(words, results, 2, world_rank == 0 ? MPI_FLOAT : MPI_DOUBLE, MPI_SUM, WORLD);
}

// ranks: 2
// says: rank 0 called MPI_Bcast with root 0 (0 bytes)
// says: rank 1 called MPI_Bcast with root 0 (4 bytes)
CASE(the_root_broadcasts_nothing, DRIVEN, ONE_HOST("messages give the sizes in other words")) {
    MPI_Bcast(&word, world_rank, MPI_INT, 0, WORLD);
}

static void gather_all(int bytes) {
    MPI_Allgather(payload(bytes, 0), bytes, MPI_BYTE, guarded(world_size * bytes), bytes, MPI_BYTE, WORLD);
}

// ranks: 2
// says: rank 0 called MPI_Allgather (64 bytes)
// says: rank 1 called MPI_Allgather (4194304 bytes)
CASE(sizes_choose_different_algorithms, DRIVEN, ONE_HOST("messages give the sizes in other words")) {
    gather_all(world_rank == 0 ? 64 : LARGE);
}

static void idle(void) { sleep_ms(600000); }

// ranks: 2
// hosts
// says: the ranks of a collective do not agree
// says: collective mismatch on MPI_COMM_WORLD: rank 0 called MPI_Bcast with root 1 (4 bytes), but rank 1 called MPI_Bcast with root 0 (4 bytes)
CASE(ranks_with_threads_have_two_roots, DRIVEN, THREADS(MPI_THREAD_MULTIPLE)) {
    start_helper(idle);
    MPI_Bcast(&word, 1, MPI_INT, PEER, WORLD);
}
