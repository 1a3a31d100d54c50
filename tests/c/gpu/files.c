/* Device buffers in MPI-IO. */
#include "aware.h"

CASE(files_stage_device_buffers, RANKS(2)) {
    enum { BYTES = (9 << 20) + 24 };
    gpu_start(0);
    MPI_File file;
    MPI_Datatype own, stripes, triple;
    MPI_Status status;
    MPI_Request request;
    MPI_Type_contiguous(24, MPI_BYTE, &own);
    MPI_Type_create_resized(own, 0, 48, &stripes);
    MPI_Type_contiguous(3, MPI_BYTE, &triple);
    MPI_Type_commit(&stripes), MPI_Type_commit(&triple);
    int mode = MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, count;
    CHECK_EQ(MPI_File_open(WORLD, "data", mode, MPI_INFO_NULL, &file), MPI_SUCCESS);
    MPI_File_set_view(file, 24 * world_rank, MPI_BYTE, stripes, "native", MPI_INFO_NULL);

    /* The ranks' buffers are of different kinds, and the device's takes two pieces. */
    char *device = world_rank ? device_guarded(BYTES + 6) : guarded(BYTES + 6);
    char *data = world_rank ? device_payload(BYTES, 1) : payload(BYTES, 0);
    MPI_File_iwrite_at_all(file, 0, data, BYTES, MPI_BYTE, &request);
    CHECK_EQ(MPI_Wait(&request, &status), MPI_SUCCESS);
    char *host = guarded(BYTES);
    MPI_File_read_at(file, 0, host, BYTES, MPI_BYTE, &status);
    CHECK_PAYLOAD(host, BYTES, world_rank);

    /* For rank 1 the file ends inside an item. */
    MPI_File_write_at(file, BYTES, (char[]){1}, 1, MPI_BYTE, &status);
    MPI_File_read_at_all(file, 0, device, BYTES / 3 + 2, triple, &status);
    MPI_Get_count(&status, MPI_BYTE, &count);
    CHECK_EQ(count, BYTES + (world_rank ? 1 : 6));
    if (world_rank) {
        CHECK_DEVICE_PAYLOAD(device, BYTES, 1);
        check_device_all(__FILE__, __LINE__, device + BYTES, 1, 1);
        CHECK_DEVICE_BLANK(device + BYTES + 1, 5);
    }

    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "external32", MPI_INFO_NULL);
    CHECK_CLASS(MPI_File_write_all(file, data, 1, MPI_INT, &status), MPI_ERR_UNSUPPORTED_OPERATION);
    MPI_File_close(&file);
    MPI_Type_free(&own), MPI_Type_free(&stripes), MPI_Type_free(&triple);
    release(host);
    if (world_rank) device_release(data), device_release(device);
    else release(data), release(device);
}
