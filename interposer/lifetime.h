/* A process ends when its last thread does. The writer thread must not count as one. */
#ifndef GT_INTERPOSER_LIFETIME_H
#define GT_INTERPOSER_LIFETIME_H

/* Call it once the writer thread has been started. */
void gt_lifetime_watch(void);

#endif
