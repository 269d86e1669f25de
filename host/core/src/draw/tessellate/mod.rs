//! Goes through the game's draw calls, each of which is a [`Drawing`]. A call either becomes triangles,
//! or changes how later triangles are painted.
//!
//! A *target* is what the calls draw on: the game's picture, an offscreen picture or the window. Targets
//! nest, and the outermost one is the *base target*.

mod pictures;
mod targets;

use std::collections::HashMap;
use std::rc::Rc;

use kit::Vec2;
use kit::abi::{DrawState, Drawing, Stroke, TextPlacement};
use kit::picture::Filter;

use super::batcher::{Batcher, Target};
use super::corners::to_whole_pixel;
use super::ghosts::{self, Ghost};
use super::mesh::Mesh;
use super::shaders::Shaders;
use super::shapes::{self, MAX_CORNERS};
use super::textures::Textures;
use super::things::MAIN_PICTURE;
use super::{letters, outline};
use crate::assets::Assets;
use crate::paint::{Painter, ShaderUse};
use crate::say::Warnings;
use crate::text::Typesetter;
use crate::text::atlas::Atlas;
use targets::WindowStep;

/// What lasts from one picture to the next.
#[derive(Default)]
pub struct Resources {
    pub shaders: Shaders,
    pub textures: Textures,
    pub warnings: Warnings,
    mesh: Mesh,
    atlas: Atlas,
}

/// Turns one picture's draw calls into triangles, and has them painted.
pub struct Tessellator<'a> {
    batcher: Batcher<'a>,
    shaders: &'a mut Shaders,
    textures: &'a mut Textures,
    warnings: &'a mut Warnings,
    atlas: &'a mut Atlas,
    assets: &'a mut Assets,
    typesetter: &'a mut Typesetter,
    /// The filter for any asset or offscreen picture that the game has not given a filter.
    default_filter: Filter,
    /// The shaders, by their ids in the game's calls. A shader that has never compiled is left out.
    shader_uses: HashMap<u32, Rc<ShaderUse>>,
    /// The faint copies of moving things that show a trail. See `ghosts.rs`.
    ghosts: &'a [Ghost],
    /// What the game draws on the window. It is kept for [`Tessellator::paint_window`].
    for_window: Vec<WindowStep<'a>>,
}

impl<'a> Tessellator<'a> {
    pub fn new(
        resources: &'a mut Resources,
        painter: &'a mut dyn Painter,
        assets: &'a mut Assets,
        typesetter: &'a mut Typesetter,
        default_filter: Filter,
    ) -> Self {
        Self {
            batcher: Batcher::new(&mut resources.mesh, painter),
            shaders: &mut resources.shaders,
            textures: &mut resources.textures,
            warnings: &mut resources.warnings,
            atlas: &mut resources.atlas,
            assets,
            typesetter,
            default_filter,
            shader_uses: HashMap::new(),
            ghosts: &[],
            for_window: Vec::new(),
        }
    }

    /// Paints some calls, and then the ghosts, over what the target already has. Calls that draw on
    /// the window are kept for [`Tessellator::paint_window`].
    pub fn paint(
        &mut self,
        target: Target<'a>,
        mut drawings: impl Iterator<Item = Drawing<'a>>,
        ghosts: &'a [Ghost],
    ) {
        self.begin_pass(target, ghosts);
        // A `for` loop would not do, since `keep_for_window` takes calls from the iterator too.
        while let Some(drawing) = drawings.next() {
            match drawing {
                Drawing::TargetWindow { .. } => self.keep_for_window(drawing, &mut drawings),
                _ => self.draw(drawing),
            }
        }
        self.end_pass();
    }

    fn begin_pass(&mut self, target: Target<'a>, ghosts: &'a [Ghost]) {
        self.ghosts = ghosts;
        self.batcher.set_base_target(target);
        self.set_draw_state(DrawState::PLAIN);
    }

    fn end_pass(&mut self) {
        while self.batcher.has_inner_target() {
            self.end_target();
        }
        self.draw_ghosts(MAIN_PICTURE);
        self.batcher.flush();
    }

    /// Lends the painter, for what has to be painted between two calls of [`Tessellator::paint`].
    pub fn painter(&mut self) -> &mut dyn Painter {
        self.batcher.painter
    }

