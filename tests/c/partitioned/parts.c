#include "parts.h"

struct end open_end(bool sends, size_t bytes, int partitions, int peer, int tag) {
    struct end end = {MPI_REQUEST_NULL, bytes, bytes / partitions, partitions, peer, tag, 0,
                      sends,            guarded(bytes), guarded(bytes)};
    if (sends)
        MPI_Psend_init(end.buffer, partitions, end.each, MPI_BYTE, peer, tag, WORLD, NO_INFO,
                       &end.request);
    else
        MPI_Precv_init(end.buffer, partitions, end.each, MPI_BYTE, peer, tag, WORLD, NO_INFO,
                       &end.request);
    return end;
}

void start_round(struct end *end) {
    int sender = end->sends ? world_rank : end->peer;
    memset(end->buffer, BLANK, end->bytes);
    fill(end->data, end->bytes, (uint64_t)end->tag << 40 | (uint64_t)end->round++ << 8 | sender);
    CHECK_EQ(MPI_Start(&end->request), MPI_SUCCESS);
}

void write_parts(struct end *end, int first, int last) {
    size_t at = first * end->each;
    memcpy(end->buffer + at, end->data + at, (last + 1 - first) * end->each);
}

void send_part(struct end *end, int partition) {
    write_parts(end, partition, partition);
    CHECK_EQ(MPI_Pready(partition, end->request), MPI_SUCCESS);
}

bool has_arrived(struct end *end, int partition) {
    int flag;
    CHECK_EQ(MPI_Parrived(end->request, partition, &flag), MPI_SUCCESS);
    return flag;
}

void receive_part(struct end *end, int partition) {
    size_t at = partition * end->each;
    while (!has_arrived(end, partition)) {
    }
    if (memcmp(end->buffer + at, end->data + at, end->each) != 0)
        FAIL("partition %d has arrived with wrong bytes", partition);
}

void finish_round(struct end *end) {
    MPI_Status status;
    CHECK_EQ(MPI_Wait(&end->request, &status), MPI_SUCCESS);
    CHECK(end->request != MPI_REQUEST_NULL);
    CHECK(memcmp(end->buffer, end->data, end->bytes) == 0);
    if (!end->sends) CHECK_STATUS(&status, end->peer, end->tag, end->bytes);
}

void close_end(struct end *end) {
    CHECK_EQ(MPI_Request_free(&end->request), MPI_SUCCESS);
    release(end->buffer);
    release(end->data);
}
