/* Draws from client arrays that end at an unreadable page, in every way that decides which of their
 * elements are read. It does as much as the context's version and extensions allow. */
#include "tests/apps/support/guard.h"
#include "tests/apps/support/show.h"

#include <sys/mman.h>
#include <unistd.h>

#define POINT_COUNT 12
#define TINT 1
#define UNUSED 5

static gles_app app;

static void end_frame(const char *label)
{
    show_frame(&app, label);
}

/* New positions for just `count` points. Those before `first` lie in no readable memory. */
static void point_at(int first, int count)
{
    static int turn;
    float *points = guarded(2 * sizeof(float) * (size_t)count);
    turn++;
    for (int i = 0; i < 2 * count; i++)
        points[i] = (float)((i * (3 + i % 2 * 2) + turn) % 16) / 8 - 0.9375F;
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, points - (ptrdiff_t)2 * first);
}

static void fill_new(GLenum target, const void *bytes, GLsizeiptr size)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, size, bytes, GL_DYNAMIC_DRAW);
}

static void vary_layouts(void)
{
    point_at(100000, 3);
    glDrawArrays(GL_POINTS, 100000, 3);
    end_frame("a late first vertex");

    /* The last vertex is shorter than the stride. */
    const GLbyte *mixed = GUARDED(GLbyte, 90, 9, 9, 9, 9, -70, 30, 0, 9, 90, 9, 9, 9, 40, -50);
    glVertexAttribPointer(0, 2, GL_BYTE, GL_TRUE, 8, mixed + 5);
    glVertexAttribPointer(TINT, 3, GL_BYTE, GL_TRUE, 8, mixed);
    glEnableVertexAttribArray(TINT);
    glDrawArrays(GL_POINTS, 0, 2);
    glDisableVertexAttribArray(TINT);
    glVertexAttrib4f(TINT, 1, 1, 1, 1);
    end_frame("interleaved");

    GLfixed *moving = GUARDED(GLfixed, 1000, 2000);
    glVertexAttribPointer(0, 2, GL_FIXED, GL_FALSE, 0, moving);
    glDrawArrays(GL_POINTS, 0, 1);
    moving[0] = -40000;
    glDrawArrays(GL_POINTS, 0, 1);
    end_frame("changed between draws");

    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    void *doomed = guarded(page);
    glVertexAttribPointer(UNUSED, 4, GL_FLOAT, GL_FALSE, 0, doomed);
    glEnableVertexAttribArray(UNUSED);
    point_at(0, 4);
    glDrawArrays(GL_POINTS, 0, 2);
    mprotect(doomed, page, PROT_NONE);
    glDrawArrays(GL_POINTS, 0, 4);
    glDisableVertexAttribArray(UNUSED);
    end_frame("beside an unused array that has been freed");

    fill_new(GL_ARRAY_BUFFER, (const float[]){1, 0, 0, 0, 1, 0}, 6 * sizeof(float));
    glVertexAttribPointer(TINT, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(TINT);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    point_at(0, 2);
    glDrawArrays(GL_POINTS, 0, 2);
    glDisableVertexAttribArray(TINT);
    glVertexAttrib4f(TINT, 1, 1, 1, 1);
    end_frame("beside a buffer");
}

static void vary_indices(void)
{
    point_at(200, 5);
    glDrawElements(GL_POINTS, 3, GL_UNSIGNED_BYTE, GUARDED(GLubyte, 204, 200, 202));
    point_at(60000, 3);
    glDrawElements(GL_POINTS, 2, GL_UNSIGNED_SHORT, GUARDED(GLushort, 60002, 60000));
    point_at(70000, 2);
    glDrawElements(GL_POINTS, 2, GL_UNSIGNED_INT, GUARDED(GLuint, 70001, 70000));
    end_frame("client indices");

    fill_new(GL_ELEMENT_ARRAY_BUFFER, (const GLushort[]){9000, 1, 3, 9000}, 8);
    point_at(0, 4);
    glDrawElements(GL_POINTS, 2, GL_UNSIGNED_SHORT, (const void *)2);
    glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 2, 2, (const GLushort[]){7});
    point_at(0, 8);
    glDrawElements(GL_POINTS, 2, GL_UNSIGNED_SHORT, (const void *)2);
    end_frame("indices in a buffer");

    fill_new(GL_ARRAY_BUFFER, (const GLushort[]){5, 2}, 4);
    GLint buffer;
    glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, (GLuint)buffer);
    point_at(0, 6);
    glDrawElements(GL_POINTS, 2, GL_UNSIGNED_SHORT, NULL);
    end_frame("indices that came through another binding");

    glDeleteBuffers(1, (GLuint *)&buffer);
    point_at(0, 3);
    glDrawElements(GL_POINTS, 1, GL_UNSIGNED_BYTE, GUARDED(GLubyte, 2));
    end_frame("client indices, once their buffer is deleted");
}

