/* What the cases of the environment chapters share. */
#ifndef ENVIRONMENT_H
#define ENVIRONMENT_H

#include "check.h"

#define CHECK_TEXT(got, want) check_text(__FILE__, __LINE__, got, want)
void check_text(const char *file, int line, const char *got, const char *want);

/* The value of a key, valid until the thread's next call, or "(none)". */
const char *value_of(MPI_Info info, const char *key);
/* A new info object with one pair. */
MPI_Info info_with(const char *key, const char *value);
/* The string of an error code, valid until the thread's next call. */
const char *string_of(int code);

#endif
