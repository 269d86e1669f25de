//! Tiled's objects, and LDtk's entities.

use std::rc::Rc;

use shared::motion::Solid;
use shared::{Canvas, Color, Rect, Vec2};

use crate::piece::{Piece, Placing};
use crate::{Properties, Tile};

/// A Tiled object, or an LDtk entity. Positions are in the map's pixels, and include the layer's offset.
pub struct Object {
    /// Its number in Tiled, or its `iid` in LDtk. A [`crate::Link`] names an object by this id.
    pub id: String,
    /// Its name in Tiled. In LDtk, this is its field `name` or `Name`, or else its class.
    pub name: String,
    /// Its class in Tiled. In LDtk, this is the entity's identifier.
    pub class: String,
    /// Its position, as the editor gives it. The object rotates about this point.
    pub position: Vec2,
    /// Its width and height before it is rotated.
    pub size: Vec2,
    /// In radians, clockwise.
    pub rotation: f32,
    /// The upright box that encloses it.
    pub area: Rect,
    /// Its outline.
    pub shape: Shape,
    /// Whether the editor shows it.
    pub is_visible: bool,
    /// Its own properties, and those that it has from its template and its tile. In LDtk these are its
    /// fields, and a property with the value `true` for each of its tags.
    pub properties: Properties,
    /// The tile that it shows, if it is one of Tiled's tile objects.
    pub tile: Option<Rc<Tile>>,
    /// The rectangles of picture that [`Object::draw`] draws.
    pub(crate) pieces: Vec<Piece>,
    pub(crate) solids: Vec<Solid>,
}

/// An object's outline. Points are in the map's pixels, with the object's rotation already applied.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// A rectangle of the object's size. Tile objects have this shape too. On an isometric map, a plain
    /// rectangle becomes a `Polygon` instead.
    Rectangle,
    /// An ellipse of the object's size.
    Ellipse,
    /// A rectangle with two round ends.
    Capsule,
    /// The object's position alone.
    Point,
    /// A closed shape.
    Polygon(Vec<Vec2>),
    /// An open line through these points.
    Polyline(Vec<Vec2>),
    /// A box with this text in it.
    Text(String),
}

impl Object {
    /// Draws the object's tile, if it has one, as though the object were at `position`. Use this for
    /// objects that the game moves or removes. `seconds` is the time for animated tiles.
    pub fn draw(&self, canvas: &mut Canvas, position: Vec2, seconds: f32) {
        let placing = Placing {
            shift: position - self.position,
            tint: Color::WHITE,
            view: canvas.view(),
            seconds,
        };
        for piece in &self.pieces {
            piece.draw(canvas, placing);
        }
    }
}
