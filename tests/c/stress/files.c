/* The step that uses a file, in which the ranks' blocks take turns. */
#include "stress.h"

enum manner { ALONE, TOGETHER, NONBLOCKING, NONBLOCKING_TOGETHER, MANNERS };

/* Shows the blocks of rank `owner`. */
static MPI_File open_view(const struct step *step, int mode, int block, int owner) {
    MPI_File file;
    MPI_Datatype one, spaced;
    char name[64];
    snprintf(name, sizeof name, "stress-%llx", (unsigned long long)step->seed);
    OK(MPI_File_open(step->own_comm, name, mode, MPI_INFO_NULL, &file));
    MPI_File_set_errhandler(file, MPI_ERRORS_ARE_FATAL);
    MPI_Type_contiguous(block, MPI_BYTE, &one);
    MPI_Type_create_resized(one, 0, block * world_size, &spaced);
    MPI_Type_commit(&spaced);
    MPI_File_set_view(file, block * owner, MPI_BYTE, spaced, "native", MPI_INFO_NULL);
    MPI_Type_free(&one);
    MPI_Type_free(&spaced);
    return file;
}

#define ACCESS(verb, buffer)                                                                       \
    do {                                                                                           \
        enum manner manner = draw(&step->worker->common, MANNERS);                                 \
        MPI_Request request = MPI_REQUEST_NULL;                                                    \
        if (manner < NONBLOCKING)                                                                  \
            (manner == ALONE ? MPI_File_##verb : MPI_File_##verb##_all)(                           \
                file, buffer, step->bytes, MPI_BYTE, MPI_STATUS_IGNORE);                           \
        else                                                                                       \
            (manner == NONBLOCKING ? MPI_File_i##verb : MPI_File_i##verb##_all)(                   \
                file, buffer, step->bytes, MPI_BYTE, &request);                                    \
        complete_all(step->worker, 1, &request);                                                   \
        OK(MPI_File_close(&file));                                                                 \
    } while (0)

void through_a_file(const struct step *step) {
    int block = 1 + step->bytes / 2000 + draw(&step->worker->common, step->bytes / 8 + 1);
    MPI_File file = open_view(step, MPI_MODE_CREATE | MPI_MODE_WRONLY, block, world_rank);
    ACCESS(write, step->out);
    MPI_Barrier(step->own_comm);
    file = open_view(step, MPI_MODE_RDONLY | MPI_MODE_DELETE_ON_CLOSE, block, LEFT);
    ACCESS(read, step->in);
}
