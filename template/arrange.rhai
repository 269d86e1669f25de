// Puts the author's versions of some files in place of the template's own.
if !variable::is_set("title") {
    variable::set("title", variable::get("project-name"));
}
file::write("game/name.txt", variable::get("title") + "\n");
// The starter is one of two fixed words, and the id has only letters, digits and hyphens.
let id = new_id(variable::get("project-name"));
let starter = variable::get("starter");
file::write("kit.json", `{
  "id": "${id}",
  "starter": "${starter}"
}
`);
file::rename("template/project/README.md", "README.md");
file::rename("template/project/scripts/test", "scripts/test");

if variable::get("starter") == "blank" {
    file::rename("game/src/exports.rs", "template/blank/game/src/exports.rs");
    for folder in ["game/src", "game/assets"] {
        file::delete(folder);
        file::rename("template/blank/" + folder, folder);
    }
    file::delete("game/recordings");
    file::rename("template/blank/state.rs", "shared/src/state.rs");
}

// What the game's saves are kept under: its name, so that a player can find them, and a number that
// no namesake has.
fn new_id(name) {
    let id = "";
    for letter in name.to_lower().sub_string(0, 40) {
        if "abcdefghijklmnopqrstuvwxyz0123456789-".contains(letter) {
            id += letter;
        }
    }
    if id == "" {
        id = "game";
    }
    `${id}-${random_number().to_hex()}`
}

// A hook has no source of chance but the random name of the folder that it runs in, and the clock.
fn random_number() {
    let began = timestamp();
    let number = 0;
    for letter in env::working_directory {
        let nanoseconds = (began.elapsed * 1e9).to_int();
        number = (number * 257 + letter.to_int() + nanoseconds) % 281474976710597;
    }
    number
}
