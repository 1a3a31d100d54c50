/* Partitioned transfers of checked bytes. */
#ifndef PARTS_H
#define PARTS_H

#include "check.h"

#define WORLD MPI_COMM_WORLD
#define NO_INFO MPI_INFO_NULL
enum { KB = 1024, MB = 1024 * KB };

#define EACH(variable, end) for (int variable = 0; variable < (end); variable++)
#define LEFT ((world_rank + world_size - 1) % world_size)
#define RIGHT ((world_rank + 1) % world_size)

/* One end of a transfer on MPI_COMM_WORLD. */
struct end {
    MPI_Request request;
    size_t bytes, each;
    int partitions, peer, tag, round;
    bool sends;
    unsigned char *buffer, *data; /* `data` is what this round carries */
};

struct end open_end(bool sends, size_t bytes, int partitions, int peer, int tag);
/* Blanks the buffer, draws the round's data and starts the request. */
void start_round(struct end *end);
/* Copies partitions of the round's data to a sender's buffer. */
void write_parts(struct end *end, int first, int last);
/* Writes a partition and marks it ready. */
void send_part(struct end *end, int partition);
bool has_arrived(struct end *end, int partition);
/* Polls until a partition has arrived, and checks it. */
void receive_part(struct end *end, int partition);
/* Waits, and checks the buffer and a receiver's status. */
void finish_round(struct end *end);
void close_end(struct end *end);

#endif
