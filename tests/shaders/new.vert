#version 320 es
#pragma optimize(on)
layout(location = 0) in vec2 position;
uniform float one;
layout(std140) uniform Scene { highp mat4 tilt; highp vec4 tints[2]; } scene;
struct Light { vec3 color; vec2 power; };
out Surface { vec2 place; flat uint kind; } surface;
out Light light;
flat out ivec2 cell;
out vec4 kept;

void split(vec2 value, out vec2 whole, out vec2 part) { part = modf(value, whole); }

void main()
{
    vec2 whole, part;
    split(position * 3.0, whole, part);
    float[2] powers = float[](one, part.x), spare = powers;
    int rounds = 0;
    do {
        part = sin(part) + cos(part.yx);
    } while (++rounds < powers.length());
    surface.place = position;
    surface.kind = uint(gl_VertexID) % 3u;
    light = Light(scene.tints[1].rgb + vec3(part, one), vec2(spare[0], spare[1]));
    cell = ivec2(exp(whole) * log(part + 3.0));
    kept = scene.tilt * vec4(part, 0, 1);
    gl_Position = vec4(position, 0, 1);
}
