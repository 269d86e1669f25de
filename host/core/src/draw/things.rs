//! Lists a picture's *things*, which are the draw calls that can have a ghost. A ghost is a faint copy of
//! something that moves (see `ghosts.rs`). Each thing comes with the target, the draw state and the
//! shader that are needed to draw it alone.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use kit::abi::{DrawState, Drawing};
use kit::{Color, Vec2};

use crate::game::CallbackList;

/// The target name that stands for the game's picture itself, as opposed to an offscreen picture.
pub const MAIN_PICTURE: &str = "";

/// At most this many of a picture's cameras are told apart.
const MAX_CAMERAS: usize = 64;

/// A see-through colour counts as a shadow if its red, green and blue are all below this.
const SHADOW_BRIGHTNESS: u8 = 64;

/// All the things in one picture, and the cameras that they are seen through.
pub struct Scene<'a> {
    pub things: Vec<Thing<'a>>,
    /// The default camera, and then the others in the order in which the picture first uses them. When
    /// two pictures are compared, cameras with the same index count as the same camera.
    pub cameras: Vec<Camera>,
}

/// One call that draws something.
pub struct Thing<'a> {
    /// The name of an offscreen picture, or [`MAIN_PICTURE`].
    pub target: &'a str,
    pub draw_state: DrawState,
    /// The calls that define the draw state's shader.
    pub shader: Arc<CallbackList>,
    /// The index of its camera in [`Scene::cameras`]. This is out of range if the camera was left out
    /// because of `MAX_CAMERAS`.
    pub camera_index: usize,
    /// Equal for calls that draw the same thing in the same place.
    pub identity: u64,
    /// The call as it was recorded, which [`CallbackList::push_words`] takes.
    pub words: &'a [u32],
}

/// The part of a draw state that says where things go.
#[derive(Clone, Copy, PartialEq)]
pub struct Camera {
    x_axis: Vec2,
    y_axis: Vec2,
    origin: Vec2,
}

impl Camera {
    fn of(draw_state: &DrawState) -> Self {
        Self {
            x_axis: draw_state.x_axis,
            y_axis: draw_state.y_axis,
            origin: draw_state.origin,
        }
    }

    pub fn apply_to(self, draw_state: &mut DrawState) {
        draw_state.x_axis = self.x_axis;
        draw_state.y_axis = self.y_axis;
        draw_state.origin = self.origin;
    }
}

impl<'a> Scene<'a> {
    pub fn new(picture: &'a CallbackList) -> Self {
        let mut reader = SceneReader::new();
        for (drawing, words) in picture.drawings_with_words() {
            reader.read(drawing, words);
        }
        reader.finish()
    }

    pub fn identities(&self) -> HashSet<u64> {
        self.things.iter().map(|it| it.identity).collect()
    }
}

/// Follows a picture's calls, to know the target, the draw state and the shader of each.
struct SceneReader<'a> {
    scene: Scene<'a>,
    /// A *target* is what calls draw on, and one may be opened inside another. These are the open
    /// targets' names, innermost last. `None` is the window, which has no ghosts.
    targets: Vec<Option<&'a str>>,
    draw_state: DrawState,
    camera_index: usize,
    /// The calls that define each shader, by its id.
    shaders: HashMap<u32, Arc<CallbackList>>,
    /// The names of the pictures that are laid over the scene with the multiply blend, to light it.
    /// Whatever the game draws into such a picture has no ghost.
    light_maps: HashSet<&'a str>,
}

impl<'a> SceneReader<'a> {
    fn new() -> Self {
        Self {
            scene: Scene {
                things: Vec::new(),
                cameras: vec![Camera::of(&DrawState::PLAIN)],
            },
            targets: vec![Some(MAIN_PICTURE)],
            draw_state: DrawState::PLAIN,
            camera_index: 0,
            shaders: HashMap::new(),
            light_maps: HashSet::new(),
        }
    }

