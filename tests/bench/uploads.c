/* Uploads a 4 MiB texture in each frame, and prints the bytes uploaded.
 * Usage: uploads random|photo|same FRAMES */
#include "examples/support/gles.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 1024
#define SIZE ((size_t)SIDE * SIDE * 4)
/* Each frame starts further into one long picture, so that none repeats and none takes time to
 * make. */
#define STEP ((size_t)4100)

static uint32_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33);
}

/* Smooth shapes with grain in their brightness, and opaque. Like decoded photographs, it shrinks by
 * about 3% under snappy and 22% under zstd. */
static uint8_t photo_byte(size_t at, uint64_t *state)
{
    static uint32_t grain;
    size_t channel = at % 4, row = at / 4 / SIDE;
    float x = (float)(at / 4 % SIDE), y = (float)row;
    float light = 112 + 60 * sinf(x / 97 + (float)channel) + 50 * cosf(y / 61 + x / 300);
    if (channel == 0)
        grain = next_random(state) % 8;
    return channel == 3 ? 255 : (uint8_t)(light + (float)grain);
}

int main(int argc, char **argv)
{
    long frame_count = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    if (frame_count < 1)
        return 2;
    size_t step = strcmp(argv[1], "same") == 0 ? 0 : STEP, size = SIZE + step * (size_t)frame_count;
    int is_photo = strcmp(argv[1], "photo") == 0;
    uint8_t *picture = malloc(size);
    uint64_t state = 1;
    if (!picture)
        return 1;
    for (size_t at = 0; at < size; at++)
        picture[at] = is_photo ? photo_byte(at, &state) : (uint8_t)next_random(&state);
    gles_app app = gles_start(2, 16, 16);
    glBindTexture(GL_TEXTURE_2D, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    for (long frame = 0; frame < frame_count; frame++) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE,
                        picture + step * (size_t)frame);
        gles_swap(&app);
    }
    gles_stop(&app);
    free(picture);
    printf("%zu\n", SIZE * (size_t)frame_count);
    return 0;
}
