//! Finds what moves between the present picture and later ones. A ghost is a faint copy of such a thing,
//! painted over the present picture.
//!
//! A *thing* is one draw call, such as a sprite. The later pictures are added one at a time, and each is
//! compared with two others: the present picture, and the one that was added last. A thing has moved if
//! neither of those draws it in the same place. Places are compared before any camera is applied, so
//! scrolling alone leaves no ghosts. A ghost is shown through the present picture's camera.
//!
//! Shadows and other things that dim the scene have no ghosts, since ghosts overlap and dark ones would
//! add up to black.

use std::collections::HashSet;
use std::sync::Arc;

use kit::abi::DrawState;
use kit::{Rect, Vec2};

use super::mesh::Mesh;
use super::things::{Camera, Scene, Thing};
use crate::game::CallbackList;

/// The most draw calls that all the ghosts may have. More would be slow to paint, and would
/// only look like a blur.
const MAX_CALLS: usize = 50_000;
/// Ghosts with the additive blend brighten each other where they overlap, so they are made fainter.
const ADDITIVE_OPACITY: f32 = 0.25;

/// A call has no ghost if it covers more than this share of the clip's area. The *clip* is the rectangle
/// that drawing is limited to.
const MAX_SHARE_OF_AREA: f32 = 0.25;
/// A call has no ghost if one of its triangles spans more than this share of the clip's width or
/// height.
const MAX_SHARE_OF_SIDE: f32 = 0.5;

/// Some draw calls to paint faintly. Consecutive things share one `Ghost` if they are painted alike.
#[derive(Clone)]
pub struct Ghost {
    /// The name of the offscreen picture that the calls draw on, or [`super::things::MAIN_PICTURE`].
    pub(super) target: String,
    pub(super) draw_state: DrawState,
    /// The calls that define the draw state's shader.
    pub(super) shader: Arc<CallbackList>,
    pub(super) opacity: f32,
    pub(super) calls: CallbackList,
}

/// Gathers ghosts from the later pictures, as each is added.
pub struct Ghosts {
    /// The ghosts that have been found so far.
    pub found: Vec<Ghost>,
    /// How many draw calls the ghosts have in all.
    pub calls: usize,
    /// The cameras of the present picture.
    cameras: Vec<Camera>,
    /// The [`Thing::identity`] of each thing in the present picture.
    present: HashSet<u64>,
    /// The [`Thing::identity`] of each thing in the picture that was added last.
    previous: HashSet<u64>,
}

impl Ghosts {
    /// Starts with no ghosts. Later pictures are compared with `present`.
    pub fn new(present: &CallbackList) -> Self {
        let scene = Scene::new(present);
        Self {
            found: Vec::new(),
            calls: 0,
            present: scene.identities(),
            previous: HashSet::new(),
            cameras: scene.cameras,
        }
    }

    /// Adds what has moved in a later picture.
    pub fn add(&mut self, picture: &CallbackList, opacity: f32) {
        let scene = Scene::new(picture);
        for thing in &scene.things {
            if self.calls < MAX_CALLS && self.has_moved(thing) {
                self.add_thing(thing, opacity);
            }
        }
        self.previous = scene.identities();
    }

    fn has_moved(&self, thing: &Thing) -> bool {
        !self.present.contains(&thing.identity) && !self.previous.contains(&thing.identity)
    }

    /// The thing joins the last ghost if both are painted in the same way. Otherwise it starts a
    /// new ghost.
    fn add_thing(&mut self, thing: &Thing, mut opacity: f32) {
        let mut draw_state = thing.draw_state;
        // The ghost is seen through the present picture's camera, in place of its own picture's.
        if let Some(camera) = self.cameras.get(thing.camera_index) {
            camera.apply_to(&mut draw_state);
        }
        if draw_state.blend == DrawState::ADD {
            opacity *= ADDITIVE_OPACITY;
        }
        let fits_last_ghost = self.found.last().is_some_and(|last| {
            last.target == thing.target
                && last.draw_state == draw_state
                && last.opacity == opacity
                && last.shader == thing.shader
        });
        if !fits_last_ghost {
            self.found.push(Ghost {
                target: thing.target.to_owned(),
                draw_state,
                shader: thing.shader.clone(),
                opacity,
                calls: CallbackList::default(),
            });
        }
        let ghost = self.found.last_mut().expect("one fits or was just added");
        ghost.calls.push_words(thing.words);
        self.calls += 1;
    }
}

/// Looks at the mesh's triangles from the index `first` on, and removes them if they are as large as a
/// backdrop or a fade. A ghost of that size would only hide the picture and the other ghosts.
pub(super) fn remove_if_large(mesh: &mut Mesh, first: usize) {
    let clip_size = (mesh.clip().end - mesh.clip().start).as_vec2();
    let max_area = clip_size.x * clip_size.y * MAX_SHARE_OF_AREA;
    let max_size = clip_size * MAX_SHARE_OF_SIDE;
    let is_long = |triangle: [Vec2; 3]| {
        let size = Rect::around(&triangle).size();
        size.x > max_size.x || size.y > max_size.y
    };
    let area: f32 = mesh.triangles_from(first).map(area_of).sum();
    if area > max_area || mesh.triangles_from(first).any(is_long) {
        mesh.remove_from(first);
    }
}

fn area_of([a, b, c]: [Vec2; 3]) -> f32 {
    // `perp_dot` is the cross product, whose size is twice the triangle's area.
    (b - a).perp_dot(c - a).abs() / 2.0
}