static void draw_many_at_once(void)
{
    EXTENSION(PFNGLMULTIDRAWARRAYSEXTPROC, glMultiDrawArraysEXT);
    EXTENSION(PFNGLMULTIDRAWELEMENTSEXTPROC, glMultiDrawElementsEXT);
    point_at(0, POINT_COUNT);
    glMultiDrawArraysEXT(GL_POINTS, GUARDED(GLint, 9, 1), GUARDED(GLsizei, 3, 2), 2);
    end_frame("many draws");
    const void *lists[] = {GUARDED(GLubyte, 3, 11), GUARDED(GLubyte, 6)};
    glMultiDrawElementsEXT(GL_POINTS, GUARDED(GLsizei, 2, 1), GL_UNSIGNED_BYTE,
                           guarded_copy(lists, sizeof lists), 2);
    end_frame("many lists of indices");
}

static void use_es3(void)
{
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    point_at(0, 4);
    glDrawElements(GL_POINTS, 3, GL_UNSIGNED_SHORT, GUARDED(GLushort, 1, 0xffff, 3));
    glDisable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    end_frame("a restart");

    point_at(0, 6);
    glDrawRangeElements(GL_POINTS, 2, 5, 2, GL_UNSIGNED_BYTE, GUARDED(GLubyte, 5, 3));
    end_frame("a range");

    point_at(0, 3);
    glVertexAttribDivisor(0, 2);
    glDrawArraysInstanced(GL_POINTS, 50, 1, 5);
    glVertexAttribDivisor(0, 0);
    end_frame("instances");

    glVertexAttribPointer(0, 4, GL_INT_2_10_10_10_REV, GL_TRUE, 0, GUARDED(GLuint, 0x40020040));
    glDrawArrays(GL_POINTS, 0, 1);
    end_frame("packed");

    fill_new(GL_COPY_READ_BUFFER, (const GLubyte[]){9, 4}, 2);
    fill_new(GL_ELEMENT_ARRAY_BUFFER, (const GLubyte[]){0, 0}, 2);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ELEMENT_ARRAY_BUFFER, 0, 0, 2);
    point_at(0, 10);
    glDrawElements(GL_POINTS, 2, GL_UNSIGNED_BYTE, NULL);
    end_frame("copied indices");

    *(GLubyte *)glMapBufferRange(GL_ELEMENT_ARRAY_BUFFER, 1, 1, GL_MAP_WRITE_BIT) = 11;
    glUnmapBuffer(GL_ELEMENT_ARRAY_BUFFER);
    point_at(0, POINT_COUNT);
    glDrawElements(GL_POINTS, 2, GL_UNSIGNED_BYTE, NULL);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
    end_frame("mapped indices");
}

static void use_es32(GLuint drawing)
{
    point_at(0, 8);
    glDrawElementsBaseVertex(GL_POINTS, 2, GL_UNSIGNED_BYTE, GUARDED(GLubyte, 0, 2), 5);
    point_at(0, 2);
    glDrawElementsBaseVertex(GL_POINTS, 2, GL_UNSIGNED_BYTE, GUARDED(GLubyte, 201, 200), -200);
    end_frame("base vertices");

    const char *source = "#version 310 es\nlayout(local_size_x = 1) in;"
                         "layout(std430, binding = 0) buffer Block { uint indices[2]; };"
                         "void main() { indices[0] = 10u; indices[1] = 6u; }";
    GLint buffer;
    fill_new(GL_ELEMENT_ARRAY_BUFFER, (const GLuint[]){0, 0}, 8);
    glGetIntegerv(GL_ELEMENT_ARRAY_BUFFER_BINDING, &buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, (GLuint)buffer);
    glUseProgram(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source));
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glUseProgram(drawing);
    point_at(0, 11);
    glDrawElements(GL_POINTS, 2, GL_UNSIGNED_INT, NULL);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
    end_frame("indices that a shader wrote");

    if (!has_extension("GL_EXT_base_instance"))
        return;
    EXTENSION(PFNGLDRAWARRAYSINSTANCEDBASEINSTANCEEXTPROC, glDrawArraysInstancedBaseInstanceEXT);
    point_at(0, 7);
    glVertexAttribDivisor(0, 1);
    glDrawArraysInstancedBaseInstanceEXT(GL_POINTS, 0, 1, 3, 4);
    end_frame("a base instance");
}

int main(void)
{
    app = gles_start(2, 16, 16);
    GLuint program =
        gles_program("attribute vec4 position, tint; varying vec4 color; void main() {"
                     "gl_Position = vec4(position.xy, 0, 1); gl_PointSize = 1.0; color = tint; }",
                     "varying mediump vec4 color; void main() { gl_FragColor = color; }");
    glBindAttribLocation(program, TINT, "tint");
    glLinkProgram(program);
    glUseProgram(program);
    glEnableVertexAttribArray(0);
    glVertexAttrib4f(TINT, 1, 1, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    vary_layouts();
    vary_indices();
    if (has_extension("GL_EXT_multi_draw_arrays"))
        draw_many_at_once();
    if (has_version("3.0"))
        use_es3();
    if (has_version("3.2"))
        use_es32(program);
    gles_stop(&app);
    return 0;
}
