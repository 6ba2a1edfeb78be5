#ifdef GL_OES_standard_derivatives
#extension GL_OES_standard_derivatives : enable
#define SLOPE(x) dFdx(x)
#else
#define SLOPE(x) 0.0
#endif
#if defined(GL_FRAGMENT_PRECISION_HIGH) && __VERSION__ == 100
precision highp float;
#else
precision mediump float;
#endif
uniform highp float one;
uniform sampler2D image;
varying vec2 place, noise[2];
varying mat2 basis;

void tint(inout vec3 color, const in float amount) { color *= amount; }

void main()
{
    vec3 color = texture2D(image, basis * noise[1]).rgb + SLOPE(noise[0].x);
    if (place.y > 0.5) discard;
    for (float i = 0.0; i < 3.0; i += 1.0)
        if (place.x > i) tint(color, one); else color.g += 0.1;
    gl_FragData[0] = vec4(color, place.x < 0.0 ? sin(place.y) : 1.0);
}
