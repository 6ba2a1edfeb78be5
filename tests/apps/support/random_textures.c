/* The textures of random_calls. */
#include "tests/apps/support/random_scene.h"

#define MAX_UPLOAD_SIZE 65536
#define ETC_BLOCK_SIZE 8

/* Few enough variants that uploads repeat; every value is finite as a half float too. */
static const unsigned char *texels(void)
{
    static unsigned char bytes[MAX_UPLOAD_SIZE];
    static unsigned variant;
    variant += one_in(2);
    for (unsigned i = 0; i < sizeof bytes; i++)
        bytes[i] =
            (unsigned char)((i * 37 + i / 64 * 11 + variant % 3 * 83) & (i % 2 ? 0x3b : 0xff));
    return bytes;
}

static const void *begin_upload(const random_scene *scene, const random_texture *texture)
{
    static const GLint alignments[] = {1, 4, 8};
    glPixelStorei(GL_UNPACK_ALIGNMENT, PICK(alignments));
    if (scene->version >= 30 && one_in(3)) {
        glPixelStorei(GL_UNPACK_ROW_LENGTH, texture->width + 3);
        glPixelStorei(GL_UNPACK_SKIP_PIXELS, 2);
    }
    if (scene->version < 30 || !one_in(3))
        return texels();
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, scene->pixel_buffer);
    glBufferData(GL_PIXEL_UNPACK_BUFFER, MAX_UPLOAD_SIZE, texels(), GL_STREAM_DRAW);
    return NULL;
}

static void end_upload(const random_scene *scene)
{
    if (scene->version < 30)
        return;
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 0);
}

static bool is_layered(const random_texture *texture)
{
    return texture->target == GL_TEXTURE_3D || texture->target == GL_TEXTURE_2D_ARRAY;
}

static GLenum face_of(const random_texture *texture, int face)
{
    return texture->target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)face
                                                  : texture->target;
}

static void write_part(const random_texture *texture, int face, int x, int y, const void *pixels)
{
    int width = texture->width - x, height = texture->height - y;
    if (is_layered(texture))
        glTexSubImage3D(texture->target, 0, x, y, 0, width, height, texture->depth,
                        texture->format.format, texture->format.type, pixels);
    else
        glTexSubImage2D(face_of(texture, face), 0, x, y, width, height, texture->format.format,
                        texture->format.type, pixels);
}

static void define_face(const random_texture *texture, int face, const void *pixels)
{
    const random_format *format = &texture->format;
    if (is_layered(texture))
        glTexImage3D(texture->target, 0, (GLint)format->internal, texture->width, texture->height,
                     texture->depth, 0, format->format, format->type, pixels);
    else
        glTexImage2D(face_of(texture, face), 0, (GLint)format->internal, texture->width,
                     texture->height, 0, format->format, format->type, pixels);
}

static int level_count(const random_texture *texture)
{
    int side = texture->width > texture->height ? texture->width : texture->height;
    return texture->has_mipmaps ? 32 - __builtin_clz((unsigned)side) : 1;
}

static PFNGLTEXSTORAGE2DPROC store_2d(void)
{
    bool by_alias = one_in(2) && has_extension("GL_EXT_texture_storage");
    return by_alias ? ENTRY_OF(TEXSTORAGE2DEXT, TexStorage2DEXT) : glTexStorage2D;
}

void allocate_texture(const random_scene *scene, random_texture *texture, bool is_filled)
{
    bool is_immutable = texture->format.internal != texture->format.format && one_in(2);
    glGenTextures(1, &texture->name);
    /* The first bind finds the unpack state already set. */
    const void *pixels = is_filled ? begin_upload(scene, texture) : NULL;
    glBindTexture(texture->target, texture->name);
    if (is_immutable && is_layered(texture))
        glTexStorage3D(texture->target, level_count(texture), texture->format.internal,
                       texture->width, texture->height, texture->depth);
    else if (is_immutable)
        store_2d()(texture->target, level_count(texture), texture->format.internal, texture->width,
                   texture->height);
    for (int face = 0; face < (texture->target == GL_TEXTURE_CUBE_MAP ? 6 : 1); face++) {
        if (!is_immutable)
            define_face(texture, face, pixels);
        else if (is_filled)
            write_part(texture, face, 0, 0, pixels);
    }
    end_upload(scene);
    if (texture->has_mipmaps && is_filled)
        glGenerateMipmap(texture->target);
    choose_filters(scene, texture);
}

