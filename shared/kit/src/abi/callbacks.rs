//! Everything that a game can ask of the host.
//!
//! To add a callback, list it here. The compiler then points to the `match` in the host that must
//! handle it. Then give `Canvas` or `Context` a method that calls the new callback, for games to use.
//!
//! Each entry reads `method => Variant { arguments }`. The game calls that method on a [`Host`], which is
//! its handle to the host. The host then receives that variant of the enum. `table.rs` explains the line
//! that opens each list, such as `enum Drawing in Drawings, …`.
//!
//! - An argument called `image` is the name of a picture. In the comments, though, an *image* is a value
//!   as bytes with no pointers in them.
//! - The arguments `json` and `defaults` together give a type's layout, as in
//!   [`crate::live::Description`].
//! - `nothing: ()` stands for no arguments.
//! - A *parser* is a function that the game gives, to turn an asset's files into a value.

use glam::{UVec2, Vec2};

use super::table::{ask, callbacks, record};
use super::{
    Argument, Bytes, DrawState, Host, Receiver, SpritePlacement, Stroke, TextPlacement, Vertex,
    VoiceOptions,
};
use crate::live::Shape;
use crate::{Color, Sound};

callbacks! {
    /// A drawing is recorded, and is painted if the call into the game ends well. An empty name
    /// stands for no picture, or for the built-in font.
    enum Drawing in Drawings, as drawings, by record(Group::Drawing) {
        /// Fills the picture with one colour, or only the clip rectangle if one is set.
        clear => Clear { color: Color }
        /// Changes the camera, the clip, the blending and the shader.
        draw_state => DrawState { draw_state: DrawState }
        /// A closed shape.
        polygon => Polygon { corners: [Vec2], stroke: Stroke }
        /// A straight line.
        line => Line { from: Vec2, to: Vec2, stroke: Stroke }
        /// A disc or a ring.
        circle => Circle { center: Vec2, radius: f32, stroke: Stroke }
        /// A part of a picture.
        sprite => Sprite { image: str, placement: SpritePlacement }
        /// A sprite that is stretched to a size, apart from its border. `border` has the widths at the
        /// left, top, right and bottom.
        nine_slice => NineSlice { image: str, placement: SpritePlacement, size: Vec2, border: [f32; 4] }
        /// A sprite that is repeated until it covers a size.
        repeated => Repeated { image: str, placement: SpritePlacement, size: Vec2 }
        /// One triangle for each three vertices.
        triangles => Triangles { image: str, vertices: [Vertex] }
        /// One or more lines of text.
        text => Text { text: str, font: str, placement: TextPlacement }
        /// Draws into an offscreen picture from now on. An empty name goes back to the previous
        /// target.
        target => Target { name: str, size: UVec2 }
        /// Draws on the window from now on, until a `target` with no name.
        target_window => TargetWindow { nothing: () }
        /// Gives a picture a [`crate::picture::Filter`] for the rest of the frame.
        filter => Filter { image: str, filter: u32 }
        /// Gives a shader an id, which a draw state then uses to name the shader.
        shader => Shader { id: u32, file: str }
        /// Sets a uniform of the shader with this id to some numbers.
        uniform => Uniform { id: u32, name: str, glsl_type: str, numbers: [f32] }
        /// Sets a uniform of the shader with this id to a picture.
        sampler => Sampler { id: u32, name: str, image: str }
    }
}

