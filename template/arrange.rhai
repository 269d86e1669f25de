// Puts the author's versions of some files in place of the template's own.
if !variable::is_set("title") {
    variable::set("title", variable::get("project-name"));
}
file::write("game/name.txt", variable::get("title") + "\n");
// For `cargo kit-update`. The starter is one of two fixed words.
file::write("kit.json", "{\n  \"starter\": \"" + variable::get("starter") + "\"\n}\n");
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
