//! What cannot be live is a compile error that points at the field and says what to use.

use checks::*;

/// Builds the fixture with these lines added, and checks the error that each one gets.
#[track_caller]
fn expect_errors(project: &Project, lines: &[(&str, &str)]) {
    let code: Vec<_> = lines.iter().map(|it| it.0).collect();
    project.add(LIB, "items", &code.join("\n"));
    let output = project.cargo(&["check", "-p", "game"]).output().unwrap();
    let (printed, source) = (String::from_utf8(output.stderr).unwrap(), project.read(LIB));
    for (code, advice) in lines.iter().filter(|it| !it.1.is_empty()) {
        let place = format!(
            "lib.rs:{}:",
            source.lines().position(|it| it == *code).unwrap() + 1
        );
        let mut errors = printed.split("\n\n");
        assert!(
            errors.any(|it| it.contains(&place) && it.contains(advice)),
            "no `{advice}` for `{code}` in:\n{printed}"
        );
    }
}

#[test]
fn what_cannot_be_live_says_what_to_use() {
    expect_errors(
        &Project::fixture(),
        &[
            ("#[derive(Live)] struct A {", ""),
            ("a: &'static str,", "a `String` for text"),
            (
                "b: Vec<std::rc::Rc<u8>>,",
                "share a `Handle<T>` or an index",
            ),
            (
                "c: Option<Box<dyn Fn()>>,",
                "an enum with a variant for each type",
            ),
            ("f: fn(),", "use an enum"),
            ("h: *const u8,", "a reference or pointer"),
            (
                "#[live(defualt = 1)] i: u8,",
                "expected one of `default`, `was`, `range`, `serde`",
            ),
            ("#[live(range = 1..)] j: u8,", "both ends"),
            ("} #[derive(Live)] struct B {", ""),
            ("hidden: Alias,", "in place of an `Rc`"),
            ("plain: Vec<NotLive>,", "add `#[derive(Live)]`"),
            (
                "foreign: std::net::Ipv4Addr,",
                "mark the field `#[live(serde)]`",
            ),
            ("} type Alias = std::rc::Rc<u8>; struct NotLive;", ""),
            (
                "#[live_static] static E: std::sync::Arc<u8>;",
                "share a `Handle<T>`",
            ),
            ("#[live_static] static mut F: u8 = 0;", "leave out `mut`"),
        ],
    );
}

#[test]
fn draw_cannot_write_a_static_and_no_borrow_outlives_its_call() {
    expect_errors(
        &Project::fixture(),
        &[
            ("#[live_static] static N: u8;", ""),
            (
                "fn a(canvas: &mut Canvas) { *N.write(canvas) = 1; }",
                "mismatched types",
            ),
            (
                "fn b(cx: &Context) { std::thread::scope(|it| { it.spawn(|| N.write(cx)); }); }",
                "between threads",
            ),
            (
                "fn c(cx: &Context) -> std::cell::Ref<'static, u8> { N.read(cx) }",
                "lifetime",
            ),
        ],
    );
}

#[test]
fn a_game_without_serde_statics_builds_no_serde_and_is_told_how_to_add_one() {
    let project = Project::fixture();
    project.edit(
        "game/Cargo.toml",
        "serde = { version = \"1\", features = [\"derive\"] }\n",
        "",
    );
    project.edit("game/Cargo.toml", "[\"serde\"]", "[]");
    let tree = succeed(&mut project.cargo(&["tree", "-p", "game", "--edges", "normal,build"]));
    assert!(!tree.contains("serde"), "{tree}");
    expect_errors(
        &project,
        &[(
            "#[live_static(serde)] static N: Vec<u8>;",
            "the feature `serde` of `shared`",
        )],
    );
}
