/* What the cases of the tool interface share. */
#ifndef TOOLS_H
#define TOOLS_H

#include "check.h"

#define OK(call) CHECK_EQ(call, MPI_SUCCESS)

static inline void open_tools(void) {
    int provided;
    OK(MPI_T_init_thread(MPI_THREAD_MULTIPLE, &provided));
}

#endif
