/* A costly GLSL function for the examples that need one. Its cost follows `wave_count`. */
#ifndef EXAMPLES_SUPPORT_WAVES_H
#define EXAMPLES_SUPPORT_WAVES_H

#define GLSL_WAVES                                                                                 \
    "uniform int wave_count;\n"                                                                    \
    "uniform float time;\n"                                                                        \
    "float waves(vec2 at) {\n"                                                                     \
    "    float height = 0.0;\n"                                                                    \
    "    for (int i = 0; i < wave_count; i++) {\n"                                                 \
    "        float turn = float(i) / float(wave_count);\n"                                         \
    "        height += sin(at.x * (6.0 + turn) + time) * cos(at.y * (9.0 - turn));\n"              \
    "    }\n"                                                                                      \
    "    return 0.5 + 0.5 * height / float(wave_count + 1);\n"                                     \
    "}\n"

/* A whole fragment shader, to go with `placing_shader`. */
#define GLSL_WATER                                                                                 \
    GLSL_WAVES "uniform vec3 tint;\n"                                                              \
               "in vec2 uv;\n"                                                                     \
               "out vec4 colour;\n"                                                                \
               "void main() { colour = vec4(tint * waves(uv), 1.0); }\n"

#endif
