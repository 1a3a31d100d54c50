/* Buffers that change in flight, or overlap. */
#include <sys/mman.h>

#include "checking.h"

// ranks: 2
// says: send buffer changed in flight: the 32 bytes at 0x
CASE(send_buffer_changes_before_the_wait, DRIVEN) {
    MPI_Request request;
    ON(1) MPI_Recv(in, 4, MPI_DOUBLE, 0, 0, WORLD, IGNORE);
    ON(0) {
        MPI_Isend(out, 4, MPI_DOUBLE, 1, 0, WORLD, &request); // here
        out[3] = 1;
        MPI_Wait(&request, IGNORE); // here
    }
}

// ranks: 2
// says: send buffer changed in flight
// says: MPI_Testany, called from
CASE(one_item_of_a_large_strided_buffer_changes, DRIVEN) {
    MPI_Request request;
    ON(1) MPI_Recv(in, 50000, MPI_INT, 0, 0, WORLD, IGNORE);
    ON(0) {
        MPI_Issend(out, 1, every_other_int(50000), 1, 0, WORLD, &request); // here
        ((int *)out)[2 * 31234] = 1;
        for (int index, done = 0; !done;) MPI_Testany(1, &request, &index, &done, IGNORE); // here
    }
}

// ranks: 1
// says: were freed between the call that sends them and the call that completes it
CASE(send_buffer_is_freed_before_the_wait, DRIVEN) {
    MPI_Request request;
    int done = 0, bytes = sizeof in;
    void *buffer = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    MPI_Isend(buffer, bytes, MPI_BYTE, 0, 0, WORLD, &request); // here
    MPI_Recv(in, bytes, MPI_BYTE, 0, 0, WORLD, IGNORE);
    munmap(buffer, bytes);
    while (!done) MPI_Test(&request, &done, IGNORE); // here
}

// ranks: 2
// says: send buffer changed in flight
CASE(persistent_send_changes_in_its_second_round, DRIVEN) {
    MPI_Request request;
    ON(0) MPI_Send_init(out, 1, MPI_DOUBLE, 1, 0, WORLD, &request); // here
    ON(1) MPI_Recv_init(in, 1, MPI_DOUBLE, 0, 0, WORLD, &request);
    for (int round = 0; round < 2; round++) {
        out[0] = 5 + round;
        MPI_Startall(1, &request);
        out[0] += round;
        MPI_Waitall(1, &request, MPI_STATUSES_IGNORE); // here
    }
}

// ranks: 2
// says: send buffer changed in flight
CASE(operand_of_a_reduction_changes, DRIVEN) {
    MPI_Request request;
    MPI_Iallreduce(out, in, 8, MPI_DOUBLE, MPI_SUM, WORLD, &request); // here
    ON(1) out[7] = 1;
    MPI_Wait(&request, IGNORE); // here
}

// ranks: 2
// says: send buffer changed in flight: the 4 bytes
CASE(puts_share_one_variable, DRIVEN) {
    static int value;
    MPI_Win win = new_window();
    MPI_Win_fence(0, win);
    for (value = 0; value < 3 && world_rank == 0; value++)
        MPI_Put(&value, 1, MPI_INT, 1, value, 1, MPI_INT, win); // here
    MPI_Win_fence(0, win);                                      // here
}

// ranks: 1
// says: overlapping buffers: a call receives into the byte at 0x
// says: which an unfinished operation receives into
CASE(two_receives_share_an_item, DRIVEN) {
    MPI_Request requests[2];
    MPI_Irecv(&in[0], 4, MPI_DOUBLE, 0, 0, WORLD, &requests[0]); // here
    MPI_Irecv(&in[3], 4, MPI_DOUBLE, 0, 1, WORLD, &requests[1]); // here
}

// ranks: 2
// says: a call sends from the byte at 0x
// says: which an unfinished operation receives into
CASE(send_from_a_pending_receive, DRIVEN) {
    MPI_Request request;
    ON(0) MPI_Irecv(in, 1000, MPI_DOUBLE, 1, 0, WORLD, &request); // here
    ON(0) MPI_Send(&in[999], 1, MPI_DOUBLE, 1, 0, WORLD);         // here
}

// ranks: 2
// says: which an unfinished operation sends from
CASE(broadcast_into_a_pending_send, DRIVEN) {
    MPI_Request request;
    ON(1) MPI_Isend(&in[10], 1, MPI_DOUBLE, 0, 0, WORLD, &request); // here
    MPI_Bcast(in, 100, MPI_DOUBLE, 0, WORLD);                       // here
}

// ranks: 1
// says: one call sends from and receives into the byte at 0x
CASE(exchange_overlaps_itself, DRIVEN) {
    MPI_Sendrecv(&in[0], 4, MPI_DOUBLE, 0, 0, &in[2], 4, MPI_DOUBLE, 0, 0, WORLD, IGNORE); // here
}

// ranks: 2
// says: one call sends from and receives into the byte at 0x
CASE(reduction_overlaps_itself, DRIVEN) {
    MPI_Allreduce(&in[0], &in[1], 2, MPI_DOUBLE, MPI_SUM, WORLD); // here
}

// ranks: 1
// says: overlapping buffers
CASE(strided_receives_share_a_late_item, DRIVEN) {
    MPI_Request requests[2];
    MPI_Datatype type = every_other_int(100);
    MPI_Irecv(in, 1, type, 0, 0, WORLD, &requests[0]);              // here
    MPI_Irecv((int *)in + 198, 1, type, 0, 1, WORLD, &requests[1]); // here
}

// ranks: 1
// says: the datatype of a receive buffer has some bytes twice
CASE(receive_type_overlaps_itself, DRIVEN) {
    MPI_Request request;
    MPI_Datatype type;
    MPI_Type_vector(3, 2, 1, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Irecv(in, 1, type, 0, 0, WORLD, &request); // here
}
