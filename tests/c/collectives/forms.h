/* The forms of a collective. */
#ifndef FORMS_H
#define FORMS_H

#include "check.h"
#ifdef FLINT_VERSION
#include <stream-triggering.h>
#endif

#define WORLD MPI_COMM_WORLD
#define ALL_SIZES RANKS(1, 2, 3, 5, 8)

/* The standard has the first FORMS. The others need a queue. */
enum form { BLOCKING, NONBLOCKING, PERSISTENT, FORMS, ENQUEUED = FORMS, MATCHED };
#define EACH_FORM(form) for (enum form form = 0; form < FORMS; form++)

/* Calls MPI_Name, MPI_Iname or MPI_Name_init. `twin` is empty or `_c`. */
#define ISSUE(form, request, twin, Name, name, ...)                                                \
    ((form) == BLOCKING      ? MPI_##Name##twin(__VA_ARGS__)                                       \
     : (form) == NONBLOCKING ? MPI_I##name##twin(__VA_ARGS__, request)                             \
                             : MPI_##Name##_init##twin(__VA_ARGS__, MPI_INFO_NULL, request))

/* Runs a collective to its end in any form, and gives its error code. For one thread only. */
#define RUN(form, ...) complete(form, ISSUE(form, only_request(), , __VA_ARGS__))

static inline MPI_Request *only_request(void) {
    static MPI_Request request;
    return &request;
}

static inline int complete(enum form form, int code) {
    if (form == BLOCKING || code != MPI_SUCCESS) return code;
    if (form == PERSISTENT) code = MPI_Start(only_request());
    if (code == MPI_SUCCESS) code = MPI_Wait(only_request(), MPI_STATUS_IGNORE);
    if (form == PERSISTENT) MPI_Request_free(only_request());
    return code;
}

#endif
