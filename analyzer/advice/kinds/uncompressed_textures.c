/* Large colour textures that never change, and so could be compressed ahead of time. */
#include "analyzer/advice/review.h"

#define LEAST_TEXELS (256 * 256)
#define LEAST_BYTES GT_MIB

static bool could_be_compressed(const gt_image *image)
{
    static const uint32_t formats[] = {GL_RGB,   GL_RGBA,  GL_BGRA_EXT,    GL_RGB8,
                                       GL_RGBA8, GL_SRGB8, GL_SRGB8_ALPHA8};
    if ((int64_t)image->width * image->height < LEAST_TEXELS ||
        (image->type && image->type != GL_UNSIGNED_BYTE))
        return false;
    for (size_t i = 0; i < GT_COUNT(formats); i++)
        if (image->internal_format == formats[i])
            return true;
    return false;
}

static void see(gt_review *review, const gt_call *call)
{
    const gt_inputs *inputs = review->inputs;
    for (size_t i = 0; gt_role_of(call) == GT_ROLE_DRAW && i < inputs->assets.count; i++)
        if (could_be_compressed(inputs->assets.items[i].image))
            gt_review_note_asset(review, call, &inputs->assets.items[i]);
}

static bool conclude(const gt_review *review, gt_phrase *finding)
{
    *finding = gt_say("Unchanging and uncompressed: %s, %s in all, namely %s.",
                      gt_say_count(review->count, "texture").text,
                      gt_say_size((uint64_t)review->weight).text, review->names.text);
    return review->weight >= LEAST_BYTES;
}

const gt_advisor gt_advisor_uncompressed_textures = {
    .kind = "uncompressed-textures",
    .stage = GT_STAGE_TEXTURE,
    .fix =
        "Ship pictures as ETC2 or ASTC, which take a quarter of the memory and bandwidth or less.",
    .see = see,
    .conclude = conclude,
};
