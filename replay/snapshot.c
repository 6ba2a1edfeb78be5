/* Writes a replay's outputs to files. */
#include "replay/snapshot.h"

#include "base/file.h"

#include <inttypes.h>
#include <spng.h>
#include <stdio.h>

static int append_png(spng_ctx *context, void *out, void *bytes, size_t size)
{
    (void)context;
    gt_bytes_append(out, bytes, size);
    return ((gt_bytes *)out)->failed ? SPNG_IO_ERROR : 0;
}

bool gt_png_encode(gt_bytes *out, const void *pixels, gt_extent size, gt_error *error)
{
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    if (!png)
        return gt_fail_memory(error);
    struct spng_ihdr header = {.width = (uint32_t)size.width,
                               .height = (uint32_t)size.height,
                               .bit_depth = 8,
                               .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    size_t row_size = (size_t)size.width * 4;
    spng_set_png_stream(png, append_png, out);
    spng_set_ihdr(png, &header);
    spng_set_option(png, SPNG_IMG_COMPRESSION_LEVEL, 2);
    int status = spng_encode_image(png, NULL, 0, SPNG_FMT_PNG,
                                   SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE);
    for (size_t row = header.height; !status && row--;)
        status = spng_encode_row(png, (const char *)pixels + row * row_size, row_size);
    spng_ctx_free(png);
    return status == SPNG_EOI || gt_fail(error, "cannot make a PNG: %s", spng_strerror(status));
}

bool gt_snapshot_observe(void *user, const gt_replay_output *output, gt_error *error)
{
    gt_snapshots *snapshots = user;
    char path[PATH_MAX + 64];
    if (output->kind == GT_OUTPUT_READBACK)
        return true;
    if (output->kind == GT_OUTPUT_OPENCL) {
        snprintf(path, sizeof path, "%s/read-%06" PRIu64 ".bin", snapshots->directory,
                 output->index);
        return gt_write_file(path, NULL, output->bytes, output->size, error);
    }
    gt_bytes png = {0};
    snprintf(path, sizeof path, "%s/frame-%06" PRIu64 ".png", snapshots->directory,
             output->call->frame);
    bool saved = gt_png_encode(&png, output->bytes, output->extent, error) &&
                 gt_write_file(path, NULL, png.bytes, png.size, error);
    gt_bytes_free(&png);
    return saved;
}
