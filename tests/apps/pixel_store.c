/* Uploads and reads images whose last byte lies just before an unreadable page, under each kind of
 * pixel-store state. The sizes are worked out here, apart from gputrace's own rules. */
#include "tests/apps/support/guard.h"
#include "tests/apps/support/show.h"

#include <stdio.h>

#define SIDE 8

static gles_app app;

static void *noise(size_t size)
{
    static unsigned seed;
    GLubyte *bytes = guarded(size);
    /* The bytes stay below 0x40, so that they are ordinary numbers as floats too. */
    for (size_t i = 0; i < size; i++)
        bytes[i] = (GLubyte)(0x3f - ((seed = seed * 69069 + 1) >> 24) % (i % 2 ? 8 : 64));
    return bytes;
}

static void show_texture(GLenum target, const char *label)
{
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    show_frame(&app, label);
}

static void use_sampler(const char *type, const char *place)
{
    char source[256];
    snprintf(source, sizeof source,
             "#version 300 es\nprecision highp float; uniform highp %s image; out vec4 color;"
             "void main() { vec2 at = gl_FragCoord.xy / %d.0; color = texture(image, %s); }",
             type, SIDE, place);
    glUseProgram(gles_program(COVERING_SHADER, source));
}

static void set_unpack(GLint alignment, GLint row_length, GLint skip_pixels, GLint skip_rows)
{
    glPixelStorei(GL_UNPACK_ALIGNMENT, alignment);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, row_length);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, skip_pixels);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, skip_rows);
}

static void upload_formats(void)
{
    static const struct {
        GLenum internal, format, type;
        size_t size;
    } formats[] = {{GL_LUMINANCE, GL_LUMINANCE, GL_UNSIGNED_BYTE, 1},
                   {GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE, 2},
                   {GL_RGB, GL_RGB, GL_UNSIGNED_BYTE, 3},
                   {GL_RGB, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, 2},
                   {GL_RGBA, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, 2},
                   {GL_BGRA_EXT, GL_BGRA_EXT, GL_UNSIGNED_BYTE, 4},
                   {GL_RGB, GL_RGB, GL_HALF_FLOAT_OES, 6},
                   {GL_RG16F, GL_RG, GL_HALF_FLOAT, 4},
                   {GL_RGB32F, GL_RGB, GL_FLOAT, 12},
                   {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, 4},
                   {GL_R11F_G11F_B10F, GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV, 4},
                   {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV, 8}};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        size_t alignment = 1U << (i + 1) % 4, row = 3 * formats[i].size;
        size_t step = (row + alignment - 1) / alignment * alignment;
        set_unpack((GLint)alignment, 0, 0, 0);
        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)formats[i].internal, 3, 3, 0, formats[i].format,
                     formats[i].type, noise(2 * step + row));
        show_texture(GL_TEXTURE_2D, "a format");
    }
}

static void upload_parts(void)
{
    /* Rows of 7 pixels take 24 bytes. Two are skipped, and a pixel of each of the others. */
    set_unpack(8, 7, 1, 2);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 4, 3, 0, GL_RGB, GL_UNSIGNED_BYTE, noise(4 * 24 + 15));
    show_texture(GL_TEXTURE_2D, "a part of a larger image");

    glPixelStorei(GL_UNPACK_ALIGNMENT, 3);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, -1);
    show_error("refused settings");
    glPixelStorei(GL_UNPACK_SKIP_IMAGES, 50);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 1, 1, 2, 2, GL_RGB, GL_UNSIGNED_BYTE, noise(3 * 24 + 9));
    show_texture(GL_TEXTURE_2D, "settings that a flat image ignores");

    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGB8_ETC2, 8, 4, 0, 16, noise(16));
    show_texture(GL_TEXTURE_2D, "compressed");

    set_unpack(4, 0, 0, 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 1);
    glBufferData(GL_PIXEL_UNPACK_BUFFER, 100000, noise(100000), GL_STREAM_DRAW);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, (const void *)99984);
    show_texture(GL_TEXTURE_2D, "from a buffer");
    glDeleteBuffers(1, (const GLuint[]){1});
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, noise(16));
    show_texture(GL_TEXTURE_2D, "from memory, once the buffer is deleted");

    /* Layers of 5 rows take 60 bytes. One layer and one row are skipped. */
    use_sampler("sampler3D", "at.xyx");
    set_unpack(4, 3, 0, 1);
    glPixelStorei(GL_UNPACK_IMAGE_HEIGHT, 5);
    glPixelStorei(GL_UNPACK_SKIP_IMAGES, 1);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, 2, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 noise(2 * 60 + 2 * 12 + 8));
    show_texture(GL_TEXTURE_3D, "a part of a volume");
}

static void read_into_memory(const char *label, size_t size)
{
    void *pixels = noise(size);
    glReadPixels(0, 0, 3, 3, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    show_bytes(label, pixels, size);
}

static void read_parts(void)
{
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    read_into_memory("aligned", 2 * 16 + 12);
    glPixelStorei(GL_PACK_ROW_LENGTH, 5);
    glPixelStorei(GL_PACK_SKIP_PIXELS, 2);
    glPixelStorei(GL_PACK_SKIP_ROWS, 1);
    read_into_memory("into a part of a larger image", 3 * 24 + 20);

    glBindBuffer(GL_PIXEL_PACK_BUFFER, 2);
    glBufferData(GL_PIXEL_PACK_BUFFER, 256, noise(256), GL_STREAM_READ);
    glReadPixels(0, 0, 3, 3, GL_RGBA, GL_UNSIGNED_BYTE, (void *)64);
    /* The shim reads this frame for its checksum, and must put all of this state back. */
    gles_swap(&app);
    show_bytes("into a buffer", glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0, 256, GL_MAP_READ_BIT),
               256);
    glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    read_into_memory("after a swap", 3 * 24 + 20);
    show_error("at the end");
}

int main(void)
{
    app = gles_start(3, SIDE, SIDE);
    glClear(GL_COLOR_BUFFER_BIT);
    use_sampler("sampler2D", "at");
    upload_formats();
    upload_parts();
    read_parts();
    gles_stop(&app);
    return 0;
}
