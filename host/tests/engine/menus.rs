//! What needs the host to test a menu: its pictures, its measured text, and its saves.

use kit_ui::{Actions, Bindings, Control, Defaults, Look, Menu, Rows, bindings};
use shared::abi::Drawing;
use shared::collections::{IndexMap, IndexSet};
use shared::prelude::*;

use crate::support::in_process::InProcess;

/// Updates a menu and draws it. Returns the texts that it has drawn.
fn show(sdl: &mut InProcess, menu: &mut Menu, declare: impl Fn(&mut Rows)) -> Vec<String> {
    sdl.update(|cx| menu.update(&Look::DEFAULT, &Input::default(), cx, &declare));
    sdl.draw(|canvas| menu.draw(&Look::DEFAULT, canvas));
    let text_of = |drawing| match drawing {
        Drawing::Text { text, .. } => Some(text.to_owned()),
        _ => None,
    };
    let drawings = sdl.engine.frame.drawings().drawings();
    drawings.filter_map(text_of).collect()
}

#[test]
fn of_a_thousand_rows_only_those_in_view_are_drawn() {
    let mut sdl = InProcess::open(&[]);
    let mut menu = Menu::fresh();
    let declare = |rows: &mut Rows| {
        for number in 0..1000 {
            rows.button(&number.to_string());
        }
    };
    menu.choose(500);
    for _ in 0..90 {
        show(&mut sdl, &mut menu, declare);
    }
    let expected: Vec<_> = (490..=500).map(|it: u32| it.to_string()).collect();
    assert_eq!(show(&mut sdl, &mut menu, declare), expected);
}

#[test]
fn a_label_that_does_not_fit_ends_in_an_ellipsis_and_stays_in_the_panel() {
    let mut sdl = InProcess::open(&[]);
    let long = "Wide é ".repeat(100_000);
    let texts = show(&mut sdl, &mut Menu::fresh(), |rows| {
        rows.button(&long);
        rows.item(&long, &long);
        rows.toggle("Two\nlines", &mut true);
    });
    assert!(texts.len() == 4 && texts.iter().all(|it| it.ends_with('…')));
    let picture = sdl.screenshot();
    let beside_panel = picture
        .enumerate_pixels()
        .filter(|&(x, ..)| !(100..540).contains(&x));
    assert!(
        beside_panel
            .map(|(.., pixel)| pixel)
            .all(|it| *it == picture[(0, 0)])
    );
}

#[test]
fn a_click_puts_the_caret_between_the_nearest_letters() {
    let mut sdl = InProcess::open(&[]);
    let mut menu = Menu::fresh();
    let mut text = "0123456789".to_owned();
    let mut update = |input: Input| {
        sdl.update(|cx| {
            menu.update(&Look::DEFAULT, &input, cx, |rows| {
                rows.text("", &mut text, 20)
            });
        });
    };
    update(Input::default());
    // The text starts at 122, and each digit is 16 wide.
    let mut click = Input::default();
    click.mouse.position = vec2(122.0 + 3.2 * 16.0, 180.0);
    click.mouse.buttons.press(MouseButton::Left as usize);
    click.mouse.buttons.release(MouseButton::Left as usize);
    click.type_text("x");
    update(click);
    assert_eq!(text, "012x3456789");
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Live)]
enum Action {
    Dash,
    Jump,
    Fire,
}

impl Actions for Action {
    fn defaults(_player: usize) -> Defaults<Self> {
        bindings! {
            Self::Dash => [Key::LeftShift],
            Self::Jump => [Key::Space],
            Self::Fire => [Key::X],
        }
    }
}

/// `Bindings`, as an earlier game with another kit has saved them.
mod earlier {
    use super::{IndexMap, IndexSet, Live};

    #[derive(Live)]
    pub struct Bindings {
        pub chosen: Vec<IndexMap<Action, Choice>>,
    }

    #[derive(Live)]
    pub struct Choice {
        pub controls: IndexSet<Control>,
    }

    #[derive(PartialEq, Eq, Hash, Live)]
    pub enum Action {
        Crouch,
        Jump,
        Fire,
    }

    #[derive(PartialEq, Eq, Hash, Live)]
    pub enum Control {
        Key(Key),
    }

    #[derive(PartialEq, Eq, Hash, Live)]
    pub enum Key {
        C,
        Z,
        Hyper,
    }
}

#[test]
fn a_new_action_and_one_whose_saved_key_is_gone_have_their_defaults() {
    let mut sdl = InProcess::open(&[]);
    let key = |key| earlier::Choice {
        controls: IndexSet::from([earlier::Control::Key(key)]),
    };
    let chosen = vec![IndexMap::from([
        (earlier::Action::Crouch, key(earlier::Key::C)),
        (earlier::Action::Jump, key(earlier::Key::Z)),
        (earlier::Action::Fire, key(earlier::Key::Hyper)),
    ])];
    let saved = earlier::Bindings { chosen };
    sdl.update(|cx| cx.save("bindings", &saved));
    let mut bindings = Bindings::fresh();
    sdl.update(|cx| bindings = cx.saved("bindings").unwrap());
    for (action, key) in [
        (Action::Dash, Key::LeftShift),
        (Action::Jump, Key::Z),
        (Action::Fire, Key::X),
    ] {
        assert_eq!(bindings.controls(0, action), [Control::Key(key)]);
    }
}
