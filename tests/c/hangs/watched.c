/* Jobs that a test stops, cuts off or looks into while they wait. */
#include "hangs.h"

#include <unistd.h>

static bool is_told(void) { return access("go", F_OK) == 0; }

static void wait_until_told(void) {
    while (!is_told()) sleep_ms(5);
}

/* Once told, rank 1 sends to rank 0, and waits for the answer. */
CASE(one_message_is_on_its_way, DRIVEN) {
    for (int round = 0; round < 2; round++) {
        if (round == 1) announce("rank-%d", world_rank);
        if (world_rank == 0) receive_word(1, 0);
        else if (round == 1) wait_until_told();
        send_word(PEER, 0);
        if (round == 1 && world_rank == 1) announce("sent");
        if (world_rank == 1) receive_word(0, 0);
    }
}

CASE(a_ring_receives_first, DRIVEN) {
    announce("rank-%d", world_rank);
    receive_word(LEFT, 7);
}

static void rescue(void) { wait_until_told(), send_word(RIGHT, 7); }

CASE(threads_may_yet_send, DRIVEN, THREADS(MPI_THREAD_MULTIPLE)) {
    start_helper(rescue);
    announce("rank-%d", world_rank);
    receive_word(LEFT, 7);
    join_helper();
}

static void receive_beside(void) { receive_word(3, 2); }

__attribute__((noinline)) static void exchange_halos(void) {
    start_helper(receive_beside);
    receive_word(3, 1);
    join_helper();
}

__attribute__((noinline)) static void compute(void) {
    for (volatile int spins = 0; !is_told(); spins++) usleep(1000);
}

/* Rank 0 waits on two threads, rank 1 tests, rank 2 is in a barrier, and rank 3 is outside MPI. */
CASE(each_rank_does_something_else, DRIVEN, THREADS(MPI_THREAD_MULTIPLE)) {
    MPI_Request request;
    if (world_rank == 3) send_word(0, 8);
    MPI_Barrier(WORLD);
    if (world_rank == 1) MPI_Irecv(&word, 1, MPI_INT, 3, 3, WORLD, &request);
    announce("rank-%d", world_rank);
    if (world_rank == 0) exchange_halos(), receive_word(3, 8);
    for (int is_done = world_rank != 1; !is_done;) MPI_Test(&request, &is_done, IGNORE);
    if (world_rank == 3) compute(), send_word(0, 1), send_word(0, 2), send_word(1, 3);
    MPI_Barrier(WORLD);
}
