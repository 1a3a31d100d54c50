/* The individual and the shared file pointer. */
#include "files.h"

static MPI_Offset own_position(MPI_File file) {
    MPI_Offset offset;
    OK(MPI_File_get_position(file, &offset));
    return offset;
}

static MPI_Offset shared_position(MPI_File file) {
    MPI_Offset offset;
    MPI_Barrier(MPI_COMM_WORLD);
    OK(MPI_File_get_position_shared(file, &offset));
    MPI_Barrier(MPI_COMM_WORLD);
    return offset;
}

CASE(the_individual_pointer_counts_etypes, RANKS(2)) {
    MPI_File file = open_on(MPI_COMM_WORLD, "data", FRESH);
    MPI_Datatype two, half;
    MPI_Type_contiguous(2, MPI_INT, &two);
    MPI_Type_create_resized(two, 0, 16, &half);
    MPI_Type_commit(&half);
    OK(MPI_File_set_view(file, 8 * world_rank, MPI_INT, half, "native", MPI_INFO_NULL));
    int data[7], got[7];
    for (int i = 0; i < 7; i++) data[i] = 10 * world_rank + i;
    MPI_Request request;
    OK(MPI_File_write(file, data, 1, MPI_INT, MPI_STATUS_IGNORE));
    OK(MPI_File_iwrite(file, data + 1, 2, MPI_INT, &request));
    CHECK_EQ(own_position(file), 3);
    OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
    OK(MPI_File_write_all(file, data + 3, 2, MPI_INT, MPI_STATUS_IGNORE));
    OK(MPI_File_write_all_begin(file, data + 5, 2, MPI_INT));
    OK(MPI_File_write_all_end(file, data + 5, MPI_STATUS_IGNORE));
    settle(file);
    CHECK_EQ(size_of(file), 60);
    MPI_Offset byte;
    OK(MPI_File_get_byte_offset(file, 5, &byte));
    CHECK_EQ(byte, 36 + 8 * world_rank);
    OK(MPI_File_seek(file, 0, MPI_SEEK_END));
    CHECK_EQ(own_position(file), 8 - world_rank);
    OK(MPI_File_seek(file, 4, MPI_SEEK_SET));
    OK(MPI_File_seek(file, -4, MPI_SEEK_CUR));
    CHECK_CLASS(MPI_File_seek(file, -1, MPI_SEEK_CUR), MPI_ERR_ARG);
    OK(MPI_File_iread_all(file, got, 3, MPI_INT, &request));
    OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
    OK(MPI_File_read(file, got + 3, 4, MPI_INT, MPI_STATUS_IGNORE));
    CHECK(!memcmp(got, data, sizeof got));
    OK(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL));
    CHECK_EQ(own_position(file), 0);
    MPI_Type_free(&two);
    MPI_Type_free(&half);
    OK(MPI_File_close(&file));
}

CASE(the_shared_pointer_gives_each_record_its_own_place, RANKS(1, 2, 5)) {
    enum { RECORDS = 200 };
    int files = files_in_folder(), total = RECORDS * world_size, record[2];
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File file = open_on(MPI_COMM_WORLD, "data", FRESH);
    OK(MPI_File_set_view(file, 0, MPI_2INT, MPI_2INT, "native", MPI_INFO_NULL));
    MPI_Request request;
    for (int i = 0; i < RECORDS; i++) {
        record[0] = world_rank, record[1] = i;
        /* Collective calls fall between the others. */
        if (i % 50 == 49) {
            OK(MPI_File_write_ordered(file, record, 1, MPI_2INT, MPI_STATUS_IGNORE));
            MPI_Barrier(MPI_COMM_WORLD);
        } else if (i % 2) {
            OK(MPI_File_write_shared(file, record, 1, MPI_2INT, MPI_STATUS_IGNORE));
        } else {
            OK(MPI_File_iwrite_shared(file, record, 1, MPI_2INT, &request));
            OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
        }
    }
    settle(file);
    CHECK_EQ(shared_position(file), total);
    CHECK_EQ(size_of(file), total * sizeof record);
    int next[8] = {0}, sum = 0;
    for (int i = 0; i < total; i++) {
        OK(MPI_File_read_at(file, i, record, 1, MPI_2INT, MPI_STATUS_IGNORE));
        CHECK_EQ(record[1], next[record[0]]++);
    }
    OK(MPI_File_seek_shared(file, -total, MPI_SEEK_CUR));
    for (int i = 0; i < RECORDS; i++) {
        OK(MPI_File_read_shared(file, record, 1, MPI_2INT, MPI_STATUS_IGNORE));
        sum += RECORDS * record[0] + record[1];
    }
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    CHECK_EQ(sum, total * (total - 1) / 2);
    OK(MPI_File_close(&file));
    MPI_Barrier(MPI_COMM_WORLD);
    CHECK_EQ(files_in_folder(), files);
}

