//! What the host says of text.

use checks::*;

#[test]
fn a_missing_letter_is_named_once() {
    let project = Project::fixture();
    project.add(
        LIB,
        "draw",
        r#"canvas.text(&format!("龍 {}", state.updates), Vec2::ZERO, TextStyle::default());"#,
    );
    let mut host = project.start(&[]);
    for _ in 0..3 {
        host.ok("step");
        host.screenshot();
    }
    host.finish();
    host.wait_until_it_says("`龍` (U+9F8D) is not in the built-in font");
    assert_eq!(host.said().matches("U+").count(), 1);
}
