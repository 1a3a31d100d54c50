/* Making communicators and groups briefly, and checking who is in them. */
#ifndef MEMBERS_H
#define MEMBERS_H

#include "check.h"

#define WORLD MPI_COMM_WORLD
enum { MOST = 8 };

int compare(MPI_Comm a, MPI_Comm b);
MPI_Comm duplicate(MPI_Comm parent);
MPI_Comm split(MPI_Comm parent, int color, int key);
/* The group of these world ranks. */
MPI_Group group_of(const int *members, int count);
/* Checks that `group` holds these world ranks, and frees it. */
void check_group(MPI_Group group, const int *members, int count);
/* Checks that `comm` holds these world ranks, by its group and by talking. */
void check_members(MPI_Comm comm, const int *members, int count);
/* Checks that `comm` holds all ranks in order, and frees it. */
void check_everyone(MPI_Comm comm);

#endif
