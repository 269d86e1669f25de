// Turns the page's events into the game's input.

import { listenToKeys } from "./keys.js";
import { listenToText } from "./text.js";

// For each of the kit's `MouseButton`s, its bit in an event's `buttons`.
const MOUSE_BITS = [1, 4, 2, 8, 16];

// How far one notch of a wheel scrolls, for each `deltaMode`: in pixels, in lines and in pages.
const NOTCH = [100, 3, 1];

// `call` runs a function with the game, if that is running.
export function listen(canvas, call) {
  // Adds a listener, which gets the event and the game. It may call `preventDefault`.
  const on = (target, name, handle) => {
    const listener = (event) => call((game) => handle(event, game));
    target.addEventListener(name, listener, { passive: false });
  };
  // Keys go to the canvas, or to the hidden field beside it while the game reads text.
  const stage = canvas.parentElement;
  const focus = () => {
    if (!stage.contains(document.activeElement)) canvas.focus({ preventScroll: true });
  };

  listenToKeys(stage, on, call);
  listenToText(canvas, on);
  on(stage, "focusout", (event, game) => {
    if (!stage.contains(event.relatedTarget)) game.release_all();
  });

  for (const name of ["pointerdown", "pointermove", "pointerup", "pointercancel"]) {
    on(canvas, name, (event, game) => {
      if (name == "pointerdown") {
        focus();
        canvas.setPointerCapture(event.pointerId);
      }
      const box = canvas.getBoundingClientRect();
      const x = (event.clientX - box.x) * devicePixelRatio;
      const y = (event.clientY - box.y) * devicePixelRatio;
      if (event.pointerType != "touch") {
        if (name != "pointercancel") game.move_mouse(x, y);
        MOUSE_BITS.forEach((bit, index) => game.set_mouse_button(index, (event.buttons & bit) != 0));
      } else if (name == "pointerdown" || name == "pointermove") {
        game.touch(event.pointerId, x, y);
      } else {
        game.untouch(event.pointerId);
      }
    });
  }
  on(canvas, "wheel", (event, game) => {
    // With Ctrl, the wheel zooms the page.
    if (event.ctrlKey) return;
    event.preventDefault();
    const notch = NOTCH[event.deltaMode];
    game.turn_wheel(event.deltaX / notch, -event.deltaY / notch);
  });
  // These would open a menu, take the focus from the hidden field, or on an iPhone zoom and select.
  for (const name of ["contextmenu", "mousedown", "touchstart"]) {
    on(canvas, name, (event) => event.preventDefault());
  }
  // If the game is in a frame, the page round it may focus that frame. The canvas then takes the focus.
  on(window, "focus", focus);
  focus();
}
