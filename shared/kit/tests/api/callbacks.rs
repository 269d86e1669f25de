//! What the game's methods say to the host.

use shared::abi::{Action, DrawState, Drawing, Group};
use shared::picture::Filter;
use shared::prelude::*;

use crate::library::Library;

#[derive(Live)]
struct Empty {}

/// The blend of each draw state that some drawing sends.
fn blends(mut draw: impl FnMut(&mut Canvas)) -> Vec<u32> {
    let mut library = Library::with_state(&Empty {});
    library.call(|call| call.draw(|_, canvas| draw(canvas)));
    let mut blends = Vec::new();
    for callback in &library.heard.callbacks {
        assert_eq!(callback.group, Group::Drawing);
        let mut arguments = callback.arguments.iter().map(Vec::as_slice);
        if let Some(Drawing::DrawState { draw_state }) =
            Drawing::decode(callback.id, || arguments.next())
        {
            blends.push(draw_state.blend);
        }
    }
    blends
}

#[test]
fn a_blend_lasts_until_its_closure_ends() {
    let sent = blends(|canvas| {
        canvas.with_blend(Blend::Multiply, |canvas| {
            canvas.with_blend(Blend::Add, |_| {});
        });
    });
    assert_eq!(
        sent,
        [
            DrawState::MULTIPLY,
            DrawState::ADD,
            DrawState::MULTIPLY,
            DrawState::ALPHA
        ]
    );
}

#[test]
fn each_scaling_asks_for_its_own_filter() {
    for (scaling, expected) in [
        (Scaling::Crisp, Filter::Nearest),
        (Scaling::Smooth, Filter::Smooth),
        (Scaling::Sharp, Filter::Sharp),
    ] {
        let mut library = Library::with_state(&Empty {});
        library.call(|call| call.change(|_, cx| cx.set_resolution(uvec2(32, 18), scaling)));
        let callback = &library.heard.callbacks[0];
        let mut arguments = callback.arguments.iter().map(Vec::as_slice);
        let action = Action::decode(callback.id, || arguments.next());
        let Some(Action::Resolution { filter, .. }) = action else {
            panic!("the host heard {action:?}");
        };
        assert_eq!(Filter::from_number(*filter), expected);
    }
}
