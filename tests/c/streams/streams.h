/* Streams, and communicators on them. */
#ifndef STREAMS_H
#define STREAMS_H

#include "check.h"

#define WORLD MPI_COMM_WORLD
#define EACH(variable, end) for (int variable = 0; variable < (end); variable++)

enum { KB = 1024, MB = 1024 * KB };
enum { STREAM_LIMIT = 2016, INDEX_LIMIT = 2047, ANY_INDEX = -1 };

/* One size from each range in which a library may use a protocol of its own. */
enum { PROTOCOLS = 10 };
extern const size_t protocol_sizes[PROTOCOLS];

/* Which of its streams each rank attaches. A late one comes after 40 others, and so gets a lane
 * with narrow rings and no chunks of its own. MPICH has too few streams for that. */
enum arrangement { ALIKE, SKEWED, SOME_NULL, LATE, LATE_AND_EARLY, ARRANGEMENTS };
#define EACH_ARRANGEMENT(it) EACH(it, on_flint ? ARRANGEMENTS : LATE)

struct attached {
    MPI_Comm comm;
    MPIX_Stream stream;
};

struct attached attach(MPI_Comm parent, enum arrangement arrangement);
void detach(struct attached attached);

MPIX_Stream new_stream(void);
void new_streams(int count, MPIX_Stream streams[]);
/* Passes over MPIX_STREAM_NULL. */
void free_streams(int count, MPIX_Stream streams[]);
MPI_Comm stream_comm(MPI_Comm parent, MPIX_Stream stream);
MPI_Comm multiplex_comm(MPI_Comm parent, int count, MPIX_Stream streams[]);
MPIX_Stream stream_at(MPI_Comm comm, int index);
MPI_Comm duplicate(MPI_Comm parent, bool without_waiting);

/* Passes a payload round the ranks of an intracommunicator, and adds them up. */
void check_works(MPI_Comm comm, size_t bytes);

#endif