    fn draw(&mut self, drawing: Drawing<'a>) {
        match drawing {
            Drawing::Clear { color } => self.batcher.clear(*color),
            Drawing::DrawState { draw_state } => self.set_draw_state(*draw_state),
            Drawing::Polygon { corners, stroke } => self.draw_polygon(corners, *stroke),
            Drawing::Line { from, to, stroke } => {
                shapes::line(self.begin_shape(), *from, *to, *stroke);
            }
            Drawing::Circle {
                center,
                radius,
                stroke,
            } => {
                shapes::circle(self.begin_shape(), *center, *radius, *stroke);
            }
            Drawing::Sprite { image, placement } => self.draw_sprite(image, placement),
            Drawing::NineSlice {
                image,
                placement,
                size,
                border,
            } => self.draw_nine_slice(image, placement, *size, *border),
            Drawing::Repeated {
                image,
                placement,
                size,
            } => self.draw_repeated(image, placement, *size),
            Drawing::Triangles { image, vertices } => self.draw_triangles(image, vertices),
            Drawing::Text {
                text,
                font,
                placement,
            } => self.draw_text(text, font, placement),
            // An empty name marks the end of the innermost target.
            Drawing::Target { name: "", .. } => self.end_target(),
            Drawing::Target { name, size } => self.begin_offscreen(name, *size),
            // `paint` keeps these calls for later. So this arm runs only during `paint_window`, when the
            // base target is the window.
            Drawing::TargetWindow { .. } => self.begin_target(self.batcher.base_target()),
            Drawing::Filter { image, filter } => {
                self.textures
                    .set_filter(image, Filter::from_number(*filter));
                self.batcher.forget_picture();
                // Later calls that draw on the window need this filter too. See `WindowStep`.
                self.for_window
                    .push(WindowStep::Draw(Drawing::Filter { image, filter }));
            }
            Drawing::Shader { id, file } => self.begin_shader_use(*id, file),
            Drawing::Uniform {
                id,
                name,
                glsl_type,
                numbers,
            } => {
                if let Some(shader) = self.shader_uses.get_mut(id) {
                    // `make_mut` copies the uniforms if a batch shares them, so that the batch keeps
                    // the old values.
                    let shader = Rc::make_mut(shader);
                    self.shaders.set_numbers(shader, name, glsl_type, numbers);
                }
            }
            Drawing::Sampler { id, name, image } => {
                let sampler = self.find_image_for_shader(image);
                if let Some(shader) = self.shader_uses.get_mut(id) {
                    let shader = Rc::make_mut(shader);
                    self.shaders.set_picture(shader, name, Some(sampler));
                }
            }
        }
    }

    #[inline(always)]
    fn draw_polygon(&mut self, corners: &[Vec2], stroke: Stroke) {
        let is_filled = stroke.thickness == 0.0;
        if corners.len() > MAX_CORNERS {
            let warning = format!("a polygon is over the limit of {MAX_CORNERS} corners");
            self.warnings.warn(warning);
        } else if is_filled {
            shapes::polygon(self.begin_shape(), corners, stroke.color);
        } else {
            outline::outline(self.begin_shape(), corners, stroke);
        }
    }

    fn draw_text(&mut self, text: &str, font: &str, placement: &TextPlacement) {
        let TextPlacement { size, wrap, .. } = *placement;
        let layout = self.typesetter.lay_out(text, font, size, wrap, self.assets);
        let filter = self.default_filter;
        letters::text(&mut self.batcher, self.atlas, &layout, placement, filter);
    }

    /// Begins a draw call for a shape that has no picture. Returns the mesh to add its triangles to.
    #[inline(always)]
    fn begin_shape(&mut self) -> &mut Mesh {
        self.batcher.set_texture(None);
        self.batcher.begin_call()
    }

    fn set_draw_state(&mut self, mut draw_state: DrawState) {
        // With the nearest filter, things can move only by whole pixels. If the camera moved by a
        // fraction, each thing would jump to the next pixel in a different frame, and they would jitter.
        if self.default_filter == Filter::Nearest {
            // The origin moves the opposite way to the camera, so it is negated before it is rounded.
            // The camera then steps to the next pixel at the same moment as a sprite that it follows,
            // and that sprite stays still on the screen.
            draw_state.origin = -to_whole_pixel(-draw_state.origin);
        }
        let shader = self.shader_uses.get(&draw_state.shader).cloned();
        self.batcher.set_draw_state(draw_state, shader);
    }

    fn begin_shader_use(&mut self, id: u32, file: &str) {
        let painter = &mut *self.batcher.painter;
        match self.shaders.begin_use(file, self.assets, painter) {
            Some(shader) => self.shader_uses.insert(id, Rc::new(shader)),
            None => self.shader_uses.remove(&id),
        };
    }

    /// Draws the ghosts that belong on a target, once everything else has been drawn there.
    fn draw_ghosts(&mut self, target_name: &str) {
        // Each ghost sets its own draw state and shader, so the current ones are kept, to restore later.
        let draw_state = *self.batcher.mesh.draw_state();
        let shader_uses = std::mem::take(&mut self.shader_uses);
        for ghost in self.ghosts {
            if ghost.target == target_name {
                self.draw_ghost(ghost);
            }
        }
        self.batcher.set_opacity(1.0);
        self.shader_uses = shader_uses;
        self.set_draw_state(draw_state);
    }

    fn draw_ghost(&mut self, ghost: &'a Ghost) {
        self.batcher.set_opacity(ghost.opacity);
        for drawing in ghost.shader.drawings() {
            self.draw(drawing);
        }
        self.set_draw_state(ghost.draw_state);
        for drawing in ghost.calls.drawings() {
            // `call_start` is the index of a call's first triangle. A call that draws nothing may not set
            // it, so set it here. Otherwise `remove_if_large` would see the previous call's triangles.
            self.batcher.call_start = self.batcher.mesh.triangle_count();
            self.draw(drawing);
            // A ghost as large as a backdrop would only hide the picture.
            ghosts::remove_if_large(self.batcher.mesh, self.batcher.call_start);
        }
    }
}
