//! Finds what moves between the present picture and later ones.
//!
//! A thing has moved if no call in the present picture, or the one just before, draws it there. It
//! is then shown through the present's camera, so scrolling alone leaves no ghosts.
//!
//! Ghosts lie on top of each other, so whatever dims the scene has none: they would add up to black.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use kit::abi::{Drawing, Pen};
use kit::{Color, Vec2};

use super::mesh::{Mesh, bounds_of};
use crate::game::CallbackList;

/// More than this would be slow to paint, and a blur.
const MAX_CALLS: usize = 50_000;
/// Light adds up, so its ghosts are fainter.
const LIGHT_OPACITY: f32 = 0.25;

/// Some draw calls to paint faintly.
#[derive(Clone)]
pub struct Ghost {
    /// The offscreen picture that they are on, or nothing for the screen.
    pub(super) target: String,
    pub(super) pen: Pen,
    /// The calls that define the pen's shader.
    pub(super) shader: Arc<CallbackList>,
    pub(super) opacity: f32,
    pub(super) calls: CallbackList,
}

/// Gathers the ghosts of one picture after another.
pub struct Ghosts {
    /// Those so far.
    pub found: Vec<Ghost>,
    /// How many draw calls they have.
    pub calls: usize,
    views: Vec<CameraView>,
    present: HashSet<u64>,
    previous: HashSet<u64>,
}

/// A camera's two axes and its origin.
type CameraView = [Vec2; 3];

/// One call that draws something.
struct Thing<'a> {
    target: &'a str,
    pen: Pen,
    shader: Arc<CallbackList>,
    /// Cameras are told apart by the order in which a picture first uses them.
    view: usize,
    /// Equal for calls that draw the same thing in the same place.
    identity: u64,
    words: &'a [u32],
}

impl Ghosts {
    /// There are none yet.
    pub fn new(present: &CallbackList) -> Self {
        let (things, views) = things(present);
        let present = things.iter().map(|it| it.identity).collect();
        Self {
            found: Vec::new(),
            calls: 0,
            views,
            present,
            previous: HashSet::new(),
        }
    }

    /// Adds what has moved in a later picture.
    pub fn add(&mut self, picture: &CallbackList, opacity: f32) {
        let things = things(picture).0;
        let identities = things.iter().map(|it| it.identity).collect();
        let previous = std::mem::replace(&mut self.previous, identities);
        let moved = things
            .iter()
            .filter(|it| !self.present.contains(&it.identity) && !previous.contains(&it.identity));
        for thing in moved.take(MAX_CALLS - self.calls) {
            let mut pen = thing.pen;
            if let Some(&view) = self.views.get(thing.view) {
                [pen.x_axis, pen.y_axis, pen.origin] = view;
            }
            let opacity = match pen.blend {
                Pen::ADD => opacity * LIGHT_OPACITY,
                _ => opacity,
            };
            let is_alike = |it: &Ghost| {
                (&*it.target, it.pen, it.opacity) == (thing.target, pen, opacity)
                    && it.shader == thing.shader
            };
            if !self.found.last().is_some_and(is_alike) {
                self.found.push(Ghost {
                    target: thing.target.to_owned(),
                    pen,
                    shader: thing.shader.clone(),
                    opacity,
                    calls: CallbackList::default(),
                });
            }
            let ghost = self.found.last_mut().expect("there is one");
            ghost.calls.push_words(thing.words);
            self.calls += 1;
        }
    }
}

/// Takes a ghost's triangles out again if it is a backdrop or a veil, which would only hide the rest.
pub(super) fn remove_if_large(mesh: &mut Mesh, first: usize) {
    let seen = (mesh.clip().end - mesh.clip().start).as_vec2();
    let area = |[a, b, c]: [Vec2; 3]| (b - a).perp_dot(c - a).abs() / 2.0;
    let is_long = |triangle: [Vec2; 3]| bounds_of(&triangle).size().cmpgt(seen / 2.0).any();
    let covered: f32 = mesh.triangles_from(first).map(area).sum();
    if covered > seen.element_product() / 4.0 || mesh.triangles_from(first).any(is_long) {
        mesh.remove_from(first);
    }
}

fn things(picture: &CallbackList) -> (Vec<Thing<'_>>, Vec<CameraView>) {
    let (mut things, mut views) = (Vec::new(), vec![view_of(&Pen::PLAIN)]);
    // The window has no name, and no ghosts.
    let (mut targets, mut light_maps) = (vec![Some("")], HashSet::new());
    let (mut pen, mut view) = (Pen::PLAIN, 0);
    let mut shaders: HashMap<u32, Arc<CallbackList>> = HashMap::new();
    for (drawing, words) in picture.drawings_with_words() {
        match drawing {
            Drawing::Pen { pen: new } => {
                pen = *new;
                let known = views.iter().position(|it| *it == view_of(new));
                view = known.unwrap_or(views.len());
                views.extend((view == views.len() && view < 64).then(|| view_of(new)));
            }
            Drawing::Target { name: "", .. } => drop(targets.pop()),
            Drawing::Target { name, .. } => targets.push(Some(name)),
            Drawing::Window { .. } => targets.push(None),
            Drawing::Shader { id, .. }
            | Drawing::Uniform { id, .. }
            | Drawing::Sampler { id, .. } => {
                if let Drawing::Shader { .. } = drawing {
                    shaders.remove(id);
                }
                Arc::make_mut(shaders.entry(*id).or_default()).push_words(words);
            }
            Drawing::Sprite { image, .. } | Drawing::NineSlice { image, .. }
                if pen.blend == Pen::MULTIPLY =>
            {
                light_maps.insert(image);
            }
            _ if pen.blend == Pen::MULTIPLY => {}
            _ => {
                if let (Some(identity), Some(&Some(target))) = (identity(drawing), targets.last()) {
                    let shader = shaders.entry(pen.shader).or_default().clone();
                    things.push(Thing {
                        target,
                        pen,
                        shader,
                        view,
                        identity,
                        words,
                    });
                }
            }
        }
    }
    things.retain(|it| !light_maps.contains(it.target));
    (things, views)
}

/// What a call draws and where, if it can have a ghost. A thing that only changes its colour has not
/// moved, and nor has a score, or a sprite that is animated on the spot.
fn identity(drawing: Drawing) -> Option<u64> {
    let hash = |image: &str, points: &[Vec2]| {
        let bits: &[u32] = bytemuck::cast_slice(points);
        BuildHasherDefault::<DefaultHasher>::new().hash_one((image, bits))
    };
    let (identity, color) = match drawing {
        Drawing::Sprite { image, quad }
        | Drawing::NineSlice { image, quad, .. }
        | Drawing::Repeated { image, quad, .. } => (hash(image, &[quad.position]), quad.tint),
        Drawing::Polygon { corners, stroke } => (hash("", corners), stroke.color),
        Drawing::Line { from, to, stroke } => (hash("", &[*from, *to]), stroke.color),
        Drawing::Circle {
            center,
            radius,
            stroke,
        } => (hash("", &[*center, Vec2::splat(*radius)]), stroke.color),
        Drawing::Triangles { image, vertices } => {
            let points: Vec<_> = vertices.iter().map(|it| it.position).collect();
            (
                hash(image, &points),
                vertices.iter().min_by_key(|it| it.color.a)?.color,
            )
        }
        _ => return None,
    };
    let Color { r, g, b, a } = color;
    let is_shadow = a < u8::MAX && r.max(g).max(b) < 64;
    (!is_shadow).then_some(identity)
}

fn view_of(pen: &Pen) -> CameraView {
    [pen.x_axis, pen.y_axis, pen.origin]
}
