#include "streams.h"

const size_t protocol_sizes[PROTOCOLS] = {
    0, 16, 17, 300, 1000, 4 * KB + 1, 32 * KB, 40001, 300001, MB + 4099,
};

/* MPICH makes no stream unless it has been told how many. */
__attribute__((constructor)) static void reserve_streams_on_mpich(void) {
    setenv("MPIR_CVAR_CH4_RESERVE_VCIS", "6", 0);
}

MPIX_Stream new_stream(void) {
    MPIX_Stream stream;
    CHECK_EQ(MPIX_Stream_create(MPI_INFO_NULL, &stream), MPI_SUCCESS);
    return stream;
}

void new_streams(int count, MPIX_Stream streams[]) { EACH(i, count) streams[i] = new_stream(); }

void free_streams(int count, MPIX_Stream streams[]) {
    EACH(i, count)
        if (streams[i] != MPIX_STREAM_NULL) CHECK_EQ(MPIX_Stream_free(&streams[i]), MPI_SUCCESS);
}

MPI_Comm stream_comm(MPI_Comm parent, MPIX_Stream stream) {
    MPI_Comm comm;
    CHECK_EQ(MPIX_Stream_comm_create(parent, stream, &comm), MPI_SUCCESS);
    return comm;
}

MPI_Comm multiplex_comm(MPI_Comm parent, int count, MPIX_Stream streams[]) {
    MPI_Comm comm;
    CHECK_EQ(MPIX_Stream_comm_create_multiplex(parent, count, streams, &comm), MPI_SUCCESS);
    return comm;
}

MPIX_Stream stream_at(MPI_Comm comm, int index) {
    MPIX_Stream stream;
    CHECK_EQ(MPIX_Comm_get_stream(comm, index, &stream), MPI_SUCCESS);
    return stream;
}

MPI_Comm duplicate(MPI_Comm parent, bool without_waiting) {
    MPI_Comm comm;
    MPI_Request request = MPI_REQUEST_NULL;
    if (without_waiting) MPI_Comm_idup(parent, &comm, &request);
    else MPI_Comm_dup(parent, &comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return comm;
}

struct attached attach(MPI_Comm parent, enum arrangement arrangement) {
    enum { MANY = 40 };
    bool odd = world_rank % 2;
    int earlier = arrangement == SKEWED           ? (world_rank + 1) % 3
                  : arrangement == LATE           ? MANY
                  : arrangement == LATE_AND_EARLY ? MANY * odd
                                                  : 0;
    MPIX_Stream others[MANY];
    new_streams(earlier, others);
    MPIX_Stream stream = arrangement == SOME_NULL && odd ? MPIX_STREAM_NULL : new_stream();
    free_streams(earlier, others);
    note("arrangement %d", arrangement);
    return (struct attached){stream_comm(parent, stream), stream};
}

void detach(struct attached attached) {
    MPI_Comm_free(&attached.comm);
    free_streams(1, &attached.stream);
}

void check_works(MPI_Comm comm, size_t bytes) {
    int rank, size, sum;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    int left = (rank + size - 1) % size, right = (rank + 1) % size;
    void *out = payload(bytes, rank), *in = guarded(bytes);
    MPI_Status status;
    if (on_flint) {
        MPI_Sendrecv(out, bytes, MPI_BYTE, right, 5, in, bytes, MPI_BYTE, MPI_ANY_SOURCE,
                     MPI_ANY_TAG, comm, &status);
    } else { /* MPICH's MPI_Sendrecv hangs on a stream. */
        MPI_Request request;
        MPI_Irecv(in, bytes, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &request);
        MPI_Send(out, bytes, MPI_BYTE, right, 5, comm);
        MPI_Wait(&request, &status);
    }
    CHECK_STATUS(&status, left, 5, bytes);
    CHECK_PAYLOAD(in, bytes, left);
    release(out), release(in);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, comm);
    CHECK_EQ(sum, size * (size - 1) / 2);
}
