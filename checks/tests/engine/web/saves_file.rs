//! Taking saves out of a browser, and putting them back.

use checks::{Browser, assert_says, fixture_file, target};
use serde_json::json;

use super::{MESSAGE, fact_after, shipped, stopped, turn_music_up};

const RESULT: &str = "document.getElementById('saves-result').textContent";
const WARNING: &str = "document.getElementById('saves-warning').checkVisibility()";

fn download(browser: &mut Browser) -> Vec<u8> {
    browser.eval("HTMLAnchorElement.prototype.click = function () { window.link = this.href }, 0");
    browser.eval("document.getElementById('saves-download').click()");
    browser.download("link")
}

fn load(browser: &mut Browser, bytes: &[u8]) {
    browser.eval(&format!(
        "{{ const chosen = new DataTransfer();
        chosen.items.add(new File([new Uint8Array({})], 'mine.saves'));
        const picker = document.getElementById('saves-file');
        picker.files = chosen.files;
        picker.dispatchEvent(new Event('change')); }}",
        json!(bytes)
    ));
}

/// Loads a good file, after which the page starts again. Returns the music's volume then.
fn music_after_loading(browser: &mut Browser, bytes: &[u8]) -> String {
    browser.wait_for_reload_after(|browser| load(browser, bytes));
    fact_after(browser, 1, "music")
}

#[test]
fn a_download_brings_the_saves_back_and_what_it_replaces_is_kept() {
    let mut browser = stopped(&shipped().1, "");
    turn_music_up(&mut browser);
    let file = download(&mut browser);
    assert_eq!(turn_music_up(&mut browser), "0.7");
    assert_eq!(music_after_loading(&mut browser, &file), "0.6");
    assert_says(
        browser.eval("Object.keys(localStorage).join()"),
        "replaced-1",
    );
}

#[test]
fn a_download_has_what_storage_has_refused() {
    let mut browser = stopped(&shipped().1, "");
    browser.eval("Storage.prototype.setItem = () => { throw new DOMException('full') }, 0");
    turn_music_up(&mut browser);
    let file = download(&mut browser);
    browser.open();
    assert_eq!(music_after_loading(&mut browser, &file), "0.6");
}

#[test]
fn saves_can_be_downloaded_and_loaded_after_a_crash() {
    let mut browser = stopped(&shipped().1, "");
    turn_music_up(&mut browser);
    browser.tap("KeyP");
    browser.eval("tick(1000 / 60)");
    assert_says(browser.eval(MESSAGE), "The game has crashed");
    let file = download(&mut browser);
    browser.eval("localStorage.clear()");
    assert_eq!(music_after_loading(&mut browser, &file), "0.6");
}

#[test]
fn a_file_that_is_no_good_is_refused_with_the_cause_and_the_game_plays_on() {
    let mut browser = stopped(&shipped().1, "");
    turn_music_up(&mut browser);
    let good = download(&mut browser);
    for (bytes, cause) in [
        (&good[..good.len() - 1], "cut short"),
        (&fixture_file("version-2.save")[..], "not a file of saves"),
    ] {
        load(&mut browser, bytes);
        browser.wait_until(&format!("{RESULT}.includes('{cause}')"));
    }
    assert_eq!(turn_music_up(&mut browser), "0.7");
}

#[test]
fn only_safari_in_a_frame_warns_that_it_forgets_and_only_once_there_is_a_save() {
    let mut browser = stopped(&shipped().1, "");
    turn_music_up(&mut browser);
    assert_eq!(browser.eval(WARNING), false);

    browser.inject("Object.defineProperty(navigator, 'vendor', { value: 'Apple Computer, Inc.' })");
    browser.open_alone();
    turn_music_up(&mut browser);
    assert_eq!(browser.eval(WARNING), false);

    browser.open();
    browser.click(600, 20);
    assert_eq!(browser.eval(WARNING), false);
    turn_music_up(&mut browser);
    assert_eq!(browser.eval(WARNING), true);
    let file = target().join("web-saves.png");
    browser.screenshot().save(file).unwrap();
}
