"""Toolkits, engines and browsers from Debian, each told to use OpenGL ES through EGL."""

from ..row import Display, Row, Stop
from .gles import SDL, TERMINATED

QT_SCENE = """
import QtQuick 2.15
import QtQuick.Window 2.15
Rectangle {
    width: 320; height: 240
    gradient: Gradient {
        GradientStop { position: 0; color: "navy" }
        GradientStop { position: 1; color: "teal" }
    }
    Grid {
        id: grid
        columns: 6; spacing: 8; clip: true; rotation: 5
        layer.enabled: true
        Repeater {
            model: 24
            Rectangle {
                width: 44; height: 44; radius: 9; opacity: 0.8
                color: Qt.hsla(index / 24, 0.7, 0.5, 1)
                Text { anchors.centerIn: parent; text: index }
                RotationAnimation on rotation { from: 0; to: 360; duration: 900; loops: -1 }
            }
        }
    }
    Timer { interval: 700; running: true; onTriggered: parent.Window.window.width = 400 }
    Timer { interval: 1500; running: true; onTriggered: Qt.quit() }
}
"""

LOVE_GAME = """
local frame, canvas, shader, sparks = 0
function love.load()
    love.window.setMode(320, 240, {stencil = true})
    canvas = love.graphics.newCanvas(160, 120, {msaa = 4})
    shader = love.graphics.newShader([[
        uniform float phase;
        vec4 effect(vec4 color, Image image, vec2 at, vec2 screen) {
            return color * Texel(image, at + 0.02 * sin(phase + at.yx * 20.0));
        }]])
    sparks = love.graphics.newParticleSystem(love.graphics.newCanvas(4, 4), 200)
    sparks:getTexture():renderTo(function() love.graphics.clear(1, 0.8, 0.2, 1) end)
    sparks:setParticleLifetime(1)
    sparks:setEmissionRate(150)
    sparks:setSpread(6.3)
    sparks:setSpeed(90)
end
function love.draw()
    frame = frame + 1
    sparks:update(1 / 30)
    canvas:renderTo(function()
        love.graphics.clear(0, 0.2, 0.4, 1)
        love.graphics.circle("line", 80, 60, 10 + frame)
        love.graphics.print("frame " .. frame, 10, 10)
    end)
    shader:send("phase", frame / 5)
    love.graphics.setShader(shader)
    love.graphics.draw(canvas, 0, 0, 0, 2)
    love.graphics.setShader()
    love.graphics.draw(sparks, 160, 120)
    if frame == 40 then
        print(canvas:getMSAA(), love.graphics.getRendererInfo())
        love.event.quit()
    end
end
"""

PAGE = """<!doctype html>
<style>
@keyframes turn { to { transform: rotate(360deg) } }
div { width: 8em; padding: 1em; margin: 2em; background: linear-gradient(gold, teal);
      box-shadow: 0 0 1em; animation: turn 2s infinite }
</style>
<div>Turning text</div><canvas width=120 height=120></canvas>
<script>
const gl = document.querySelector("canvas").getContext("webgl");
function draw(time) {
    gl.clearColor(time / 1000 % 1, 0.5, 0, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    requestAnimationFrame(draw);
}
if (gl) draw(0);
</script>
"""

NO_BUS = {"DBUS_SESSION_BUS_ADDRESS": "disabled:", "DBUS_SYSTEM_BUS_ADDRESS": "disabled:"}
QT = {"QT_QPA_PLATFORM": "xcb", "QT_XCB_GL_INTEGRATION": "xcb_egl", "QSG_RENDER_LOOP": "threaded",
      **NO_BUS}
GTK = {"GDK_BACKEND": "x11", "GDK_DEBUG": "gl-gles,gl-egl", "GSK_RENDERER": "gl",
       "GTK_A11Y": "none", "GSETTINGS_BACKEND": "memory", **NO_BUS}
GLIB_TIMES = r"\(\S+:\d+\)|\d\d:\d\d:\d\d\.\d+"


def rows() -> list[Row]:
    return [
        Row("qt-quick", "qmlscene --resize-to-root scene.qml", QT, files={"scene.qml": QT_SCENE},
            warm_ups=1),
        Row("gtk4-widgets", "gtk4-widget-factory", GTK, stop=Stop(8), status=TERMINATED,
            varies=GLIB_TIMES),
        Row("gtk4-gears", "gtk4-demo --run=gears", GTK, stop=Stop(8), status=TERMINATED,
            varies=GLIB_TIMES),
        Row("love", "love .", {**SDL, "LOVE_GRAPHICS_USE_OPENGLES": "1", "ALSOFT_DRIVERS": "null"},
            files={"main.lua": LOVE_GAME}),
        Row("webkit", "cog -P wl page.html", NO_BUS, Display.WAYLAND, Stop(8),
            files={"page.html": PAGE}, varies=GLIB_TIMES),
    ]
