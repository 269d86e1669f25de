//! The methods that change where and how things are drawn, for as long as a closure runs.

use std::mem;

use glam::{UVec2, Vec2};

use super::{Camera, Canvas};
use crate::abi::DrawState;
use crate::shader::Shader;
use crate::{Live, Rect};

/// How a drawing mixes with what is already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Live)]
#[repr(u8)]
pub enum Blend {
    /// Covers what is there, as far as the drawing is opaque.
    Alpha,
    /// Adds light to what is there, for glows and sparks.
    Add,
    /// Darkens what is there, for shadows and light maps. White changes nothing; black gives black.
    Multiply,
}

/// What a canvas is drawing on.
#[derive(Clone, Copy)]
pub(super) enum Surface {
    /// The game's picture.
    Picture,
    Window,
    /// An offscreen picture of this size.
    Offscreen(UVec2),
}

impl Canvas<'_> {
    /// Draws in the world, as a camera sees it.
    pub fn with_camera(&mut self, camera: Camera, draw: impl FnOnce(&mut Self)) {
        let x_axis = camera.x_axis();
        let draw_state = DrawState {
            x_axis,
            // The y axis is the x axis, turned by a right angle.
            y_axis: x_axis.perp(),
            origin: camera.to_screen(Vec2::ZERO),
            ..self.draw_state
        };
        let before = self.camera.replace(camera);
        self.with_draw_state(draw_state, draw);
        self.camera = before;
    }

    /// The camera that is in use, if there is one.
    pub fn camera(&self) -> Option<Camera> {
        self.camera
    }

    /// The part of the world that can be seen through the present camera and clip. Use this to skip
    /// drawing what is out of sight. If the camera is rotated, the result is the upright box round the
    /// visible part.
    pub fn view(&self) -> Rect {
        let size = match self.surface {
            // This avoids `self.viewport()`, which would tell the host that `draw` reads the input.
            // The host would then draw again for every move of the mouse.
            Surface::Picture => self.host.input.viewport.resolution(),
            Surface::Window => self.viewport().size(),
            Surface::Offscreen(size) => size.as_vec2(),
        };
        let whole = Rect::at(Vec2::ZERO, size);
        let shown = whole.intersection(self.draw_state.clip);
        match (shown, self.camera) {
            (None, _) => Rect::default(),
            (Some(shown), None) => shown,
            (Some(shown), Some(camera)) => {
                let corners_in_world = shown.corners().map(|it| camera.to_world(it));
                Rect::around(&corners_in_world)
            }
        }
    }

    /// Draws only inside a rectangle of the screen.
    pub fn with_clip(&mut self, area: Rect, draw: impl FnOnce(&mut Self)) {
        // Inside another clip, only the overlap shows. If there is none, the clip is empty.
        let clip = self.draw_state.clip.intersection(area).unwrap_or_default();
        let draw_state = DrawState {
            clip,
            ..self.draw_state
        };
        self.with_draw_state(draw_state, draw);
    }

    /// Draws with another kind of blending.
    pub fn with_blend(&mut self, blend: Blend, draw: impl FnOnce(&mut Self)) {
        let blend = match blend {
            Blend::Alpha => DrawState::ALPHA,
            Blend::Add => DrawState::ADD,
            Blend::Multiply => DrawState::MULTIPLY,
        };
        let draw_state = DrawState {
            blend,
            ..self.draw_state
        };
        self.with_draw_state(draw_state, draw);
    }

    /// Draws with a shader, which chooses the colour of each pixel.
    pub fn with_shader(&mut self, shader: Shader, draw: impl FnOnce(&mut Self)) {
        self.shader_depth += 1;
        // The depth counts nested calls of `with_shader`. It serves as the shader's id, since only one
        // shader is in use at each depth.
        let id = self.shader_depth;
        shader.send(id, self.host);
        let draw_state = DrawState {
            shader: id,
            ..self.draw_state
        };
        self.with_draw_state(draw_state, draw);
        self.shader_depth -= 1;
    }

    /// Draws things that leave no *trail*. A trail is the row of ghosts that shows where a thing will go
    /// next, while the game is paused in the past. Use this for scenery that only seems to move.
    pub fn without_trail(&mut self, draw: impl FnOnce(&mut Self)) {
        let draw_state = DrawState {
            has_trail: 0,
            ..self.draw_state
        };
        self.with_draw_state(draw_state, draw);
    }

    /// Draws in the window's own pixels, over the whole picture and the bars round it. Use this for sharp
    /// text over a low-resolution world. [`Canvas::viewport`] has the window's size.
    pub fn on_window(&mut self, draw: impl FnOnce(&mut Self)) {
        self.host.target_window(&());
        self.draw_on(Surface::Window, draw);
    }

    /// Draws into an offscreen picture, which starts transparent. For the rest of this frame, `name`
    /// can be used like the name of any other picture.
    pub fn draw_to(&mut self, name: &str, size: UVec2, draw: impl FnOnce(&mut Self)) {
        assert!(!name.is_empty(), "an offscreen picture needs a name");
        self.host.target(name, &size);
        self.draw_on(Surface::Offscreen(size), draw);
    }

    /// Draws on the window or an offscreen picture, with ordinary blending and no camera, clip or shader.
    /// The caller has already made that surface the host's *target*. This restores the previous target.
    fn draw_on(&mut self, surface: Surface, draw: impl FnOnce(&mut Self)) {
        let last_surface = mem::replace(&mut self.surface, surface);
        let last_camera = self.camera.take();
        let draw_state = DrawState {
            has_trail: self.draw_state.has_trail,
            ..DrawState::PLAIN
        };
        self.with_draw_state(draw_state, draw);
        // An empty name goes back to the previous target.
        self.host.target("", &UVec2::ZERO);
        self.surface = last_surface;
        self.camera = last_camera;
    }

    fn with_draw_state(&mut self, draw_state: DrawState, draw: impl FnOnce(&mut Self)) {
        let before = self.draw_state;
        self.set_draw_state(draw_state);
        draw(self);
        self.set_draw_state(before);
    }

    fn set_draw_state(&mut self, draw_state: DrawState) {
        self.draw_state = draw_state;
        self.host.draw_state(&draw_state);
    }
}
