/* Buffers that the app may write to at any time, with no call to say so. */
#ifndef GT_INTERPOSER_GLES_PERSISTENT_H
#define GT_INTERPOSER_GLES_PERSISTENT_H

#include "interposer/capture.h"

extern atomic_size_t gt_watched_count;

/* Whether a mapping with these GL_MAP_*_BITs is watched. */
static inline bool gt_is_watched(uint64_t access)
{
    return access & GL_MAP_PERSISTENT_BIT_EXT && access & GL_MAP_WRITE_BIT &&
           (access & GL_MAP_COHERENT_BIT_EXT || !(access & GL_MAP_FLUSH_EXPLICIT_BIT));
}

/* Records the writes that a call is about to depend on. Its own record must not be open yet. */
void gt_record_mapped_writes(gt_thread *thread, gt_function_id function, const uint64_t *args);

#endif