callbacks! {
    /// An action is recorded, and is carried out if the call into the game ends well. So a call
    /// that fails halfway has no effect.
    enum Action in Actions, as actions, by record(Group::Action) {
        /// The state's layout, as in [`crate::live::Description`].
        described => Described { json: str, defaults: [u8] }
        /// One `tune!`, with the source text of its literal and range.
        tunable => Tunable { name: str, file: str, line: u32, literal: str, range: str }
        /// The type of an integer `tune!`, such as `u8`. The type is known only once the game has read
        /// the tunable.
        tunable_type => TunableType { name: str, integer: str }
        /// A `#[live(serde)]` value did not decode, so it has its default. `slot` is its offset in the
        /// image of the state that the host gave.
        serde_refused => SerdeRefused { slot: u32, reason: str }
        /// A warning for the author. Each message is shown only once.
        warn => Warn { message: str }
        /// A parser has succeeded. `name` is the asset, and `parser` is a label that tells that asset's
        /// parsers apart. `files` names the files that the parser read, one on each line, and `version`
        /// is the [`Host::version`] at which it read them.
        parsed => Parsed { name: str, parser: str, files: str, version: u32 }
        /// A parser has failed. `name`, `parser` and `files` are as in `parsed`.
        parse_failed => ParseFailed { name: str, parser: str, files: str, message: str }

        /// Starts a sound effect.
        play => Play { name: str, sound: Sound }
        /// Starts a sound, or keeps it going. It stops when an update no longer asks for it.
        keep_playing => KeepPlaying { name: str, sound: Sound, options: VoiceOptions }
        /// Fades to this music, or to silence if the name is empty.
        music => Music { name: str, volume: f32, fade_seconds: f32 }
        /// Sets the volume of all sound.
        master_volume => MasterVolume { volume: f32 }
        /// Sets the volume of sound effects.
        effects_volume => EffectsVolume { volume: f32 }
        /// Sets the volume of music.
        music_volume => MusicVolume { volume: f32 }

        /// The window's title.
        title => Title { title: str }
        /// The window's icon.
        icon => Icon { image: str }
        /// The size of the game's picture, and the [`crate::picture::Filter`] that it is scaled with.
        resolution => Resolution { size: UVec2, filter: u32 }
        /// The fonts to use for letters that a text's own font lacks. `names` has one on each line.
        fallback_fonts => FallbackFonts { names: str }
        /// The size of the window.
        window_size => WindowSize { size: UVec2 }
        /// 1 to fill the screen.
        fullscreen => Fullscreen { is_on: u32 }
        /// 1 to show the mouse cursor.
        cursor => Cursor { is_shown: u32 }
        /// The game has read `Input::typed`, so keys should give text.
        text_input => TextInput { nothing: () }
        /// The numbers of the keys that an update has asked about, for a playtest to press.
        read_keys => ReadKeys { keys: [u8] }
        /// The game has read its [`super::DrawInput`], so it must be drawn again when that changes.
        read_input => ReadInput { nothing: () }
        /// The game has read [`Host::between`], so it must be drawn for each refresh of the screen.
        read_between => ReadBetween { nothing: () }
        /// Gives the player a replay of the recent play, to send to the author as a bug report.
        report => Report { nothing: () }
        /// Ends the run.
        quit => Quit { nothing: () }

        /// Stores a value in the player's data folder.
        save => Save { name: str, json: str, defaults: [u8], value: [u8] }
        /// Removes a player save.
        delete_save => DeleteSave { name: str }
        /// Lets the host see what serde has dropped from a player save. `given` is the image that the
        /// host gave. The library built a value from it, and `decoded` is that value's image. Each line
        /// of `refusals` has the offset of a serde value that did not decode, a space, and the reason.
        save_decoded => SaveDecoded {
            name: str, json: str, defaults: [u8], given: [u8], decoded: [u8], refusals: str
        }
    }
}

callbacks! {
    /// A question is answered at once, while the game waits. That wait never counts as a hang.
    enum Question in Questions, as questions, by ask(()) {
        /// A part of the state from before the migration, as a valid image of the layout given.
        old_value => OldValue { path: str, json: str, defaults: [u8] }
        /// A player save, as a valid image of the layout given.
        saved => Saved { name: str, json: str, defaults: [u8] }
        /// A part of a player save, as a valid image of the layout given. `path` is looked up in the save
        /// as it is stored, before any migration.
        saved_part => SavedPart { name: str, path: str, json: str, defaults: [u8] }
        /// The names of the player saves in order, each followed by [`super::NAME_END`].
        save_names => SaveNames { nothing: () }
        /// A picture's size, as a `Vec2`. There is no answer if the picture is missing or cannot be read.
        image_size => ImageSize { name: str }
        /// A text's size, as a `Vec2`.
        text_size => TextSize { text: str, font: str, size: f32, wrap: f32 }
        /// A text with a line break wherever it is wrapped.
        wrapped => Wrapped { text: str, font: str, size: f32, wrap: f32 }
        /// A text file, tidied by [`super::tidy_text`].
        text_file => TextFile { name: str }
        /// Any file, as it is.
        file => File { name: str }
        /// The names of the files in a folder, each on a line.
        list => List { folder: str }
        /// The [`super::AnimationFrame`]s of one tag (a named animation) in an Aseprite file.
        animation => Animation { name: str, tag: str }
        /// Whether one of these files has changed since this [`Host::version`]. An empty answer means
        /// yes, and no answer means no.
        have_changed => HaveChanged { files: str, version: u32 }
        /// Whether this parser has ever succeeded. An empty answer means yes, and no answer means no.
        has_parsed => HasParsed { name: str, parser: str }
        /// A file as it was when this parser last succeeded. It is tidied if `is_text` is 1.
        last_good => LastGood { name: str, parser: str, file: str, is_text: u32 }
    }
}

/// Which list a recorded callback is from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    /// A [`Drawing`].
    Drawing,
    /// An [`Action`].
    Action,
}