CASE(ordered_calls_append_in_rank_order, RANKS(1, 3)) {
    char model[64] = "head", own[8], got[8];
    int length = 4, share = world_size - 1 - world_rank + (world_size == 1);
    if (world_rank == 0) put_file("data", model, length);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File file = open_on(MPI_COMM_WORLD, "data", MPI_MODE_RDWR | MPI_MODE_APPEND);
    CHECK_EQ(own_position(file), 4);
    CHECK_EQ(shared_position(file), 4);
    memset(own, 'a' + world_rank, sizeof own);
    MPI_Status status;
    OK(MPI_File_write_ordered(file, own, share, MPI_CHAR, &status));
    OK(MPI_File_write_ordered_begin(file, own, share, MPI_CHAR));
    OK(MPI_File_write_ordered_end(file, own, &status));
    CHECK_EQ(count_of(&status, MPI_CHAR), share);
    strcat(model, world_size == 1 ? "aa" : "aabaab");
    length = strlen(model);
    settle(file);
    CHECK_FILE("data", model, length);
    OK(MPI_File_seek_shared(file, (4 - length) / 2, MPI_SEEK_END));
    OK(MPI_File_read_ordered_begin(file, got, share, MPI_CHAR));
    OK(MPI_File_read_ordered_end(file, got, &status));
    CHECK(!memcmp(got, own, share));
    CHECK_EQ(shared_position(file), length);
    OK(MPI_File_close(&file));
}

CASE(a_sequential_file_has_only_the_shared_pointer, RANKS(2)) {
    int mode = MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_SEQUENTIAL | MPI_MODE_UNIQUE_OPEN, got;
    MPI_File file = open_on(MPI_COMM_WORLD, "data", mode);
    OK(MPI_File_get_amode(file, &got));
    CHECK_EQ(got, mode);
    OK(MPI_File_write_ordered(file, "ab" + world_rank, 1, MPI_CHAR, MPI_STATUS_IGNORE));
    OK(MPI_File_set_view(file, MPI_DISPLACEMENT_CURRENT, MPI_SHORT, MPI_SHORT, "native",
                         MPI_INFO_NULL));
    OK(MPI_File_write_ordered(file, "cdef" + 2 * world_rank, 1, MPI_SHORT, MPI_STATUS_IGNORE));
    CHECK_CLASS(MPI_File_seek(file, 0, MPI_SEEK_SET), MPI_ERR_UNSUPPORTED_OPERATION);
    CHECK_CLASS(MPI_File_write_at(file, 0, "xx", 1, MPI_SHORT, MPI_STATUS_IGNORE),
                MPI_ERR_UNSUPPORTED_OPERATION);
    CHECK_CLASS(MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL), MPI_ERR_ARG);
    OK(MPI_File_close(&file));
    MPI_Barrier(MPI_COMM_WORLD);
    CHECK_FILE("data", "abcdef", 6);
}
