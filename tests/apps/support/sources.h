/* Pieces of GLSL ES 3.20, from which a planted scene puts its shaders together. */
#ifndef TESTS_APPS_SUPPORT_SOURCES_H
#define TESTS_APPS_SUPPORT_SOURCES_H

#define START                                                                                      \
    "#version 320 es\nprecision highp float; precision highp int;\n"                               \
    "layout(location = 0) uniform highp int load;\n"
#define VERTEX(declarations, body)                                                                 \
    START                                                                                          \
    "layout(location = 0) in vec2 position; layout(location = 0) out vec2 uv;\n" declarations      \
    "\nvoid main() { vec2 p = position; uv = position;\n" body                                     \
    "\ngl_Position = vec4(2.0 * p - 1.0, 0.0, 1.0); }\n"
#define FRAGMENT(declarations, body)                                                               \
    START "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;\n" declarations  \
          "\nvoid main() { vec4 sum = vec4(uv, 0.5, 0.1);\n" body "\ncolour = sum; }\n"
#define REPEAT "for (int i = 0; i < load; i++) "
#define OFFSET "(uv + 0.013 * vec2(i & 7, i >> 3))"
#define SWIRL(value) REPEAT value " += 1e-3 * sin(" value ".yx * 9.0 + float(i));"
#define FOUR(text) text text text text
#define SQUARE VERTEX("", "")
#define PLAIN FRAGMENT("", "")
#define IMAGE "uniform sampler2D image;"

#endif
