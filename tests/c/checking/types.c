/* Type signatures that differ. */
#include "checking.h"

// ranks: 2
// says: type mismatch at element 0: rank 0 sends MPI_INT, and rank 1 receives MPI_FLOAT
// says: (tag 7 on MPI_COMM_WORLD)
// says: rank 0: MPI_Send, called from
// says: rank 1: MPI_Recv, called from
CASE(ints_received_as_floats, DRIVEN) {
    ON(0) MPI_Send(out, 4, MPI_INT, 1, 7, WORLD);          // here
    ON(1) MPI_Recv(in, 4, MPI_FLOAT, 0, 7, WORLD, IGNORE); // here
}

// ranks: 2
// says: rank 1 sends MPI_DOUBLE, and rank 0 receives MPI_LONG (tag 3 on halo)
CASE(large_message_with_wildcards, DRIVEN) {
    MPI_Comm comm;
    MPI_Request request;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_set_name(comm, "halo");
    ON(1) MPI_Isend(out, 1 << 16, MPI_DOUBLE, 0, 3, comm, &request);                     // here
    ON(0) MPI_Irecv(in, 1 << 16, MPI_LONG, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &request); // here
    MPI_Wait(&request, IGNORE);
}

// ranks: 2
// says: type mismatch at element 1: rank 0 sends MPI_DOUBLE, and rank 1 receives MPI_FLOAT
CASE(structs_differ_in_their_second_field, DRIVEN) {
    ON(0) MPI_Ssend(out, 2, int_and(MPI_DOUBLE), 1, 0, WORLD);      // here
    ON(1) MPI_Recv(in, 8, int_and(MPI_FLOAT), 0, 0, WORLD, IGNORE); // here
}

// ranks: 2
// says: rank 0 sends MPI_INT, and rank 1 receives MPI_UNSIGNED
CASE(only_the_third_of_three_differs_and_is_awaited_first, DRIVEN) {
    MPI_Request requests[3];
    ON(0) {
        MPI_Send(out, 1, MPI_INT, 1, 0, WORLD);
        MPI_Send(out, 1, MPI_FLOAT, 1, 0, WORLD);
        MPI_Send(out, 1, MPI_INT, 1, 0, WORLD); // here
        return;
    }
    MPI_Irecv(&in[0], 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &requests[0]);
    MPI_Irecv(&in[1], 1, MPI_FLOAT, 0, MPI_ANY_TAG, WORLD, &requests[1]);
    MPI_Irecv(&in[2], 1, MPI_UNSIGNED, 0, 0, WORLD, &requests[2]); // here
    for (int i = 2; i >= 0; i--) MPI_Wait(&requests[i], IGNORE);
}

// ranks: 2
// says: rank 0: MPI_Send_init, called from
// says: rank 1: MPI_Recv_init, called from
CASE(persistent_requests_differ, DRIVEN) {
    MPI_Request request;
    ON(0) MPI_Send_init(out, 2, MPI_FLOAT, 1, 0, WORLD, &request); // here
    ON(1) MPI_Recv_init(in, 1, MPI_DOUBLE, 0, 0, WORLD, &request); // here
    MPI_Start(&request);
    for (int done = 0; !done;) MPI_Test(&request, &done, IGNORE);
}

// ranks: 2
// says: rank 0 sends MPI_CHAR, and rank 1 receives MPI_INT
// says: rank 1: MPI_Mrecv, called from
CASE(probed_message_differs, DRIVEN) {
    MPI_Message message;
    ON(0) MPI_Send_c(out, 8, MPI_CHAR, 1, 0, WORLD); // here
    ON(1) MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &message, IGNORE);
    ON(1) MPI_Mrecv(in, 2, MPI_INT, &message, IGNORE); // here
}

// ranks: 1
// says: rank 0 sends MPI_INT, and rank 0 receives MPI_FLOAT (tag 0 on MPI_COMM_SELF)
CASE(exchange_with_itself_differs, DRIVEN) {
    MPI_Datatype type = every_other_int(4);
    MPI_Sendrecv(out, 1, type, 0, 0, in, 4, MPI_FLOAT, 0, 0, MPI_COMM_SELF, IGNORE); // here
}

// ranks: 3
// says: rank 1 passes MPI_INT, and rank 2 MPI_FLOAT (a collective on MPI_COMM_WORLD)
CASE(broadcast_differs_on_one_rank, DRIVEN) {
    MPI_Bcast(in, 5, world_rank == 2 ? MPI_FLOAT : MPI_INT, 0, WORLD); // here
}

// ranks: 2
// says: rank 0 passes MPI_LONG, and rank 1 MPI_UNSIGNED_LONG
CASE(reduction_differs, DRIVEN) {
    MPI_Request request;
    MPI_Datatype type = world_rank ? MPI_UNSIGNED_LONG : MPI_LONG;
    MPI_Iallreduce(MPI_IN_PLACE, in, 3, type, MPI_MAX, WORLD, &request); // here
    MPI_Wait(&request, IGNORE);
}

// ranks: 2
// says: one collective sends MPI_INT, and receives MPI_FLOAT
CASE(gather_differs_at_its_root, DRIVEN) {
    MPI_Gather(out, 2, MPI_INT, in, 2, MPI_FLOAT, 0, WORLD); // here
}

// ranks: 2
// says: the origin of an access has MPI_FLOAT, and its target MPI_INT
CASE(put_differs_from_its_target, DRIVEN) {
    MPI_Win win = new_window();
    MPI_Win_fence(0, win);
    ON(0) MPI_Put(out, 2, MPI_FLOAT, 1, 0, 2, MPI_INT, win); // here
    MPI_Win_fence(0, win);
}
