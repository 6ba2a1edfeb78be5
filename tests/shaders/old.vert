// GLSL ES 1.00, with names that later versions reserve.
#define TWICE(x) ((x) + (x))
#define STEP(v) v = fract(v * 1.5 + sin(v.yx));
#define FOUR(s) s s s s
attribute vec2 position;
uniform float one;
varying vec2 place, noise[2];
varying mat2 basis;
varying float unread;
invariant gl_Position, unread;

struct Wave { float height; vec2 shift[2]; };
float height(in vec2, Wave);

void main(void)
{
    vec2 sample = position, buffer = position;
    Wave wave;
    wave.height = one;
    for (int i = 0; i < 8; i++) {
        if (sample.x > 2.0) continue;
        STEP(sample)
    }
    FOUR(FOUR(STEP(buffer)))
    place = position;
    noise[0] = sample;
    noise[1] = TWICE(buffer);
    basis = mat2(one);
    unread = height(sample, wave);
    gl_Position = vec4(position * one, 0.0, 1.0);
    gl_Position.z += height(buffer, wave) * 1e-3;
}

float height(in vec2 at, Wave wave)
{
    return wave.height * sin(at.x * 3.0) * cos(at.y * 5.0) + sin(at.x * at.y) * cos(at.x - at.y);
}
