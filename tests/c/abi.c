/* The profiling interface, missing functions and handle conversion. */
#include "check.h"

static int sends;

/* Replaces the library's weak symbol, as a profiler does. */
int MPI_Send(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm) {
    sends++;
    return PMPI_Send(buf, count, datatype, dest, tag, comm);
}

CASE(a_profiler_sees_each_call_once, RANKS(2)) {
    int peer = 1 - world_rank, value = -1;
    MPI_Request request;
    MPI_Irecv(&value, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, &request);
    MPI_Send(&world_rank, 1, MPI_INT, peer, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_EQ(value, peer);
    MPI_Sendrecv_replace(&value, 1, MPI_INT, peer, 1, peer, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    CHECK_EQ(value, world_rank);
    CHECK_EQ(sends, 1);
    CHECK_EQ(MPI_Pcontrol(1, "extra", 2.5), MPI_SUCCESS);
}

CASE(handles_survive_conversion_to_int, RANKS(1)) {
    int value = 0;
    MPI_Request request;
    MPI_Recv_init(&value, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
    CHECK(MPI_Request_fromint(MPI_Request_toint(request)) == request);
    MPI_Request_free(&request);
    CHECK(MPI_Request_fromint(MPI_Request_toint(request)) == MPI_REQUEST_NULL);
    CHECK(MPI_Comm_fromint(MPI_Comm_toint(MPI_COMM_WORLD)) == MPI_COMM_WORLD);
    CHECK(MPI_Type_fromint(MPI_Type_toint(MPI_DOUBLE_INT)) == MPI_DOUBLE_INT);
    CHECK(MPI_File_fromint(MPI_File_toint(MPI_FILE_NULL)) == MPI_FILE_NULL);
}
