//! What a jam game is made with. What needs no process or window is tested in `host/tests`.

mod aseprite;
mod assets;
mod drawing;
mod gallery;
mod input;
mod maps;
mod parsed;
mod recipes;
mod saves;
mod seed;
mod shaders;
mod shipping;
mod smooth;
mod sound;
mod text;

// These are the host's own tests' helpers, of which only a part is needed here.
#[allow(dead_code)]
#[path = "../../../../host/tests/engine/support/aseprite_file.rs"]
mod aseprite_file;
#[allow(dead_code)]
#[path = "../../../../host/tests/engine/support/pictures.rs"]
mod pictures;
#[path = "../../../../host/tests/engine/support/shader_file.rs"]
mod shader_file;
#[allow(dead_code)]
#[path = "../../../../host/tests/engine/support/wav_file.rs"]
mod wav_file;

use std::process::Command;

use checks::Project;

use pictures::{BLACK, BLUE, GREEN, RED, WHITE, assert_pixels, png};

/// Builds the fixture, and gives the command that runs it in the shipped game's main loop.
pub fn shipped(project: &Project) -> Command {
    project.build();
    let mut command = project.prepare(Command::new(env!("CARGO_BIN_EXE_shipped")));
    command.env("FIXTURE_LIBRARY", project.library());
    command
}
