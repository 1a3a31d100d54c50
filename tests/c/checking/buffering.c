/* Programs that end only because small messages are buffered. */
#include "checking.h"

// ranks: 2
// says: ranks 0, 1: blocked in MPI_Send, called from
// never: MPI_Ssend
CASE(both_send_first, DRIVEN) {
    MPI_Send(out, 1, MPI_INT, OTHER, 0, WORLD); // here
    MPI_Recv(in, 1, MPI_INT, OTHER, 0, WORLD, IGNORE);
}

// ranks: 1
// says: rank 0: blocked in MPI_Wait, called from
CASE(send_to_itself_is_awaited_before_its_receive, DRIVEN) {
    MPI_Request request;
    MPI_Isend_c(out, 1, MPI_INT, 0, 0, WORLD, &request);
    MPI_Wait(&request, IGNORE); // here
    MPI_Recv(in, 1, MPI_INT, 0, 0, WORLD, IGNORE);
}

// ranks: 2
// says: rank 1: blocked in MPI_Barrier, called from
CASE(persistent_send_is_received_after_a_barrier, DRIVEN) {
    MPI_Request request;
    ON(0) {
        MPI_Send_init(out, 1, MPI_INT, 1, 0, WORLD, &request);
        MPI_Start(&request);
        MPI_Wait(&request, IGNORE); // here
    }
    MPI_Barrier(WORLD); // here
    ON(1) MPI_Recv(in, 1, MPI_INT, 0, 0, WORLD, IGNORE);
}

// ranks: 2
// says: rank 1: blocked in MPI_Finalize, called from
// says: holds an unreceived message with tag 5 from rank 0
CASE(send_is_never_received, DRIVEN) {
    ON(0) MPI_Send(out, 1, MPI_INT, 1, 5, WORLD); // here
}
