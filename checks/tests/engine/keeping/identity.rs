//! A game's name can change, and its id does not.

use checks::*;

use super::names_in;

/// A game that counts its runs in a save.
fn counter() -> Project {
    let project = Project::fixture();
    let count = r#"state.x = cx.saved("runs").unwrap_or(0.0) + 1.0; cx.save("runs", &state.x);"#;
    project.add(LIB, "start", count);
    project
}

fn runs(project: &Project) -> serde_json::Value {
    let mut host = project.start(&[]);
    let runs = host.get("x");
    host.finish();
    runs
}

#[test]
fn the_title_follows_the_name_and_the_saves_stay() {
    let project = counter();
    let display = Display::start();
    let mut host = project.start_in(&display, &[]);
    display.wait_for_window("Fixture");
    project.write("game/name.txt", "\u{feff}Second name\r\n");
    display.wait_for_window("Second name");
    host.finish();
    assert_eq!(runs(&project), 2.0);
    assert_says(project.read("kit.json"), r#""id": "Fixture""#);
}

#[test]
fn a_game_with_no_id_keeps_its_saves_when_it_is_renamed_between_runs() {
    let project = counter();
    runs(&project);
    project.write("game/name.txt", "Second name");
    assert_eq!(runs(&project), 2.0);
    let saves = names_in(&project, "tmp/data");
    assert_eq!(saves, ["Fixture/development/runs.save"]);
}

#[test]
fn two_games_of_one_name_have_saves_of_their_own() {
    let project = counter();
    for id in ["one", "../two"] {
        project.write("kit.json", format!("\u{feff}{{\"id\": {id:?}}}\r\n"));
        assert_eq!(runs(&project), 1.0);
    }
    let saves = names_in(&project, "tmp/data");
    assert_eq!(saves[0], "%2E%2E%2Ftwo/development/runs.save");
}

#[test]
fn an_id_that_cannot_be_read_is_an_error_and_not_a_new_folder() {
    let project = counter();
    for (record, cause) in [
        ("{\"id\": ", "cannot read `kit.json`"),
        ("{\"id\": 7}", "not 7"),
    ] {
        project.write("kit.json", record);
        let mut host = project.spawn(&[]);
        assert_eq!(host.wait_for_exit().code(), Some(1));
        host.wait_until_it_says(cause);
    }
}
