#version 320 es
precision highp float;
uniform float one;
layout(std140) uniform Scene { highp mat4 tilt; highp vec4 tints[2]; } scene;
layout(std140) uniform Extra { float gain; };
const int COUNT = 1 + 1;
struct Light { vec3 color; vec2 power; };
in Surface { vec2 place; flat uint kind; } surface;
in Light light;
flat in ivec2 cell;
layout(location = 0) out vec4 colors[COUNT];

highp float level(float x) { return x * one + gain; }
highp float level(vec2 x) { return level(x.x) + level(x.y); }

void main()
{
    vec3 color = light.color * light.power[1] + scene.tints[0].rgb;
    switch (surface.kind) {
    case 0u: color *= level(surface.place); break;
    case 1u + 1u: { color = sqrt(color); break; }
    default: color.r = float(cell.y);
    }
    for (int i = 0; i < cell.x && i < 4; ++i)
        color *= 0.5;
    gl_FragDepth = surface.place.y > 0.5 ? 1.0 : 0.5;
    colors[0] = vec4(color, 1);
    colors[1] = vec4(1, 0, 0, 1);
}
