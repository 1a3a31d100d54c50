/* What the cases of MPI-IO share. Files lie in the job's own folder. */
#ifndef FILES_H
#define FILES_H

#include "check.h"

enum { FRESH = MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE };

#define OK(call) CHECK_CLASS(call, MPI_SUCCESS)

MPI_File open_on(MPI_Comm comm, const char *name, int mode);
void set_hint(MPI_File file, const char *key, const char *value);
/* `width` bytes in every `pitch`, from byte `start` on. */
void view_stripes(MPI_File file, MPI_Offset start, int width, int pitch);
/* Makes all ranks' writes visible to all. */
void settle(MPI_File file);
MPI_Offset size_of(MPI_File file);
int count_of(const MPI_Status *status, MPI_Datatype type);

/* Without MPI. */
void put_file(const char *name, const void *bytes, size_t length);
#define CHECK_FILE(name, bytes, length) check_file(__FILE__, __LINE__, name, bytes, length)
void check_file(const char *file, int line, const char *name, const void *bytes, size_t length);
int files_in_folder(void);

/* The library's system calls pass through files.c, which counts them and can spoil them. */
extern _Atomic long write_calls, sync_calls;
extern size_t longest_write; /* if not 0, longer writes are short */
extern int sync_error;       /* if not 0, syncs fail with this */

#endif
