//! Edits that nobody has chosen for being cheap.

use std::fs;
use std::path::PathBuf;

use checks::*;
use shared::Rng;

use crate::games::Folder;

/// These differ from one reloader to the next, or are no part of the game.
const LEFT_OUT: [&str; 4] = ["lib.rs", "main.rs", "exports.rs", "tests.rs"];

/// Where a function's body begins.
struct Body {
    file: PathBuf,
    offset: usize,
}

/// Puts a line at the top of a function. The same round picks the same one in each copy of a game.
pub fn line_in_random_function(folder: &Folder, round: usize) {
    let bodies = bodies(folder);
    let Body { file, offset } = Rng::new(round as u64).pick(&bodies).unwrap();
    let mut code = fs::read_to_string(file).unwrap();
    code.insert_str(
        *offset,
        &format!("    std::hint::black_box({round}_u32);\n"),
    );
    fs::write(file, code).unwrap();
}

pub fn field_of_state(folder: &Folder, round: usize) {
    let start = "pub struct GameState {";
    folder.edit(
        STATE,
        start,
        &format!("{start}\n    pub added{round}: u32,"),
    );
}

fn bodies(folder: &Folder) -> Vec<Body> {
    let source = folder.0.join("game/src");
    let mut files: Vec<_> = files_in(&source).collect();
    files.retain(|file| !LEFT_OUT.iter().any(|it| file.ends_with(it)));
    files.sort();

    let mut bodies = Vec::new();
    for file in files.iter().map(|it| source.join(it)) {
        let code = fs::read_to_string(&file).unwrap();
        for (start, _) in code.match_indices("fn ") {
            let opening = code[start..].find("{\n").unwrap();
            bodies.push(Body {
                file: file.clone(),
                offset: start + opening + "{\n".len(),
            });
        }
    }
    bodies
}
