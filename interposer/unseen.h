/* Tells the user about work that passes the shim by. Each thing is said once. */
#ifndef GT_INTERPOSER_UNSEEN_H
#define GT_INTERPOSER_UNSEEN_H

#include "interposer/thread.h"

/* The app called one of our exports, and no library has the real one. Gives the call's result. */
uint64_t gt_missing_function(gt_function_id function);
/* The app called a GL function with no GLES context of ours current. */
void gt_note_foreign_call(gt_function_id function);
/* Someone, outside any call of ours, asked dlsym for a name that is no API function. */
void gt_note_lookup(const char *name);
/* The app got the driver's own pointer to a function that we do not know. */
void gt_note_unwrapped(gt_thread *thread, const char *name);

#endif
