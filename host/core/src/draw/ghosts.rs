//! Finds what moves between the present picture and later ones.
//!
//! A thing has moved if no call in the present picture, or the one just before, draws it there. It
//! is then shown through the present's camera, so scrolling alone leaves no ghosts.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use kit::Vec2;
use kit::abi::{Drawing, Pen};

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
            let opacity = match pen.is_additive {
                0 => opacity,
                _ => opacity * LIGHT_OPACITY,
            };
            let is_alike =
                |it: &Ghost| (&*it.target, it.pen, it.opacity) == (thing.target, pen, opacity);
            if !self.found.last().is_some_and(is_alike) {
                self.found.push(Ghost {
                    target: thing.target.to_owned(),
                    pen,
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

fn things(picture: &CallbackList) -> (Vec<Thing<'_>>, Vec<CameraView>) {
    let (mut things, mut targets, mut views) = (Vec::new(), Vec::new(), vec![view_of(&Pen::PLAIN)]);
    let (mut pen, mut view, hasher) = (Pen::PLAIN, 0, BuildHasherDefault::<DefaultHasher>::new());
    for (drawing, words) in picture.drawings_with_words() {
        let mut place = None;
        match drawing {
            Drawing::Pen { pen: new } => {
                pen = *new;
                let known = views.iter().position(|it| *it == view_of(new));
                view = known.unwrap_or(views.len());
                views.extend((view == views.len() && view < 64).then(|| view_of(new)));
            }
            Drawing::Target { name: "", .. } => drop(targets.pop()),
            Drawing::Target { name, .. } => targets.push(name),
            // A score that changes has not moved, and nor has a sprite that is animated on the spot.
            Drawing::Clear { .. } | Drawing::Text { .. } => {}
            Drawing::Sprite { image, quad } => {
                place = Some(hasher.hash_one((image, quad.position.to_array().map(f32::to_bits))))
            }
            _ => place = Some(hasher.hash_one(words)),
        }
        let target = targets.last().copied().unwrap_or_default();
        things.extend(place.map(|identity| Thing {
            target,
            pen,
            view,
            identity,
            words,
        }));
    }
    (things, views)
}

fn view_of(pen: &Pen) -> CameraView {
    [pen.x_axis, pen.y_axis, pen.origin]
}
