// Turns the page's events and gamepads into the game's input.

// The browser's name for each key, by where it is. The numbers are those of the kit's `Key`.
const KEYS = new Map();
function number(first, names) {
  names.forEach((name, index) => KEYS.set(name, first + index));
}
const each = (prefix, endings) => [...endings].map((ending) => prefix + ending);
number(4, [...each("Key", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"), ...each("Digit", "1234567890")]);
number(40, "Enter Escape Backspace Tab Space Minus Equal BracketLeft BracketRight Backslash".split(" "));
number(51, "Semicolon Quote Backquote Comma Period Slash CapsLock".split(" "));
number(58, each("F", [..."123456789", "10", "11", "12"]));
number(70, "PrintScreen ScrollLock Pause Insert Home PageUp Delete End PageDown".split(" "));
number(79, [...each("Arrow", ["Right", "Left", "Down", "Up"]), "NumLock"]);
number(84, each("Numpad", ["Divide", "Multiply", "Subtract", "Add", "Enter", ..."1234567890", "Decimal"]));
number(224, ["Left", "Right"].flatMap((side) => ["Control", "Shift", "Alt", "Meta"].map((key) => key + side)));

// For each of the kit's `MouseButton`s from 1, its bit in an event's `buttons`.
const MOUSE_BITS = [1, 4, 2, 8, 16];

// For each of the kit's `Button`s, its place in a standard gamepad.
const PAD_BUTTONS = [0, 1, 2, 3, 8, 16, 9, 10, 11, 4, 5, 12, 13, 14, 15];

// How far one notch of a wheel scrolls: in pixels, in lines and in pages.
const NOTCH = [100, 3, 1];

// `call` runs a function with the game, if that is running.
export function listen(canvas, call) {
  const on = (target, name, handle) => {
    target.addEventListener(name, (event) => call((game) => handle(event, game)), { passive: false });
  };
  const releaseKeys = (game) => KEYS.forEach((key) => game.set_key(key, false));
  const setButtons = (game, buttons) => MOUSE_BITS.forEach((bit, at) => game.set_mouse_button(at + 1, (buttons & bit) != 0));

  on(canvas, "keydown", (event, game) => {
    const isShortcut = (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState("AltGraph");
    if (!event.repeat && KEYS.has(event.code)) game.set_key(KEYS.get(event.code), true);
    if (!isShortcut && [...event.key].length == 1) game.type_text(event.key);
    // Any other key might scroll the page round the game, or start a search in it.
    if (!isShortcut && !/^(F\d+|Tab|Escape)$/.test(event.code)) event.preventDefault();
  });
  on(canvas, "keyup", (event, game) => {
    // macOS does not tell of keys that go up while Command is down.
    if (event.key == "Meta") releaseKeys(game);
    else if (KEYS.has(event.code)) game.set_key(KEYS.get(event.code), false);
  });
  on(canvas, "blur", (_, game) => {
    releaseKeys(game);
    setButtons(game, 0);
  });

  // The first finger is the mouse.
  for (const name of ["pointerdown", "pointermove", "pointerup", "pointercancel"]) {
    on(canvas, name, (event, game) => {
      if (!event.isPrimary) return;
      if (name == "pointerdown") {
        canvas.focus();
        canvas.setPointerCapture(event.pointerId);
      }
      const box = canvas.getBoundingClientRect();
      const [x, y] = [(event.clientX - box.x) / box.width, (event.clientY - box.y) / box.height];
      if (name != "pointercancel") game.move_mouse(x, y);
      setButtons(game, event.buttons);
    });
  }
  on(canvas, "wheel", (event, game) => {
    if (event.ctrlKey) return;
    event.preventDefault();
    game.turn_wheel(event.deltaX / NOTCH[event.deltaMode], -event.deltaY / NOTCH[event.deltaMode]);
  });
  on(canvas, "contextmenu", (event) => event.preventDefault());
  // The page round the game may hand the focus to its frame.
  on(window, "focus", () => canvas.focus({ preventScroll: true }));
  canvas.focus({ preventScroll: true });
}

export function pollGamepads(game) {
  let pads = [];
  try {
    pads = navigator.getGamepads();
  } catch {
    // The page round the game does not allow them.
  }
  for (let index = 0; index < 4; index++) {
    const pad = pads[index];
    const buttons = PAD_BUTTONS.reduce((bits, place, bit) => bits | (pad?.buttons[place]?.pressed << bit), 0);
    const axes = pad ? [0, 1, 2, 3].map((axis) => pad.axes[axis]).concat([6, 7].map((trigger) => pad.buttons[trigger]?.value)) : [];
    game.set_gamepad(index, buttons, Float32Array.from(axes, (value) => value ?? 0));
  }
}
