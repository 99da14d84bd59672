/* What Tracery itself needs of the writer, beyond the installed header. */

#pragma once

#include "capture/tracery-capture.h"
#include "capture/trc-capture-reader.h"

/* As tracery_capture_writer_copy(), for a frame that was read in place. */
int trc_capture_writer_copy_frame (TraceryCaptureWriter *self, const TrcCaptureFrame *frame);

/* @build_id is in hexadecimal, and may be NULL. These return 0 or an errno. */
int trc_capture_writer_add_map (TraceryCaptureWriter *self,
                                int64_t time_ns,
                                int32_t pid,
                                uint64_t start,
                                uint64_t end,
                                uint64_t file_offset,
                                uint64_t inode,
                                const char *path,
                                const char *build_id);

/* Embeds a whole file, in as many frames as it takes. */
int trc_capture_writer_add_file (TraceryCaptureWriter *self,
                                 int64_t time_ns,
                                 const char *path,
                                 const void *data,
                                 size_t size);
