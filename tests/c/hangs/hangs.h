/* Jobs that stall. tests/tests/hangs.rs starts them, and reads what must happen from the lines before each case:
 *
 *     ranks: N      the job's size
 *     says: TEXT    standard error has this text, and the job fails; a case with none must pass in silence
 *     never: TEXT   it does not have this text
 *     hosts         the case also runs on two hosts by default; with --long all do
 *
 * The report must also name each line that ends in the word "here".
 */
#ifndef HANGS_H
#define HANGS_H

#include "check.h"

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
#define PEER (world_rank ^ 1)
#define LEFT ((world_rank + world_size - 1) % world_size)
#define RIGHT ((world_rank + 1) % world_size)

enum { LARGE = 4 << 20 };
/* Over twice the time that a proof takes. */
enum { LULL_MS = 4000 };

extern int word, words[2048], results[2048];

void send_word(int peer, int tag), receive_word(int peer, int tag);
MPI_Comm named_copy(const char *name);
MPI_Win new_window(void);
MPI_Group group_of(int rank);
/* Runs a function on a new thread, which `join_helper` waits for. */
void start_helper(void (*function)(void)), join_helper(void);

#endif