    fn read(&mut self, drawing: Drawing<'a>, words: &'a [u32]) {
        let darkens = self.draw_state.blend == DrawState::MULTIPLY;
        match drawing {
            Drawing::DrawState { draw_state } => self.set_draw_state(draw_state),
            // An empty name marks the end of the innermost target.
            Drawing::Target { name: "", .. } => {
                self.targets.pop();
            }
            Drawing::Target { name, .. } => self.targets.push(Some(name)),
            Drawing::TargetWindow { .. } => self.targets.push(None),
            Drawing::Shader { id, .. } => {
                // This call starts the shader's definition afresh.
                self.shaders.remove(id);
                self.add_to_shader(*id, words);
            }
            Drawing::Uniform { id, .. } | Drawing::Sampler { id, .. } => {
                self.add_to_shader(*id, words);
            }
            Drawing::Sprite { image, .. }
            | Drawing::NineSlice { image, .. }
            | Drawing::Repeated { image, .. }
            | Drawing::Triangles { image, .. }
                if darkens && !image.is_empty() =>
            {
                self.light_maps.insert(image);
            }
            // Whatever dims the scene has no ghost.
            _ if darkens => {}
            _ => self.add_thing(drawing, words),
        }
    }

    fn set_draw_state(&mut self, draw_state: &DrawState) {
        self.draw_state = *draw_state;
        // `has_trail` is 0 inside `without_trail`, where nothing has a ghost. A camera that is set there
        // stays out of the list, since it may be in one picture and not in the next. That would shift
        // the other cameras' indices, and they would be paired wrongly.
        if draw_state.has_trail == 0 {
            return;
        }
        let camera = Camera::of(draw_state);
        let cameras = &mut self.scene.cameras;
        let known_index = cameras.iter().position(|it| *it == camera);
        self.camera_index = known_index.unwrap_or(cameras.len());
        if known_index.is_none() && cameras.len() < MAX_CAMERAS {
            cameras.push(camera);
        }
    }

    fn add_to_shader(&mut self, id: u32, words: &[u32]) {
        let calls = self.shaders.entry(id).or_default();
        Arc::make_mut(calls).push_words(words);
    }

    fn add_thing(&mut self, drawing: Drawing, words: &'a [u32]) {
        if self.draw_state.has_trail == 0 {
            return;
        }
        let Some(identity) = identity(drawing) else {
            return;
        };
        // What is drawn on the window has no ghost.
        let Some(&Some(target)) = self.targets.last() else {
            return;
        };
        let shader = self.shaders.entry(self.draw_state.shader).or_default();
        self.scene.things.push(Thing {
            target,
            draw_state: self.draw_state,
            shader: shader.clone(),
            camera_index: self.camera_index,
            identity,
            words,
        });
    }

    /// Removes the things that are drawn on light maps. This must wait until the end, since the game
    /// draws on a picture first, and only later uses it as a light map.
    fn finish(mut self) -> Scene<'a> {
        let things = &mut self.scene.things;
        things.retain(|it| !self.light_maps.contains(it.target));
        self.scene
    }
}

/// Returns a hash of what a call draws and where. The hash leaves out the colour and the animation frame,
/// since a thing that changes only those has not moved. Returns `None` for a call that can have no
/// ghost, such as a shadow or a text.
fn identity(drawing: Drawing) -> Option<u64> {
    match drawing {
        Drawing::Sprite { image, placement }
        | Drawing::NineSlice {
            image, placement, ..
        }
        | Drawing::Repeated {
            image, placement, ..
        } => hash_unless_shadow(image, &[placement.position], placement.tint),
        Drawing::Polygon { corners, stroke } => hash_unless_shadow("", corners, stroke.color),
        Drawing::Line { from, to, stroke } => hash_unless_shadow("", &[*from, *to], stroke.color),
        Drawing::Circle {
            center,
            radius,
            stroke,
        } => {
            // The radius is passed as a second point, so that it is part of the hash.
            hash_unless_shadow("", &[*center, Vec2::splat(*radius)], stroke.color)
        }
        Drawing::Triangles { image, vertices } => {
            let faintest = vertices.iter().min_by_key(|it| it.color.a)?;
            let points: Vec<_> = vertices.iter().map(|it| it.position).collect();
            hash_unless_shadow(image, &points, faintest.color)
        }
        _ => None,
    }
}

/// Hashes a picture's name and some points, or returns `None` if `color` is that of a shadow. The name,
/// `image`, is empty for a plain shape.
fn hash_unless_shadow(image: &str, points: &[Vec2], color: Color) -> Option<u64> {
    let brightness = color.r.max(color.g).max(color.b);
    let is_shadow = color.a < u8::MAX && brightness < SHADOW_BRIGHTNESS;
    if is_shadow {
        return None;
    }
    // An `f32` cannot be hashed, but its bits can.
    let bits: &[u32] = bytemuck::cast_slice(points);
    Some(BuildHasherDefault::<DefaultHasher>::new().hash_one((image, bits)))
}
