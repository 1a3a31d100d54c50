#include "files.h"

#include <dirent.h>
#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

_Atomic long write_calls, sync_calls;
size_t longest_write;
int sync_error;

ssize_t pwrite64(int descriptor, const void *bytes, size_t length, off64_t offset) {
    write_calls++;
    if (longest_write && length > longest_write) length = longest_write;
    return syscall(SYS_pwrite64, descriptor, bytes, length, offset);
}

int fdatasync(int descriptor) {
    sync_calls++;
    if (!sync_error) return syscall(SYS_fdatasync, descriptor);
    errno = sync_error;
    return -1;
}

MPI_File open_on(MPI_Comm comm, const char *name, int mode) {
    MPI_File file;
    CHECK_ERROR(MPI_File_open(comm, name, mode, MPI_INFO_NULL, &file), MPI_SUCCESS, "");
    return file;
}

void set_hint(MPI_File file, const char *key, const char *value) {
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, key, value);
    OK(MPI_File_set_info(file, info));
    MPI_Info_free(&info);
}

void view_stripes(MPI_File file, MPI_Offset start, int width, int pitch) {
    MPI_Datatype block, stripes;
    MPI_Type_contiguous(width, MPI_BYTE, &block);
    MPI_Type_create_resized(block, 0, pitch, &stripes);
    MPI_Type_commit(&stripes);
    OK(MPI_File_set_view(file, start, MPI_BYTE, stripes, "native", MPI_INFO_NULL));
    MPI_Type_free(&block);
    MPI_Type_free(&stripes);
}

void settle(MPI_File file) {
    OK(MPI_File_sync(file));
    MPI_Barrier(MPI_COMM_WORLD);
    OK(MPI_File_sync(file));
}

MPI_Offset size_of(MPI_File file) {
    MPI_Offset size;
    OK(MPI_File_get_size(file, &size));
    return size;
}

int count_of(const MPI_Status *status, MPI_Datatype type) {
    int count;
    MPI_Get_count(status, type, &count);
    return count;
}

void put_file(const char *name, const void *bytes, size_t length) {
    FILE *stream = fopen(name, "w");
    CHECK(stream && fwrite(bytes, 1, length, stream) == length && fclose(stream) == 0);
}

void check_file(const char *file, int line, const char *name, const void *bytes, size_t length) {
    unsigned char *found = malloc(length + 1);
    const unsigned char *wanted = bytes;
    FILE *stream = fopen(name, "r");
    CHECK(stream);
    check_equal(file, line, "the file's size", fread(found, 1, length + 1, stream), length);
    for (size_t at = 0; at < length; at++)
        if (found[at] != wanted[at])
            fail_at(file, line, "byte %zu of %s is %d, not %d", at, name, found[at], wanted[at]);
    fclose(stream);
    free(found);
}

int files_in_folder(void) {
    DIR *folder = opendir(".");
    int count = 0;
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}
