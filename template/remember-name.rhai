// cargo-generate is about to turn `My Game` into `my-game`, but the title should read as typed.
if variable::is_set("project-name") {
    variable::set("title", variable::get("project-name"));
}
