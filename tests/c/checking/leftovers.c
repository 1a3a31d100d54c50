/* What is left at MPI_Finalize. */
#include "checking.h"

static void ignore(void *a, void *b, int *count, MPI_Datatype *type) {
    (void)a, (void)b, (void)count, (void)type;
}

// ranks: 3
// says: Flint check: left over at MPI_Finalize
// says: 12 leaked communicators, never freed
// says: ranks 0-2: MPI_Comm_dup, called from
CASE(communicators_leak, DRIVEN) {
    MPI_Comm comm;
    for (int i = 0; i < 5; i++) MPI_Comm_dup(WORLD, &comm); // here
    MPI_Comm_free(&comm);
}

// ranks: 2
// says: 1 leaked datatype, never freed
// says: rank 1: MPI_Type_contiguous, called from
// says: 2 leaked groups, never freed
// says: 2 leaked operations, never freed
CASE(local_objects_leak, DRIVEN) {
    MPI_Datatype type;
    MPI_Group group;
    MPI_Op op;
    MPI_Type_contiguous(3, MPI_INT, &type); // here
    ON(0) MPI_Type_free(&type);
    MPI_Comm_group(WORLD, &group); // here
    MPI_Op_create(ignore, 1, &op); // here
}

// ranks: 2
// says: 2 leaked windows, never freed
// says: 2 leaked streams, never freed
// says: 2 leaked queues, never freed
// says: 2 leaked files, never freed
CASE(windows_streams_queues_and_files_leak, DRIVEN) {
    MPIX_Stream stream;
    MPIS_Queue queue;
    MPI_File file;
    new_window();
    MPIX_Stream_create(MPI_INFO_NULL, &stream);                               // here
    MPIS_Queue_init(&queue, THREAD, NULL);                                    // here
    MPI_File_open(WORLD, "/dev/null", MPI_MODE_RDONLY, MPI_INFO_NULL, &file); // here
}

// ranks: 2
// says: 1 leaked request, never completed
// says: rank 0: MPI_Isend, called from
CASE(send_is_never_awaited, DRIVEN) {
    MPI_Request request;
    ON(0) MPI_Isend(out, 1, MPI_INT, 1, 0, WORLD, &request); // here
    ON(1) MPI_Recv(in, 1, MPI_INT, 0, 0, WORLD, IGNORE);
}

// ranks: 2
// says: 1 leaked request, never completed
// says: rank 1: MPI_Irecv, called from
// never: unreceived
CASE(receive_is_never_awaited, DRIVEN) {
    MPI_Request request;
    ON(0) MPI_Send(out, 1, MPI_INT, 1, 0, WORLD);
    ON(1) MPI_Irecv(in, 1, MPI_INT, 0, MPI_ANY_TAG, WORLD, &request); // here
}

// ranks: 1
// says: 1 leaked persistent request, never freed
CASE(persistent_request_is_never_freed, DRIVEN) {
    MPI_Request request;
    MPI_Barrier_init(WORLD, MPI_INFO_NULL, &request); // here
    MPI_Start(&request);
    MPI_Wait(&request, IGNORE);
}

// ranks: 2
// check: -buffering
// says: 1 leaked probed message, never completed
CASE(probed_message_is_never_received, DRIVEN) {
    MPI_Message message;
    ON(0) MPI_Send(out, 1, MPI_INT, 1, 0, WORLD);
    ON(1) MPI_Mprobe(0, 0, WORLD, &message, IGNORE); // here
}

// ranks: 2
// says: 1 unreceived message: 12 bytes with tag 8 from rank 0 to rank 1
// says: rank 0: MPI_Bsend, called from
CASE(buffered_message_is_never_received, DRIVEN) {
    MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
    ON(0) MPI_Bsend(out, 3, MPI_INT, 1, 7, WORLD);
    ON(0) MPI_Bsend(out, 3, MPI_INT, 1, 8, WORLD); // here
    ON(1) MPI_Recv(in, 3, MPI_INT, 0, 7, WORLD, IGNORE);
}

// ranks: 3
// check: -buffering
// says: 2 unreceived messages, such as 4 bytes with tag 0 from rank
// says: ranks 1-2: MPI_Send, called from
CASE(one_message_too_many_on_a_freed_communicator, DRIVEN) {
    MPI_Comm comm;
    MPI_Comm_dup(WORLD, &comm);
    for (int i = 0; i < 4 && world_rank > 0; i++) MPI_Send(out, 1, MPI_INT, 0, 0, comm); // here
    ON(0) for (int i = 0; i < 6; i++) MPI_Recv(in, 1, MPI_INT, 1 + i % 2, 0, comm, IGNORE);
    MPI_Comm_free(&comm);
}

// ranks: 2
// says: 1 unreceived message: 8 bytes with tag 2 from rank 1 to rank 0
CASE(freed_send_is_never_received, DRIVEN) {
    MPI_Request request;
    ON(1) MPI_Isend(out, 1, MPI_DOUBLE, 0, 2, WORLD, &request); // here
    ON(1) MPI_Request_free(&request);
}
