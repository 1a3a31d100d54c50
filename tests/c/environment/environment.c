#include "environment.h"

void check_text(const char *file, int line, const char *got, const char *want) {
    if (strcmp(got, want) != 0) fail_at(file, line, "got \"%s\", not \"%s\"", got, want);
}

const char *value_of(MPI_Info info, const char *key) {
    static _Thread_local char value[MPI_MAX_INFO_VAL + 1];
    int room = sizeof value, found;
    MPI_Info_get_string(info, key, &room, value, &found);
    return found ? value : "(none)";
}

MPI_Info info_with(const char *key, const char *value) {
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, key, value);
    return info;
}

const char *string_of(int code) {
    static _Thread_local char text[MPI_MAX_ERROR_STRING];
    int length;
    CHECK_EQ(MPI_Error_string(code, text, &length), MPI_SUCCESS);
    CHECK_EQ(length, strlen(text));
    return text;
}
