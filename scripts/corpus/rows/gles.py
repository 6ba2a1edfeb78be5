"""Debian's GLES apps, unmodified."""

from ..row import Display, Row, Stop

KILLED, TERMINATED = -9, 143

SCENES = ("build build:use-vbo=false texture shading bump effect2d pulsar desktop:effect=blur "
          "buffer:update-method=map ideas jellyfish terrain shadow refract conditionals function "
          "loop")
GLMARK_TIMES = r"(FPS|FrameTime|Score): [\d.]+"

SDL = {"SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "dummy", "SDL_VIDEO_X11_FORCE_EGL": "1"}
SDL_TESTS = "/usr/libexec/installed-tests/SDL2"
SDL_TIMES = r"[\d.]+ frames per second|\d+/\d+/\d+ \d+:\d+:\d+|runtime: [\d.]+"

MPV = ("mpv --no-config --ao=null --gpu-context=x11egl --opengl-es=yes --gpu-sw=yes --untimed "
       "--frames=20 av://lavfi:testsrc2=s=640x360:r=30")
MPV_HIGH_QUALITY = f"{MPV} --vo=gpu --profile=gpu-hq --opengl-pbo=yes --gpu-shader-cache-dir=cache"
MPV_STATUS = r"(?m)^(.*V: \d\d:.*)?\n"

GST = {"GST_GL_API": "gles2", "GST_GL_PLATFORM": "egl", "GST_GL_WINDOW": "x11"}

WESTON_TIMES = r"\[\d\d:\d\d:\d\d\.\d+\]|Date: .*"


def rows() -> list[Row]:
    return [
        Row("es2gears", "es2gears_x11", stop=Stop(2), status=TERMINATED,
            varies=r"\d+ frames in .*\n"),
        Row("es2_info", "es2_info", has_outputs=False, quick=True),
        Row("sdl-sprites", f"{SDL_TESTS}/testsprite2 --renderer opengles2", SDL, stop=Stop(2),
            varies=r".*frames per second\n"),
        Row("sdl-threads", f"{SDL_TESTS}/testgles2 --windows 2 --threaded", SDL,
            stop=Stop(2, "KILL"), status=None),
        Row("sdl-render", f"{SDL_TESTS}/testautomation --filter Render --seed 1",
            {**SDL, "SDL_RENDER_DRIVER": "opengles2"}, status=None, varies=SDL_TIMES, quick=True),
        Row("mpv", f"{MPV} --vo=gpu", varies=MPV_STATUS),
        Row("mpv-hq", MPV_HIGH_QUALITY, varies=MPV_STATUS),
        Row("mpv-hq-cached", MPV_HIGH_QUALITY, varies=MPV_STATUS, warm_ups=1),
        Row("mpv-next", f"{MPV} --vo=gpu-next", varies=MPV_STATUS),
        Row("gst-blur", "gst-launch-1.0 -q videotestsrc num-buffers=60 ! glupload ! glcolorconvert "
            "! gleffects_blur ! glimagesink sync=false", GST),
        Row("gst-download", "gst-launch-1.0 -q gltestsrc num-buffers=30 ! glfiltercube ! "
            "gldownload ! video/x-raw,format=RGBA ! fakesink", GST),
        Row("weston", "weston --no-config --backend=headless-backend.so --use-gl",
            display=Display.NONE, stop=Stop(3), varies=WESTON_TIMES),
        Row("weston-simple-egl", "weston-simple-egl", display=Display.WAYLAND,
            stop=Stop(2, "INT"), varies=r"\d+ frames in .*\n"),
        Row("glmark2", "glmark2-es2 -s 320x240 -b :nframes=5 -b " + " -b ".join(SCENES.split()),
            varies=GLMARK_TIMES),
        Row("glmark2-offscreen", "glmark2-es2 --validate --off-screen"),
    ]