void choose_filters(const random_scene *scene, const random_texture *texture)
{
    static const GLint filters[] = {GL_NEAREST, GL_LINEAR, GL_LINEAR_MIPMAP_LINEAR,
                                    GL_NEAREST_MIPMAP_LINEAR};
    bool is_integer = texture->format.format == GL_RGBA_INTEGER;
    GLint filter = filters[below(is_integer ? 1 : texture->has_mipmaps ? 4 : 2)];
    if (one_in(3))
        glTexParameteriv(texture->target, GL_TEXTURE_MIN_FILTER, &filter);
    else
        glTexParameterf(texture->target, GL_TEXTURE_MIN_FILTER, (GLfloat)filter);
    if (is_integer || one_in(2))
        glTexParameteri(texture->target, GL_TEXTURE_MAG_FILTER, filters[below(is_integer ? 1 : 2)]);
    if (scene->version >= 30 && one_in(4))
        glTexParameteri(texture->target, GL_TEXTURE_WRAP_S, GL_MIRRORED_REPEAT);
}

static void allocate_compressed(const random_scene *scene, random_texture *texture)
{
    GLenum format = scene->version >= 30 ? GL_COMPRESSED_RGB8_ETC2 : GL_ETC1_RGB8_OES;
    bool is_immutable = scene->version >= 30 && one_in(2);
    static unsigned char blocks[MAX_UPLOAD_SIZE];
    /* With the bit for differences off, every block is valid in both formats. */
    for (size_t i = 0; i < sizeof blocks; i++)
        blocks[i] = i % ETC_BLOCK_SIZE == 3 ? 0 : (unsigned char)(i * 29);
    glGenTextures(1, &texture->name);
    glBindTexture(GL_TEXTURE_2D, texture->name);
    if (is_immutable)
        glTexStorage2D(GL_TEXTURE_2D, level_count(texture), format, texture->width,
                       texture->height);
    for (int level = 0; level < level_count(texture); level++) {
        int width = texture->width >> level ? texture->width >> level : 1;
        int height = texture->height >> level ? texture->height >> level : 1;
        int size = (width + 3) / 4 * ((height + 3) / 4) * ETC_BLOCK_SIZE;
        if (is_immutable)
            glCompressedTexSubImage2D(GL_TEXTURE_2D, level, 0, 0, width, height, format, size,
                                      blocks);
        else
            glCompressedTexImage2D(GL_TEXTURE_2D, level, format, width, height, 0, size, blocks);
    }
    choose_filters(scene, texture);
}

void remake_texture(random_scene *scene, texture_kind kind)
{
    static const random_format formats[] = {
        {GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE},           {GL_RGB, GL_RGB, GL_UNSIGNED_SHORT_5_6_5},
        {GL_LUMINANCE, GL_LUMINANCE, GL_UNSIGNED_BYTE}, {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
        {GL_RGB565, GL_RGB, GL_UNSIGNED_BYTE},          {GL_RG8, GL_RG, GL_UNSIGNED_BYTE},
        {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},   {GL_RGB9_E5, GL_RGB, GL_HALF_FLOAT}};
    static const int sides[] = {8, 16, 32, 13, 24};
    random_texture *texture = &scene->textures[kind];
    bool is_new = scene->version >= 30;
    if (kind == KIND_RENDERED || kind == KIND_SHADOW)
        return;
    glDeleteTextures(1, &texture->name);
    *texture = (random_texture){.target = kind == KIND_CUBE     ? GL_TEXTURE_CUBE_MAP
                                          : kind == KIND_VOLUME ? GL_TEXTURE_3D
                                          : kind == KIND_ARRAY  ? GL_TEXTURE_2D_ARRAY
                                                                : GL_TEXTURE_2D};
    texture->format = formats[below(is_new ? COUNT(formats) : 3)];
    texture->width = sides[below(is_new ? COUNT(sides) : 3)];
    texture->height = kind == KIND_CUBE ? texture->width : sides[below(is_new ? COUNT(sides) : 3)];
    texture->depth = 3;
    texture->has_mipmaps =
        kind != KIND_INTEGER && texture->format.internal != GL_RGB9_E5 && one_in(2);
    if (kind == KIND_INTEGER)
        texture->format = (random_format){GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE};
    if (kind == KIND_COMPRESSED)
        allocate_compressed(scene, texture);
    else
        allocate_texture(scene, texture, true);
}

void update_texture(random_scene *scene)
{
    texture_kind kind = (texture_kind)below((size_t)kind_count(scene));
    const random_texture *texture = &scene->textures[kind];
    if (!texture->name || one_in(5)) {
        remake_texture(scene, kind);
        return;
    }
    glBindTexture(texture->target, texture->name);
    if (kind == KIND_COMPRESSED || one_in(3)) {
        choose_filters(scene, texture);
        return;
    }
    int corner = below(2) * 3, face = below(6);
    const void *pixels = begin_upload(scene, texture);
    for (int repeats = 1 + below(2); repeats--;)
        write_part(texture, face, corner, corner, pixels);
    end_upload(scene);
    if (texture->has_mipmaps && one_in(2))
        glGenerateMipmap(texture->target);
}
