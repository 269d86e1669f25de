//! Pictures between updates, in the development host.

use checks::*;

/// A game whose bar is 100 pixels long just after an update, and 200 just before the next.
fn project() -> Project {
    let project = Project::fixture();
    let draw = "canvas.rect(Rect::new(0.0, 0.0, canvas.between(100.0, 200.0), 360.0), Color::RED);";
    project.add(LIB, "draw", draw);
    project
}

fn bar_length(picture: &image::RgbImage) -> u32 {
    let row = (0..picture.width()).map(|x| picture[(x, picture.height() / 2)]);
    let red = row.filter(|it| it.0 == super::RED).count() as u32;
    red * 640 / picture.width()
}

#[test]
fn slow_motion_shows_the_places_in_between_but_a_screenshot_and_a_pause_do_not() {
    let project = project();
    let display = Display::start();
    let mut host = project.start_in(&display, &[]);
    host.ok("speed 0.01");
    let mut lengths = std::collections::BTreeSet::new();
    eventually("the window has shown three places in between", || {
        lengths.insert(bar_length(&display.screenshot()));
        lengths.range(101..200).count() >= 3
    });
    assert_eq!(bar_length(&host.screenshot()), 200);
    host.ok("pause");
    eventually("the window shows the state as it is", || {
        bar_length(&display.screenshot()) == 200
    });
}
