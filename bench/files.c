/* MPI-IO, with each library's default hints. */
#include "files.h"
#include "workloads.h"

/* What each rank has of a strided file. */
enum { STRIDED_BYTES = 4 << 20, MOST_BLOCKS = 1 << 16 };

static MPI_File file;

static void open_file(MPI_Comm comm)
{
    char path[LONGEST_PATH] = "";
    bool makes = comm == MPI_COMM_SELF || rank == 0;
    if (makes)
        close(make_file(path));
    MPI_Bcast(path, sizeof path, MPI_CHAR, 0, comm);
    if (MPI_File_open(comm, path, MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file))
        fail("cannot open %s", path);
    MPI_File_set_errhandler(file, MPI_ERRORS_ARE_FATAL);
}

static void move_alone(bool writes, unsigned char *data, size_t size)
{
    if (writes)
        MPI_File_write_at(file, 0, data, size, MPI_BYTE, MPI_STATUS_IGNORE);
    else
        MPI_File_read_at(file, 0, data, size, MPI_BYTE, MPI_STATUS_IGNORE);
}

static void move_together(bool writes, unsigned char *data, size_t size)
{
    if (writes)
        MPI_File_write_at_all(file, 0, data, size, MPI_BYTE, MPI_STATUS_IGNORE);
    else
        MPI_File_read_at_all(file, 0, data, size, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
}

static double contiguous(bool writes, size_t size, long count)
{
    open_file(MPI_COMM_SELF);
    double seconds = time_file(move_alone, writes, size, count);
    MPI_File_close(&file);
    return seconds;
}

static double viewed(bool writes, MPI_Offset start, MPI_Datatype filetype, long count)
{
    int size;
    MPI_Type_commit(&filetype);
    MPI_Type_size(filetype, &size);
    open_file(MPI_COMM_WORLD);
    MPI_File_set_view(file, start, MPI_BYTE, filetype, "native", MPI_INFO_NULL);
    double seconds = time_file(move_together, writes, size, count);
    MPI_File_close(&file);
    MPI_Type_free(&filetype);
    return seconds;
}

static double strided(bool writes, size_t size, long count)
{
    size_t blocks = STRIDED_BYTES / size;
    MPI_Datatype type;
    MPI_Type_vector(blocks < MOST_BLOCKS ? blocks : MOST_BLOCKS, size, ranks * size, MPI_BYTE, &type);
    return viewed(writes, rank * size, type, count);
}

static double grid(bool writes, int axes, int edge, long count)
{
    int sizes[] = {edge, edge, edge}, part[] = {edge, edge, edge}, corner[] = {0, 0, 0};
    part[axes - 1] = edge / ranks;
    corner[axes - 1] = rank * (edge / ranks);
    MPI_Datatype type;
    MPI_Type_create_subarray(axes, sizes, part, corner, MPI_ORDER_C, MPI_DOUBLE, &type);
    return viewed(writes, 0, type, count);
}

double file_write(size_t size, long count) { return contiguous(true, size, count); }
double file_read(size_t size, long count) { return contiguous(false, size, count); }
double file_write_strided(size_t size, long count) { return strided(true, size, count); }
double file_read_strided(size_t size, long count) { return strided(false, size, count); }
double file_write_square(size_t edge, long count) { return grid(true, 2, edge, count); }
double file_read_square(size_t edge, long count) { return grid(false, 2, edge, count); }
double file_write_cube(size_t edge, long count) { return grid(true, 3, edge, count); }
double file_read_cube(size_t edge, long count) { return grid(false, 3, edge, count); }
