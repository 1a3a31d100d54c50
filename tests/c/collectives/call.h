/* Any collective as an object that writes its own data and checks its own result.
 *
 * A `trial` says what to call, and is the same on every rank. Of its `call`, `begin` and `finish`
 * make one round; every round has new data. */
#ifndef CALL_H
#define CALL_H

#include "forms.h"
#include "rows.h"

enum collective {
    BARRIER, BCAST, GATHER, GATHERV, SCATTER, SCATTERV, ALLGATHER, ALLGATHERV,
    ALLTOALL, ALLTOALLV, ALLTOALLW,
    REDUCE, ALLREDUCE, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK, SCAN, EXSCAN,
    NEIGHBOR_ALLGATHER, NEIGHBOR_ALLGATHERV,
    NEIGHBOR_ALLTOALL, NEIGHBOR_ALLTOALLV, NEIGHBOR_ALLTOALLW,
    COLLECTIVES
};
#define EACH_COLLECTIVE(it) for (enum collective it = 0; it < COLLECTIVES; it++)

enum operation {
    SUM,
    USER_SUM,
    COMPOSITION, /* of affine maps, which does not commute */
    FLOAT_SUM,   /* whose bits must be those of the aligned binary tree */
    OPERATIONS
};

enum trait {
    ROOTED = 1 << 0,
    SENDS_BLOCKS = 1 << 1,    /* a block for each peer, rather than one for all */
    RECEIVES_BLOCKS = 1 << 2, /* a block from each peer */
    IRREGULAR = 1 << 3,       /* blocks have 0, 1 or 2 lengths, and lie backwards with gaps */
    REDUCES = 1 << 4,
    PREFIX = 1 << 5,
    NEIGHBOURLY = 1 << 6,
};

extern const struct description {
    const char *name;
    unsigned traits;
} descriptions[COLLECTIVES];

static inline bool has(enum collective collective, enum trait trait) {
    return descriptions[collective].traits & trait;
}

struct trial {
    enum collective collective;
    enum form form;
    int length; /* of a block, in words */
    int root;   /* any number: it wraps round the ranks of both groups */
    enum layout layout;
    enum operation operation;
    bool mixed; /* buffers and ranks differ in their layouts, except in a reduction */
    bool in_place, large_count;
    uint32_t seed;
};

enum { MAX_BLOCKS = 40 };

/* One buffer of a call. A block's `edge` names its data on both ranks. */
struct side {
    struct row row;
    int blocks;
    struct block {
        int start, length;
        int edge; /* or NO_EDGE, for a block that stays blank */
    } block[MAX_BLOCKS];
    /* The arguments. Those of the w calls count in bytes, and their blocks alternate in type. */
    int counts[MAX_BLOCKS], places[MAX_BLOCKS];
    MPI_Count counts_c[MAX_BLOCKS];
    MPI_Aint places_c[MAX_BLOCKS];
    MPI_Datatype types[MAX_BLOCKS];
};
enum { NO_EDGE = -1 };

struct call {
    struct trial trial; /* less what the collective or this rank cannot have */
    MPI_Comm comm;
    MPI_Op op;
    MPI_Request request;
    struct MPIS_Request_struct *matched;
    int rank, root, round;
    bool is_root, is_inter;
    /* Ranks in MPI_COMM_WORLD. The peers are the remote group, or else the local one. */
    int size, peers, peer[MAX_BLOCKS], root_in_world;
    struct side send, receive;
    /* A reduction's result covers this many peers, from this word of their operands. */
    int addends, first_word;
    /* The arguments of a reduce-scatter. */
    int shares[MAX_BLOCKS];
    MPI_Count shares_c[MAX_BLOCKS];
};

/* Whether the communicator has the collective. */
bool offers(MPI_Comm comm, enum collective collective);
/* Draws everything but the arguments. */
struct trial random_trial(uint64_t *state, enum collective collective, enum form form, int length);
/* Whether random trials may have FLOAT_SUM on Flint. */
extern bool expects_aligned_tree;

/* Makes the buffers and, for the persistent form, the request. */
struct call *prepare(struct trial trial, MPI_Comm comm);
/* Writes the data, and then calls the collective or starts the request. */
void begin(struct call *call);
/* Waits, if need be, and checks every byte of both buffers. */
void finish(struct call *call);
/* Frees the datatypes and the operation early. */
void free_handles(struct call *call);
void discard(struct call *call);
/* All of that, with a second round for the persistent form and for some seeds. */
void run_trial(struct trial trial, MPI_Comm comm);

/* The parts of `begin` and `finish`. */
void write_data(struct call *call);
int invoke(struct call *call);
void check_data(struct call *call);
MPI_Op new_operation(struct trial trial);
/* Moves a trial off the faults of MPICH, alike on every rank. */
void spare_mpich(struct trial *trial, bool is_inter);

/* A periodic ring of all ranks, which has every collective. */
MPI_Comm new_ring(void);
/* An intercommunicator between the ranks below `cut` and the others. */
MPI_Comm new_intercomm(int cut);

#endif
