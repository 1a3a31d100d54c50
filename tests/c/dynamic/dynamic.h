/* What the cases of dynamic processes share. Children run the same case as their parents. */
#ifndef DYNAMIC_H
#define DYNAMIC_H

#include "check.h"

/* This program's path. */
char *own_path(void);
/* MPI_COMM_NULL, or in a child the communicator with its parents. */
MPI_Comm parents(void);
/* Starts so many children on a case, with one argument if that is not NULL. */
MPI_Comm spawn_case(const char *name, const char *argument, int children, MPI_Comm comm);
/* In the parents, spawns children on the calling case. In those, gives the parents. */
#define MEET(children) meet(__func__ + sizeof "case", children)
MPI_Comm meet(const char *name, int children);
/* Ends a child, which must not count as a rank that has passed. */
void end_if_child(void);

/* Opens a port that takes connections from this machine only. */
void open_port(char *name);
/* A name that no other run of the suite uses. The ranks of `comm` get the same. */
void make_service_name(char name[64], MPI_Comm comm);
/* Every rank trades messages of each protocol with every remote rank. The sides pass opposites. */
void trade(MPI_Comm inter, bool is_first);
/* Checks an intracommunicator, and others that are made from it. */
void exercise(MPI_Comm comm);

#endif
