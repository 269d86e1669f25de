//! Player saves in the browser's storage.

use checks::probed_demo::ID;
use checks::{assert_says, fixture_file};
use serde_json::json;

use super::{fact_after, shipped, stopped, turn_music_up};

const PROBLEM: &str = "document.getElementById('save-problem').checkVisibility()";

#[test]
fn a_save_that_would_lose_values_is_replaced_only_once_storage_has_room_for_a_copy() {
    const STORED: &str = "Object.keys(localStorage).sort().map((key) => localStorage[key] == old)";
    let key = json!(format!("kindling save\n{ID}\nvolumes"));
    let bytes = json!(fixture_file("version-2.save"));
    let old_save =
        format!("window.old = String.fromCharCode(...{bytes}); localStorage.setItem({key}, old);");
    let mut browser = stopped(&shipped().1, &old_save);
    browser.eval(&format!(
        "window.setItem = Storage.prototype.setItem;
        Storage.prototype.setItem = function (key, text) {{
            if (key != {key}) throw new DOMException('full');
            setItem.call(this, key, text);
        }}; 0"
    ));
    turn_music_up(&mut browser);
    assert_eq!(browser.eval(PROBLEM), true);
    assert_eq!(browser.eval(STORED), json!([true]));

    browser.eval("Storage.prototype.setItem = setItem, tick(1000 / 60, 20)");
    assert_eq!(browser.eval(PROBLEM), false);
    assert_eq!(browser.eval(STORED), json!([true, false]));
}

#[test]
fn a_game_lists_and_deletes_only_its_own_saves() {
    let others = "localStorage.setItem('kindling save\\nanother game\\nbest', '');";
    let mut browser = stopped(&shipped().1, others);
    turn_music_up(&mut browser);
    assert_eq!(fact_after(&mut browser, 1, "saves"), "volumes");
    browser.tap("KeyX");
    assert_eq!(fact_after(&mut browser, 20, "saves"), "");
    assert_eq!(browser.eval("localStorage.length"), 1);
}

#[test]
fn a_save_outlasts_a_reload_and_a_game_that_cannot_save_says_so() {
    let mut browser = stopped(&shipped().1, "");
    assert_eq!(turn_music_up(&mut browser), "0.6");
    assert_says(
        browser
            .eval("Object.keys(localStorage).join()")
            .as_str()
            .unwrap(),
        ID,
    );
    browser.open();
    assert_eq!(fact_after(&mut browser, 1, "music"), "0.6");

    browser.click(600, 20);
    browser.eval("window.setItem = Storage.prototype.setItem; Storage.prototype.setItem = () => { throw new DOMException('full') }; 0");
    assert_eq!(
        (turn_music_up(&mut browser), browser.eval(PROBLEM)),
        ("0.7".into(), json!(true))
    );
    assert_eq!(
        browser.eval(&format!(
            "Storage.prototype.setItem = setItem, tick(1000 / 60, 20), {PROBLEM}"
        )),
        false
    );
    browser.open();
    assert_eq!(fact_after(&mut browser, 1, "music"), "0.7");

    browser.inject("Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('denied') } })");
    browser.open();
    browser.click(600, 20);
    assert_eq!(
        (turn_music_up(&mut browser), browser.eval(PROBLEM)),
        ("0.6".into(), json!(true))
    );
}
