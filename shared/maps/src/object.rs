//! Tiled's objects, and LDtk's entities.

use std::rc::Rc;

use shared::motion::Solid;
use shared::{Canvas, Color, Rect, Vec2};

use crate::piece::{Piece, Placing};
use crate::{Properties, Tile};

/// A Tiled object, or an LDtk entity. Positions are in the map's pixels, and include the layer's offset.
pub struct Object {
    /// Its number in Tiled, or its `iid` in LDtk. A [`crate::Link`] refers to it by this.
    pub id: String,
    /// Its name in Tiled. In LDtk, this is its field `name` if it has one, and otherwise its class.
    pub name: String,
    /// Its class in Tiled. In LDtk, this is the entity's identifier.
    pub class: String,
    /// The point that the editor places it by, and that it is turned about.
    pub position: Vec2,
    /// Its width and height before it is turned.
    pub size: Vec2,
    /// In radians, clockwise.
    pub rotation: f32,
    /// The upright box round it.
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
    pub(crate) pieces: Vec<Piece>,
    pub(crate) solids: Vec<Solid>,
}

/// An object's outline. Points are in the map's pixels, with the object's rotation already applied.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Tile objects have this shape too. On an isometric map, a plain rectangle is a `Polygon`.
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
    /// Draws the object's tile, if it has one, as though the object were at `position`. Use it for
    /// objects that the game moves or removes.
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
