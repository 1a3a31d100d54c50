/* The layouts as derived datatypes: sent, packed, unpacked, and made. */
#include "workloads.h"

enum { TAG = 7 };

/* An array of structs is `n` items of its type, and every other layout is one. */
static int items(enum kind kind, const struct layout *layout)
{
    return kind == STRUCT || kind == FIELDS ? layout->n : 1;
}

static MPI_Datatype face(int edge, int axis)
{
    int sizes[] = {edge + 2, edge + 2, edge + 2}, part[] = {edge, edge, edge}, corner[] = {1, 1, 1};
    part[axis] = 1;
    MPI_Datatype type;
    MPI_Type_create_subarray(3, sizes, part, corner, MPI_ORDER_C, MPI_DOUBLE, &type);
    return type;
}

static MPI_Datatype record(int fields, int *lengths, MPI_Aint *offsets, MPI_Datatype *types,
                           size_t size)
{
    MPI_Datatype bare, type;
    MPI_Type_create_struct(fields, lengths, offsets, types, &bare);
    MPI_Type_create_resized(bare, 0, size, &type);
    MPI_Type_free(&bare);
    return type;
}

static MPI_Datatype commit(enum kind kind, const struct layout *layout)
{
#define PARTICLE(field) offsetof(struct particle, field)
#define ATOM(field) offsetof(struct atom, field)
    MPI_Datatype type = MPI_DATATYPE_NULL;
    int n = layout->n, size;
    switch (kind) {
    case COLUMN: MPI_Type_vector(n, 1, MATRIX_WIDTH, MPI_DOUBLE, &type); break;
    case FACE_X: type = face(n, 2); break;
    case FACE_Y: type = face(n, 1); break;
    case FACE_Z: type = face(n, 0); break;
    case STRUCT:
        type = record(
            4, (int[]){3, 1, 3, 1},
            (MPI_Aint[]){PARTICLE(position), PARTICLE(id), PARTICLE(velocity), PARTICLE(state)},
            (MPI_Datatype[]){MPI_DOUBLE, MPI_INT, MPI_DOUBLE, MPI_CHAR}, sizeof(struct particle));
        break;
    case FIELDS:
        type = record(3, (int[]){3, 1, 1}, (MPI_Aint[]){ATOM(position), ATOM(charge), ATOM(id)},
                      (MPI_Datatype[]){MPI_DOUBLE, MPI_DOUBLE, MPI_INT}, sizeof(struct atom));
        break;
    case INDEXED: MPI_Type_create_indexed_block(n, 1, layout->starts, MPI_DOUBLE, &type); break;
    case RAGGED: MPI_Type_indexed(n, layout->lengths, layout->starts, MPI_DOUBLE, &type); break;
    }
    MPI_Type_commit(&type);
    MPI_Type_size(type, &size);
    if ((size_t)size * items(kind, layout) != layout->packed_bytes)
        fail("a datatype has %d bytes", size);
    return type;
}

INLINE double bounce_layout(enum kind kind, size_t n, long count)
{
    const struct layout *layout = layout_of(kind, n);
    MPI_Datatype type = commit(kind, layout);
    int length = items(kind, layout);
    long transfers = count + count % 2;
    uint64_t stamp = take_stamps(transfers);
    double start = start_clock();
    for (long i = 0; i < transfers; i++, stamp++) {
        if (i % 2 == rank) {
            walk(kind, layout, FILL, stamp);
            MPI_Send(layout->send, length, type, !rank, TAG, MPI_COMM_WORLD);
        } else {
            MPI_Recv(layout->receive, length, type, !rank, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            walk(kind, layout, CHECK, stamp);
        }
    }
    double seconds = stop_clock(start, transfers);
    MPI_Type_free(&type);
    return seconds;
}

INLINE double packing(enum kind kind, size_t n, long count, enum action timed)
{
    const struct layout *layout = layout_of(kind, n);
    MPI_Datatype type = commit(kind, layout);
    int length = items(kind, layout), bytes = layout->packed_bytes;
    uint64_t stamp = before_packing(kind, layout, timed);
    double start = start_clock();
    for (long i = 0; i < count; i++) {
        int position = 0;
        if (timed == PACK)
            MPI_Pack(layout->send, length, type, layout->packed, bytes, &position, MPI_COMM_WORLD);
        else
            MPI_Unpack(layout->packed, bytes, &position, layout->receive, length, type,
                       MPI_COMM_WORLD);
    }
    double seconds = stop_clock(start, count);
    after_packing(kind, layout, timed, stamp);
    MPI_Type_free(&type);
    return seconds;
}

#define pack_layout(kind, n, count) packing(kind, n, count, PACK)
#define unpack_layout(kind, n, count) packing(kind, n, count, UNPACK)

static double make_type(enum kind kind, size_t n, long count)
{
    const struct layout *layout = layout_of(kind, n);
    double start = start_clock();
    for (long i = 0; i < count; i++) {
        MPI_Datatype type = commit(kind, layout);
        MPI_Type_free(&type);
    }
    return stop_clock(start, count);
}

LAYOUTS(DEFINE, bounce_layout)
LAYOUTS(DEFINE, pack_layout)
LAYOUTS(DEFINE, unpack_layout)
LAYOUTS(DEFINE, make_type)
